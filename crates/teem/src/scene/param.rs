//! The scene format as a tree of parameters, read from the schema that the structs derive.
//!
//! Validation, the published JSON Schema, the inspector and the reference page all walk this tree.

use std::sync::LazyLock;

use indexmap::IndexMap;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::spec::SceneSpec;

/// One key of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Param {
    /// What it means, on one line.
    pub description: String,
    /// Its unit, which is empty for a pure number.
    pub unit: String,
    /// What holds when it is left out, if that is a value.
    pub default: Option<Value>,
    /// Whether it must be given.
    pub required: bool,
    /// Whether changing it needs a restart. For [`Kind::Named`], that is true of the names alone.
    pub structural: bool,
    /// What it takes.
    pub kind: Kind,
}

/// What a key takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// `true` or `false`.
    Switch,
    /// A number.
    Number(Limits),
    /// A whole number.
    Count(Limits),
    /// A number, or the two ends of a range.
    Interval(Limits),
    /// One of those, or a table of `mean` and `sd`.
    Spread(Limits),
    /// `"#rrggbb"` or three numbers.
    Color,
    /// A string.
    Text,
    /// A string of code, which may have several lines.
    Expression,
    /// One of some words, each with its description.
    Choice(IndexMap<String, String>),
    /// A list.
    #[non_exhaustive]
    List {
        /// What it holds.
        item: Box<Param>,
        /// Its length, if that is fixed.
        len: Option<usize>,
        /// Whether it is a vector that must not be zero.
        is_direction: bool,
    },
    /// A table with known keys.
    Table(IndexMap<String, Param>),
    /// A table whose keys depend on the word under `tag`.
    #[non_exhaustive]
    Variants {
        /// The key that picks the variant.
        tag: String,
        /// The variant if that key is left out.
        default: Option<String>,
        /// Each is a [`Kind::Table`], with the tag among its keys.
        tables: IndexMap<String, Param>,
    },
    /// A table of like things under the user's own names.
    Named(Box<Param>),
    /// A value whose kind follows from the way that it is written: a number, a vector, a color, a list of colors or a
    /// table with a `curve`. These are those forms, of which [`Param::child`] gives the one that an entry has.
    Value(Vec<Param>),
    /// A value that is checked elsewhere.
    Any,
}

/// The range of a number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The least value.
    pub min: f64,
    /// Whether the least itself is refused.
    pub excludes_min: bool,
    /// The greatest value.
    pub max: f64,
}

impl Limits {
    /// Far above any real quantity, and low enough that products of a few stay within an `f32`.
    const DEFAULT: Self = Self { min: -1e9, excludes_min: false, max: 1e9 };

    /// Whether a number is high enough. A positive one that an `f32` rounds to zero is zero to the simulation.
    pub(super) fn is_reached_by(self, number: f64) -> bool {
        if self.excludes_min { number as f32 > self.min as f32 } else { number >= self.min }
    }

    pub(super) fn holds(self, number: f64) -> bool {
        self.is_reached_by(number) && number <= self.max
    }

    /// The number within them that is nearest to this one.
    pub(super) fn nearest(self, number: f32) -> f64 {
        let above = (self.min as f32).next_up().max(f32::MIN_POSITIVE);
        f64::from(number).clamp(if self.excludes_min { above.into() } else { self.min }, self.max)
    }

    fn narrowed_by(self, schema: &Value) -> Self {
        let exclusive = schema["exclusiveMinimum"].as_f64();
        Self {
            // The items of a list of whole numbers each say zero, which must not undo the list's own limit.
            min: exclusive.or(schema["minimum"].as_f64()).map_or(self.min, |min| min.max(self.min)),
            excludes_min: self.excludes_min || exclusive.is_some(),
            max: schema["maximum"].as_f64().unwrap_or(self.max),
        }
    }
}

