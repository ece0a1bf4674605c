//! The command on other people's files, which lie in `../shared`.

mod buildings;
mod meshes;
