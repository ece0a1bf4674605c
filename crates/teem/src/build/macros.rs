//! The forms of the types in `tables.rs`. There `[T]` stands for a `Vec<T>`, so that each type is one token.

macro_rules! value_type {
    ([$item:tt]) => { Vec<value_type!($item)> };
    ($other:ty) => { $other };
}

/// A count is taken as it is, since a bare `1000` would be an `i32` that no count is made from.
macro_rules! argument_type {
    (u64) => { u64 };
    ($other:tt) => { impl Into<value_type!($other)> };
}

/// A table: its tag and its family if it is a variant, its required keys, all its keys, and its named tables.
macro_rules! table {
    (
        #[doc = $doc:literal]
        $name:ident $(: $family:ident($tag:literal = $word:literal))? new($($required:ident: $required_type:tt),*)
        { $(#[doc = $key_doc:literal] $key:ident: $key_type:tt,)* }
        { $(#[doc = $named_doc:literal] $named:ident: $named_type:tt,)* }
    ) => {
        #[doc = $doc]
        #[derive(Clone, Debug, PartialEq)]
        #[must_use]
        pub struct $name(serde_json::Value);

        #[allow(clippy::new_without_default, reason = "not every table can have one")]
        impl $name {
            /// With the keys that it must have.
            pub fn new($($required: argument_type!($required_type)),*) -> Self {
                Self(serde_json::json!({ $($tag: $word)? }))$(.$required($required))*
            }

            $(
                #[doc = $key_doc]
                pub fn $key(mut self, value: argument_type!($key_type)) -> Self {
                    self.0[stringify!($key)] = Into::<value_type!($key_type)>::into(value).to_value();
                    self
                }
            )*

            $(
                #[doc = $named_doc]
                pub fn $named(mut self, name: &str, value: argument_type!($named_type)) -> Self {
                    self.0[stringify!($named)][name] = Into::<value_type!($named_type)>::into(value).to_value();
                    self
                }
            )*
        }

        impl Handle<$name> {
            $(
                #[doc = $key_doc]
                pub fn $key(&self) -> Handle<value_type!($key_type)> {
                    self.child(&[stringify!($key)])
                }
            )*

            $(
                #[doc = $named_doc]
                pub fn $named(&self, name: &str) -> Handle<value_type!($named_type)> {
                    self.child(&[stringify!($named), name])
                }
            )*
        }

        impl Setting for $name {
            fn to_value(&self) -> serde_json::Value {
                self.0.clone()
            }

            fn from_value(value: &serde_json::Value) -> Option<Self> {
                Self::is_own_variant(value).then(|| Self(value.clone()))
            }

            $(
                fn is_own_variant(table: &serde_json::Value) -> bool {
                    table[$tag] == $word
                }
            )?
        }

        $(
            impl From<$name> for $family {
                fn from(variant: $name) -> Self {
                    Self(variant.0)
                }
            }
        )?
    };
}

/// A table of any of several variants, from each of which it is made.
macro_rules! family {
    (#[doc = $doc:literal] $name:ident) => {
        #[doc = $doc]
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(serde_json::Value);

        impl Setting for $name {
            fn to_value(&self) -> serde_json::Value {
                self.0.clone()
            }

            fn from_value(value: &serde_json::Value) -> Option<Self> {
                Some(Self(value.clone()))
            }
        }
    };
}

/// One of some words.
macro_rules! choice {
    (#[doc = $doc:literal] $name:ident { $($variant:ident = $word:literal),* }) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`\"", $word, "\"`")] $variant,)*
        }

        /// It prints as the word that a scene has for it.
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(match self { $(Self::$variant => $word,)* })
            }
        }

        impl Setting for $name {
            fn to_value(&self) -> serde_json::Value {
                self.to_string().into()
            }

            fn from_value(value: &serde_json::Value) -> Option<Self> {
                match value.as_str()? {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

/// The tables that stand under names in one of the scene's own.
macro_rules! entries {
    ($section:literal: $($name:ident),*) => {
        $(impl Entry for $name { const SECTION: &'static str = $section; })*
    };
}
