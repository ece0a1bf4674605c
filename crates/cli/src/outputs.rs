//! What `--out` asks for: checked against the other options, then written frame by frame.

use std::path::PathBuf;

use teem::internal::audio::{Cue, Dub};
use teem::{Elements, Error, Result, Scene, Simulation};
use teem_export::{
    DataWriter, Destination, Footage, Format, Frame, Kept, PictureWriter, TrackWriter, data_writer,
};

use crate::arguments::{Job, Pictures};
use crate::setting::Surveyor;
use crate::studio::Studio;
use crate::timetable::{Timetable, state_time, tidy};
use crate::tracks::Subject;

/// The outputs, before anything is opened.
pub(crate) struct Plan<'a> {
    pub(crate) destinations: Vec<Destination>,
    /// The time to simulate to, in seconds. It is infinite if the systems decide as they go.
    pub(crate) end: f64,
    still: Timetable,
    frames: Timetable,
    pictures: Option<&'a Pictures>,
    /// What trajectory files are of, if there are any.
    subject: Option<Subject>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(scene: &Scene, job: &Job, pictures: Option<&'a Pictures>) -> Result<Self> {
        let destinations = job.out.iter().map(Destination::new).collect::<Result<Vec<_>>>()?;
        for (index, destination) in destinations.iter().enumerate() {
            let refuse = |cause: &str, remedy| {
                Err(Error::input(cause, remedy).in_file(&destination.path().to_string_lossy(), None))
            };
            if pictures.is_none() && destination.format().is_drawn() {
                return refuse(
                    "`teem run` draws no pictures",
                    "use `teem render`, or write data, such as `.csv`",
                );
            }
            if job.checkpoint.iter().chain(&job.resume).any(|checkpoint| destination.covers(checkpoint)) {
                return refuse("this output would overwrite the checkpoint", "give each its own name");
            }
            if let Some(other) = destinations[..index].iter().find(|other| other.overlaps(destination)) {
                let cause = format!("this output and {} would overwrite each other", other.path().display());
                return refuse(&cause, "give each its own name");
            }
        }

        let (at, start) = pictures.map_or((None, None), |pictures| (pictures.at, pictures.start));
        let stills = destinations.iter().filter(|destination| destination.is_still()).count();
        let has_frames = stills < destinations.len();
        if pictures.is_some() && destinations.is_empty() {
            return Err(Error::input("there is no file to draw to", "name one, as in `--out picture.png`"));
        }
        if at.is_some() && stills == 0 {
            return Err(Error::input(
                "`--at` is for a single `.png` or `.exr`",
                "use `--start` and `--duration`",
            ));
        }
        if start.is_some() && !has_frames {
            return Err(Error::input("`--start` is for a video or a sequence of frames", "use `--at`"));
        }

        if at.is_some_and(|at| at / scene.dt() >= f64::from(u32::MAX)) {
            return Err(Error::input(
                "`--at` is more steps away than a run can have",
                "give an earlier time",
            ));
        }
        let duration = scene.steps().map_or(f64::INFINITY, |steps| tidy(steps as f64 * scene.dt()));
        let at = at.unwrap_or(duration);
        let has_tracks = destinations.iter().any(|it| matches!(it.format(), Format::Txt | Format::Sqlite));
        Ok(Self {
            subject: has_tracks.then(|| Subject::of(scene)).transpose()?,
            destinations,
            end: if has_frames { at.max(duration) } else { at },
            still: Timetable::once(at),
            frames: Timetable::between(start.unwrap_or(0.0), duration, job.fps, scene.dt())?,
            pictures,
        })
    }

    /// Leaves out what was due before a checkpoint, which `simulation` has taken on.
    pub(crate) fn resume(&mut self, simulation: &Simulation) -> Result<()> {
        let (time, dt) = (state_time(simulation), simulation.scene().dt());
        let still = self.still.upcoming().filter(|_| self.destinations.iter().any(Destination::is_still));
        let wanted = still.map_or(self.end, |still| still.time.min(self.end));
        if wanted < time - dt / 2.0 {
            let cause = format!("this checkpoint is at {time} s, which is after {wanted} s");
            return Err(Error::input(cause, "give a later `--duration` or `--at`"));
        }
        if simulation.steps() == 0 {
            return Ok(());
        }
        let holds_earlier = |it: &&Destination| !it.is_still() && !it.is_numbered() && it.path().exists();
        if let Some(output) = self.destinations.iter().find(holds_earlier).filter(|_| !self.frames.is_lone())
        {
            let cause = format!("{} would lose its frames up to {time} s", output.path().display());
            return Err(Error::input(cause, "write the rest of the run to another file"));
        }
        self.frames.skip_through(time, dt);
        Ok(())
    }
}

/// The open outputs. Dropping them discards what they hold.
pub(crate) struct Outputs {
    outputs: Vec<(Timetable, Writer)>,
}

enum Writer {
    /// With what finds its setting, if it has one.
    Data(Box<dyn DataWriter>, Option<Box<Surveyor>>),
    /// With the name of its system.
    Tracks(Box<TrackWriter>, String),
    /// With what makes its sound, once it has any.
    Pictures(Box<PictureWriter>, Option<Box<Dub>>),
}

