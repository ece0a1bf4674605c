//! What every reader of plans gives: shapes on layers, and how to bring them to meters.

use std::collections::BTreeMap;

use geo::{BoundingRect, Coord, CoordsIter, LineString, MapCoordsInPlace, Polygon, Rect};
use teem_core::{Assets, Error, Place, Result, text};

use super::globe::{self, Zone};
use super::{Unit, dxf, extension, geojson, wkt};

const FILE_LIMIT: u64 = 512 << 20;

/// The same as for a number in a scene.
const LARGEST: f64 = 1e9;

/// No floor is this small in meters, and few sites are larger in degrees.
const DEGREES_ACROSS: f64 = 0.1;

/// A file's shapes, in meters.
#[derive(Default)]
pub struct Drawing {
    pub(super) shapes: Vec<Shape>,
    /// How many things of each kind were passed over though they may be in the way, by layer and kind.
    pub(super) unread: BTreeMap<(String, String), usize>,
    pub(super) warnings: Vec<String>,
    /// As a user knows it. Inline WKT has none.
    file: Option<String>,
}

pub(super) struct Shape {
    pub form: Form,
    /// Empty if the format has none.
    pub layer: String,
    pub name: Option<String>,
    /// That of a path which is drawn with a broad pen, else zero.
    pub width: f64,
    /// Its lowest and highest z.
    pub heights: [f64; 2],
}

pub(super) enum Form {
    Area(Polygon),
    Path(LineString),
    Point(Coord),
}

/// What a file says that its coordinates are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    /// Each unit is this many meters.
    Length(f64),
    /// Longitude and latitude.
    Degrees,
    /// The stretched meters of web maps.
    WebMercator,
    /// Degrees or meters, whichever makes a plan of a possible size.
    Geographic,
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only DXF leaves its units out"))]
    Unstated,
}

impl Measure {
    /// For a code of the EPSG register.
    pub fn of_code(code: u32) -> Self {
        match code {
            3857 | 900_913 => Self::WebMercator,
            4326 | 4979 => Self::Degrees,
            _ => Self::Geographic,
        }
    }
}

impl Shape {
    /// A shape whose corners lie at `heights`.
    pub fn new(form: Form, heights: impl IntoIterator<Item = f64>) -> Self {
        let range = heights.into_iter().map(|z| [z, z]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Self { form, layer: String::new(), name: None, width: 0.0, heights: range.unwrap_or_default() }
    }
}

impl Form {
    pub fn outlines(&self) -> impl Iterator<Item = &LineString> {
        let (first, holes) = match self {
            Self::Area(polygon) => (Some(polygon.exterior()), polygon.interiors()),
            Self::Path(path) => (Some(path), &[][..]),
            Self::Point(_) => (None, &[][..]),
        };
        first.into_iter().chain(holes)
    }

    fn corners(&self) -> impl Iterator<Item = Coord> {
        let point = if let Self::Point(point) = self { Some(*point) } else { None };
        self.outlines().flat_map(LineString::coords_iter).chain(point)
    }

    fn shift(&mut self, to: impl Fn(Coord) -> Coord + Copy) {
        match self {
            Self::Area(polygon) => polygon.map_coords_in_place(to),
            Self::Path(path) => path.map_coords_in_place(to),
            Self::Point(point) => *point = to(*point),
        }
    }
}

impl Drawing {
    /// Reads WKT, or the file that `source` names. A `unit` overrules the file's own.
    pub fn read(assets: &dyn Assets, source: &str, unit: Option<Unit>) -> Result<Self> {
        let mut drawing = Self::default();
        let measure = if wkt::is_inline(source) {
            wkt::read(source, &mut drawing).map_err(|(error, byte)| near(&error, &source[byte..]))?
        } else {
            let (bytes, file) = (assets.read(source, FILE_LIMIT)?, assets.describe(source));
            drawing.file = Some(file.clone());
            drawing.parse(&bytes, &extension(source), &file).map_err(|error| drawing.blame(error))?
        };
        drawing.shapes.retain(|shape| match &shape.form {
            Form::Path(path) => path.lines().any(|line| line.start != line.end),
            _ => true,
        });
        // Names are printed in terminals and pictures.
        for shape in &mut drawing.shapes {
            for name in
                shape.name.iter_mut().chain([&mut shape.layer]).filter(|name| name.contains(char::is_control))
            {
                *name = name.replace(char::is_control, " ").trim().to_owned();
            }
        }
        drawing.convert(measure, unit).map_err(|error| drawing.blame(error))?;
        Ok(drawing)
    }

