//! Recorded walks in the text format of the Jülich pedestrian archive: `id frame x y [z …]` on each line.

use std::collections::BTreeMap;

use teem_core::table::Table;
use teem_core::text::extension;
use teem_core::{Assets, Error, Result, Start};

use super::spec::Unit;

const LAYOUT: &str = "each line holds `id frame x y`, and a header's lines begin with `#`";

/// A trajectory file.
#[derive(Debug)]
pub struct Tracks {
    /// Frames a second, if the header says.
    pub fps: Option<f64>,
    /// The unit that the file's coordinates were in.
    pub unit: Unit,
    /// Each person's recorded positions in order of frame, by id.
    pub people: BTreeMap<i64, Vec<TrackPoint>>,
}

/// One person in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackPoint {
    /// The frame's number.
    pub frame: i64,
    /// The position on the floor, in meters.
    pub position: [f64; 2],
    /// The height in meters: of the feet in Teem's files, and of the head in most experiments. Zero if there is none.
    pub z: f64,
}

/// Whether the path has the extension of a trajectory file.
pub fn is_tracks_file(path: &str) -> bool {
    ["txt", "dat"].contains(&extension(path).as_str())
}

/// Where people start: the rows of a table, or where each first appears in a trajectory file.
pub fn read_start(assets: &dyn Assets, path: &str, unit: Option<Unit>) -> Result<Start> {
    let table = Table::read(assets, path)?;
    // Spreadsheets save tab-separated tables as `.txt` too.
    if is_tracks_file(path) && Tracks::are_in(&table) {
        let tracks = Tracks::from_table(&table, unit)?;
        let firsts = tracks.people.values().map(|points| points[0]);
        let positions = firsts.map(|TrackPoint { position: [x, y], z, .. }| [x, y, z]).collect();
        return Ok(Start { positions, velocities: Vec::new(), is_recorded: true });
    }
    if unit.is_some_and(|unit| unit != Unit::M) {
        let remedy = "leave `unit` out, which is for trajectory files";
        return Err(Error::input("a table of positions is in meters", remedy));
    }
    Start::from_table(&table)
}

/// Where the id, the frame, x, y and z are, unless the header says that this is another kind of table.
fn columns(table: &Table) -> Option<[Option<usize>; 5]> {
    if table.columns().is_empty() {
        return Some([0, 1, 2, 3, 4].map(Some));
    }
    let find =
        |is_wanted: fn(&str) -> bool| table.columns().iter().position(|column| is_wanted(&column.name));
    let id = find(|name| name.ends_with("id") || name.starts_with("pe"))?;
    let frame = find(|name| name.starts_with("fr") || name.ends_with("step"))?;
    Some([Some(id), Some(frame), table.find(&["x"]), table.find(&["y"]), table.find(&["z"])])
}

impl Tracks {
    /// Whether a table holds walks, and not one row for each element.
    pub fn are_in(table: &Table) -> bool {
        columns(table).is_some()
    }

    /// Reads a file. `unit` is for one whose header gives none, and must agree with one that does.
    pub fn read(assets: &dyn Assets, path: &str, unit: Option<Unit>) -> Result<Self> {
        Self::from_table(&Table::read(assets, path)?, unit)
    }

    /// Like [`Self::read`], for a table that has been read already.
    pub fn from_table(table: &Table, unit: Option<Unit>) -> Result<Self> {
        let Some([Some(id), Some(frame), Some(x), Some(y), z]) = columns(table) else {
            return Err(table.blame_header(Error::input("the header names no `id` and `frame`", LAYOUT)));
        };
        let mut people = BTreeMap::<i64, Vec<TrackPoint>>::new();
        table.for_each_row(|cells| {
            let number = |column, name| table.number(cells, column, name);
            let whole = |column, name| match number(column, name)? {
                value if value.fract() == 0.0 => Ok(value as i64),
                value => {
                    Err(Error::input(format!("`{name}` is `{value}`, which is not a whole number"), LAYOUT))
                }
            };
            let z = z
                .filter(|z| cells.get(*z).is_some_and(|cell| !cell.is_empty()))
                .map_or(Ok(0.0), |z| number(z, "z"));
            let (id, frame) = (whole(id, "id")?, whole(frame, "frame")?);
            people.entry(id).or_default().push(TrackPoint {
                frame,
                position: [number(x, "x")?, number(y, "y")?],
                z: z?,
            });
            Ok(())
        })?;
        if people.is_empty() {
            return Err(table.blame(Error::input("the file holds nobody", LAYOUT)));
        }
        let unit = chosen_unit(table, &people, unit).map_err(|error| table.blame(error))?;
        let own_unit = |column: usize| Unit::from_symbol(table.columns().get(column)?.unit.as_deref()?);
        let [along_y, along_z] =
            [Some(y), z].map(|column| column.and_then(own_unit).unwrap_or(unit).meters());
        for points in people.values_mut() {
            points.sort_by_key(|point| point.frame);
            for TrackPoint { position: [x, y], z, .. } in points {
                (*x, *y, *z) = (*x * unit.meters(), *y * along_y, *z * along_z);
            }
        }
        Ok(Self { fps: stated_rate(&table.notes()), unit, people })
    }
}

fn chosen_unit(table: &Table, people: &BTreeMap<i64, Vec<TrackPoint>>, given: Option<Unit>) -> Result<Unit> {
    match (table.stated_unit(), given) {
        (Some(stated), Some(given)) if stated != given.symbol() => {
            let cause = format!("the header gives the unit as {stated}, not {}", given.symbol());
            Err(Error::input(cause, "leave `unit` out, or correct the header"))
        }
        (Some(stated), _) => Unit::from_symbol(stated).ok_or_else(|| {
            Error::input(
                format!("the header gives the unit as `{stated}`"),
                "convert the positions to meters",
            )
        }),
        (None, Some(given)) => Ok(given),
        (None, None) => {
            let coordinates = people.values().flatten().flat_map(|point| point.position);
            let largest = coordinates.fold(0.0, |largest, value| value.abs().max(largest));
            let cause = format!("the file states no unit, and its coordinates reach {largest}");
            Err(Error::input(cause, "give it, as in `unit = \"cm\"` or `unit = \"m\"`"))
        }
    }
}

fn stated_rate(notes: &str) -> Option<f64> {
    let (_, rest) = notes.split_once("framerate").or_else(|| notes.split_once("frame rate"))?;
    let digits = rest.lines().next()?.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    digits.filter_map(|word| word.parse().ok()).find(|fps| *fps > 0.0)
}
