//! Models and plans, from files that the tests write themselves.

mod bad_input;
mod built_in;
mod files;
mod gltf;
mod mutations;
mod plans;
mod polygons;
mod surfaces;
