//! The header of a PLY file, which lists its elements and their properties.

use teem_core::{Error, Result};

use super::COPY_AGAIN;
use super::words::Text;

pub(super) struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    /// The file that MeshLab names in a comment.
    pub texture: Option<String>,
    /// What follows it in the text.
    pub rest: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

pub(super) struct Element<'a> {
    pub name: &'a str,
    pub count: u64,
    pub properties: Vec<Property<'a>>,
}

pub(super) struct Property<'a> {
    pub name: &'a str,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    pub value: Scalar,
}

/// A type of number, with its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl<'a> Header<'a> {
    pub fn read(text: Text<'a>) -> Result<Self> {
        let mut rest = text.all.trim_start();
        if !rest.starts_with("ply") {
            return Err(Error::input("the file does not begin with `ply`", "check that it is a PLY file"));
        }
        let (mut encoding, mut elements, mut texture) = (None, Vec::<Element>::new(), None);
        while let Some((line, after)) = rest.split_once('\n') {
            rest = after;
            let words: Vec<&str> = line.split_whitespace().collect();
            let scalar = |word| Scalar::named(word).ok_or_else(|| text.unexpected(word, "a PLY type"));
            match (words.as_slice(), elements.last_mut(), encoding) {
                (["end_header"], _, Some(encoding)) => return Ok(Self { encoding, elements, texture, rest }),
                (["format", "ascii", _], ..) => encoding = Some(Encoding::Ascii),
                (["format", "binary_little_endian", _], ..) => encoding = Some(Encoding::LittleEndian),
                (["format", "binary_big_endian", _], ..) => encoding = Some(Encoding::BigEndian),
                (["element", name, count], ..) => {
                    let count = count.parse().map_err(|_| text.unexpected(count, "a count"))?;
                    elements.push(Element { name, count, properties: Vec::new() });
                }
                (["property", "list", length, value, name], Some(element), _) => {
                    element.properties.push(Property {
                        name,
                        length: Some(scalar(length)?),
                        value: scalar(value)?,
                    });
                }
                (["property", value, name], Some(element), _) => {
                    element.properties.push(Property { name, length: None, value: scalar(value)? });
                }
                (["comment", "TextureFile", name @ ..], ..) => texture = Some(name.join(" ")),
                ([] | ["ply"] | ["comment" | "obj_info", ..], ..) => {}
                _ => return Err(text.unexpected(line, "a line that a PLY header can have here")),
            }
        }
        Err(Error::input("the file ends before `end_header`", COPY_AGAIN))
    }
}

impl Element<'_> {
    /// The position of the first property that has one of these names and is, or is not, a list.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|it| names.contains(&it.name) && it.length.is_some() == is_list)
    }
}

impl Scalar {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "char" | "int8" => Self::Signed(1),
            "uchar" | "uint8" => Self::Unsigned(1),
            "short" | "int16" => Self::Signed(2),
            "ushort" | "uint16" => Self::Unsigned(2),
            "int" | "int32" => Self::Signed(4),
            "uint" | "uint32" => Self::Unsigned(4),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return None,
        })
    }

    /// Takes a number off the front of `bytes`, if they are enough.
    pub fn take(self, bytes: &mut &[u8], encoding: Encoding) -> Option<f64> {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        let own = bytes.split_off(..size)?.iter();
        let push = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = if encoding == Encoding::BigEndian { own.fold(0, push) } else { own.rfold(0, push) };
        Some(match self {
            Self::Signed(_) => ((bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)) as f64,
            Self::Unsigned(_) => bits as f64,
            Self::Float(4) => f32::from_bits(bits as u32).into(),
            Self::Float(_) => f64::from_bits(bits),
        })
    }

    /// The value that stands for a color channel at its full strength.
    pub fn full(self) -> f32 {
        match self {
            Self::Float(_) => 1.0,
            Self::Unsigned(2) => 65_535.0,
            _ => 255.0,
        }
    }
}
