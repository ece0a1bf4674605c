//! One writer for every kind of file that holds elements.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, Vec3};
use teem_core::view::Elements;
use teem_core::{Error, Result};

use crate::csv::Csv;
use crate::parquet::Parquet;
use crate::usd::Usd;
use crate::vtk::Vtk;
use crate::{Destination, Format};

/// One moment of a run. Every frame of an output has the same systems and colliders.
pub struct Frame<'a> {
    /// The frame's number, which rises by one from frame to frame.
    pub number: u64,
    /// The scene's time, in seconds.
    pub time: f64,
    /// Each system's name and elements.
    pub systems: &'a [(String, Elements)],
    /// The camera and the colliders, for a format that [holds them](Format::has_scenery).
    pub scenery: Option<&'a Scenery>,
}

/// The camera and the colliders in one frame.
pub struct Scenery {
    /// The point that the simulation's positions are measured from, in meters.
    pub origin: [f64; 3],
    /// The transform from the camera's axes to the world's. It looks along -z, with y up.
    pub camera: DAffine3,
    /// Half the picture's height at a depth of one.
    pub slope: f64,
    /// The colliders.
    pub colliders: Vec<Collider>,
}

/// A collider.
pub struct Collider {
    /// The name that the scene gives it.
    pub name: String,
    /// Its shape, in its own axes.
    pub shape: ColliderShape,
    /// The transform from its own axes to the world's.
    pub place: DAffine3,
    /// Its color, in linear RGB.
    pub color: [f32; 3],
    /// Whether it is drawn.
    pub is_visible: bool,
}

/// A collider's shape, in meters.
pub enum ColliderShape {
    /// A sphere of this radius.
    Sphere(f32),
    /// A cube with sides of one.
    Cube,
    /// A capsule along z.
    Capsule {
        /// The radius of the cylinder and its ends.
        radius: f32,
        /// The distance between the centers of its ends.
        length: f32,
    },
    /// A mesh, which is the same in every frame.
    Mesh(Arc<Triangles>),
    /// A mesh, and where its points are in this frame.
    Deforming(Arc<Triangles>, Vec<Vec3>),
}

/// An indexed triangle mesh.
pub struct Triangles {
    /// The vertices' positions, in meters.
    pub points: Vec<Vec3>,
    /// Each triangle's indices into `points`, counterclockwise from the front.
    pub corners: Vec<[u32; 3]>,
}

/// Writes frames as they come, in memory that does not grow with their number.
pub trait DataWriter {
    /// Adds a frame. After an error, [`finish`](Self::finish) keeps the frames that were whole.
    fn write(&mut self, frame: &Frame) -> Result<()>;

    /// Whether finishing would replace a file.
    fn replaces(&self) -> bool;

    /// If finishing would replace a file, takes a free name beside that one instead, and returns it.
    fn keep_older(&mut self) -> Option<PathBuf>;

    /// Closes the output and puts it in place. With no frame there is none.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// Starts an output of `fps` frames a second, or says why it cannot be written.
pub fn data_writer(destination: &Destination, fps: f64) -> Result<Box<dyn DataWriter>> {
    Ok(match destination.format() {
        Format::Csv => Box::new(Csv::create(destination)?),
        Format::Parquet => Box::new(Parquet::create(destination)?),
        Format::Usd => Box::new(Usd::create(destination, fps)?),
        Format::Vtk => Box::new(Vtk::create(destination)?),
        format => return Err(Error::failure(format!("{format:?} holds no elements"))),
    })
}