impl Outputs {
    pub(crate) fn open(plan: &Plan) -> Result<Self> {
        let open = |destination: &Destination| {
            let timetable = if destination.is_still() { &plan.still } else { &plan.frames };
            let writer = match (destination.format(), &plan.subject, plan.pictures) {
                (Format::Txt | Format::Sqlite, Some(Subject { system, ground }), _) => {
                    let writer = TrackWriter::create(destination, timetable.fps(), ground.clone())?;
                    Writer::Tracks(Box::new(writer), system.clone())
                }
                (format, _, Some(&Pictures { size, transparent, .. })) if format.is_drawn() => {
                    let first_frame = timetable.upcoming().map_or(0, |frame| frame.number);
                    let footage = Footage { size, fps: timetable.fps(), first_frame, transparent };
                    Writer::Pictures(Box::new(PictureWriter::create(destination, footage)?), None)
                }
                (format, ..) => Writer::Data(
                    data_writer(destination, timetable.fps())?,
                    format.has_setting().then(Box::default),
                ),
            };
            Ok((timetable.clone(), writer))
        };
        Ok(Self { outputs: plan.destinations.iter().map(open).collect::<Result<_>>()? })
    }

    /// Tells them the end of a run that had no set one.
    pub(crate) fn end_at(&mut self, end: f64, dt: f64) {
        self.outputs.iter_mut().for_each(|(timetable, _)| timetable.end_at(end, dt));
    }

    /// The earliest time that any of them still needs.
    pub(crate) fn next_time(&self) -> Option<f64> {
        self.outputs.iter().filter_map(|(timetable, _)| Some(timetable.upcoming()?.time)).reduce(f64::min)
    }

    /// Gives what the simulation shows to those that need `time`.
    pub(crate) fn write(
        &mut self,
        time: f64,
        simulation: &mut Simulation,
        mut studio: Option<&mut Studio>,
    ) -> Result<()> {
        for (timetable, writer) in &mut self.outputs {
            let Some(frame) = timetable.upcoming().filter(|frame| frame.time == time) else { continue };
            timetable.next();
            match (writer, &mut studio) {
                (Writer::Data(data, surveyor), _) => {
                    let setting =
                        surveyor.as_mut().map(|surveyor| surveyor.setting(simulation)).transpose()?;
                    let (number, systems) = (frame.number, &elements(simulation)?);
                    data.write(&Frame { number, time, systems, setting: setting.as_ref() })?
                }
                (Writer::Tracks(tracks, system), _) => {
                    tracks.write(frame.number, &simulation.elements(system).wait()?)?
                }
                (Writer::Pictures(writer, dub), Some(studio)) => {
                    writer.write(studio.picture(simulation, writer.is_linear())?)?;
                    if let Some(track) = &simulation.scene().soundtrack()?.filter(|_| writer.carries_sound())
                    {
                        let dub = dub.get_or_insert_with(|| Box::new(Dub::new(track, timetable.fps())));
                        writer.write_sound(
                            dub.rate(),
                            &dub.next_picture(Some(Cue { track, time, speed: 1.0 })),
                        )?;
                    }
                }
                (Writer::Pictures(..), None) => unreachable!("only `render` opens pictures"),
            }
        }
        Ok(())
    }

    /// After a failure, such as a full disk, keeps the whole frames of data that replace no older file.
    pub(crate) fn salvage(self, error: Error) -> Error {
        // Dropping the rest first makes room for these to close.
        let is_kept = |writer: &Writer| matches!(writer, Writer::Data(data, _) if !data.replaces());
        let kept = self.outputs.into_iter().filter(|(_, writer)| is_kept(writer) && !error.is_bad_input());
        for output in kept.collect::<Vec<_>>() {
            Self { outputs: vec![output] }.finish().ok();
        }
        error
    }

    /// Closes them all, even if one fails, and returns what the user should know of their files. One that lacks
    /// frames destroys no older output.
    pub(crate) fn finish(self) -> Result<Vec<String>> {
        let finish = |(timetable, writer): (Timetable, Writer)| writer.finish(timetable.upcoming().is_none());
        let outcomes: Vec<_> = self.outputs.into_iter().map(finish).collect();
        Ok(outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Writer {
    fn finish(mut self, is_whole: bool) -> Result<Vec<String>> {
        let kept = match &mut self {
            _ if is_whole => None,
            Self::Data(data, _) => data.keep_older().map(Kept::NewerAs),
            Self::Tracks(tracks, _) => tracks.keep_older().map(Kept::NewerAs),
            Self::Pictures(writer, _) => writer.keep_older(),
        };
        let mut warnings = Vec::new();
        match self {
            Self::Data(data, _) => data.finish()?,
            Self::Tracks(tracks, _) => tracks.finish()?,
            Self::Pictures(writer, _) => {
                let warning =
                    |next: PathBuf| format!("{} and any later frames are of an earlier run", next.display());
                warnings.extend(writer.leftover().map(warning));
                writer.finish()?;
            }
        }
        warnings.extend(match kept {
            Some(Kept::NewerAs(path)) if path.exists() => {
                Some(format!("the older output is kept, and the unfinished one is {}", path.display()))
            }
            Some(Kept::OlderIn(folder)) => {
                Some(format!("the frames that were replaced are in {}", folder.display()))
            }
            _ => None,
        });
        Ok(warnings)
    }
}

fn elements(simulation: &mut Simulation) -> Result<Vec<(String, Elements)>> {
    let names: Vec<String> = simulation.systems().map(str::to_owned).collect();
    names.into_iter().map(|name| simulation.elements(&name).wait().map(|elements| (name, elements))).collect()
}
