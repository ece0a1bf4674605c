//! Trajectories in the two formats that PedPy reads: the Jülich archive's text, and JuPedSim's SQLite, version 2.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use rusqlite::{Connection, params};
use teem_core::Result;
use teem_core::view::Elements;

use crate::draft::Draft;
use crate::{Destination, Format};

/// The draft is thrown away if anything fails, so it needs no journal. `pos_z` is ours; readers pass over it.
const SCHEMA: &str = "
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    BEGIN;
    CREATE TABLE trajectory_data (
        frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL, pos_y REAL NOT NULL,
        ori_x REAL NOT NULL, ori_y REAL NOT NULL, pos_z REAL NOT NULL
    );
    CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
    CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
    CREATE UNIQUE INDEX geometry_hash ON geometry (hash);
    CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);
";

/// There is one plan, and any number serves as its hash.
const PLAN_HASH: i64 = 1;

/// Readers want a plan, so on open ground it is a rectangle this many meters around everyone.
const MARGIN: f64 = 1.0;

/// Where people can walk.
#[derive(Clone)]
pub struct WalkableArea {
    /// The area as well-known text.
    pub wkt: String,
    /// Its lowest and highest corners.
    pub bounds: [[f64; 2]; 2],
}

/// Writes frames of one system's elements, as they come.
pub struct TrackWriter {
    sink: Sink,
    draft: Draft,
    fps: f64,
    ground: Option<WalkableArea>,
    /// The lowest and highest corners of the box around every position so far.
    extent: Option<[[f64; 2]; 2]>,
    is_empty: bool,
}

enum Sink {
    Text(BufWriter<File>),
    Database(Connection),
}

impl TrackWriter {
    /// Starts a `.txt` or `.sqlite` file.
    pub fn create(destination: &Destination, fps: f64, ground: Option<WalkableArea>) -> Result<Self> {
        let (draft, file) = destination.draft(0)?;
        let sink = if destination.format() == Format::Sqlite {
            let open =
                Connection::open(draft.path()).and_then(|open| open.execute_batch(SCHEMA).map(|()| open));
            Sink::Database(open.map_err(|error| draft.failure(error))?)
        } else {
            // PedPy looks for the rate and the unit anywhere in the header, so it holds nothing else.
            let mut file = BufWriter::with_capacity(1 << 20, file);
            writeln!(file, "# framerate: {fps} fps\n# id frame x/m y/m z/m")
                .map_err(|error| draft.failure(error))?;
            Sink::Text(file)
        };
        Ok(Self { sink, draft, fps, ground, extent: None, is_empty: true })
    }

    /// Adds a frame.
    pub fn write(&mut self, frame: u64, people: &Elements) -> Result<()> {
        self.is_empty = false;
        match &mut self.sink {
            Sink::Text(file) => write_lines(file, frame, people).map_err(|error| self.draft.failure(error)),
            Sink::Database(database) => insert_rows(database, frame as i64, people, &mut self.extent)
                .map_err(|error| self.draft.failure(error)),
        }
    }

    /// If finishing would replace a file, takes a free name beside that one instead, and returns it.
    pub fn keep_older(&mut self) -> Option<PathBuf> {
        self.draft.keep_older()
    }

    /// Closes the file and puts it in place. With no frame there is no file.
    pub fn finish(self) -> Result<()> {
        let Self { sink, draft, fps, ground, extent, is_empty } = self;
        match sink {
            Sink::Text(file) => drop(file.into_inner().map_err(|error| draft.failure(error.error()))?),
            Sink::Database(database) => {
                let ground = ground.unwrap_or_else(|| WalkableArea::around(extent.unwrap_or_default()));
                close(database, fps, &ground).map_err(|error| draft.failure(error))?;
            }
        }
        if is_empty { Ok(()) } else { draft.publish() }
    }
}

impl WalkableArea {
    fn around([low, high]: [[f64; 2]; 2]) -> Self {
        let bounds = [low.map(|value| (value - MARGIN).floor()), high.map(|value| (value + MARGIN).ceil())];
        let [[west, south], [east, north]] = bounds;
        let wkt = format!(
            "POLYGON (({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}))"
        );
        Self { wkt, bounds }
    }
}

/// Rounds a position to a tenth of a millimeter.
fn rounded(position: [f64; 3]) -> [f64; 3] {
    position.map(|value| (value * 1e4).round() / 1e4 + 0.0)
}

fn write_lines(file: &mut impl Write, frame: u64, people: &Elements) -> std::io::Result<()> {
    let (mut integers, mut digits, frame) = (itoa::Buffer::new(), zmij::Buffer::new(), format!("\t{frame}"));
    for person in people.iter() {
        file.write_all(integers.format(person.id).as_bytes())?;
        file.write_all(frame.as_bytes())?;
        for coordinate in rounded(person.position) {
            file.write_all(b"\t")?;
            file.write_all(digits.format(coordinate).as_bytes())?;
        }
        file.write_all(b"\n")?;
    }
    Ok(())
}

fn insert_rows(
    database: &Connection,
    frame: i64,
    people: &Elements,
    extent: &mut Option<[[f64; 2]; 2]>,
) -> rusqlite::Result<()> {
    database.execute("INSERT INTO frame_data VALUES (?, ?)", [frame, PLAN_HASH])?;
    let mut insert = database.prepare("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for (person, [ahead_x, ahead_y, _]) in people.iter().zip(people.headings()) {
        let [x, y, z] = rounded(person.position);
        let [low, high] = extent.get_or_insert([[x, y]; 2]);
        (*low, *high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        insert.execute(params![frame, person.id as i64, x, y, ahead_x, ahead_y, z])?;
    }
    Ok(())
}

fn close(database: Connection, fps: f64, ground: &WalkableArea) -> rusqlite::Result<()> {
    let [[west, south], [east, north]] = ground.bounds;
    for (key, value) in
        [("version", 2.0), ("fps", fps), ("xmin", west), ("xmax", east), ("ymin", south), ("ymax", north)]
    {
        database.execute("INSERT INTO metadata VALUES (?, ?)", [key, &value.to_string()])?;
    }
    database.execute("INSERT INTO geometry VALUES (?, ?)", params![PLAN_HASH, ground.wkt])?;
    database.execute_batch("COMMIT")?;
    database.close().map_err(|(_, error)| error)
}
