//! The TOML text of a scene: reading its values, and finding a key's place in it.

use std::ops::Range;

use serde_json::{Map, Value};
use teem_core::{Error, Place, Result};
use toml_edit::{Document, DocumentMut, Item, Key, TableLike};

/// Parses `text`, which came from `file`.
pub(super) fn parse(text: &str, file: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let place = error.span().map(|span| Place::of(text, span));
        let is_typographic = place.as_ref().is_some_and(|place| place.excerpt.contains(['“', '”', '‘', '’', '\u{A0}', '−']));
        let remedy = match is_typographic {
            true => "retype this line's quotes, spaces and minus signs as plain ones",
            false => "a scene is TOML: `key = value` under `[table]` headers, with text in quotes and decimal points",
        };
        Error::input(format!("this is not valid TOML: {}", error.message().trim()), remedy).in_file(file, place)
    })
}

/// The keys of a dotted path. It undoes [`key_path`](crate::schema::key_path).
pub fn split_path(path: &str) -> Result<Vec<String>> {
    match Key::parse(path) {
        Ok(keys) => Ok(keys.into_iter().map(String::from).collect()),
        // TOML wants quotes around names with spaces or accents, which a shell makes hard to give.
        Err(_) if !path.contains(['"', '\'']) && path.split('.').all(|key| !key.trim().is_empty()) => {
            Ok(path.split('.').map(|key| key.trim().to_owned()).collect())
        }
        Err(_) => {
            Err(Error::input(format!("`{path}` is not a key's path"), "write one such as `forces.air.rate`"))
        }
    }
}

/// A table's values.
pub(super) fn values(table: &dyn TableLike) -> Result<Value> {
    let member = |(key, item): (&str, &Item)| {
        let value = match item {
            Item::Value(value) => plain(value),
            Item::Table(table) => values(table),
            Item::ArrayOfTables(tables) => list(tables.iter().map(|table| values(table))),
            Item::None => Ok(Value::Null),
        };
        value.map(|value| (key.to_owned(), value)).map_err(|error| error.under(key))
    };
    table.iter().map(member).collect::<Result<Map<_, _>>>().map(Value::Object)
}

/// A TOML value as JSON. Dates, and numbers that are not finite, are refused.
pub(super) fn plain(value: &toml_edit::Value) -> Result<Value> {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => Ok(text.value().as_str().into()),
        Toml::Integer(number) => Ok((*number.value()).into()),
        Toml::Float(number) if number.value().is_finite() => Ok((*number.value()).into()),
        Toml::Float(number) => {
            Err(Error::input(format!("{} is not finite", number.value()), "give an ordinary number"))
        }
        Toml::Boolean(switch) => Ok((*switch.value()).into()),
        Toml::Datetime(_) => Err(Error::input(
            "no key takes a date or a time of day",
            "give a time in seconds, or text in quotes",
        )),
        Toml::Array(items) => list(items.iter().map(plain)),
        Toml::InlineTable(table) => values(table),
    }
}

fn list(items: impl Iterator<Item = Result<Value>>) -> Result<Value> {
    items.enumerate().map(|(index, item)| item.map_err(|error| error.under(index))).collect()
}

/// Points an error at its key in `text`, or else at the nearest table that holds that. A fault in an expression is
/// pointed at within the key's text.
pub(super) fn locate(mut error: Error, text: &str, file: &str) -> Error {
    let Some((span, value)) = find(text, error.key_segments()) else { return error.in_file(file, None) };
    let within = value.and_then(|value| Some((error.take_expression_bytes()?, value)));
    let span = within.map_or(span, |(bytes, value)| {
        let [start, end] =
            [bytes.start, bytes.end].map(|at| value.start + written_offset(&text[value.clone()], at));
        start..end.max(start + 1)
    });
    error.in_file(file, Some(Place::of(text, span)))
}

/// Where the byte `at` of a string's value lies in the way that TOML writes it, with its quotes and escapes.
fn written_offset(written: &str, at: usize) -> usize {
    let quotes = if written.len() >= 6 && (written.starts_with("\"\"\"") || written.starts_with("'''")) {
        3
    } else {
        1
    };
    let (mut offset, mut passed) = (quotes + usize::from(quotes == 3 && written[3..].starts_with('\n')), 0);
    while let Some(letter) = written.get(offset..).and_then(|rest| rest.chars().next()) {
        let rest = &written[offset + letter.len_utf8()..];
        let code = |digits: usize| {
            let letter =
                rest.get(1..=digits).and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
            (2 + digits, letter.map_or(1, char::len_utf8))
        };
        let (len, decoded) = match rest.chars().next().filter(|_| letter == '\\' && written.starts_with('"'))
        {
            None => (letter.len_utf8(), letter.len_utf8()),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            // A backslash at the end of a line takes all the space after it away.
            Some(' ' | '\t' | '\n') => (1 + rest.len() - rest.trim_start().len(), 0),
            Some(_) => (2, 1),
        };
        if passed + decoded > at {
            break;
        }
        (offset, passed) = (offset + len, passed + decoded);
    }
    offset.min(written.len())
}

/// The bytes of the key at `path` with its value, and those of that value alone if it is a string.
fn find(text: &str, path: &[String]) -> Option<(Range<usize>, Option<Range<usize>>)> {
    let document = Document::parse(text).ok()?;
    let mut item = document.as_item();
    let mut span: Range<usize> = 0..0;
    for segment in path {
        let by_key = item.as_table_like().and_then(|table| table.get_key_value(segment));
        let (key_span, next) = match (by_key, segment.parse::<usize>().ok().and_then(|index| item.get(index)))
        {
            (Some((key, next)), _) => (key.span(), next),
            (None, Some(next)) => (next.span(), next),
            (None, None) => break,
        };
        span = match (key_span, next.as_value().and_then(toml_edit::Value::span)) {
            (Some(key), Some(value)) => key.start..value.end,
            (key, _) => key.unwrap_or(span),
        };
        item = next;
    }
    Some((span, item.span().filter(|_| item.is_str())))
}
