//! What `--out` asks for, checked against the other options.

use teem::{Error, Result, Scene};
use teem_export::{Destination, Format};

use crate::arguments::{Job, Pictures};
use crate::schedule::{FrameSchedule, round_time};
use crate::tracks::TrajectorySource;

/// The outputs, before anything is opened.
pub(crate) struct OutputPlan<'a> {
    pub(crate) destinations: Vec<Destination>,
    /// The time to simulate to, in seconds. It is infinite if the systems decide as they go.
    pub(crate) end: f64,
    still: FrameSchedule,
    frames: FrameSchedule,
    pub(super) pictures: Option<&'a Pictures>,
    /// The system that trajectory files are written from, if any are asked for.
    pub(crate) trajectory_source: Option<TrajectorySource>,
}

impl<'a> OutputPlan<'a> {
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
        let duration = scene.steps().map_or(f64::INFINITY, |steps| round_time(steps as f64 * scene.dt()));
        let at = at.unwrap_or(duration);
        let has_tracks = destinations.iter().any(|it| matches!(it.format(), Format::Txt | Format::Sqlite));
        Ok(Self {
            trajectory_source: has_tracks.then(|| TrajectorySource::of(scene)).transpose()?,
            destinations,
            end: if has_frames { at.max(duration) } else { at },
            still: FrameSchedule::once(at),
            frames: FrameSchedule::between(start.unwrap_or(0.0), duration, job.fps, scene.dt())?,
            pictures,
        })
    }

    /// All the frames that an output gets in an unbroken run.
    pub(super) fn schedule(&self, destination: &Destination) -> FrameSchedule {
        if destination.is_still() { self.still.clone() } else { self.frames.clone() }
    }

    /// Describes the options that decide an output's content, apart from the scene and the duration.
    pub(super) fn settings(&self, destination: &Destination) -> String {
        let picture_options = self.pictures.filter(|_| destination.format().is_drawn());
        let picture_options =
            picture_options.map(|Pictures { size: [width, height], transparent, .. }| {
                format!(", {width}x{height}{}", if *transparent { ", transparent" } else { "" })
            });
        format!("{}{}", self.schedule(destination), picture_options.unwrap_or_default())
    }
}
