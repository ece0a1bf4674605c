//! PLY, in text or binary of either byte order.
//!
//! Records are read one at a time, so a count in the header costs nothing until the bytes bear it out.

use std::str::Lines;

use glam::{Vec2, Vec3};
use teem_core::{Error, Result};

use super::ply_header::{Element, Encoding, Header, Scalar};
use super::polygons::{Corner, Polygons};
use super::words::Text;
use super::{COPY_AGAIN, EXPORT_AGAIN, Source, out_of_range, printable};
use crate::{Material, Model, Texture};

pub(super) fn read(bytes: &[u8], source: &mut Source) -> Result<Model> {
    let file = source.name.clone();
    let (head, binary) = split_binary(bytes);
    let all = teem_core::text::decode(head)?;
    let text = Text { all: &all, file: &file };
    let header = Header::read(text)?;
    let mut body = match header.encoding {
        Encoding::Ascii => Body::Text { text, lines: header.rest.lines(), line: header.rest },
        encoding => Body::Binary(binary, encoding),
    };

    let mut surface = Surface::default();
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        let mut record = vec![Vec::new(); element.properties.len()];
        let columns = Columns::of(element);
        for index in 0..element.count {
            if !body.read(element, &mut record)? {
                let (count, name) = (element.count, printable(element.name));
                let cause = format!("the header claims {count} of `{name}`, but the file ends after {index}");
                return Err(Error::input(cause, COPY_AGAIN));
            }
            let added = match element.name {
                "vertex" => surface.add_vertex(element, &columns, &record),
                "face" => surface.add_face(&columns, &record),
                _ => Ok(()),
            };
            added.map_err(|error| body.locate(error))?;
        }
    }
    if body.has_more() {
        return Err(Error::input("the file holds more than its header lists", EXPORT_AGAIN));
    }
    let image = header.texture.and_then(|name| source.texture(&name, source.read_beside(&name)));
    Ok(surface
        .polygons
        .into_model(vec![Material { base_color_texture: image.map(Texture::from), ..Material::default() }]))
}

/// The part of a file that is text, and the part that is not.
fn split_binary(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (mut length, mut is_binary) = (0, false);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        length += line.len();
        is_binary |= line.starts_with(b"format binary");
        if is_binary && line.starts_with(b"end_header") {
            break;
        }
    }
    bytes.split_at(length)
}

/// The records that are still to be read.
enum Body<'a> {
    Text { text: Text<'a>, lines: Lines<'a>, line: &'a str },
    Binary(&'a [u8], Encoding),
}

impl Body<'_> {
    /// Reads each property's numbers. Gives false if the file ends first.
    fn read(&mut self, element: &Element, record: &mut [Vec<f64>]) -> Result<bool> {
        match self {
            Self::Binary(bytes, encoding) => {
                Ok(fill(element, record, |scalar| scalar.take(bytes, *encoding)).is_some())
            }
            Self::Text { text, lines, line } => {
                let Some(next) = lines.find(|line| !line.trim().is_empty()) else { return Ok(false) };
                *line = next;
                // A property that nothing reads may be NaN.
                let parse = |word: &str| word.parse::<f64>().map_err(|_| text.unexpected(word, "a number"));
                let mut numbers = line.split_whitespace().map(parse).collect::<Result<Vec<_>>>()?.into_iter();
                if fill(element, record, |_| numbers.next()).is_some() && numbers.len() == 0 {
                    return Ok(true);
                }
                let cause =
                    format!("this line does not have the numbers of one `{}`", printable(element.name));
                Err(text.at(line, Error::input(cause, COPY_AGAIN)))
            }
        }
    }

    /// Points an error at the last record.
    fn locate(&self, error: Error) -> Error {
        match self {
            Self::Text { text, line, .. } => text.at(line, error),
            Self::Binary(..) => error,
        }
    }

    fn has_more(self) -> bool {
        match self {
            Self::Text { mut lines, .. } => lines.any(|line| !line.trim().is_empty()),
            Self::Binary(bytes, _) => bytes.iter().any(|byte| *byte != 0 && !byte.is_ascii_whitespace()),
        }
    }
}

