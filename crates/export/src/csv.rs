//! Elements as CSV: a row for each element and frame.

use std::fs::File;
use std::io::{BufWriter, Write};

use teem_core::Result;
use teem_core::view::{Element, Elements};

use crate::Destination;
use crate::draft::Draft;

const HEADER: &str = "frame,time,system,id,x,y,z,vx,vy,vz,radius,age,red,green,blue,opacity\n";

/// Writes frames of elements to one CSV file.
pub struct CsvWriter {
    file: BufWriter<File>,
    draft: Draft,
    is_empty: bool,
}

impl CsvWriter {
    /// Starts the file.
    pub fn create(destination: &Destination) -> Result<Self> {
        let (draft, file) = Draft::begin(destination.path())?;
        let mut file = BufWriter::with_capacity(1 << 20, file);
        file.write_all(HEADER.as_bytes()).map_err(|error| draft.failure(error))?;
        Ok(Self { file, draft, is_empty: true })
    }

    /// Adds a frame, from each system's name and elements. `time` is in seconds.
    pub fn write(&mut self, frame: u64, time: f64, systems: &[(String, Elements)]) -> Result<()> {
        self.is_empty = false;
        systems.iter().try_for_each(|(name, elements)| self.write_system(frame, time, name, elements))
    }

    fn write_system(&mut self, frame: u64, time: f64, system: &str, elements: &Elements) -> Result<()> {
        let mut row = format!("{frame},{time},{},", text_cell(system)).into_bytes();
        let (shared, origin) = (row.len(), elements.origin());
        for element in elements.iter() {
            row.truncate(shared);
            push_cells(&mut row, &element, origin);
            self.file.write_all(&row).map_err(|error| self.draft.failure(error))?;
        }
        Ok(())
    }

    /// Closes the file and puts it in place. With no frame there is no file.
    pub fn finish(self) -> Result<()> {
        if self.is_empty {
            return Ok(());
        }
        self.file.into_inner().map_err(|error| self.draft.failure(error.error()))?;
        self.draft.publish()
    }
}

/// Each number has the fewest digits that give the same `f32` back. A coordinate that is measured from a
/// far origin has no such `f32`, and is written to the micrometer.
fn push_cells(row: &mut Vec<u8>, element: &Element, origin: [f64; 3]) {
    let mut digits = zmij::Buffer::new();
    row.extend_from_slice(itoa::Buffer::new().format(element.id).as_bytes());
    let mut push = |cell: &str| {
        row.push(b',');
        row.extend_from_slice(cell.as_bytes());
    };
    for (coordinate, origin) in element.position.into_iter().zip(origin) {
        if origin == 0.0 {
            push(digits.format(coordinate as f32));
        } else {
            push(digits.format((coordinate * 1e6).round() / 1e6));
        }
    }
    let ([vx, vy, vz], [red, green, blue]) = (element.velocity, element.color);
    for value in [vx, vy, vz, element.radius, element.age, red, green, blue, element.opacity] {
        push(digits.format(value));
    }
    row.push(b'\n');
}

/// Quotes text as RFC 4180 does. An apostrophe keeps a spreadsheet from running it as a formula.
fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}
