//! The scene format as a tree of parameters, from which an editor can make its forms.
//!
//! Later releases add keys and kinds of value, so leave room for ones that you do not know.
//!
//! ```
//! use teem::Scene;
//! use teem::schema::{Param, key_path, to_toml};
//!
//! let mut scene = Scene::load("fountain")?;
//! let sun = &scene.values()["sun"];
//! let param = Param::scene().child(scene.values(), "sun").and_then(|table| table.child(sun, "elevation")).unwrap();
//! assert_eq!(param.unit, "degrees");
//!
//! scene.set(&key_path(&["sun", "elevation"]), to_toml(param.default.as_ref().unwrap()))?;
//! # Ok::<(), teem::Error>(())
//! ```

pub use teem_core::text::key_path;

pub use crate::scene::document::split_path;
pub use crate::scene::param::{Kind, Limits, Param};
pub use crate::scene::text::to_toml;
