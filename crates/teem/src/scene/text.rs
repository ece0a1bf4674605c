//! A scene's TOML, which keeps the user's comments and order until the scene is saved.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;
use teem_core::text::key_path;
use toml_edit::DocumentMut;

use super::edit;
use super::param::{Kind, Param};
use crate::Command;
use crate::build::{Color, Setting};

#[derive(Clone)]
pub(super) struct Text {
    document: Arc<DocumentMut>,
    /// The paths of fields that a program has set through handles, whose text is written only when it is wanted.
    stale: IndexSet<Arc<[String]>>,
}

impl Text {
    pub fn new(document: DocumentMut) -> Self {
        Self { document: document.into(), stale: IndexSet::new() }
    }

    /// Writes a command that the typed scene has taken, as its user spelled it. `path` is the key that it sets.
    pub fn record(&mut self, command: &Command, path: &[String]) {
        self.stale.swap_remove(path);
        let written = edit::apply(Arc::make_mut(&mut self.document), command);
        debug_assert!(written.is_ok(), "the text has the same tables as the scene");
    }

    pub fn mark_stale(&mut self, path: &Arc<[String]>) {
        self.stale.insert(path.clone());
    }

    /// The document, brought up to date with the scene's `values`.
    pub fn document(&self, values: &Value) -> DocumentMut {
        let mut document = DocumentMut::clone(&self.document);
        for path in &self.stale {
            // Its table may have been replaced since.
            let Some((param, value)) = Param::scene().find(values, path) else { continue };
            let color = teem_core::Reflect::from_value(value).filter(|_| matches!(param.kind, Kind::Color));
            let spelled = match color {
                _ if value.is_null() => continue,
                Some(color) => Color(color).to_value(),
                None if matches!(param.kind, Kind::Interval(_)) && value[0] == value[1] => value[0].clone(),
                None => value.clone(),
            };
            let written = edit::apply(&mut document, &Command::set(key_path(path), to_toml(&spelled)));
            debug_assert!(written.is_ok(), "the text has the same tables as the scene");
        }
        document
    }
}

/// A value as a person would write it in a scene. JSON has null for a number that is not finite.
pub fn to_toml(value: &Value) -> String {
    match value {
        Value::String(text) => toml_edit::Value::from(text).to_string(),
        Value::Number(number) => match number.as_f64() {
            Some(real) if number.is_f64() && real.abs() < 1e18 => real.to_string(),
            _ => number.to_string(),
        },
        Value::Array(items) => format!("[{}]", items.iter().map(to_toml).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let member = |(key, value)| format!("{} = {}", key_path(&[key]), to_toml(value));
            format!("{{ {} }}", members.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        Value::Bool(_) => value.to_string(),
        Value::Null => "nan".to_owned(),
    }
}
