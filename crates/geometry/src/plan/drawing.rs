//! What every reader of plans gives: shapes on layers.

use std::collections::{BTreeMap, BTreeSet};

use geo::{BoundingRect, Coord, CoordsIter, LineString, MapCoordsInPlace, MultiPolygon, Polygon, Rect};
use teem_core::{Assets, Error, Place, Result, formats, text};

use super::coordinates::Measure;
use super::{Reading, dxf, geojson, indoor, wkt};

const FILE_LIMIT: u64 = 512 << 20;

/// A file's shapes, in meters.
#[derive(Default)]
pub struct Drawing {
    pub(super) shapes: Vec<Shape>,
    /// How many things of each kind were passed over though they may be in the way, by layer and kind.
    pub(super) unread: BTreeMap<(String, String), usize>,
    /// The layers that are off or frozen, in lower case.
    pub(super) hidden_layers: BTreeSet<String>,
    /// The blocks that are placed, but lie in other files.
    pub(super) missing_blocks: BTreeSet<String>,
    /// Whether its layers say what things are, as GeoJSON's do. A drafter's also hold grids, notes and finishes.
    pub(super) has_typed_features: bool,
    /// Whether the user has vouched for its size, by giving its unit or writing it in the scene.
    pub(super) is_size_given: bool,
    pub(super) warnings: Vec<String>,
    /// As a user knows it. Inline WKT has none.
    file: Option<String>,
}

#[derive(Clone)]
pub(super) struct Shape {
    pub form: Form,
    /// Empty if the format has none.
    pub layer: String,
    pub name: Option<String>,
    /// Its lowest and highest z.
    pub heights: [f64; 2],
    /// What an indoor map says of it.
    pub tags: Option<Box<indoor::Tags>>,
}

#[derive(Clone)]
pub(super) enum Form {
    Area(Polygon),
    Path(LineString),
    /// What a broad pen covers along a path that is a shape too. Only solid things are as wide as they are drawn.
    Band(MultiPolygon),
    Point(Coord),
}

impl Shape {
    /// A shape whose corners lie at `heights`.
    pub fn new(form: Form, heights: impl IntoIterator<Item = f64>) -> Self {
        let range = heights.into_iter().map(|z| [z, z]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Self { form, layer: String::new(), name: None, heights: range.unwrap_or_default(), tags: None }
    }
}

impl Form {
    pub fn outlines(&self) -> impl Iterator<Item = &LineString> {
        let (path, polygons) = match self {
            Self::Area(polygon) => (None, std::slice::from_ref(polygon)),
            Self::Band(band) => (None, &band.0[..]),
            Self::Path(path) => (Some(path), &[][..]),
            Self::Point(_) => (None, &[][..]),
        };
        let rings =
            polygons.iter().flat_map(|polygon| [polygon.exterior()].into_iter().chain(polygon.interiors()));
        path.into_iter().chain(rings)
    }

    pub fn corners(&self) -> impl Iterator<Item = Coord> {
        let point = if let Self::Point(point) = self { Some(*point) } else { None };
        self.outlines().flat_map(LineString::coords_iter).chain(point)
    }

    pub fn shift(&mut self, to: impl Fn(Coord) -> Coord + Copy) {
        match self {
            Self::Area(polygon) => polygon.map_coords_in_place(to),
            Self::Band(band) => band.map_coords_in_place(to),
            Self::Path(path) => path.map_coords_in_place(to),
            Self::Point(point) => *point = to(*point),
        }
    }
}

/// The least rectangle around some shapes.
pub(super) fn bounds<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Option<Rect> {
    LineString::from_iter(shapes.into_iter().flat_map(|shape| shape.form.corners())).bounding_rect()
}

impl Drawing {
    /// Reads WKT, or the file that `source` names.
    pub fn read(assets: &dyn Assets, source: &str, reading: &Reading) -> Result<Self> {
        let mut drawing =
            Self { is_size_given: reading.unit.is_some() || wkt::is_inline(source), ..Self::default() };
        let measure = if wkt::is_inline(source) {
            wkt::read(source, &mut drawing).map_err(|(error, byte)| near(&error, &source[byte..]))?
        } else {
            let file = assets.describe(source);
            formats::refuse_unread(&file)?;
            let bytes = assets.read(source, FILE_LIMIT)?;
            drawing.file = Some(file.clone());
            drawing.parse(&bytes, &file).map_err(|error| drawing.blame(error))?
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
        // All levels of a map are projected together, so that they line up.
        let converted = drawing.convert(measure, reading.unit).and_then(|()| drawing.keep_level(reading));
        converted.map_err(|error| drawing.blame(error))?;
        Ok(drawing)
    }

    /// The lines and outlines on a layer.
    pub fn outlines<'a>(&'a self, layer: &'a str) -> impl Iterator<Item = &'a LineString> {
        self.shapes.iter().filter(move |shape| shape.layer == layer).flat_map(|shape| shape.form.outlines())
    }

    fn parse(&mut self, bytes: &[u8], file: &str) -> Result<Measure> {
        if bytes.starts_with(b"AC10") {
            return Err(Error::input("this is a DWG drawing, which Teem does not read", "save it as DXF"));
        }
        if bytes.trim_ascii().is_empty() {
            return Err(Error::input("the file is empty", "copy or export it again"));
        }
        if bytes.starts_with(dxf::BINARY) || text::extension(file) == "dxf" {
            return dxf::read(bytes, file, self);
        }
        let text = text::decode(bytes)?;
        let read = if text.trim_start().starts_with(['{', '[']) { geojson::read } else { wkt::read };
        read(&text, self).map_err(|(error, byte)| error.in_file(file, Some(Place::of(&text, byte..byte + 1))))
    }

    pub(super) fn is_hidden(&self, layer: &str) -> bool {
        !self.hidden_layers.is_empty() && self.hidden_layers.contains(&layer.to_lowercase())
    }

    pub(super) fn blame(&self, error: Error) -> Error {
        self.file.iter().fold(error, |error, file| error.in_file(file, None))
    }

    pub(super) fn warn(&mut self, warning: &str) {
        self.warnings.push(self.naming_file(warning));
    }

    pub(super) fn naming_file(&self, warning: &str) -> String {
        format!("{}: {}", self.file.as_deref().unwrap_or("the plan"), warning.replace(char::is_control, " "))
    }
}

/// Inline WKT has no lines of its own, so an error quotes the text at fault.
fn near(error: &Error, rest: &str) -> Error {
    let excerpt: String = rest.chars().take(24).collect();
    let place = if excerpt.is_empty() { "the end".to_owned() } else { format!("`{excerpt}`") };
    Error::input(format!("{} at {place}", error.cause()), error.remedy().unwrap_or_default())
}
