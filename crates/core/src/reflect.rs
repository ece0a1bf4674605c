//! Reaching one field of a scene's typed parameters by its path of keys.
//!
//! An edit or a driver then writes that field alone, at the same cost in any scene. The values that are written
//! have been checked against the schema, and are in its one spelling: colors and intervals are lists of numbers.

use indexmap::IndexMap;
pub use serde_json::Value;
pub use teem_derive::Reflect;

use crate::params::{Color, Interval};

/// A type in a scene. A table has fields, and a number, list, switch or choice can be read from a value.
pub trait Reflect: Sized + 'static {
    /// The field under this key, if it is a table that has one.
    fn field_mut(&mut self, _key: &str) -> Option<&mut dyn DynReflect> {
        None
    }

    /// Reads it, unless it is a table or text, which are only ever read with the whole scene.
    fn from_value(_value: &Value) -> Option<Self> {
        None
    }

    /// Takes on a value, and returns whether it could.
    fn set_from(&mut self, value: &Value) -> bool {
        Self::from_value(value).map(|new| *self = new).is_some()
    }
}

/// A [`Reflect`] of any type.
pub trait DynReflect {
    /// See [`Reflect::field_mut`].
    fn child(&mut self, key: &str) -> Option<&mut dyn DynReflect>;

    /// Takes on a value, and returns whether it could.
    fn assign(&mut self, value: &Value) -> bool;
}

impl<T: Reflect> DynReflect for T {
    fn child(&mut self, key: &str) -> Option<&mut dyn DynReflect> {
        self.field_mut(key)
    }

    fn assign(&mut self, value: &Value) -> bool {
        self.set_from(value)
    }
}

/// Writes the field at a path. Returns false, and changes nothing, if a table on the way is absent.
pub fn assign(root: &mut impl Reflect, path: &[String], value: &Value) -> bool {
    path.iter()
        .try_fold(root as &mut dyn DynReflect, |table, key| table.child(key))
        .is_some_and(|field| field.assign(value))
}

impl Reflect for String {}
impl Reflect for u64 {}
impl Reflect for Value {}

impl Reflect for bool {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_bool()
    }
}

impl Reflect for u32 {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_u64()?.try_into().ok()
    }
}

impl Reflect for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_f64()
    }
}

impl Reflect for f32 {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_f64().map(|number| number as f32)
    }
}

impl Reflect for Interval {
    fn from_value(value: &Value) -> Option<Self> {
        Reflect::from_value(value).map(Self)
    }
}

impl Reflect for Color {
    fn from_value(value: &Value) -> Option<Self> {
        Reflect::from_value(value).map(Self)
    }
}

impl<T: Reflect, const N: usize> Reflect for [T; N] {
    fn from_value(value: &Value) -> Option<Self> {
        let items = <&[Value; N]>::try_from(&value.as_array()?[..]).ok()?.each_ref().map(T::from_value);
        items.iter().all(Option::is_some).then(|| items.map(|item| item.expect("each was read")))
    }
}

impl<T: Reflect> Reflect for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_array()?.iter().map(T::from_value).collect()
    }
}

impl<T: Reflect> Reflect for Option<T> {
    fn field_mut(&mut self, key: &str) -> Option<&mut dyn DynReflect> {
        self.as_mut()?.field_mut(key)
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }
}

impl<T: Reflect> Reflect for IndexMap<String, T> {
    fn field_mut(&mut self, key: &str) -> Option<&mut dyn DynReflect> {
        Some(self.get_mut(key)?)
    }
}
