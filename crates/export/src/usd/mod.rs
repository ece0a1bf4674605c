//! A run as USD text. The stage declares what changes, and each frame's values are a clip in a file of its own, so
//! that neither the writer nor a reader holds more than a frame.

mod layer;
mod materials;
mod prims;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use teem_core::view::Elements;
use teem_core::{Error, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::cloth::ClothTriangles;
use crate::series::Series;
use crate::{DataWriter, Destination, Frame};
use layer::{Layer, Role};
use prims::Palette;

const MANIFEST: &str = "manifest.usda";
const PRIMS: &str = "prims.usda";

pub(crate) struct Usd {
    series: Series,
    fps: f64,
    /// There is one palette for each system.
    palettes: Vec<Palette>,
    /// For each system: its prim's name, a hash of its first frame's ids, and whether a later frame has had other ids.
    id_histories: Vec<(String, u64, bool)>,
    /// The numbers of the frames that are complete.
    frames: Option<RangeInclusive<u64>>,
}

impl Usd {
    pub fn create(destination: &Destination, fps: f64) -> Result<Self> {
        Ok(Self {
            series: Series::begin(destination, is_frame_file)?,
            fps,
            palettes: Vec::new(),
            id_histories: Vec::new(),
            frames: None,
        })
    }
}

impl DataWriter for Usd {
    fn write(&mut self, frame: &Frame) -> Result<()> {
        let scenery = frame.scenery.ok_or_else(|| Error::failure("USD needs a camera"))?;
        if self.frames.is_none() {
            self.palettes = frame.systems.iter().map(|(_, elements)| Palette::of(elements)).collect();
            let systems = prims::system_names(frame).into_iter().zip(frame.systems);
            self.id_histories =
                systems.map(|(name, (_, elements))| (name, hash_of_ids(elements), false)).collect();
        }
        for ((_, first, have_changed), (_, elements)) in self.id_histories.iter_mut().zip(frame.systems) {
            *have_changed = *have_changed || *first != hash_of_ids(elements);
        }
        let add = |name: &str, role| {
            self.series.add(name, |file| {
                prims::write(&mut Layer::begin(file, role)?, frame, scenery, &self.palettes)
            })
        };
        if self.frames.is_none() {
            for (name, (_, elements)) in prims::system_names(frame).iter().zip(frame.systems) {
                ClothTriangles::of(elements)
                    .map_or(Ok(()), |it| materials::add_textures(&self.series, name, it.fabric))?;
            }
            add(PRIMS, Role::Definition)?;
            add(MANIFEST, Role::Manifest)?;
        }
        add(&clip_name(frame.number), Role::Clip(frame.number))?;
        self.frames =
            Some(self.frames.as_ref().map_or(frame.number, |frames| *frames.start())..=frame.number);
        Ok(())
    }

    fn replaces(&self) -> bool {
        self.series.replaces()
    }

    fn keep_older(&mut self) -> Option<PathBuf> {
        self.series.keep_older()
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self { series, fps, id_histories, frames: Some(frames), .. } = *self else { return Ok(()) };
        series.publish(|series, file| {
            let asset = |name: &str| format!("@./{}@", series.reference(name));
            let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
            let clips = list(&mut frames.clone().map(|frame| asset(&clip_name(frame))));
            let active =
                list(&mut (0..).zip(frames.clone()).map(|(clip, frame)| format!("({frame}, {clip})")));
            let over = |name: &str, path: &str, times: &str| {
                format!(
                    include_str!("clips.usda"),
                    name = name,
                    path = path,
                    manifest = asset(MANIFEST),
                    clips = clips,
                    active = active,
                    times = times
                )
            };
            write!(
                file,
                include_str!("stage.usda"),
                root = prims::ROOT,
                fps = fps,
                first = frames.start(),
                last = frames.end(),
                prims = asset(PRIMS)
            )?;
            writeln!(file, "{}{{", over(prims::ROOT, &format!("/{}", prims::ROOT), ""))?;
            // USD blends two frames' arrays index by index. Where an index is not the same element in both, the
            // clips' time stands still until the next frame, and motion blur comes from the velocities.
            let held = list(
                &mut frames.clone().map(|frame| format!("({frame}, {frame}), ({}, {frame})", frame + 1)),
            );
            for (name, ..) in id_histories.iter().filter(|(.., have_changed)| *have_changed) {
                let times = format!("double2[] times = [{held}]");
                writeln!(file, "{}{{\n}}", over(name, &format!("/{}/{name}", prims::ROOT), &times))?;
            }
            writeln!(file, "}}")
        })
    }
}

fn hash_of_ids(elements: &Elements) -> u64 {
    let mut hasher = Xxh3::new();
    elements.iter().for_each(|element| hasher.update(&element.id.to_le_bytes()));
    hasher.digest()
}

fn clip_name(frame: u64) -> String {
    format!("frame_{frame:04}.usda")
}

fn is_frame_file(name: &str) -> bool {
    let frame = name.strip_prefix("frame_").and_then(|rest| rest.strip_suffix(".usda")?.parse().ok());
    [MANIFEST, PRIMS].contains(&name)
        || materials::is_texture_file(name)
        || frame.is_some_and(|frame| name == clip_name(frame))
}
