//! What a program can ask of a scene's keys.

use std::borrow::Cow;

use serde_json::Value;

use super::Scene;
use super::param::{Kind, Param};
use crate::build::{Entry, Handle, Setting};

/// A box that holds a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoundingBox {
    /// Its middle, in meters.
    pub center: [f64; 3],
    /// The full length of its sides, in meters.
    pub size: [f64; 3],
    /// Its rotation about the world's x, then y, then z, in degrees.
    pub rotation: [f64; 3],
}

impl Scene {
    /// A key's value before any driver: what is written, or else its default. A key that has neither gives `None`,
    /// and so does one of a named table that the scene lacks.
    pub fn get<T: Setting>(&self, key: &Handle<T>) -> Option<T> {
        T::from_value(&*self.value_or_default(key.keys())?)
    }

    /// The handles of all its tables of one type, in the scene's order. A variant such as
    /// [`SphereCollider`](crate::build::SphereCollider) gives only its own, and [`Collider`](crate::build::Collider) all.
    pub fn handles<T: Entry>(&self) -> impl Iterator<Item = Handle<T>> {
        let tables = self.values()[T::SECTION].as_object().into_iter().flatten();
        tables.filter(|(_, table)| T::is_own_variant(table)).map(|(name, _)| Handle::of_entry(name))
    }

    /// The box around the collider of this name, before any driver. There is none for a plane, which is endless, nor
    /// for a mesh, paint or a system's elements.
    pub fn collider_bounds(&self, name: &str) -> Option<BoundingBox> {
        let collider = self.spec().colliders.get(name)?;
        let bounds = collider.shape.bounding_box()?;
        let [size, rotation] = [bounds.size, bounds.rotation].map(|numbers| numbers.map(f64::from));
        Some(BoundingBox { center: collider.position, size, rotation })
    }

    fn value_or_default(&self, keys: &[String]) -> Option<Cow<'_, Value>> {
        let (mut param, mut value) = (Param::scene(), self.values());
        for key in keys {
            if matches!(param.kind, Kind::Named(_)) && value[key].is_null() {
                return None;
            }
            (param, value) = (param.child(value, key)?, &value[key]);
        }
        let stated = Some(value).filter(|value| !value.is_null()).or(param.default.as_ref());
        stated.map(Cow::Borrowed).or_else(|| self.derived_default(keys).map(Cow::Owned))
    }

    /// A default that follows from other keys, so that the schema cannot state it.
    fn derived_default(&self, keys: &[String]) -> Option<Value> {
        match &Vec::from_iter(keys.iter().map(String::as_str))[..] {
            ["dt"] => Some(self.dt().into()),
            ["crowd", name, keys @ ..] => crate::crowd::derived_default(self, name, keys),
            _ => None,
        }
    }
}
