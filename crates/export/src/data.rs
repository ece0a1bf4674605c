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

/// One moment of a run. Every frame of an output has the same systems and solids.
pub struct Frame<'a> {
    /// It rises by one from frame to frame.
    pub number: u64,
    /// s
    pub time: f64,
    /// Each with its name.
    pub systems: &'a [(String, Elements)],
    /// For a format that [has one](Format::has_setting).
    pub setting: Option<&'a Setting>,
}

/// What surrounds the elements.
pub struct Setting {
    /// m: what the simulation's positions are measured from.
    pub origin: [f64; 3],
    /// From its own axes to the world's. It looks along -z, with y up.
    pub camera: DAffine3,
    /// Half the picture's height at a depth of one.
    pub slope: f64,
    /// The colliders.
    pub solids: Vec<Solid>,
}

/// A collider.
pub struct Solid {
    /// As the scene gives it.
    pub name: String,
    /// In its own axes.
    pub form: Form,
    /// From those to the world's.
    pub place: DAffine3,
    /// Linear.
    pub color: [f32; 3],
    /// Whether it is drawn.
    pub is_visible: bool,
}

/// A solid's shape, in meters.
pub enum Form {
    /// With its radius.
    Sphere(f32),
    /// With sides of one.
    Cube,
    /// Along z.
    Capsule {
        /// Of the cylinder and its ends.
        radius: f32,
        /// Between the centers of its ends.
        length: f32,
    },
    /// The same in every frame.
    Mesh(Arc<Triangles>),
}

/// A mesh.
pub struct Triangles {
    /// m
    pub points: Vec<Vec3>,
    /// Counterclockwise from the front.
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
