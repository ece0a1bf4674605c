//! The values that a scene's author names, for expressions to read.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::params::Color;
use crate::reflect::{self, DynReflect, Reflect};
use crate::{Error, Result};

/// The most colors in a gradient, and the most numbers in a curve.
const MAX_STOPS: usize = 32;

/// A scene's values by name.
pub type Values = IndexMap<String, NamedValue>;

/// The names that a scene gives, and that its expressions and systems may refer to.
#[derive(Clone, Copy)]
pub struct SceneNames<'a> {
    /// The table `values`.
    pub values: &'a Values,
    /// The names of the colliders.
    pub colliders: &'a [&'a str],
}

/// A value whose type follows from the way that it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NamedValue {
    /// One number.
    Number(f32),
    /// Two to four numbers.
    Vector(Vec<f32>),
    /// `"#rrggbb"`.
    Color(Color),
    /// Evenly spaced colors.
    Gradient(Vec<Color>),
    /// Evenly spaced numbers, joined by straight lines.
    Curve {
        /// The numbers from the place 0 to the place 1.
        curve: Vec<f32>,
    },
}

impl NamedValue {
    /// Its numbers, with a color's in linear light. A gradient or a curve has none.
    pub fn numbers(&self) -> Option<Vec<f32>> {
        match self {
            Self::Number(number) => Some(vec![*number]),
            Self::Vector(numbers) => Some(numbers.clone()),
            Self::Color(color) => Some(color.linear().into()),
            Self::Gradient(_) | Self::Curve { .. } => None,
        }
    }

    /// Refuses a name that an expression could not spell, and a list of the wrong length.
    pub fn validate(&self, name: &str) -> Result<()> {
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let (len, allowed, what) = match self {
            _ if !is_word => {
                let remedy = "use letters from a to z, digits and `_`, and begin with a letter";
                return Err(Error::input("an expression cannot spell this name", remedy).under(name));
            }
            Self::Number(_) | Self::Color(_) => return Ok(()),
            Self::Vector(numbers) => (numbers.len(), 2..=4, "numbers, or write `{ curve = [...] }`"),
            Self::Gradient(colors) => (colors.len(), 1..=MAX_STOPS, "colors"),
            Self::Curve { curve } => (curve.len(), 1..=MAX_STOPS, "numbers"),
        };
        if allowed.contains(&len) {
            return Ok(());
        }
        let remedy = format!("give from {} to {} {what}", allowed.start(), allowed.end());
        Err(Error::input(format!("a list of {len} does not fit here"), remedy).under(name))
    }
}

/// It keeps its type, which the expressions that read it were compiled for.
impl Reflect for NamedValue {
    fn field_mut(&mut self, key: &str) -> Option<&mut dyn DynReflect> {
        match self {
            Self::Curve { curve } if key == "curve" => Some(curve),
            _ => None,
        }
    }

    fn set_from(&mut self, value: &reflect::Value) -> bool {
        match self {
            Self::Number(number) => number.set_from(value),
            Self::Vector(numbers) => {
                let items = value.as_array().filter(|items| items.len() == numbers.len());
                items.is_some_and(|items| numbers.iter_mut().zip(items).all(|(to, item)| to.set_from(item)))
            }
            Self::Color(color) => color.set_from(value),
            Self::Gradient(colors) => colors.set_from(value),
            Self::Curve { .. } => false,
        }
    }
}

impl JsonSchema for NamedValue {
    fn schema_name() -> Cow<'static, str> {
        "NamedValue".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "format": "value" })
    }
}
