//! Internal to Teem: meshes and floor plans, and their readers. It makes no compatibility promise;
//! depend on the `teem` crate.
//!
//! A scene states a [`ModelSpec`], which loads as a [`Model`]. What never changes about a model is its
//! [`Topology`]; what does is its [`Pose`]. Poses feed physics, so they have the same bits on every platform.

mod animation;
pub mod built_in;
mod cloth_surface;
mod describe;
mod material;
mod mesh;
mod model;
pub mod plan;
mod pose;
mod read;
mod sample;
mod scatter;
mod simplify;
mod spec;

pub use animation::{Channel, Clip, Interpolation, Property};
pub use cloth_surface::ClothSurface;
pub use describe::{ClipDescription, Description, describe};
pub use material::{Alpha, Image, Material, Texture, Wrap};
pub use mesh::{Bounds, Influence, Mesh, Morph};
pub use model::{Camera, Lens, Model, Node, Part, Section, Skin, Topology};
pub use pose::{Pose, Viewpoint};
pub use read::{is_logo, is_mesh_file, read_image};
pub use sample::{Sampler, SurfacePoint};
pub use scatter::{Scatter, ScatterPoint};
pub use spec::{Loaded, ModelSpec, Up};
