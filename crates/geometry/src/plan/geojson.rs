//! GeoJSON (RFC 7946), and the `crs` member of its first edition, which GIS programs still write.
//!
//! A feature's layer is its property `layer`; failing that, any of `type`, `kind` or `role`.

use geo::{Coord, LineString, Polygon};
use serde_json::Value;
use teem_core::{Error, Result};

use super::Role;
use super::drawing::{Drawing, Form, Measure, Shape};

const EXPORT_AGAIN: &str = "export the plan again as GeoJSON";

/// An error comes with the byte at which it lies.
pub(super) fn read(text: &str, drawing: &mut Drawing) -> Result<Measure, (Error, usize)> {
    let root: Value = serde_json::from_str(text).map_err(|error| {
        let lines_before: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let cause = format!(
            "this is not valid JSON: {}",
            error.to_string().split(" at line").next().unwrap_or_default()
        );
        (Error::input(cause, EXPORT_AGAIN), lines_before + error.column().saturating_sub(1))
    })?;
    object(&root, &mut drawing.shapes).map_err(|error| (error, 0))?;
    let crs = &root["crs"]["properties"];
    let name = crs["name"].as_str().map(str::to_owned).or_else(|| Some(crs["code"].as_u64()?.to_string()));
    Ok(match name {
        Some(name) if name.ends_with("CRS84") => Measure::Degrees,
        Some(name) => name
            .rsplit([':', '/'])
            .next()
            .and_then(|code| code.parse().ok())
            .map_or(Measure::Geographic, Measure::of_code),
        None => Measure::Geographic,
    })
}

fn object(value: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let coordinates = &value["coordinates"];
    match value["type"].as_str().unwrap_or_default().to_lowercase().as_str() {
        "featurecollection" => features(&value["features"], shapes),
        "" if value.is_array() => features(value, shapes),
        "feature" => feature(value, shapes),
        "geometrycollection" => {
            list(&value["geometries"])?.iter().try_for_each(|member| object(member, shapes))
        }
        "point" => point(coordinates, shapes),
        "linestring" => path(coordinates, shapes),
        "polygon" => polygon(coordinates, shapes),
        "multipoint" => list(coordinates)?.iter().try_for_each(|member| point(member, shapes)),
        "multilinestring" => list(coordinates)?.iter().try_for_each(|member| path(member, shapes)),
        "multipolygon" => list(coordinates)?.iter().try_for_each(|member| polygon(member, shapes)),
        _ => Err(Error::input(
            format!("`type` is {}, which GeoJSON does not have", brief(&value["type"])),
            EXPORT_AGAIN,
        )),
    }
}

fn features(features: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let mut level = None;
    for (index, feature) in list(features)?.iter().enumerate() {
        let blame = |cause: &str, remedy| Error::input(format!("feature {}: {cause}", index + 1), remedy);
        object(feature, shapes).map_err(|error| blame(error.cause(), EXPORT_AGAIN))?;
        // Indoor maps keep their floors apart by a property, not by height.
        if let Some(own) = property(feature, &["level", "floor", "storey"])
            && *level.get_or_insert_with(|| own.clone()) != own
        {
            let cause =
                format!("it is on floor `{own}`, and those before it on `{}`", level.unwrap_or_default());
            return Err(blame(
                &cause,
                "give each floor its own plan under `floors`, and join them by `stairs`",
            ));
        }
    }
    Ok(())
}

fn feature(feature: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let first = shapes.len();
    if !feature["geometry"].is_null() {
        object(&feature["geometry"], shapes)?;
    }
    let name = property(feature, &["name"]);
    let layer = property(feature, &["layer", "type", "kind", "role"])
        .or_else(|| name.clone().filter(|name| Role::usual_for(name).is_some()));
    for shape in &mut shapes[first..] {
        (shape.layer, shape.name) = (layer.clone().unwrap_or_default(), name.clone());
    }
    Ok(())
}

/// The first of these that a feature has, in any letter case.
fn property(feature: &Value, keys: &[&str]) -> Option<String> {
    let properties = feature["properties"].as_object()?;
    let named =
        keys.iter().flat_map(|key| properties.iter().filter(|(name, _)| name.eq_ignore_ascii_case(key)));
    named
        .filter_map(|(_, value)| match value {
            Value::String(text) => Some(text.trim().to_owned()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        })
        .find(|text| !text.is_empty())
}

fn point(coordinates: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let mut heights = Vec::new();
    let point = corner(coordinates, &mut heights)?;
    shapes.push(Shape::new(Form::Point(point), heights));
    Ok(())
}

fn path(coordinates: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let mut heights = Vec::new();
    let path = corners(coordinates, &mut heights)?;
    shapes.push(Shape::new(Form::Path(path), heights));
    Ok(())
}

fn polygon(coordinates: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let mut heights = Vec::new();
    let mut rings = list(coordinates)?
        .iter()
        .map(|ring| corners(ring, &mut heights))
        .collect::<Result<Vec<_>>>()?
        .into_iter();
    shapes.extend(
        rings.next().map(|outline| Shape::new(Form::Area(Polygon::new(outline, rings.collect())), heights)),
    );
    Ok(())
}

fn corners(coordinates: &Value, heights: &mut Vec<f64>) -> Result<LineString> {
    list(coordinates)?.iter().map(|position| corner(position, heights)).collect()
}

fn corner(position: &Value, heights: &mut Vec<f64>) -> Result<Coord> {
    heights.extend(position[2].as_f64());
    let corner = position[0].as_f64().zip(position[1].as_f64()).map(Coord::from);
    corner.ok_or_else(|| {
        Error::input(format!("expected a position such as `[4.5, 3]`, not {}", brief(position)), EXPORT_AGAIN)
    })
}

fn list(value: &Value) -> Result<&Vec<Value>> {
    value
        .as_array()
        .ok_or_else(|| Error::input(format!("expected a list, not {}", brief(value)), EXPORT_AGAIN))
}

fn brief(value: &Value) -> String {
    if value.is_null() { "nothing".into() } else { format!("`{:.40}`", value.to_string()) }
}