impl Param {
    /// The parameter that stands for a whole scene.
    pub fn scene() -> &'static Self {
        static SCENE: LazyLock<Param> = LazyLock::new(|| {
            let generator = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
            Param::read(
                generator.into_generator().into_root_schema_for::<SceneSpec>().as_value(),
                Limits::DEFAULT,
            )
        });
        &SCENE
    }

    /// The keys that this table may have, given what `value` says of its variant.
    pub fn keys(&self, value: &Value) -> Option<&IndexMap<String, Param>> {
        match &self.kind {
            Kind::Table(keys) => Some(keys),
            Kind::Variants { tag, default, tables } => {
                tables.get(value[tag].as_str().or(default.as_deref())?)?.keys(value)
            }
            _ => None,
        }
    }

    /// The parameter under `key`, when this one has `value`.
    pub fn child(&self, value: &Value, key: &str) -> Option<&Self> {
        match &self.kind {
            Kind::Named(entry) => Some(entry.form_of(&value[key]).unwrap_or(entry)),
            _ => self.keys(value)?.get(key),
        }
    }

    /// The form that `value` has, if this is a [`Kind::Value`].
    pub(super) fn form_of(&self, value: &Value) -> Option<&Self> {
        let Kind::Value(forms) = &self.kind else { return None };
        forms.iter().find(|form| match (&form.kind, value) {
            (Kind::List { len: None, .. }, Value::Array(items)) => items.iter().any(Value::is_string),
            (Kind::List { len, .. }, Value::Array(items)) => *len == Some(items.len()),
            (Kind::Number(_), Value::Number(_))
            | (Kind::Color, Value::String(_))
            | (Kind::Table(_), Value::Object(_)) => true,
            _ => false,
        })
    }

    /// The parameter at a path below this one, which has `value`, and the value there.
    pub fn find<'a>(&self, value: &'a Value, path: &[String]) -> Option<(&Self, &'a Value)> {
        path.iter()
            .try_fold((self, value), |(param, value), key| Some((param.child(value, key)?, &value[key])))
    }

    /// The part of `value` that cannot change while a scene runs.
    pub(crate) fn structure(&self, value: &Value) -> Map<String, Value> {
        let mut structure = Map::new();
        for (key, member) in value.as_object().into_iter().flatten() {
            let Some(param) = self.child(value, key) else { continue };
            let inner = param.structure(member);
            if param.structural && !matches!(param.kind, Kind::Named(_)) {
                structure
                    .extend((param.default.as_ref() != Some(member)).then(|| (key.clone(), member.clone())));
            } else if self.structural || !inner.is_empty() {
                structure.insert(key.clone(), inner.into());
            }
        }
        structure
    }

    fn read(schema: &Value, limits: Limits) -> Self {
        let limits = limits.narrowed_by(schema);
        let text = |key: &str| schema[key].as_str().unwrap_or_default().replace('\n', " ");
        // An `Option` of a table is written as a choice between it and null.
        let inner = schema["anyOf"].get(0).unwrap_or(schema);
        let is_worth_stating =
            |default: &&Value| !default.is_null() && (!default.is_object() || schema["format"] == "spread");
        Self {
            description: text("description"),
            unit: text("unit"),
            default: schema.get("default").filter(is_worth_stating).map(shortest),
            required: false,
            structural: schema["structural"] == true,
            kind: Kind::read(inner, limits, schema["direction"] == true),
        }
    }
}

impl Kind {
    /// The table that a [`Spread`](Self::Spread) may be.
    pub(super) fn normal(limits: Limits) -> Self {
        let key = |name: &str, limits| {
            (
                name.to_owned(),
                Param { required: true, kind: Self::Number(limits), ..Param::read(&Value::Null, limits) },
            )
        };
        let shapes = [
            ("normal", "A bell, cut off where the quantity's range ends."),
            ("log-normal", "Skewed toward high values, as the times before people move are."),
        ];
        let shapes = Self::Choice(shapes.map(|(word, meaning)| (word.to_owned(), meaning.to_owned())).into());
        let shape = ("shape".to_owned(), Param { kind: shapes, ..Param::read(&Value::Null, limits) });
        let sd = key("sd", Limits { min: 0.0, excludes_min: false, ..limits });
        Self::Table([key("mean", limits), sd, shape].into())
    }

