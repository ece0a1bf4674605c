//! Floor plans: where people can walk, from WKT, GeoJSON or DXF.
//!
//! Each reader gives a [`Drawing`], which is shapes on layers. Those are brought to meters, given their
//! roles by layer, and merged into one valid area.

mod areas;
mod assembly;
mod checks;
mod connect;
mod coordinates;
mod drawing;
mod dxf;
mod footprint;
mod geojson;
mod globe;
mod indoor;
mod linework;
mod roles;
mod scraps;
mod spec;
mod tracks;
mod wkt;

use geo::{Coord, MultiLineString, MultiPolygon};
use teem_core::text::extension;
use teem_core::{Assets, Error, Result};

pub use connect::connected;
pub use drawing::Drawing;
pub use roles::Role;
pub use spec::{Layers, Reading, Unit};
pub use tracks::{Sighting, Tracks, is_tracks_file, read_start};
pub use wkt::{is_inline, to_wkt};

use drawing::Form;

/// m. An exit that is drawn as a point reaches this far from it, and the floor this far beyond one that is a line.
const EXIT_REACH: f64 = 0.25;

/// One floor, in meters.
#[derive(Clone, Debug)]
pub struct FloorPlan {
    /// Valid and not empty. Outlines run counterclockwise, and holes clockwise.
    pub walkable: MultiPolygon,
    /// The exits that the file shows.
    pub exits: Vec<Region>,
    /// The start areas that it shows.
    pub starts: Vec<Region>,
    /// What was amiss but did not stop it, each naming its file.
    pub warnings: Vec<String>,
}

/// A named part of a floor.
#[derive(Clone, Debug)]
pub struct Region {
    /// The file's own, or one such as `exit-1`.
    pub name: String,
    /// As valid as a floor is, but perhaps empty.
    pub area: MultiPolygon,
    /// An exit may be drawn as lines across doors.
    pub lines: MultiLineString,
}

impl Region {
    /// Its area, with a band along each of its lines.
    pub fn extent(&self) -> MultiPolygon {
        let bands = self.lines.iter().map(|line| linework::band(line, EXIT_REACH));
        areas::union(&Vec::from_iter(bands.chain([self.area.clone()])))
    }
}

/// One layer of a drawing.
#[derive(Clone, Debug)]
pub struct Layer {
    /// As the file spells it.
    pub name: String,
    /// How many things it holds.
    pub shapes: usize,
    /// What they are taken for.
    pub role: Option<Role>,
    /// Whether it is off or frozen.
    pub is_hidden: bool,
}

impl FloorPlan {
    /// Reads WKT, or the file that `source` names. An error names the key at fault.
    pub fn load(assets: &dyn Assets, source: &str, reading: &Reading) -> Result<Self> {
        Drawing::read(assets, source, reading)
            .and_then(|drawing| drawing.floor_plan(&reading.layers))
            .map_err(|error| if error.key().is_none() { error.under("plan") } else { error })
    }
}

/// Everything in a piece of WKT or a file, whatever its layer.
#[derive(Clone, Debug)]
pub struct Shapes {
    /// As valid as a floor is, but perhaps empty.
    pub areas: MultiPolygon,
    /// Each has a length.
    pub lines: MultiLineString,
    /// In the order given.
    pub points: Vec<Coord>,
}

/// Reads WKT, or the file that `source` names.
pub fn geometry(assets: &dyn Assets, source: &str) -> Result<Shapes> {
    let drawing = Drawing::read(assets, source, &Reading::default())?;
    if let Some(((layer, kind), count)) =
        drawing.unread.iter().find(|((layer, _), _)| !drawing.is_hidden(layer))
    {
        let cause = format!("{count} {kind} on layer `{layer}` cannot be read");
        return Err(drawing.blame(Error::input(cause, "explode them into lines")));
    }
    let (mut polygons, mut lines, mut points) = (Vec::new(), Vec::new(), Vec::new());
    for shape in drawing.shapes.iter().filter(|shape| !drawing.is_hidden(&shape.layer)) {
        match &shape.form {
            Form::Area(polygon) => polygons.push(polygon.clone()),
            Form::Path(path) => lines.push(path.clone()),
            Form::Band(band) => polygons.extend(band.iter().cloned()),
            Form::Point(point) => points.push(*point),
        }
    }
    let areas = areas::merge(polygons).map_err(|error| drawing.blame(error))?;
    Ok(Shapes { areas, lines: MultiLineString(lines), points })
}

/// Reads an area, and refuses anything else.
pub fn area(assets: &dyn Assets, source: &str) -> Result<MultiPolygon> {
    let Shapes { areas, lines, points } = geometry(assets, source)?;
    if areas.0.is_empty() || !lines.0.is_empty() || !points.is_empty() {
        return Err(Error::input(
            "this is not an area",
            "give one such as `POLYGON ((0 0, 2 0, 2 1, 0 1, 0 0))`",
        ));
    }
    Ok(areas)
}

/// Reads lines, and refuses anything else.
pub fn lines(assets: &dyn Assets, source: &str) -> Result<MultiLineString> {
    let Shapes { areas, lines, points } = geometry(assets, source)?;
    if lines.0.is_empty() || !areas.0.is_empty() || !points.is_empty() {
        return Err(Error::input("this is not a line", "give one such as `LINESTRING (0 0, 2 0)`"));
    }
    Ok(lines)
}

/// Lines as the thin walls that a plan makes of them.
pub fn as_walls(lines: &MultiLineString) -> MultiPolygon {
    linework::thicken(&lines.0, 0.0)
}

/// Whether the path has the extension of a plan.
pub fn is_plan_file(path: &str) -> bool {
    ["wkt", "geojson", "json", "dxf"].contains(&extension(path).as_str())
}

/// A place as a message gives it, to the millimeter.
fn spot(place: Coord) -> String {
    let [x, y] = [place.x, place.y].map(|value| (value * 1e3).round() / 1e3 + 0.0);
    format!("({x}, {y})")
}
