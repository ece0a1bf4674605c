//! A checkpoint's bytes. Every number is a little-endian `u64`, but for the `u32` words of columns.
//!
//! ```text
//! "TEEMCKPT"  version  length, header as JSON
//! for each part:  length, registers
//!                 for each column:  length, words up to the last that is not zero
//! XXH3 of all that
//! ```
//!
//! A change to any system's columns or registers needs a new [`VERSION`], and a migration from the old one in
//! that system's `migrate`. `tests/teem/stored` keeps a checkpoint of each version.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use teem_compute::columns::{HostColumns, Layout};
use teem_core::{Error, Result, State};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MAGIC: &[u8; 8] = b"TEEMCKPT";
const VERSION: u64 = 2;

const _: () = assert!(cfg!(target_endian = "little"), "words are written as they lie in memory");

/// Bits, since JSON's decimals are not sure to give the same floats back.
type PlacementBits = ([u64; 3], [u32; 3]);

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The scene's name.
    pub name: String,
    /// The scene as the run began, in TOML.
    pub first_scene: String,
    /// The scene as it is now, if it has been edited.
    pub scene: Option<String>,
    /// The position and the rotation at which the last step left each collider.
    pub placements: Option<BTreeMap<String, PlacementBits>>,
    /// The first version told those by the whole scene during that step, where it differed from the first.
    #[serde(skip_serializing)]
    pub stepped_scene: Option<String>,
    /// The hash of each file that had been read.
    pub files: BTreeMap<String, u64>,
    pub steps: u32,
    /// Each system's origin, in meters. In the first version, all had the first system's.
    pub origins: Option<Vec<[f64; 3]>>,
    /// For each system, the steps before it was added. The first version has none.
    #[serde(default)]
    pub starts: Vec<u32>,
    pub parts: Vec<Part>,
    /// How far the outputs of the command that saved it had got.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub outputs: serde_json::Value,
}

/// One system's state or traces.
#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub system: String,
    pub is_traces: bool,
    slots: usize,
    pub columns: usize,
}

impl Part {
    pub fn of(system: &str, is_traces: bool, State { columns, .. }: &State) -> Self {
        Self { system: system.to_owned(), is_traces, slots: columns.len(), columns: columns.layout().words() }
    }
}

/// Whether a file is empty, or begins as a checkpoint does.
pub(super) fn may_replace(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(MAGIC.len() as u64).read_to_end(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok() && MAGIC.starts_with(&start)
}

/// It returns once the content has reached the disk.
pub(super) fn write(file: &File, header: &Header, states: &[&State]) -> io::Result<()> {
    let (mut file, mut hasher) = (BufWriter::new(file), Xxh3::new());
    hasher.update(MAGIC);
    file.write_all(MAGIC)?;
    let mut put = |number: usize, bytes: &[u8]| {
        let number = (number as u64).to_le_bytes();
        [&number, bytes].into_iter().try_for_each(|bytes| {
            hasher.update(bytes);
            file.write_all(bytes)
        })
    };
    let header = serde_json::to_vec(header)?;
    put(VERSION as usize, &[])?;
    put(header.len(), &header)?;
    for State { columns, registers } in states {
        put(registers.len(), bytemuck::cast_slice(registers))?;
        for column in (0..columns.layout().words()).map(|column| columns.column(column)) {
            let used = column.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1);
            put(used, bytemuck::cast_slice(&column[..used]))?;
        }
    }
    file.write_all(&hasher.digest().to_le_bytes())?;
    file.into_inner()?.sync_all()
}

/// The bytes of a checkpoint that are left to read.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Checks a file, and gives its version, its header and a reader of its parts.
    pub fn open(bytes: &'a [u8]) -> Result<(u64, Header, Self)> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::input("this is not a checkpoint", "name a file that `--checkpoint` wrote"));
        }
        let whole = bytes.split_last_chunk().filter(|(content, sum)| xxh3_64(content).to_le_bytes() == **sum);
        let mut reader =
            Self(whole.and_then(|(content, _)| content.strip_prefix(MAGIC)).ok_or_else(damaged)?);
        let version = reader.number()?;
        if !(1..=VERSION).contains(&version) {
            let cause =
                format!("this checkpoint has the format {version}, and this release reads up to {VERSION}");
            return Err(Error::input(cause, "upgrade Teem"));
        }
        Ok((version, serde_json::from_slice(reader.list(1)?).map_err(|_| damaged())?, reader))
    }

    /// Reads the next part.
    pub fn state(&mut self, part: &Part, layout: Layout) -> Result<State> {
        if part.columns != layout.words() {
            return Err(damaged());
        }
        let registers = bytemuck::pod_collect_to_vec(self.list(size_of::<u64>())?);
        let mut columns = HostColumns::new(layout, part.slots)?;
        for column in 0..part.columns {
            let bytes = self.list(size_of::<u32>())?;
            let room: &mut [u8] = bytemuck::cast_slice_mut(columns.column_mut(column));
            room.get_mut(..bytes.len()).ok_or_else(damaged)?.copy_from_slice(bytes);
        }
        Ok(State { columns, registers })
    }

    fn number(&mut self) -> Result<u64> {
        let (number, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*number))
    }

    /// Reads a length, and that many items of `size` bytes.
    fn list(&mut self, size: usize) -> Result<&'a [u8]> {
        let bytes = usize::try_from(self.number()?).ok().and_then(|length| length.checked_mul(size));
        bytes.and_then(|bytes| self.0.split_off(..bytes)).ok_or_else(damaged)
    }
}

fn damaged() -> Error {
    Error::input("this checkpoint is damaged or cut short", "copy it again, or use an earlier one")
}