    fn read(schema: &Value, limits: Limits, is_direction: bool) -> Self {
        if let Some(options) = schema["oneOf"].as_array() {
            return Self::read_options(schema, options);
        }
        match (schema["format"].as_str(), schema["type"].get(0).unwrap_or(&schema["type"]).as_str()) {
            (Some("color"), _) => Self::Color,
            (Some("expression"), _) => Self::Expression,
            (Some("value"), _) => Self::Value(value_forms(schema)),
            (Some("interval"), _) => Self::Interval(limits),
            (Some("spread"), _) => Self::Spread(limits),
            (_, Some("boolean")) => Self::Switch,
            (_, Some("number")) => Self::Number(limits),
            (_, Some("integer")) => Self::Count(limits),
            (_, Some("string")) => Self::Text,
            (_, Some("array")) => Self::List {
                item: Box::new(Param::read(&schema["items"], limits)),
                len: schema["maxItems"].as_u64().map(|len| len as usize),
                is_direction,
            },
            (_, Some("object")) if schema["additionalProperties"].is_object() => {
                Self::Named(Box::new(Param::read(&schema["additionalProperties"], Limits::DEFAULT)))
            }
            (_, Some("object")) => Self::Table(read_keys(schema)),
            _ => Self::Any,
        }
    }

    /// An enum: plain words, or tables told apart by a tag, perhaps with keys that all share.
    fn read_options(schema: &Value, options: &[Value]) -> Self {
        let properties = options[0]["properties"].as_object().into_iter().flatten();
        let Some((tag, _)) = properties.into_iter().find(|(_, key)| key["const"].is_string()) else {
            return Self::Choice(describe_words(options, |option| &option["const"]));
        };
        let words = describe_words(options, |option| &option["properties"][tag]["const"]);
        let default = schema["defaultVariant"].as_str().map(str::to_owned);
        let tag_param = Param {
            default: default.clone().map(Value::from),
            required: default.is_none(),
            kind: Self::Choice(words.clone()),
            ..Param::read(&Value::Null, Limits::DEFAULT)
        };
        let table = |option| {
            let mut keys = read_keys(option);
            keys.shift_insert(0, tag.clone(), tag_param.clone());
            keys.extend(read_keys(schema));
            Param { kind: Self::Table(keys), ..Param::read(option, Limits::DEFAULT) }
        };
        Self::Variants {
            tag: tag.clone(),
            default,
            tables: words.keys().cloned().zip(options.iter().map(table)).collect(),
        }
    }
}

/// The forms of a [`Kind::Value`]. A list of colors comes before the vectors, which are lists of any other kind.
fn value_forms(schema: &Value) -> Vec<Param> {
    let (number, color) = (json!({ "type": "number" }), json!({ "format": "color" }));
    let list = |item: &Value, len: Option<usize>| json!({ "type": "array", "items": item, "maxItems": len });
    let mut curve = list(&number, None);
    curve["description"] = "Numbers that are evenly spaced from the place 0 to the place 1.".into();
    let curve = json!({ "type": "object", "properties": { "curve": curve }, "required": ["curve"] });
    let vectors = (2..=4).map(|len| list(&number, Some(len)));
    let forms = [number.clone(), color.clone(), list(&color, None), curve].into_iter().chain(vectors);
    forms
        .map(|form| Param { structural: schema["structural"] == true, ..Param::read(&form, Limits::DEFAULT) })
        .collect()
}

fn describe_words<'a>(
    options: &'a [Value],
    word: impl Fn(&'a Value) -> &'a Value,
) -> IndexMap<String, String> {
    let text = |value: &Value| value.as_str().unwrap_or_default().replace('\n', " ");
    options.iter().map(|option| (text(word(option)), text(&option["description"]))).collect()
}

fn read_keys(schema: &Value) -> IndexMap<String, Param> {
    let is_required =
        |key: &str| schema["required"].as_array().is_some_and(|keys| keys.iter().any(|known| known == key));
    let read = |(key, schema): (&String, _)| {
        (key.clone(), Param { required: is_required(key), ..Param::read(schema, Limits::DEFAULT) })
    };
    schema["properties"].as_object().into_iter().flatten().map(read).collect()
}

/// A default that was an `f32`, without the digits that widening it to `f64` added.
fn shortest(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(shortest).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| (key.clone(), shortest(member))).collect()
        }
        Value::Number(number) if number.is_f64() => {
            let narrow = number.as_f64().unwrap_or_default() as f32;
            narrow.to_string().parse::<f64>().map_or_else(|_| value.clone(), Value::from)
        }
        _ => value.clone(),
    }
}
