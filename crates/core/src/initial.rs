//! Start positions and velocities from a CSV file, as programs and spreadsheets save it.

use crate::params::Point;
use crate::{Assets, Error, Place, Result, text};

/// About twenty million rows.
const FILE_LIMIT: u64 = 2 << 30;

/// How far down a title and notes may push the header.
const HEADER_SEARCH_LINES: usize = 50;

/// The same as for a number in a scene.
const LARGEST: f64 = 1e9;

const NAMES: [&str; 6] = ["x", "y", "z", "vx", "vy", "vz"];

/// What a row of units may say under each of [`NAMES`].
const UNITS: [&str; 6] = ["m", "m", "m", "m/s", "m/s", "m/s"];

/// What a spreadsheet calls a row that sums up the others.
const SUMMARY_LABELS: [&str; 6] = ["total", "grand total", "subtotal", "sum", "average", "mean"];

/// Where a system's elements begin, in the order of the file's rows.
#[derive(Debug, Default, PartialEq)]
pub struct Start {
    /// m
    pub positions: Vec<Point>,
    /// m/s. Empty if the file has no such columns.
    pub velocities: Vec<[f32; 3]>,
}

impl Start {
    /// The file that a system's `initial` key names, or nothing if it has none.
    pub fn read_if_named(assets: &dyn Assets, path: Option<&str>) -> Result<Self> {
        path.map_or(Ok(Self::default()), |path| {
            Self::read(assets, path).map_err(|error| error.under("initial"))
        })
    }

    /// Reads the columns `x,y[,z][,vx,vy[,vz]]` of the file at `path`. Other columns are passed over.
    pub fn read(assets: &dyn Assets, path: &str) -> Result<Self> {
        let file = assets.describe(path);
        let text =
            text::decode(&assets.read(path, FILE_LIMIT)?).map_err(|error| error.in_file(&file, None))?;
        Self::parse(&text).map_err(|(error, byte)| {
            let line_start = byte + text[byte..].len() - text[byte..].trim_start_matches('\n').len();
            error.in_file(&file, Some(Place::of(&text, line_start..text.len())))
        })
    }

    /// An error comes with the byte at which its row starts.
    fn parse(text: &str) -> Result<Self, (Error, usize)> {
        let header = Header::find(text)?;
        let mut start = Self::default();
        let mut rows = Rows { header: &header, decimal_mark: None, first_frame: None };
        for record in reader(&text[header.end..], header.delimiter).into_records() {
            let record =
                record.map_err(|error| (Error::input(error.to_string(), "save it as CSV"), header.end))?;
            let byte = header.end + record.position().map_or(0, |position| position.byte() as usize);
            if let Some([x, y, z, vx, vy, vz]) = rows.read(&record).map_err(|error| (error, byte))? {
                start.positions.push([x, y, z]);
                start.velocities.extend(header.columns[3].map(|_| [vx as f32, vy as f32, vz as f32]));
            }
        }
        if start.positions.is_empty() {
            return Err((
                Error::input("there are no rows below the header", "give one row for each element"),
                0,
            ));
        }
        Ok(start)
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}

struct Header {
    delimiter: u8,
    names: Vec<String>,
    /// Where each of [`NAMES`] is.
    columns: [Option<usize>; 6],
    /// The byte after its line.
    end: usize,
}

impl Header {
    /// The first line that names `x` and `y` under some delimiter.
    fn find(text: &str) -> Result<Self, (Error, usize)> {
        let mut end = 0;
        for line in text.split_inclusive('\n').take(HEADER_SEARCH_LINES) {
            end += line.len();
            for delimiter in *b",;\t|" {
                // NumPy writes its header as a comment.
                let record = reader(line.trim_start_matches('#'), delimiter).into_records().flatten().next();
                let names: Vec<String> = record.iter().flatten().map(plain_name).collect();
                let columns = NAMES.map(|wanted| names.iter().position(|name| name == wanted));
                let is_named = |wanted| names.iter().any(|name| name == wanted || has_unit(name, wanted));
                if is_named("x") && is_named("y") {
                    let header = Self { delimiter, names, columns, end };
                    return header.check().map(|()| header).map_err(|error| (error, end - line.len()));
                }
            }
        }
        let remedy = "begin the file with a header such as `x,y,z,vx,vy,vz`, in meters and meters a second";
        Err((Error::input("no row names the columns `x` and `y`", remedy), 0))
    }

