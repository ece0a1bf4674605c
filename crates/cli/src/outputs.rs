//! What `--out` asks for: checked against the other options, then written frame by frame.

use teem::internal::audio::{Cue, Dub};
use teem::{Elements, Error, Result, Scene, Simulation};
use teem_export::{CsvWriter, Destination, Footage, Format, PictureWriter, TrackWriter};

use crate::arguments::{Job, Pictures};
use crate::studio::Studio;
use crate::timetable::{Timetable, tidy};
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
                    "use `teem render`, or write `.csv`, `.txt` or `.sqlite`",
                );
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
}

/// The open outputs. Dropping them discards what they hold.
pub(crate) struct Outputs {
    outputs: Vec<(Timetable, Writer)>,
}

enum Writer {
    Csv(CsvWriter),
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
                (Format::Csv, ..) | (.., None) => Writer::Csv(CsvWriter::create(destination)?),
                (.., Some(&Pictures { size, transparent, .. })) => {
                    let first_frame = timetable.upcoming().map_or(0, |frame| frame.number);
                    let footage = Footage { size, fps: timetable.fps(), first_frame, transparent };
                    Writer::Pictures(Box::new(PictureWriter::create(destination, footage)?), None)
                }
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
                (Writer::Csv(csv), _) => csv.write(frame.number, time, &elements(simulation)?)?,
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

    pub(crate) fn finish(self) -> Result<()> {
        self.outputs.into_iter().try_for_each(|(_, writer)| match writer {
            Writer::Csv(csv) => csv.finish(),
            Writer::Tracks(tracks, _) => tracks.finish(),
            Writer::Pictures(writer, _) => writer.finish(),
        })
    }
}

fn elements(simulation: &mut Simulation) -> Result<Vec<(String, Elements)>> {
    let names: Vec<String> = simulation.systems().map(str::to_owned).collect();
    names.into_iter().map(|name| simulation.elements(&name).wait().map(|elements| (name, elements))).collect()
}
