//! STL, in text or binary.
//!
//! A binary file may begin with `solid` as text does, so the two are told apart by the file's length, and by
//! the zero bytes that any binary file has. Stored normals are often zero or stale, and are ignored.

use glam::Vec3;
use teem_core::{Error, Result};

use super::polygons::{Corner, Polygons};
use super::words::Text;
use super::{COPY_AGAIN, EXPORT_AGAIN, ReadContext};
use crate::{Material, Model};

/// The size of a binary header, in bytes: free text, and then the number of triangles.
const HEADER: usize = 84;
/// The size of a binary facet, in bytes: a normal, three corners and two spare bytes.
const FACET: usize = 50;

pub(super) fn read(bytes: &[u8], context: &mut ReadContext) -> Result<Model> {
    let claimed =
        bytes.get(HEADER - 4..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count));
    let held = bytes.len().saturating_sub(HEADER) / FACET;
    let is_binary = claimed.is_some_and(|claimed| claimed as usize == held);
    let is_text = !is_binary && (!bytes.contains(&0) || encoding_rs::Encoding::for_bom(bytes).is_some());
    let text = is_text.then(|| teem_core::text::decode_lossy(bytes)).transpose()?;
    let positions = match (text, claimed) {
        (Some(all), _) => text_corners(Text { all: &all, file: &context.name })?,
        (None, Some(claimed)) if claimed as usize <= held => {
            if !is_binary {
                context.warn(&format!(
                    "its header claims {claimed} triangles, and what follows them is left out"
                ));
            }
            binary_corners(&bytes[HEADER..][..claimed as usize * FACET])?
        }
        (None, Some(claimed)) => {
            let cause = format!("the header claims {claimed} triangles, but the file holds {held}");
            return Err(Error::input(cause, COPY_AGAIN));
        }
        (None, None) => return Err(Error::input("the file ends within its header", COPY_AGAIN)),
    };
    let mut polygons = Polygons::default();
    polygons.positions = positions;
    for first in (0..polygons.positions.len() as u32).step_by(3) {
        polygons.add(&[0, 1, 2].map(|corner| Corner { position: first + corner, uv: None, normal: None }), 0);
    }
    Ok(polygons.into_model(vec![Material::default()]))
}

fn binary_corners(facets: &[u8]) -> Result<Vec<Vec3>> {
    let corner =
        |bytes: &[u8; 12]| Vec3::from(bytemuck::cast::<_, [[u8; 4]; 3]>(*bytes).map(f32::from_le_bytes));
    let corners = facets.chunks_exact(FACET).flat_map(|facet| facet[12..].as_chunks().0.iter().map(corner));
    let corners: Vec<Vec3> = corners.collect();
    match corners.iter().position(|corner| !corner.is_finite()) {
        Some(corner) => Err(Error::input(
            format!("triangle {} has a number that is not finite", corner / 3),
            EXPORT_AGAIN,
        )),
        None => Ok(corners),
    }
}

fn text_corners(text: Text) -> Result<Vec<Vec3>> {
    let (mut corners, mut in_facet, mut is_closed) = (Vec::new(), 0, false);
    for line in text.all.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let Some(first) = words.first() else { continue };
        is_closed = false;
        match first.to_ascii_lowercase().as_str() {
            "vertex" => {
                corners.push(Vec3::from_slice(&text.numbers(&words, 3)?));
                in_facet += 1;
            }
            "endloop" if in_facet == 3 => in_facet = 0,
            "endloop" => {
                return Err(text.at(
                    first,
                    Error::input(format!("a facet has {in_facet} corners, not 3"), EXPORT_AGAIN),
                ));
            }
            "endsolid" => is_closed = in_facet == 0,
            "end" if words.get(1) == Some(&"solid") => is_closed = in_facet == 0,
            "solid" | "facet" | "outer" | "endfacet" | "color" => {}
            _ => return Err(text.unexpected(first, "an STL statement")),
        }
    }
    if is_closed { Ok(corners) } else { Err(Error::input("the file ends before `endsolid`", COPY_AGAIN)) }
}
