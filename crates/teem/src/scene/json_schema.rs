//! The parameter tree as a JSON Schema, for editors. It refuses what validation refuses, as far as a
//! schema can say it.

use serde_json::{Map, Value, json};
use teem_core::params::Color;

use super::param::{Kind, Limits, Param};

pub(super) fn document() -> Value {
    let mut schema =
        json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Teem scene" });
    extend(&mut schema, describe(Param::scene()));
    schema
}

fn describe(param: &Param) -> Value {
    let mut schema = json!({});
    let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
    if !param.description.is_empty() {
        schema["description"] = format!("{}{unit}", param.description).into();
    }
    if let Some(default) = &param.default {
        schema["default"] = default.clone();
    }
    extend(&mut schema, describe_kind(&param.kind));
    schema
}

fn describe_kind(kind: &Kind) -> Value {
    match kind {
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Number(limits) => number("number", *limits),
        Kind::Count(limits) => number("integer", *limits),
        Kind::Interval(limits) => {
            let end = number("number", *limits);
            json!({ "anyOf": [end, { "type": "array", "items": end, "minItems": 2, "maxItems": 2 }] })
        }
        Kind::Spread(limits) => {
            json!({ "anyOf": [describe_kind(&Kind::Interval(*limits)), describe_kind(&Kind::normal(*limits))] })
        }
        Kind::Color => <Color as schemars::JsonSchema>::json_schema(&mut Default::default()).to_value(),
        Kind::Text => json!({ "type": "string" }),
        Kind::Expression => json!({ "type": "string", "format": "expression" }),
        Kind::Choice(words) => json!({ "enum": words.keys().collect::<Vec<_>>() }),
        Kind::List { item, len: None, .. } => json!({ "type": "array", "items": describe(item) }),
        Kind::List { item, len, .. } => {
            json!({ "type": "array", "items": describe(item), "minItems": len, "maxItems": len })
        }
        Kind::Table(keys) => json!({
            "type": "object",
            "properties": keys.iter().map(|(key, param)| (key.clone(), describe(param))).collect::<Map<_, _>>(),
            "required": keys.iter().filter(|(_, param)| param.required).map(|(key, _)| key).collect::<Vec<_>>(),
            "additionalProperties": false,
        }),
        Kind::Variants { tag, default, tables } => {
            let variant = |(word, table): (&String, _)| {
                let mut schema = describe(table);
                schema["properties"][tag] = json!({ "const": word });
                if let Some(required) = schema["required"].as_array_mut()
                    && default.as_ref().is_some_and(|default| default != word)
                {
                    required.push(tag.as_str().into());
                }
                schema
            };
            json!({ "oneOf": tables.iter().map(variant).collect::<Vec<_>>() })
        }
        Kind::Named(entry) => json!({ "type": "object", "additionalProperties": describe(entry) }),
        Kind::Value(forms) => {
            json!({ "format": "value", "anyOf": forms.iter().map(describe).collect::<Vec<_>>() })
        }
        Kind::Any => json!({}),
    }
}

fn number(kind: &str, limits: Limits) -> Value {
    let least = if limits.excludes_min { "exclusiveMinimum" } else { "minimum" };
    json!({ "type": kind, least: limits.min, "maximum": limits.max })
}

fn extend(schema: &mut Value, more: Value) {
    if let (Value::Object(schema), Value::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}
