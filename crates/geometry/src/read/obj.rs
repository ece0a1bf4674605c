//! Wavefront OBJ.
//!
//! A first pass gathers the vertices and a second the faces, since a face may name a later vertex.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use teem_core::{Error, Result};

use super::polygons::{Corner, Polygons};
use super::words::{Text, statements};
use super::{COPY_AGAIN, ReadContext, mtl, out_of_range};
use crate::{Material, Model};

/// The statements that faces count, in the order of a corner's indices, and what errors call them.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "texture coordinate"), ("vn", "normal")];

#[derive(Default)]
struct Vertices {
    polygons: Polygons,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

pub(super) fn read(bytes: &[u8], context: &mut ReadContext) -> Result<Model> {
    let (all, file) = (teem_core::text::decode_lossy(bytes)?, context.name.clone());
    let text = Text { all: &all, file: &file };
    let (mut vertices, mut library, mut is_library_whole) = (Vertices::default(), BTreeMap::new(), true);
    let mut unknown = Vec::new();
    for words in statements(text.all) {
        match words[0] {
            "v" => vertices.add_position(&text.numbers(&words, 3)?),
            "vt" => {
                let uv = text.numbers(&words, 1)?;
                vertices.uvs.push(Vec2::new(uv[0], uv.get(1).copied().unwrap_or_default()));
            }
            "vn" => vertices.normals.push(Vec3::from_slice(&text.numbers(&words, 3)?)),
            "mtllib" => is_library_whole &= mtl::read(&words[1..], context, &mut library),
            "f" | "usemtl" | "o" | "g" | "s" | "mg" | "usemap" | "maplib" => {}
            // To skip a mangled vertex would shift every later index, and to skip a face would leave a hole.
            word if is_mangled(&words) => return Err(text.unexpected(word, "an OBJ statement")),
            word => unknown.push(word),
        }
    }
    vertices.scale_colors();
    if let Some(first) = unknown.first() {
        let (count, line) = (unknown.len(), text.line_of(first));
        context.warn(&format!("Teem reads faces alone, and leaves out {count} other statements, from `{first:.20}` on line {line}"));
    }

    let (mut materials, mut numbers) = (vec![Material::default()], BTreeMap::new());
    let (mut material, mut seen) = (0, [0; 3]);
    for words in statements(text.all) {
        if let Some(list) = LISTS.iter().position(|(word, _)| *word == words[0]) {
            seen[list] += 1;
        } else if words[0] == "f" {
            vertices.add_face(text, &words, seen, material)?;
        } else if words[0] == "usemtl" {
            material = *numbers.entry(words[1..].join(" ")).or_insert_with_key(|name| {
                if is_library_whole && !library.is_empty() && !library.contains_key(name) {
                    context.warn(&format!("the material `{name}` is not defined, so it is plain"));
                }
                materials.push(library.get(name).cloned().unwrap_or_default());
                materials.len() - 1
            });
        }
    }
    Ok(vertices.polygons.into_model(materials))
}

/// Whether an unknown statement looks like a vertex or a face with a slip in its first word: a short word and
/// numbers, or numbers alone.
fn is_mangled(words: &[&str]) -> bool {
    const KNOWN: [&str; 10] = ["l", "p", "vp", "deg", "lod", "end", "con", "res", "bsp", "bzp"];
    let is_numeric = |word: &&str| {
        word.contains(|letter: char| letter.is_ascii_digit())
            && word.chars().all(|letter| "0123456789+-.,/eE".contains(letter))
    };
    let rest = words[0].trim_start_matches(|letter: char| !letter.is_ascii_digit() && letter != '-');
    let is_short = words[0].chars().count() - rest.chars().count() <= 3;
    let numbers = words[1..].len() + usize::from(!rest.is_empty());
    !KNOWN.contains(&words[0]) && is_short && numbers >= 2 && words[1..].iter().all(is_numeric)
}

impl Vertices {
    /// Adds a vertex from `x y z`, perhaps with a weight, perhaps with `red green blue`.
    fn add_position(&mut self, numbers: &[f32]) {
        let Polygons { positions, colors, .. } = &mut self.polygons;
        if let [_, _, _, red, green, blue, ..] = *numbers {
            colors.resize(positions.len(), [1.0; 4]);
            colors.push([red, green, blue, 1.0]);
        }
        positions.push(Vec3::from_slice(numbers));
    }

    /// Some scanners write colors from 0 to 255.
    fn scale_colors(&mut self) {
        let colors = &mut self.polygons.colors;
        if colors.as_flattened().iter().any(|channel| *channel > 2.0) {
            colors.iter_mut().flat_map(|color| &mut color[..3]).for_each(|channel| *channel /= 255.0);
        }
    }

    fn add_face(&mut self, text: Text, words: &[&str], seen: [usize; 3], material: usize) -> Result<()> {
        if words.len() < 4 {
            return Err(text.at(words[0], Error::input("a face has fewer than three corners", COPY_AGAIN)));
        }
        let corners: Result<Vec<_>> = words[1..].iter().map(|word| self.corner(text, word, seen)).collect();
        self.polygons.add(&corners?, material);
        Ok(())
    }

    /// Parses `v`, `v/vt`, `v//vn` or `v/vt/vn`. Indices count from 1, or back from the last `seen`.
    fn corner(&self, text: Text, word: &str, seen: [usize; 3]) -> Result<Corner> {
        let counts = [self.polygons.positions.len(), self.uvs.len(), self.normals.len()];
        let malformed = || text.unexpected(word, "a corner such as `1`, `1/2` or `1/2/3`");
        let mut indices = [None; 3];
        for (list, digits) in word.splitn(3, '/').enumerate().filter(|(_, digits)| !digits.is_empty()) {
            let written: i64 = digits.parse().map_err(|_| malformed())?;
            let index = if written < 0 { seen[list] as i64 + written } else { written - 1 };
            if !(0..counts[list] as i64).contains(&index) {
                return Err(text.at(digits, out_of_range(LISTS[list].1, written, counts[list])));
            }
            indices[list] = Some(index as usize);
        }
        let [position, uv, normal] = indices;
        Ok(Corner {
            position: position.ok_or_else(malformed)? as u32,
            uv: uv.map(|index| self.uvs[index]),
            normal: normal.map(|index| self.normals[index]),
        })
    }
}
