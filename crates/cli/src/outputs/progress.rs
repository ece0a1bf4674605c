//! How far each output had got at a checkpoint, and so where a resumed run takes it up.

use serde::{Deserialize, Serialize};
use teem::{Error, Result, Simulation};
use teem_export::{Destination, Journal, Mark};

use super::Plan;
use crate::timetable::{Timetable, state_time};

/// A checkpoint holds one for each output.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Progress {
    /// As it was given.
    pub path: String,
    pub settings: String,
    /// The length and the hash of its journal.
    pub journal: [u64; 2],
    /// The first frame that it lacked.
    pub next_frame: u64,
    pub is_whole: bool,
    /// s: the end of the run, if that was set beforehand.
    pub end: Option<f64>,
}

/// Where an output begins.
pub(super) enum Beginning {
    /// With what its journal has before the mark, and then with these frames.
    From(Mark, Timetable),
    /// The run that saved the checkpoint has put it in place.
    Finished(Progress),
}

impl Plan<'_> {
    /// For a run that has taken on a checkpoint with these records.
    pub(super) fn beginning(
        &self,
        output: &Destination,
        records: &[Progress],
        simulation: &Simulation,
    ) -> Result<Beginning> {
        let (path, mut frames) = (output.path(), self.timetable(output));
        let (time, dt) = (state_time(simulation), simulation.scene().dt());
        // The folder may have been moved, or be spelled another way.
        let is_same_name =
            |record: &&Progress| std::path::Path::new(&record.path).file_name() == path.file_name();
        let is_same_path = |record: &&Progress| record.path == path.to_string_lossy();
        let record = records
            .iter()
            .find(is_same_path)
            .or(records.iter().find(is_same_name).filter(|_| Journal::exists(output)));
        if let Some(record) = record {
            let ([length, hash], is_alike) = (record.journal, record.settings == self.settings(output));
            if is_alike && (length == 0 || Journal::exists(output)) {
                frames.skip_to(record.next_frame);
                return Ok(Beginning::From(Mark { length, hash }, frames));
            }
            if is_alike
                && record.is_whole
                && record.end.unwrap_or(f64::INFINITY) == self.end
                && (output.is_numbered() || path.exists())
            {
                return Ok(Beginning::Finished(record.clone()));
            }
            if !record.is_whole && length > 0 {
                let cause = match is_alike {
                    true => format!(
                        "the frames before it were kept in {}, which is gone",
                        Journal::folder_of(output).display()
                    ),
                    false => format!("{} was begun with other options: {}", path.display(), record.settings),
                };
                return Err(Error::input(
                    cause,
                    "put that right, or write the rest of the run to another file",
                ));
            }
        }
        if let Some(wanted) = frames
            .upcoming()
            .map(|frame| frame.time)
            .filter(|wanted| frames.is_lone() && *wanted < time - dt / 2.0)
        {
            return Err(too_late(time, wanted));
        }
        if simulation.steps() > 0 && !frames.is_lone() {
            if !output.is_numbered() && path.exists() {
                let cause = format!("{} would lose its frames up to {time} s", path.display());
                return Err(Error::input(cause, "write the rest of the run to another file"));
            }
            frames.skip_through(time, dt);
        }
        Ok(Beginning::From(Mark::default(), frames))
    }

    /// Refuses a checkpoint from after the run's end.
    pub(super) fn check_end(&self, simulation: &Simulation) -> Result<()> {
        let time = state_time(simulation);
        // The last frame may lie within the last step.
        if self.end <= time - 0.999 * simulation.scene().dt() {
            Err(too_late(time, self.end))
        } else {
            Ok(())
        }
    }
}

fn too_late(time: f64, wanted: f64) -> Error {
    Error::input(
        format!("this checkpoint is at {time} s, which is after {wanted} s"),
        "give a later `--duration` or `--at`",
    )
}
