//! Elements for ParaView: a `.pvd` collection, and a binary `.vtp` file for each system and frame.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use bytemuck::Pod;
use teem_core::Result;
use teem_core::view::{Element, Elements};

use crate::cloth::ClothTriangles;
use crate::series::{Series, Sink};
use crate::{DataWriter, Destination, Frame};

pub(crate) struct Vtk {
    series: Series,
    /// The systems' names, escaped for XML.
    names: Vec<String>,
    /// The number and the time of each complete frame.
    frames: Vec<(u64, f64)>,
}

impl Vtk {
    pub fn create(destination: &Destination) -> Result<Self> {
        Ok(Self { series: Series::begin(destination, is_frame_file)?, names: Vec::new(), frames: Vec::new() })
    }
}

impl DataWriter for Vtk {
    fn write(&mut self, frame: &Frame) -> Result<()> {
        self.names = frame.systems.iter().map(|(name, _)| attribute(name)).collect();
        for (part, (_, elements)) in frame.systems.iter().enumerate() {
            self.series
                .add(&file_name(part, frame.number), |file| write_piece(file, frame.time, elements))?;
        }
        self.frames.push((frame.number, frame.time));
        Ok(())
    }

    fn replaces(&self) -> bool {
        self.series.replaces()
    }

    fn keep_older(&mut self) -> Option<PathBuf> {
        self.series.keep_older()
    }

    fn finish(self: Box<Self>) -> Result<()> {
        if self.frames.is_empty() {
            return Ok(());
        }
        self.series.publish(|series, file| {
            writeln!(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>")?;
            for (number, time) in &self.frames {
                for (part, name) in self.names.iter().enumerate() {
                    let path = series.reference(&file_name(part, *number));
                    writeln!(file, r#"<DataSet timestep="{time}" part="{part}" name="{name}" file="{path}"/>"#)?;
                }
            }
            writeln!(file, "</Collection>\n</VTKFile>")
        })
    }
}

fn file_name(part: usize, frame: u64) -> String {
    format!("system{part}_{frame:04}.vtp")
}

fn is_frame_file(name: &str) -> bool {
    let numbers = || {
        let (part, frame) = name.strip_prefix("system")?.strip_suffix(".vtp")?.split_once('_')?;
        Some((part.parse().ok()?, frame.parse().ok()?))
    };
    numbers().is_some_and(|(part, frame)| name == file_name(part, frame))
}

/// A cloth's cells are its triangles. Any other element is a cell of its own, since ParaView shows only cells.
fn write_piece(file: &mut Sink, time: f64, elements: &Elements) -> io::Result<()> {
    let (kind, size, corners) = match ClothTriangles::of(elements) {
        Some(triangles) => ("Polys", 3, triangles.corners),
        None => ("Verts", 1, (0..elements.len() as u32).collect()),
    };
    let (points, cells) = (elements.len(), corners.len() / size);
    let mut piece = Piece::default();
    piece.tag("<FieldData>");
    piece.array("TimeValue", "Float64", std::iter::once([time]));
    piece.tag(&format!("</FieldData>\n<Piece NumberOfPoints=\"{points}\" NumberOf{kind}=\"{cells}\">"));
    piece.tag("<PointData Vectors=\"velocity\">");
    piece.array("id", "UInt64", elements.iter().map(|element| [element.id]));
    piece.array("velocity", "Float32", elements.iter().map(|element| element.velocity));
    piece.array("heading", "Float32", elements.headings());
    piece.array("color", "Float32", elements.iter().map(|element| element.color));
    let mut scalar =
        |name, value: fn(Element) -> f32| piece.array(name, "Float32", elements.iter().map(|it| [value(it)]));
    scalar("radius", |element| element.radius);
    scalar("age", |element| element.age);
    scalar("opacity", |element| element.opacity);
    for attribute in elements.attributes() {
        piece.numbers(&attribute.name, "Float32", attribute.width, attribute.numbers.iter().copied());
    }
    piece.tag("</PointData>\n<Points>");
    piece.array("position", "Float64", elements.iter().map(|element| element.position));
    piece.tag(&format!("</Points>\n<{kind}>"));
    piece.array("connectivity", "Int32", corners.iter().map(|corner| [*corner]));
    piece.array("offsets", "Int32", (1..=cells).map(|cell| [(cell * size) as u32]));
    piece.tag(&format!("</{kind}>\n</Piece>"));

    writeln!(
        file,
        r#"<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">"#
    )?;
    write!(file, "<PolyData>\n{}</PolyData>\n<AppendedData encoding=\"raw\">\n_", piece.markup)?;
    file.write_all(&piece.data)?;
    writeln!(file, "\n</AppendedData>\n</VTKFile>")
}

/// A file's markup, and the bytes that it points into.
#[derive(Default)]
struct Piece {
    markup: String,
    data: Vec<u8>,
}

impl Piece {
    fn tag(&mut self, tag: &str) {
        writeln!(self.markup, "{tag}").ok();
    }

    fn array<T: Pod, const N: usize>(&mut self, name: &str, kind: &str, rows: impl Iterator<Item = [T; N]>) {
        self.numbers(name, kind, N, rows.flatten());
    }

    /// An array whose rows each have `width` of these numbers.
    fn numbers<T: Pod>(&mut self, name: &str, kind: &str, width: usize, numbers: impl Iterator<Item = T>) {
        let offset = self.data.len();
        self.data.extend([0; 8]);
        numbers.for_each(|number| self.data.extend_from_slice(bytemuck::bytes_of(&number)));
        let bytes = self.data.len() - offset - 8;
        self.data[offset..][..8].copy_from_slice(&(bytes as u64).to_le_bytes());
        let shape =
            format!(r#"NumberOfComponents="{width}" NumberOfTuples="{}""#, bytes / (width * size_of::<T>()));
        self.tag(&format!(
            r#"<DataArray Name="{name}" type="{kind}" {shape} format="appended" offset="{offset}"/>"#
        ));
    }
}

/// Text as an attribute's value. XML has no way to write most control characters.
fn attribute(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
