//! Elements as Parquet, with the columns of the CSV.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int64Type};
use parquet::errors::{ParquetError, Result as Encoded};
use parquet::file::metadata::ParquetMetaDataWriter;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use teem_core::Result;
use teem_core::view::Element;

use crate::attributes::AttributeColumns;
use crate::draft::Draft;
use crate::{DataWriter, Destination, Frame};

/// The columns that every file has. Those of the attributes follow, and are null for a system that lacks them.
const SCHEMA: &str = "
    required int64 frame; required double time; required binary system (STRING); required int64 id (UINT_64);
    required double x; required double y; required double z;
    required float vx; required float vy; required float vz; required float radius; required float age;
    required float red; required float green; required float blue; required float opacity;";

/// A row group ends with the first frame that brings it to this many rows.
const GROUP_ROWS: usize = 1 << 17;

/// The consecutive rows of one system in one frame.
struct RowRun {
    frame: i64,
    time: f64,
    system: ByteArray,
    len: usize,
}

pub(crate) struct Parquet {
    /// It encodes into memory, so that a failed write leaves it able to describe the groups before.
    encoder: SerializedFileWriter<Vec<u8>>,
    file: File,
    draft: Draft,
    /// The buffered `rows`, divided by frame and system.
    runs: Vec<RowRun>,
    rows: Vec<Element>,
    /// The columns of the systems' attributes, which the first frame tells, and the buffered cells of each.
    attributes: Option<(AttributeColumns, Vec<Vec<Option<f32>>>)>,
    /// The number of complete row groups in the file, and the byte offset at which the last ends.
    complete: (usize, u64),
    /// Whether frames have come since the start, and no write has failed.
    is_open: bool,
}

impl Parquet {
    pub fn create(destination: &Destination) -> Result<Self> {
        let (draft, file) = destination.draft(0)?;
        let encoder = encoder(&[]).map_err(|error| draft.failure(error))?;
        Ok(Self {
            encoder,
            file,
            draft,
            runs: Vec::new(),
            rows: Vec::new(),
            attributes: None,
            complete: (0, 0),
            is_open: false,
        })
    }

    fn write_group(&mut self) -> Encoded<()> {
        let (runs, rows) = (std::mem::take(&mut self.runs), std::mem::take(&mut self.rows));
        if !rows.is_empty() {
            let mut group = self.encoder.next_row_group()?;
            let each_row = || runs.iter().flat_map(|run| std::iter::repeat_n(run, run.len));
            column::<Int64Type>(&mut group, each_row().map(|run| run.frame))?;
            column::<DoubleType>(&mut group, each_row().map(|run| run.time))?;
            column::<ByteArrayType>(&mut group, each_row().map(|run| run.system.clone()))?;
            column::<Int64Type>(&mut group, rows.iter().map(|row| row.id.cast_signed()))?;
            for axis in 0..3 {
                column::<DoubleType>(&mut group, rows.iter().map(|row| row.position[axis]))?;
            }
            for index in 0..9 {
                column::<FloatType>(
                    &mut group,
                    rows.iter().map(|row| crate::csv::float_columns(row)[index]),
                )?;
            }
            for cells in self.attributes.iter_mut().flat_map(|(_, cells)| cells) {
                let levels = Vec::from_iter(cells.iter().map(|cell| i16::from(cell.is_some())));
                optional_column::<FloatType>(&mut group, cells.drain(..).flatten(), Some(&levels))?;
            }
            group.close()?;
        }
        self.encoder.flush()?;
        self.file.write_all(&std::mem::take(self.encoder.inner_mut()))?;
        self.complete = (self.encoder.flushed_row_groups().len(), self.file.stream_position()?);
        Ok(())
    }

    fn write_footer(&mut self) -> Encoded<()> {
        let (groups, end) = self.complete;
        let mut metadata = self.encoder.finish()?.into_builder();
        let mut complete = metadata.take_row_groups();
        complete.truncate(groups);
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::Start(end))?;
        ParquetMetaDataWriter::new(&self.file, &metadata.set_row_groups(complete).build()).finish()
    }
}

impl DataWriter for Parquet {
    fn write(&mut self, frame: &Frame) -> Result<()> {
        let (attributes, cells) = match &mut self.attributes {
            Some(known) => known,
            unknown => {
                let attributes = AttributeColumns::of(frame.systems);
                self.encoder = encoder(&attributes.names).map_err(|error| self.draft.failure(error))?;
                let cells = vec![Vec::new(); attributes.names.len()];
                unknown.insert((attributes, cells))
            }
        };
        for (name, elements) in frame.systems.iter().filter(|(_, elements)| !elements.is_empty()) {
            for (cells, source) in cells.iter_mut().zip(attributes.sources(elements)) {
                cells.extend((0..elements.len()).map(|index| source.at(index)));
            }
            self.runs.push(RowRun {
                frame: frame.number.cast_signed(),
                time: frame.time,
                system: name.as_str().into(),
                len: elements.len(),
            });
            self.rows.extend(elements.iter());
        }
        self.is_open = true;
        if self.rows.len() < GROUP_ROWS {
            return Ok(());
        }
        self.write_group().inspect_err(|_| self.is_open = false).map_err(|error| self.draft.failure(error))
    }

    fn replaces(&self) -> bool {
        self.draft.replaces()
    }

    fn keep_older(&mut self) -> Option<PathBuf> {
        self.draft.keep_older()
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let last = if self.is_open { self.write_group() } else { Ok(()) };
        let last = last.map_err(|error| self.draft.failure(error));
        if self.complete.1 == 0 || (last.is_err() && self.draft.replaces()) {
            return last;
        }
        self.write_footer().map_err(|error| self.draft.failure(error))?;
        drop(self.file);
        self.draft.publish().and(last)
    }
}

/// An encoder for rows with these attributes, whose names are plain words.
fn encoder(attributes: &[String]) -> Encoded<SerializedFileWriter<Vec<u8>>> {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_dictionary_enabled(false);
    for repetitive in ["frame", "time", "system"] {
        properties = properties.set_column_dictionary_enabled(repetitive.into(), true);
    }
    let attributes = String::from_iter(attributes.iter().map(|name| format!("optional float {name};")));
    let schema = parse_message_type(&format!("message teem {{ {SCHEMA} {attributes} }}"))?;
    SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))
}

fn column<T: DataType>(
    group: &mut SerializedRowGroupWriter<Vec<u8>>,
    values: impl Iterator<Item = T::T>,
) -> Encoded<()> {
    optional_column::<T>(group, values, None)
}

/// Where there are `levels`, each is 1 for a row that takes the next value, and 0 for a null.
fn optional_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<Vec<u8>>,
    values: impl Iterator<Item = T::T>,
    levels: Option<&[i16]>,
) -> Encoded<()> {
    let mut column = group.next_column()?.ok_or_else(|| ParquetError::General("a column too many".into()))?;
    column.typed::<T>().write_batch(&values.collect::<Vec<_>>(), levels, None)?;
    column.close()
}
