//! Recorded walks in the text format of the Jülich pedestrian archive: `id frame x y [z …]` on each line.

use std::collections::BTreeMap;

use teem_core::{Assets, Error, Place, Result, Start, text};

use super::{Unit, extension};

const FILE_LIMIT: u64 = 2 << 30;

const LAYOUT: &str = "each line holds `id frame x y`, and a header's lines begin with `#`";

/// A trajectory file.
#[derive(Debug)]
pub struct Tracks {
    /// Frames a second, if the header says.
    pub fps: Option<f64>,
    /// What the file's coordinates were in.
    pub unit: Unit,
    /// Each person's sightings in order of frame, by id.
    pub people: BTreeMap<i64, Vec<Sighting>>,
}

/// One person in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The frame's number.
    pub frame: i64,
    /// m
    pub position: [f64; 2],
}

/// Whether the path has the extension of a trajectory file.
pub fn is_tracks_file(path: &str) -> bool {
    ["txt", "dat"].contains(&extension(path).as_str())
}

/// Where people start: the rows of a table, or where each first appears in a trajectory file.
pub fn read_start(assets: &dyn Assets, path: &str, unit: Option<Unit>) -> Result<Start> {
    let as_table = || {
        let start = Start::read(assets, path)?;
        if unit.is_some_and(|unit| unit != Unit::M) {
            let remedy = "leave `unit` out, which is for trajectory files";
            return Err(Error::input("a table of positions is in meters", remedy));
        }
        Ok(start)
    };
    if !is_tracks_file(path) {
        return as_table();
    }
    match Tracks::read(assets, path, unit) {
        Ok(tracks) => {
            let firsts = tracks.people.values().map(|sightings| sightings[0].position);
            Ok(Start { positions: firsts.map(|[x, y]| [x, y, 0.0]).collect(), velocities: Vec::new() })
        }
        // Spreadsheets save tab-separated tables as `.txt`. Only a fault in a line suggests one.
        Err(error) if error.place().is_some() => as_table().map_err(|_| error),
        Err(error) => Err(error),
    }
}

impl Tracks {
    /// Reads a file. `unit` is for one whose header gives none, and must agree with one that does.
    pub fn read(assets: &dyn Assets, path: &str, unit: Option<Unit>) -> Result<Self> {
        let (bytes, file) = (assets.read(path, FILE_LIMIT)?, assets.describe(path));
        let text = text::decode(&bytes).map_err(|error| error.in_file(&file, None))?;
        let (mut header, mut people, mut end) = (String::new(), BTreeMap::<i64, Vec<Sighting>>::new(), 0);
        // Two tabs in a row may only line the columns up. They hide an empty cell if another row is longer.
        let (mut most_cells, mut gaps) = (0, BTreeMap::new());
        for line in text.split_inclusive('\n') {
            end += line.len();
            let (data, comment) = line.split_once('#').unwrap_or((line, ""));
            let cells = cells(data);
            if people.is_empty() {
                header.push_str(comment);
                if names_columns(&cells) {
                    header.push_str(line);
                    continue;
                }
            }
            if !cells.is_empty() {
                let place = || Some(Place::of(&text, end - line.len()..end));
                let (id, sighting) = read_row(&cells).map_err(|error| error.in_file(&file, place()))?;
                people.entry(id).or_default().push(sighting);
                most_cells = most_cells.max(cells.len());
                if fields(data).take(4).any(str::is_empty) {
                    gaps.entry(cells.len()).or_insert(end - line.len()..end);
                }
            }
        }
        if let Some((_, line)) = gaps.pop_first().filter(|(cells, _)| *cells < most_cells) {
            let error = Error::input("this line has an empty cell", "fill it in or remove the line");
            return Err(error.in_file(&file, Some(Place::of(&text, line))));
        }
        Self::assemble(&header.to_lowercase(), people, unit).map_err(|error| error.in_file(&file, None))
    }

