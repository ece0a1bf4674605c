//! The engine, tested through its public interface against closed forms and brute force.

mod billiards;
mod colliders;
mod commands;
mod conformance;
mod crowds;
mod emitters;
mod fields;
mod flocks;
mod forces;
mod looks;
mod mesh_colliders;
mod paint;
mod picture;
mod scenes;
mod sound;
mod support;
mod surfaces;
mod triggers;