    /// The lines and outlines on a layer.
    pub fn outlines<'a>(&'a self, layer: &'a str) -> impl Iterator<Item = &'a LineString> {
        self.shapes.iter().filter(move |shape| shape.layer == layer).flat_map(|shape| shape.form.outlines())
    }

    fn parse(&mut self, bytes: &[u8], extension: &str, file: &str) -> Result<Measure> {
        if extension == "dwg" || bytes.starts_with(b"AC10") {
            return Err(Error::input("this is a DWG drawing, which Teem does not read", "save it as DXF"));
        }
        if bytes.starts_with(dxf::BINARY) {
            return dxf::read_binary(bytes, self);
        }
        let text = text::decode(bytes)?;
        let read = match text.trim_start().chars().next() {
            None => return Err(Error::input("the file is empty", "copy or export it again")),
            Some('{' | '[') => geojson::read,
            _ if extension == "dxf" => dxf::read_text,
            _ => wkt::read,
        };
        read(&text, self).map_err(|(error, byte)| error.in_file(file, Some(Place::of(&text, byte..byte + 1))))
    }

    fn convert(&mut self, stated: Measure, unit: Option<Unit>) -> Result<()> {
        let corners = LineString::from_iter(self.shapes.iter().flat_map(|shape| shape.form.corners()));
        if !corners.coords().all(|corner| corner.x.abs() <= LARGEST * 1e3 && corner.y.abs() <= LARGEST * 1e3)
        {
            return Err(Error::input("a coordinate is out of range", "keep them within 1e9 m of zero"));
        }
        let Some(bounds) = corners.bounding_rect() else { return Ok(()) };
        let meters = match unit.map_or(stated, |unit| Measure::Length(unit.meters())) {
            Measure::Length(meters) => meters,
            Measure::Geographic if !could_be_degrees(bounds) => 1.0,
            Measure::Geographic | Measure::Degrees => return self.project(bounds, |place| place),
            Measure::WebMercator => return self.project(bounds, globe::from_web_mercator),
            Measure::Unstated => {
                let cause = format!(
                    "the drawing states no unit, and is {:.1} by {:.1} across",
                    bounds.width(),
                    bounds.height()
                );
                return Err(Error::input(cause, "give it, as in `unit = \"mm\"`"));
            }
        };
        for shape in &mut self.shapes {
            shape.form.shift(|place| place * meters);
            shape.width *= meters;
            shape.heights = shape.heights.map(|z| z * meters);
        }
        Ok(())
    }

    /// Lays a drawing of the globe flat.
    fn project(&mut self, bounds: Rect, to_degrees: fn(Coord) -> Coord) -> Result<()> {
        let bounds = Rect::new(to_degrees(bounds.min()), to_degrees(bounds.max()));
        if !is_on_globe(bounds) || bounds.width().max(bounds.height()) > 1.0 {
            let cause = "the file claims longitudes and latitudes, but these are none of a floor plan";
            return Err(Error::input(cause, "if they are lengths, give their unit, as in `unit = \"m\"`"));
        }
        let zone = Zone::around(bounds.center());
        self.shapes.iter_mut().for_each(|shape| shape.form.shift(|place| zone.project(to_degrees(place))));
        let warning = format!("it is a map, so positions are given and written in meters of UTM zone {zone}");
        self.warnings.push(self.naming_file(&warning));
        Ok(())
    }

    pub(super) fn blame(&self, error: Error) -> Error {
        self.file.iter().fold(error, |error, file| error.in_file(file, None))
    }

    pub(super) fn naming_file(&self, warning: &str) -> String {
        format!("{}: {warning}", self.file.as_deref().unwrap_or("the plan"))
    }
}

fn is_on_globe(bounds: Rect) -> bool {
    [bounds.min(), bounds.max()].iter().all(|corner| corner.x.abs() <= 180.0 && corner.y.abs() <= 85.0)
}

fn could_be_degrees(bounds: Rect) -> bool {
    is_on_globe(bounds) && bounds.width().max(bounds.height()) < DEGREES_ACROSS
}

/// Inline WKT has no lines of its own, so an error quotes the text at fault.
fn near(error: &Error, rest: &str) -> Error {
    let excerpt: String = rest.chars().take(24).collect();
    let place = if excerpt.is_empty() { "the end".to_owned() } else { format!("`{excerpt}`") };
    Error::input(format!("{} at {place}", error.cause()), error.remedy().unwrap_or_default())
}