fn fill(
    element: &Element,
    record: &mut [Vec<f64>],
    mut next: impl FnMut(Scalar) -> Option<f64>,
) -> Option<()> {
    for (property, values) in element.properties.iter().zip(record) {
        values.clear();
        for _ in 0..property.length.map_or(Some(1.0), &mut next)? as u64 {
            values.push(next(property.value)?);
        }
    }
    Some(())
}

/// Where an element's records keep what Teem reads.
struct Columns {
    position: Option<[usize; 3]>,
    normal: Option<[usize; 3]>,
    color: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    corners: Option<usize>,
    corner_uvs: Option<usize>,
}

impl Columns {
    fn of(element: &Element) -> Self {
        let three = |names: [&str; 3]| {
            let [a, b, c] = names.map(|name| element.find(&[name, &format!("diffuse_{name}")], false));
            Some([a?, b?, c?])
        };
        let [u, v] =
            [["s", "u", "texture_u"], ["t", "v", "texture_v"]].map(|names| element.find(&names, false));
        Self {
            position: three(["x", "y", "z"]),
            normal: three(["nx", "ny", "nz"]),
            color: three(["red", "green", "blue"]),
            uv: u.zip(v).map(Into::into),
            corners: element.find(&["vertex_indices", "vertex_index"], true),
            corner_uvs: element.find(&["texcoord"], true),
        }
    }
}

#[derive(Default)]
struct Surface {
    polygons: Polygons,
    vertices: Vec<Corner>,
}

impl Surface {
    fn add_vertex(&mut self, element: &Element, columns: &Columns, record: &[Vec<f64>]) -> Result<()> {
        let value = |column: usize| record[column][0] as f32;
        let lacking = || Error::input("the vertices lack x, y or z", EXPORT_AGAIN);
        let position = Vec3::from(columns.position.ok_or_else(lacking)?.map(value));
        let uv = columns.uv.map(|uv| Vec2::from(uv.map(value)));
        let color = columns
            .color
            .map(|rgb| Vec3::from(rgb.map(|it| value(it) / element.properties[it].value.full())));
        if !(position.is_finite() && uv.is_none_or(Vec2::is_finite) && color.is_none_or(Vec3::is_finite)) {
            let cause = format!("vertex {} has a number that is not finite", self.vertices.len());
            return Err(Error::input(cause, EXPORT_AGAIN));
        }
        let normal = columns.normal.map(|normal| Vec3::from(normal.map(value)));
        self.vertices.push(Corner { position: self.vertices.len() as u32, uv, normal });
        self.polygons.positions.push(position);
        self.polygons.colors.extend(color.map(|color| color.extend(1.0).to_array()));
        Ok(())
    }

    fn add_face(&mut self, columns: &Columns, record: &[Vec<f64>]) -> Result<()> {
        let indices = columns.corners.map(|column| &record[column]).filter(|indices| indices.len() >= 3);
        let indices = indices
            .ok_or_else(|| Error::input("a face has fewer than three `vertex_indices`", EXPORT_AGAIN))?;
        let corner = |index: &f64| {
            let vertex = self.vertices.get(*index as usize).filter(|_| *index >= 0.0 && index.fract() == 0.0);
            vertex.copied().ok_or_else(|| out_of_range("vertex", index, self.vertices.len()))
        };
        let mut corners = indices.iter().map(corner).collect::<Result<Vec<_>>>()?;
        let uvs = columns.corner_uvs.iter().flat_map(|column| record[*column].as_chunks().0);
        for (corner, [u, v]) in corners.iter_mut().zip(uvs) {
            corner.uv = Some(Vec2::new(*u as f32, *v as f32)).filter(|uv| uv.is_finite());
        }
        self.polygons.add(&corners, 0);
        Ok(())
    }
}
