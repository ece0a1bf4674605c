//! GeoJSON (RFC 7946), and the `crs` member of its first edition, which GIS programs still write.
//!
//! A feature's layer is its property `layer`; failing that, any of `type`, `kind` or `role`.

use geo::{Coord, LineString, Polygon};
use serde_json::Value;
use teem_core::{Error, Result};

use super::coordinates::CoordinateSystem;
use super::drawing::{Drawing, Geometry, Shape};
use super::roles::Role;
use super::tags::Tags;

const EXPORT_AGAIN: &str = "export the plan again as GeoJSON";

/// An error comes with the byte at which it lies.
pub(super) fn read(text: &str, drawing: &mut Drawing) -> Result<CoordinateSystem, (Error, usize)> {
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
    drawing.has_typed_features = true;
    let mut stated = Vec::new();
    reference_systems(&root, &mut stated);
    if stated.iter().any(|coordinate_system| *coordinate_system != stated[0]) {
        return Err((Error::input("its features state different reference systems", "export all in one"), 0));
    }
    Ok(stated.pop().unwrap_or(CoordinateSystem::Geographic))
}

/// PostGIS states one on each geometry, and other programs on the collection.
fn reference_systems(value: &Value, found: &mut Vec<CoordinateSystem>) {
    let (crs, properties) = (&value["crs"], &value["crs"]["properties"]);
    let name = [&properties["name"], &properties["code"], &properties["urn"], &properties["href"], crs]
        .into_iter()
        .find(|name| !name.is_null());
    found.extend(name.map(|name| {
        CoordinateSystem::of_name(&name.as_str().map_or_else(|| name.to_string(), str::to_owned))
    }));
    let lists =
        [value, &value["features"], &value["geometries"]].into_iter().filter_map(Value::as_array).flatten();
    lists.chain(value.get("geometry")).for_each(|member| reference_systems(member, found));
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
    list(features)?.iter().enumerate().try_for_each(|(index, feature)| {
        let blame =
            |error: Error| Error::input(format!("feature {}: {}", index + 1, error.cause()), EXPORT_AGAIN);
        object(feature, shapes).map_err(blame)
    })
}

fn feature(feature: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let first = shapes.len();
    if !feature["geometry"].is_null() {
        object(&feature["geometry"], shapes)?;
    }
    let name = property(feature, &["name"]);
    let layer = property(feature, &["layer", "type", "kind", "role"])
        .or_else(|| name.clone().filter(|name| Role::usual_for(name).is_some()));
    let tags = Some(Box::new(Tags::read(|keys| property(feature, keys))));
    for shape in &mut shapes[first..] {
        (shape.layer, shape.name, shape.tags) =
            (layer.clone().unwrap_or_default(), name.clone(), tags.clone());
    }
    Ok(())
}

/// The first of these that a feature has, in any letter case. Some exports of OpenStreetMap nest them under `tags`.
fn property(feature: &Value, keys: &[&str]) -> Option<String> {
    let properties = feature["properties"]["tags"].as_object().or(feature["properties"].as_object())?;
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
    shapes.push(Shape::new(Geometry::Point(point), heights));
    Ok(())
}

fn path(coordinates: &Value, shapes: &mut Vec<Shape>) -> Result<()> {
    let mut heights = Vec::new();
    let path = corners(coordinates, &mut heights)?;
    shapes.push(Shape::new(Geometry::Path(path), heights));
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
        rings
            .next()
            .map(|outline| Shape::new(Geometry::Area(Polygon::new(outline, rings.collect())), heights)),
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