    fn is_row_of_units(&self, record: &csv::StringRecord) -> bool {
        let cell = |column| record.get(column).map(|cell: &str| cell.trim_matches(['(', ')', '[', ']']));
        self.columns
            .into_iter()
            .zip(UNITS)
            .all(|(column, unit)| column.is_none_or(|column| cell(column) == Some(unit)))
    }

    fn check(&self) -> Result<()> {
        for wanted in NAMES {
            if self.names.iter().filter(|name| *name == wanted).count() > 1 {
                return Err(Error::input(
                    format!("two columns are named `{wanted}`"),
                    "remove or rename one",
                ));
            }
            if let Some(name) = self.names.iter().find(|name| has_unit(name, wanted)) {
                let remedy = format!("convert it to meters or meters a second and name it `{wanted}`");
                return Err(Error::input(format!("the column `{name}` is in another unit"), remedy));
            }
        }
        match self.columns[3..] {
            [None, None, None] | [Some(_), Some(_), _] => Ok(()),
            _ => Err(Error::input("a velocity needs both `vx` and `vy`", "add the missing column")),
        }
    }
}

/// A column's name without case, spacing, quotes or an SI unit.
fn plain_name(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| c.is_whitespace() || "\"_".contains(c), "");
    let bare = ["(m)", "[m]", "(m/s)", "[m/s]"].into_iter().find_map(|unit| name.strip_suffix(unit));
    bare.unwrap_or(&name).to_owned()
}

/// Whether a plain name is `wanted` with a unit, which is then not an SI one.
fn has_unit(name: &str, wanted: &str) -> bool {
    name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with(['(', '[']))
}

/// Reads the rows below a header, and holds them to what the earlier ones showed.
struct Rows<'a> {
    header: &'a Header,
    decimal_mark: Option<char>,
    first_frame: Option<String>,
}

impl Rows<'_> {
    /// The values in the order of [`NAMES`], or none for a blank row, a comment or a row of SI units.
    fn read(&mut self, record: &csv::StringRecord) -> Result<Option<[f64; 6]>> {
        let is_comment = record.len() == 1 && record[0].starts_with('#');
        if is_comment || record.iter().all(str::is_empty) || self.header.is_row_of_units(record) {
            return Ok(None);
        }
        let is_summary = |cell: &&str| {
            SUMMARY_LABELS.iter().any(|label| cell.trim_end_matches(':').eq_ignore_ascii_case(label))
        };
        if let Some(label) = record.iter().find(is_summary) {
            let cause = format!("this row is labeled `{label}`, so it seems to sum up the others");
            return Err(Error::input(cause, "remove the row, or relabel it if it is an element"));
        }
        if record.iter().skip(self.header.names.len()).any(|cell| !cell.is_empty()) {
            let cause =
                format!("this row has {} cells and the header has {}", record.len(), self.header.names.len());
            return Err(Error::input(cause, "with decimal commas, separate the cells by semicolons"));
        }
        if let Some(frame) =
            self.header.names.iter().position(|name| name == "frame").and_then(|at| record.get(at))
            && self.first_frame.get_or_insert_with(|| frame.to_owned()) != frame
        {
            return Err(Error::input(
                "a second frame starts here",
                "keep one frame; `--fps 0` writes the last alone",
            ));
        }
        let mut values = [0.0; 6];
        for ((value, column), name) in values.iter_mut().zip(self.header.columns).zip(NAMES) {
            if let Some(column) = column {
                *value = self.number(name, record.get(column).unwrap_or_default())?;
            }
        }
        Ok(Some(values))
    }

    fn number(&mut self, column: &str, cell: &str) -> Result<f64> {
        let refuse = |why: &str, remedy| Err(Error::input(format!("`{column}` is `{cell}`, {why}"), remedy));
        if cell.is_empty() {
            return Err(Error::input(format!("`{column}` is missing"), "fill it in or remove the row"));
        }
        if let Some(mark) = cell.chars().find(|c| matches!(c, '.' | ',')) {
            let might_be_thousands = mark == ','
                && self.header.delimiter == b','
                && cell.rsplit(',').next().map(str::len) == Some(3);
            if *self.decimal_mark.get_or_insert(mark) != mark || might_be_thousands {
                return refuse(
                    "in which the decimal mark is unclear",
                    "use decimal points and no thousands separators",
                );
            }
        }
        match cell.replace(',', ".").replace('\u{2212}', "-").parse::<f64>() {
            Ok(value) if value.abs() <= LARGEST => Ok(value),
            Ok(_) => refuse("which is out of range", "use a finite number within 1e9 of zero"),
            Err(_) => {
                refuse("which is not a number", "write a plain number, with no unit or thousands separator")
            }
        }
    }
}
