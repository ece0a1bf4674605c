//! The engine, tested through its public interface against closed forms and brute force.

mod billiards;
mod building;
mod checkpoints;
mod cloth;
mod colliders;
mod commands;
mod conformance;
mod couplings;
mod crowds;
mod emitters;
mod extremes;
mod fields;
mod flocks;
mod forces;
mod frames;
mod looks;
mod mesh_colliders;
mod orders;
mod paint;
mod picture;
mod scenes;
mod sound;
mod stiffness;
mod support;
mod surfaces;
mod triggers;