    fn assemble(header: &str, mut people: BTreeMap<i64, Vec<Sighting>>, given: Option<Unit>) -> Result<Self> {
        if people.is_empty() {
            return Err(Error::input("the file holds nobody", LAYOUT));
        }
        let unit = match (stated_unit(header), given) {
            (Some(stated), Some(given)) if stated != given => {
                let cause =
                    format!("the header gives the unit as {}, not {}", stated.symbol(), given.symbol());
                return Err(Error::input(cause, "leave `unit` out, or correct the header"));
            }
            (Some(unit), _) | (_, Some(unit)) => unit,
            (None, None) => {
                let coordinates = people.values().flatten().flat_map(|sighting| sighting.position);
                let largest = coordinates.fold(0.0, |largest, value| value.abs().max(largest));
                let cause = format!("the file states no unit, and its coordinates reach {largest}");
                return Err(Error::input(cause, "give it, as in `unit = \"cm\"` or `unit = \"m\"`"));
            }
        };
        for sightings in people.values_mut() {
            sightings.sort_by_key(|sighting| sighting.frame);
            sightings
                .iter_mut()
                .flat_map(|sighting| &mut sighting.position)
                .for_each(|value| *value *= unit.meters());
        }
        Ok(Self { fps: stated_rate(header), unit, people })
    }
}

/// What lies between tabs, semicolons or commas. Where a comma does not part the first two, it is a decimal mark.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let is_comma_separated =
        line.split([' ', '\t', ';']).find(|cell| !cell.is_empty()).is_some_and(|first| first.contains(','));
    let parts = move |letter: char| "\t;".contains(letter) || (is_comma_separated && letter == ',');
    line.trim_start_matches([' ', '\t']).split(parts).map(|field| field.trim().trim_matches('"'))
}

/// Spaces part cells too, except in a line that parts them otherwise: there `1 200,5` is not two numbers.
fn cells(line: &str) -> Vec<&str> {
    let filled: Vec<&str> = fields(line).filter(|field| !field.is_empty()).collect();
    match filled[..] {
        [id, frame, _, _, ..] if ![id, frame].iter().any(|field| field.contains(' ')) => filled,
        _ => filled
            .iter()
            .flat_map(|field| field.split_whitespace())
            .map(|cell| cell.trim_matches('"'))
            .collect(),
    }
}

/// Whether a line is a header such as `id frame x/m y/m` that lacks its `#`.
fn names_columns(cells: &[&str]) -> bool {
    let begins = |cell: &str, name| cell.to_lowercase().starts_with(name);
    matches!(cells, [id, frame, x, ..] if id.to_lowercase().ends_with("id") && begins(frame, "fr") && begins(x, "x"))
}

fn read_row(cells: &[&str]) -> Result<(i64, Sighting)> {
    let [id, frame, x, y, ..] = cells else {
        return Err(Error::input("this line has fewer than four columns", LAYOUT));
    };
    let number = |name: &str, cell: &str, is_whole: bool| {
        let value = cell.replace(',', ".").replace('\u{2212}', "-").parse::<f64>().ok();
        value.filter(|value| value.abs() <= 1e12 && (!is_whole || value.fract() == 0.0)).ok_or_else(|| {
            let kind = if is_whole { "a whole number" } else { "a number in range" };
            Error::input(format!("`{name}` is `{cell}`, which is not {kind}"), LAYOUT)
        })
    };
    let (id, frame) = (number("id", id, true)? as i64, number("frame", frame, true)? as i64);
    Ok((id, Sighting { frame, position: [number("x", x, false)?, number("y", y, false)?] }))
}

/// From `x/cm`, `x [cm]` or `x (in cm)`; failing those, from the only unit that follows an `in`. Whole words
/// alone count, so that "in motion" is not meters.
fn stated_unit(header: &str) -> Option<Unit> {
    let words: Vec<&str> =
        header.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let unit = |word: &str| match word.trim_end_matches('s') {
        "m" | "meter" | "metre" => Some(Unit::M),
        "cm" | "centimeter" | "centimetre" => Some(Unit::Cm),
        "mm" | "millimeter" | "millimetre" => Some(Unit::Mm),
        _ => None,
    };
    let after = |cue: &str| {
        let is_cue = |pair: &&[&str]| pair[0] == cue && pair[1] != "ms";
        let units: Vec<Unit> = words.windows(2).filter(is_cue).filter_map(|pair| unit(pair[1])).collect();
        units.first().copied().filter(|first| units.iter().all(|unit| unit == first))
    };
    // A line about heights or speeds says nothing of x and y.
    let is_about_positions = header.lines().any(|line| {
        line.contains("in ") && !["height", "speed", "velocit"].iter().any(|topic| line.contains(topic))
    });
    after("x").or_else(|| after("unit")).or_else(|| after("in").filter(|_| is_about_positions))
}

fn stated_rate(header: &str) -> Option<f64> {
    let (_, rest) = header.split_once("framerate").or_else(|| header.split_once("frame rate"))?;
    let digits = rest.lines().next()?.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    digits.filter_map(|word| word.parse().ok()).find(|fps| *fps > 0.0)
}
