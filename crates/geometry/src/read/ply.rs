//! PLY, in text or binary of either byte order.
//!
//! The `ply-rs-bw` crate reads the header and binary records, one at a time, so a count in the header costs
//! nothing until the bytes bear it out. Text records are read here: it refuses numbers such as `.5` and `nan`,
//! and passes over a line's surplus ones.

use std::str::Lines;

use glam::{Vec2, Vec3};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};
use teem_core::{Error, Result};

use super::polygons::{Corner, Polygons};
use super::words::Text;
use super::{COPY_AGAIN, EXPORT_AGAIN, ReadContext, out_of_range, printable};
use crate::{Material, Model, Texture};

pub(super) fn read(bytes: &[u8], context: &mut ReadContext) -> Result<Model> {
    let file = context.name.clone();
    let (head, binary) = split_binary(bytes);
    let all = teem_core::text::decode_lossy(head)?;
    let text = Text { all: &all, file: &file };
    let (header, rest) = header(text)?;
    let mut body = match header.encoding {
        Encoding::Ascii => Body::Text { text, lines: rest.lines(), line: rest },
        encoding => Body::Binary(binary, encoding),
    };

    let mut surface = Surface::default();
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        let columns = Columns::of(element);
        for index in 0..element.count {
            let Some(Record(record)) = body.read(element)? else {
                let (count, name) = (element.count, &element.name);
                let cause = format!("the header claims {count} of `{name}`, but the file ends after {index}");
                return Err(Error::input(cause, COPY_AGAIN));
            };
            let added = match &*element.name {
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
    // MeshLab names the texture in a comment.
    let texture =
        header.comments.iter().find_map(|comment| comment.strip_prefix("TextureFile ")).map(str::trim);
    let image = texture.and_then(|name| context.texture(name, context.read_beside(name)));
    Ok(surface
        .polygons
        .into_model(vec![Material { base_color_texture: image.map(Texture::from), ..Material::default() }]))
}

/// The header, and the text that follows it.
fn header(text: Text<'_>) -> Result<(Header, &str)> {
    let start = text.all.trim_start();
    if !start.starts_with("ply") {
        return Err(Error::input("the file does not begin with `ply`", "check that it is a PLY file"));
    }
    let Some((head, rest)) = start.split_once("\nend_header").filter(|(_, rest)| rest.contains('\n')) else {
        return Err(Error::input("the file ends before `end_header`", COPY_AGAIN));
    };
    let lines: Vec<&str> = head.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let tidy = lines.join("\n") + "\nend_header\n";
    let header =
        Parser::<Record>::new().read_header(&mut Reader::new(tidy.as_bytes())).map_err(
            |error| match error.line().and_then(|line| lines.get(line - 1)) {
                Some(line) => text.unexpected(line, "a line that a PLY header can have here"),
                None => Error::input(
                    format!("its header is faulty: {}", printable(&error.to_string())),
                    EXPORT_AGAIN,
                ),
            },
        )?;
    Ok((header, rest))
}

/// The numbers of each of an element's properties.
struct Record(Vec<Vec<f64>>);

impl PropertyAccess for Record {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn set_property(&mut self, _: &str, property: Property) -> PropertyAccessResult {
        fn widen<T: Into<f64>>(list: Vec<T>) -> Vec<f64> {
            list.into_iter().map(Into::into).collect()
        }
        self.0.push(match property {
            Property::Int(value) => vec![value.into()],
            Property::UInt(value) => vec![value.into()],
            Property::ListChar(list) => widen(list),
            Property::ListUChar(list) => widen(list),
            Property::ListShort(list) => widen(list),
            Property::ListUShort(list) => widen(list),
            Property::ListInt(list) => widen(list),
            Property::ListUInt(list) => widen(list),
            Property::ListFloat(list) => widen(list),
            Property::ListDouble(list) => list,
            other => other.to_f32_lossy().into_iter().map(f64::from).collect(),
        });
        PropertyAccessResult::Set
    }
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
    /// The next record, unless the file ends first.
    fn read(&mut self, element: &ElementDef) -> Result<Option<Record>> {
        match self {
            Self::Binary(bytes, Encoding::BinaryBigEndian) => {
                Ok(Parser::new().read_big_endian_element(bytes, element).ok())
            }
            Self::Binary(bytes, _) => Ok(Parser::new().read_little_endian_element(bytes, element).ok()),
            Self::Text { text, lines, line } => {
                let Some(next) = lines.find(|line| !line.trim().is_empty()) else { return Ok(None) };
                *line = next;
                // A property that nothing reads may be NaN.
                let parse = |word: &str| word.parse::<f64>().map_err(|_| text.unexpected(word, "a number"));
                let numbers = line.split_whitespace().map(parse).collect::<Result<Vec<_>>>()?;
                let cause = || format!("this line does not have the numbers of one `{}`", element.name);
                split_record(element, &numbers)
                    .map(Some)
                    .ok_or_else(|| text.at(line, Error::input(cause(), COPY_AGAIN)))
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

/// Shares a line's numbers out among the properties, if they are just enough.
fn split_record(element: &ElementDef, mut numbers: &[f64]) -> Option<Record> {
    let values = element.properties.values().map(|property| {
        let is_list = matches!(property.data_type, PropertyType::List(..));
        let count = if is_list { *numbers.split_off_first()? as usize } else { 1 };
        numbers.split_off(..count).map(<[f64]>::to_vec)
    });
    let record = Record(values.collect::<Option<_>>()?);
    numbers.is_empty().then_some(record)
}

/// The position of the first property that has one of these names and is, or is not, a list.
fn find(element: &ElementDef, names: &[&str], is_list: bool) -> Option<usize> {
    let mut properties = element.properties.values();
    properties.position(|it| {
        names.contains(&&*it.name) && matches!(it.data_type, PropertyType::List(..)) == is_list
    })
}

/// The value that stands for a color channel at its full strength.
fn full_strength(element: &ElementDef, column: usize) -> f32 {
    match element.properties[column].data_type {
        PropertyType::Scalar(ScalarType::Float | ScalarType::Double) => 1.0,
        PropertyType::Scalar(ScalarType::UShort) => 65_535.0,
        _ => 255.0,
    }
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
    fn of(element: &ElementDef) -> Self {
        let three = |names: [&str; 3]| {
            let [a, b, c] = names.map(|name| find(element, &[name, &format!("diffuse_{name}")], false));
            Some([a?, b?, c?])
        };
        let [u, v] =
            [["s", "u", "texture_u"], ["t", "v", "texture_v"]].map(|names| find(element, &names, false));
        Self {
            position: three(["x", "y", "z"]),
            normal: three(["nx", "ny", "nz"]),
            color: three(["red", "green", "blue"]),
            uv: u.zip(v).map(Into::into),
            corners: find(element, &["vertex_indices", "vertex_index"], true),
            corner_uvs: find(element, &["texcoord"], true),
        }
    }
}

#[derive(Default)]
struct Surface {
    polygons: Polygons,
    vertices: Vec<Corner>,
}

impl Surface {
    fn add_vertex(&mut self, element: &ElementDef, columns: &Columns, record: &[Vec<f64>]) -> Result<()> {
        let value = |column: usize| record[column][0] as f32;
        let lacking = || Error::input("the vertices lack x, y or z", EXPORT_AGAIN);
        let position = Vec3::from(columns.position.ok_or_else(lacking)?.map(value));
        let uv = columns.uv.map(|uv| Vec2::from(uv.map(value)));
        let color = columns.color.map(|rgb| Vec3::from(rgb.map(|it| value(it) / full_strength(element, it))));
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
