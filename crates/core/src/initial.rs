//! Start positions and velocities from a table.

use crate::params::Point;
use crate::table::Table;
use crate::{Assets, Error, Result};

/// The greatest magnitude of a value, as for a number in a scene.
const LARGEST: f64 = 1e9;

const NAMES: [&str; 6] = ["x", "y", "z", "vx", "vy", "vz"];

/// The unit of each of [`NAMES`].
const UNITS: [&str; 6] = ["m", "m", "m", "m/s", "m/s", "m/s"];

/// Other names for `z`.
const ELEVATIONS: [&str; 2] = ["elevation", "altitude"];

/// Columns that may say how high an element is, but not in meters above zero.
const UNCLEAR_HEIGHTS: [&str; 6] = ["height", "floor", "level", "storey", "story", "depth"];

/// Columns that tell one frame of a recording from the next.
const TIMES: [&str; 9] = ["frame", "fr", "step", "t", "time", "times", "timestep", "timestamp", "simtime"];

/// What a spreadsheet calls a row that sums up the others.
const SUMMARY_LABELS: [&str; 18] = [
    "total",
    "grand total",
    "subtotal",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "ergebnis",
    "mittelwert",
    "somme",
    "moyenne",
    "suma",
    "promedio",
    "totale",
    "somma",
    "totaal",
];

/// Other units of length, as a cell may name them.
const OTHER_UNITS: [&str; 5] = ["mm", "cm", "km", "in", "ft"];

/// Where a system's elements begin, in the order of the file's rows.
#[derive(Debug, Default, PartialEq)]
pub struct Start {
    /// The positions, in meters.
    pub positions: Vec<Point>,
    /// The velocities, in m/s. It is empty if the file has no such columns.
    pub velocities: Vec<[f32; 3]>,
    /// Whether they come from recorded walks, in which z may be that of a head.
    pub is_recorded: bool,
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
        Self::from_table(&Table::read(assets, path)?)
    }

    /// Like [`read`](Self::read), for a table that has been read already.
    pub fn from_table(table: &Table) -> Result<Self> {
        let mut rows = Rows::new(table).map_err(|error| table.blame_header(error))?;
        let mut start = Self::default();
        table.for_each_row(|cells| {
            if let Some([x, y, z, vx, vy, vz]) = rows.read(cells)? {
                start.positions.push([x, y, z]);
                start.velocities.extend(rows.columns[3].map(|_| [vx as f32, vy as f32, vz as f32]));
            }
            Ok(())
        })?;
        if start.positions.is_empty() {
            let error = Error::input("there are no rows below the header", "give one row for each element");
            return Err(table.blame_header(error));
        }
        Ok(start)
    }
}

/// Reads the rows below a header, and holds them to what the first one showed.
struct Rows<'a> {
    table: &'a Table,
    /// Where each of [`NAMES`] is.
    columns: [Option<usize>; 6],
    /// The columns that must not vary, each with its value in the first row.
    constants: Vec<(usize, Option<String>)>,
}

impl<'a> Rows<'a> {
    fn new(table: &'a Table) -> Result<Self> {
        if table.columns().is_empty() {
            let remedy =
                "begin the file with a header such as `x,y,z,vx,vy,vz`, in meters and meters a second";
            return Err(Error::input("no row names the columns `x` and `y`", remedy));
        }
        let mut columns = NAMES.map(|name| table.find(&[name]));
        columns[2] = columns[2].or(table.find(&ELEVATIONS));
        for ((column, wanted), si_unit) in columns.into_iter().zip(NAMES).zip(UNITS) {
            if table.columns().iter().filter(|column| column.name == wanted).count() > 1 {
                return Err(Error::input(
                    format!("two columns are named `{wanted}`"),
                    "remove or rename one",
                ));
            }
            let own = column.and_then(|column| table.columns()[column].unit.as_deref());
            let unit = if wanted == "x" { table.stated_unit() } else { own };
            if let Some(unit) = unit.filter(|unit| *unit != si_unit) {
                let cause = format!("the column `{wanted}` is in another unit, `{unit}`");
                return Err(Error::input(cause, format!("convert it to {si_unit} and name it `{wanted}`")));
            }
        }
        if !matches!(columns[3..], [None, None, None] | [Some(_), Some(_), _]) {
            return Err(Error::input("a velocity needs both `vx` and `vy`", "add the missing column"));
        }
        let is_constant =
            |name: &str| TIMES.contains(&name) || (columns[2].is_none() && UNCLEAR_HEIGHTS.contains(&name));
        let constants = table.columns().iter().enumerate().filter(|(_, column)| is_constant(&column.name));
        Ok(Self { table, columns, constants: constants.map(|(column, _)| (column, None)).collect() })
    }

    /// The values in the order of [`NAMES`], or none for a row of SI units.
    fn read(&mut self, cells: &[&str]) -> Result<Option<[f64; 6]>> {
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let is_unit = |(column, unit): (Option<usize>, &str)| {
            column.is_none_or(|column| cell(column).trim_matches(['(', ')', '[', ']']) == unit)
        };
        if self.columns.into_iter().zip(UNITS).all(is_unit) {
            return Ok(None);
        }
        let mut unit_cells = self.columns[0].into_iter().chain(self.table.find(&["unit", "units"])).map(cell);
        if let Some(unit) =
            unit_cells.find(|unit| OTHER_UNITS.contains(&unit.trim_matches(['(', ')', '[', ']'])))
        {
            return Err(Error::input(format!("the positions are in `{unit}`"), "convert them to meters"));
        }
        let is_summary = |cell: &&&str| {
            SUMMARY_LABELS.iter().any(|label| cell.trim_end_matches(':').eq_ignore_ascii_case(label))
        };
        if let Some(label) = cells.iter().find(is_summary) {
            let cause = format!("this row is labeled `{label}`, so it seems to sum up the others");
            return Err(Error::input(cause, "remove the row, or relabel it if it is an element"));
        }
        let header = self.table.columns();
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            let cause = format!("this row has {} cells and the header has {}", cells.len(), header.len());
            return Err(Error::input(cause, "with decimal commas, separate the cells by semicolons"));
        }
        for (column, first) in &mut self.constants {
            if first.get_or_insert_with(|| cell(*column).to_owned()) != cell(*column) {
                return Err(varying(&header[*column].name));
            }
        }
        let mut values = [0.0; 6];
        for ((value, column), name) in values.iter_mut().zip(self.columns).zip(NAMES) {
            *value = column.map_or(Ok(0.0), |column| self.table.number(cells, column, name))?;
            if value.abs() > LARGEST {
                return Err(Error::input(format!("`{name}` is out of range"), "keep it within 1e9 of zero"));
            }
        }
        Ok(Some(values))
    }
}

fn varying(column: &str) -> Error {
    if TIMES.contains(&column) {
        let remedy = "keep the rows of one time, as `--fps 0` writes them; if the column means something else, rename it";
        return Error::input(format!("`{column}` changes, so a second frame starts here"), remedy);
    }
    let remedy = "give heights in meters as the column `z`; if they are all zero, rename this one";
    Error::input(format!("`{column}` changes here, and there is no column `z`"), remedy)
}
