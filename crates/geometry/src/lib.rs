//! Internal to Teem: meshes, their readers and their animation.
