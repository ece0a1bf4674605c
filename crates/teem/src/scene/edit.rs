//! Carrying commands out on a scene's TOML, keeping its comments and order.

use teem_core::{Error, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::document::split_path;
use super::{naming, shots};
use crate::Command;

pub(super) fn apply(document: &mut DocumentMut, command: &Command) -> Result<()> {
    match command {
        Command::Set { path, value, .. } => {
            let path = split_path(path)?;
            parse_value(value)
                .and_then(|value| set(document, &path, value))
                .map_err(|error| under(error, &path))
        }
        Command::Remove { path, .. } => {
            let path = split_path(path)?;
            let (key, parents) = path.split_last().ok_or_else(not_there)?;
            let table = existing(document, parents).and_then(Item::as_table_like_mut);
            table.and_then(|table| table.remove(key)).map(drop).ok_or_else(|| under(not_there(), &path))
        }
        Command::Rename { path, name, .. } => naming::rename(document, &split_path(path)?, name),
        Command::Duplicate { path, name, .. } => naming::duplicate(document, &split_path(path)?, name),
        Command::BeginStroke { collider, point, radius, erase, .. } => {
            let mut stroke = InlineTable::new();
            stroke.insert("radius", number(*radius));
            if *erase {
                stroke.insert("erase", true.into());
            }
            stroke.insert("points", Array::from_iter([pair(*point)]).into());
            add_entry(strokes(document, collider)?, stroke);
            Ok(())
        }
        Command::ExtendStroke { collider, point, .. } => {
            let strokes = strokes(document, collider)?;
            let len = strokes
                .as_array()
                .map(Array::len)
                .or(strokes.as_array_of_tables().map(|tables| tables.len()));
            let last = len.and_then(|len| strokes.get_mut(len.checked_sub(1)?));
            let points = last.and_then(|stroke| stroke.get_mut("points")).and_then(Item::as_array_mut);
            points
                .ok_or_else(|| Error::input("there is no stroke to continue", "begin one first"))?
                .push(pair(*point));
            Ok(())
        }
        Command::Strike { table, speed, direction, tip, elevation, .. } => {
            shots::add(document, table, shots::strike(*speed, *direction, *tip, *elevation))
        }
        Command::PlaceBall { table, ball, position, .. } => {
            shots::add(document, table, shots::placement(ball, *position))
        }
        // The pointer is no part of a scene.
        _ => Ok(()),
    }
}

pub(super) fn parse_value(text: &str) -> Result<Value> {
    let text = text.trim();
    match text.parse::<Value>() {
        Ok(value) => Ok(value),
        // A shell strips the quotes from `shape="box"`.
        Err(_) if !text.is_empty() && !text.starts_with(['[', '{', '"', '\'']) => Ok(text.into()),
        Err(error) => Err(Error::input(
            format!("`{text}` is not a TOML value: {}", error.message().trim()),
            "write one such as `2.5`, `[0, 0, 1]` or `{ type = \"drag\", rate = 1 }`",
        )),
    }
}

fn set(document: &mut DocumentMut, path: &[String], mut value: Value) -> Result<()> {
    let (key, parents) = path.split_last().ok_or_else(not_there)?;
    let in_no_table =
        || Error::input("this path leads into a value that is not a table", "set the whole value");
    let mut parent = document.as_item_mut();
    for key in parents {
        let mut new = Table::new();
        new.set_implicit(true);
        let new = if parent.is_table() { Item::Table(new) } else { InlineTable::new().into() };
        parent = parent.as_table_like_mut().ok_or_else(in_no_table)?.entry(key).or_insert(new);
    }
    let under_header = parent.is_table();
    let table: &mut dyn TableLike = parent.as_table_like_mut().ok_or_else(in_no_table)?;
    match (table.get_mut(key), &value) {
        (Some(Item::Value(old)), _) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        (Some(Item::Table(old)), Value::InlineTable(new)) => {
            old.clear();
            old.set_implicit(false);
            old.extend(new.clone().into_table());
        }
        (_, Value::InlineTable(new)) if under_header => {
            drop(table.insert(key, new.clone().into_table().into()))
        }
        _ => drop(table.insert(key, value.into())),
    }
    Ok(())
}

pub(super) fn existing<'a>(document: &'a mut DocumentMut, path: &[impl AsRef<str>]) -> Option<&'a mut Item> {
    path.iter().try_fold(document.as_item_mut(), |item, key| item.as_table_like_mut()?.get_mut(key.as_ref()))
}

fn strokes<'a>(document: &'a mut DocumentMut, collider: &str) -> Result<&'a mut Item> {
    let path = ["colliders", collider];
    let table = existing(document, &path)
        .and_then(Item::as_table_like_mut)
        .ok_or_else(|| under(not_there(), &path))?;
    Ok(table.entry("strokes").or_insert(Array::new().into()))
}

/// Adds to a list of tables, in whichever way that is written.
pub(super) fn add_entry(entries: &mut Item, entry: InlineTable) {
    if let Some(tables) = entries.as_array_of_tables_mut() {
        tables.push(entry.into_table());
    } else if let Some(list) = entries.as_array_mut() {
        list.push_formatted(Value::from(entry).decorated("\n    ", ""));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
}

fn pair(point: [f32; 2]) -> Value {
    Array::from_iter(point.map(number)).into()
}

/// With the fewest digits that give the same `f32` back.
fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or(f64::NAN).into()
}

pub(super) fn not_there() -> Error {
    Error::input("the scene has no such key", "check its spelling")
}

pub(super) fn under(error: Error, path: &[impl AsRef<str>]) -> Error {
    path.iter().rev().fold(error, |error, key| error.under(key.as_ref()))
}
