//! The outputs of a run, written frame by frame.

mod content;
mod plan;
mod progress;
mod writer;

use serde_json::{Value, json};
use teem::{Error, Result, Simulation};
use teem_export::{Destination, Journal, Mark};

use crate::studio::Studio;
use crate::timetable::Timetable;
pub(crate) use plan::Plan;
use progress::{Beginning, Progress};
use writer::Writer;

/// The open outputs. Dropping them discards what they hold, but for the journals that a checkpoint needs.
#[derive(Default)]
pub(crate) struct Outputs {
    open: Vec<Output>,
    /// Those that were in place before this run was resumed.
    finished: Vec<Progress>,
}

struct Output {
    timetable: Timetable,
    /// It comes before the journal, in whose folder its drafts lie, and so is dropped first.
    writer: Writer,
    journal: Option<Journal>,
    /// As of the last checkpoint.
    progress: Progress,
}

impl Outputs {
    /// For a run from the start. One that saves checkpoints keeps journals.
    pub(crate) fn open(plan: &Plan, keeps_journals: bool) -> Result<Self> {
        let mark = keeps_journals.then(Mark::default);
        let open =
            plan.destinations.iter().map(|output| Output::open(plan, output, plan.timetable(output), mark));
        Ok(Self { open: open.collect::<Result<_>>()?, finished: Vec::new() })
    }

    /// For a run that has taken on a checkpoint, with the record of outputs that it held. An output that was
    /// begun before gets its earlier frames again, and any other starts after the checkpoint.
    pub(crate) fn resume(
        plan: &Plan,
        keeps_journals: bool,
        record: Value,
        simulation: &mut Simulation,
    ) -> Result<Self> {
        plan.check_end(simulation)?;
        let records: Vec<Progress> = serde_json::from_value(record).unwrap_or_default();
        let beginnings = plan.destinations.iter().map(|output| plan.beginning(output, &records, simulation));
        let mut outputs = Self::default();
        for (destination, beginning) in plan.destinations.iter().zip(beginnings.collect::<Result<Vec<_>>>()?)
        {
            let (mark, timetable) = match beginning {
                Beginning::From(mark, timetable) => (mark, timetable),
                Beginning::Finished(progress) => {
                    // The run may have been killed as it removed its folder.
                    std::fs::remove_dir(Journal::folder_of(destination)).ok();
                    outputs.finished.push(progress);
                    continue;
                }
            };
            let mark = (keeps_journals || Journal::exists(destination)).then_some(mark);
            let mut output = Output::open(plan, destination, timetable, mark)?;
            output.replay(simulation)?;
            outputs.open.push(output);
        }
        Ok(outputs)
    }

    /// Tells them the end of a run that had no set one.
    pub(crate) fn end_at(&mut self, end: f64, dt: f64) {
        self.open.iter_mut().for_each(|output| output.timetable.end_at(end, dt));
    }

    /// The earliest time that any of them still needs.
    pub(crate) fn next_time(&self) -> Option<f64> {
        self.open.iter().filter_map(|output| Some(output.timetable.upcoming()?.time)).reduce(f64::min)
    }

    /// Gives what the simulation shows to those that need `time`.
    pub(crate) fn write(
        &mut self,
        time: f64,
        simulation: &mut Simulation,
        mut studio: Option<&mut Studio>,
    ) -> Result<()> {
        for Output { timetable, writer, journal, .. } in &mut self.open {
            let Some(frame) = timetable.upcoming().filter(|frame| frame.time == time) else { continue };
            let content = writer.take(simulation, studio.as_deref_mut())?;
            if let Some(journal) = journal.as_mut().filter(|_| !writer.publishes(frame)) {
                journal
                    .append(&content.encode(frame).ok_or_else(|| Error::failure("cannot encode a frame"))?)?;
            }
            writer.write(frame, &content, simulation)?;
            timetable.next();
        }
        Ok(())
    }

    /// Brings the journals to the disk, and gives the record for a checkpoint.
    pub(crate) fn record(&mut self) -> Result<Value> {
        for Output { timetable, journal, progress, .. } in &mut self.open {
            let Mark { length, hash } = journal.as_mut().map_or(Ok(Mark::default()), Journal::mark)?;
            (progress.journal, progress.next_frame) = ([length, hash], timetable.next_number());
            progress.is_whole = timetable.upcoming().is_none();
        }
        let records: Vec<&Progress> =
            self.open.iter().map(|output| &output.progress).chain(&self.finished).collect();
        Ok(if records.is_empty() { Value::Null } else { json!(records) })
    }

    /// After a failure, such as a full disk, keeps the whole frames of data that replace no older file.
    pub(crate) fn salvage(self, error: Error) -> Error {
        // Dropping the rest first makes room for these to close.
        let kept =
            self.open.into_iter().filter(|output| output.writer.is_salvageable() && !error.is_bad_input());
        for output in kept.collect::<Vec<_>>() {
            output.finish(false).ok();
        }
        error
    }

    /// Closes them all, even if one fails, and returns what the user should know of their files. The journals of
    /// whole ones go, if `is_recorded`: no checkpoint needs them then.
    pub(crate) fn finish(self, is_recorded: bool) -> Result<Vec<String>> {
        let outcomes: Vec<_> = self.open.into_iter().map(|output| output.finish(is_recorded)).collect();
        Ok(outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Output {
    /// With a mark it keeps a journal, which goes on from there.
    fn open(
        plan: &Plan,
        destination: &Destination,
        timetable: Timetable,
        mark: Option<Mark>,
    ) -> Result<Self> {
        let progress = Progress {
            path: destination.path().to_string_lossy().into(),
            settings: plan.settings(destination),
            journal: [0; 2],
            next_frame: 0,
            is_whole: false,
            end: Some(plan.end).filter(|end| end.is_finite()),
        };
        let mut destination = destination.clone();
        let journal = mark.map(|mark| Journal::open(&mut destination, mark)).transpose()?;
        Ok(Self { writer: Writer::open(plan, &destination, &timetable)?, timetable, journal, progress })
    }

    fn replay(&mut self, simulation: &mut Simulation) -> Result<()> {
        let Some(journal) = &self.journal else { return Ok(()) };
        let like = self.writer.take(simulation, None)?;
        journal.replay(|entry| {
            let unreadable = || {
                Error::input("its earlier frames cannot be read", "start the run anew")
                    .in_file(&self.progress.path, None)
            };
            let (frame, content) = like.decode(entry).ok_or_else(unreadable)?;
            self.writer.write(frame, &content, simulation)
        })
    }

    fn finish(self, is_recorded: bool) -> Result<Vec<String>> {
        let is_whole = self.timetable.upcoming().is_none();
        let warnings = self.writer.finish(is_whole)?;
        if let Some(journal) = self.journal.filter(|_| is_whole && is_recorded) {
            journal.discard();
        }
        Ok(warnings)
    }
}
