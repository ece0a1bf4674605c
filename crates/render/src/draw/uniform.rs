//! Structs that Rust and the shaders share, declared once.

use glam::{Mat4, UVec4, Vec2, Vec3, Vec4};

/// A type that WGSL has too.
pub trait Wgsl {
    /// WGSL's alignment for it in a uniform buffer, in bytes.
    const ALIGN: usize;
    fn name() -> String;
}

macro_rules! built_in {
    ($($kind:ty: $name:literal, $align:literal;)*) => {$(
        impl Wgsl for $kind {
            const ALIGN: usize = $align;
            fn name() -> String {
                $name.into()
            }
        }
    )*};
}

built_in! {
    f32: "f32", 4;
    u32: "u32", 4;
    Vec2: "vec2f", 8;
    Vec3: "vec3f", 16;
    Vec4: "vec4f", 16;
    UVec4: "vec4u", 16;
    Mat4: "mat4x4f", 16;
}

impl<T: Wgsl, const N: usize> Wgsl for [T; N] {
    const ALIGN: usize = 16;
    fn name() -> String {
        format!("array<{}, {N}>", T::name())
    }
}

/// Declares structs with a `wgsl()` that gives the same to a shader. One whose layout would differ there
/// does not compile.
macro_rules! uniforms {
    ($(
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$doc])* pub $field: $kind,)*
        }

        const _: () = {
            use $crate::draw::uniform::Wgsl;
            $(assert!(std::mem::offset_of!($name, $field) % <$kind as Wgsl>::ALIGN == 0);)*
            assert!(size_of::<$name>() % 16 == 0);
        };

        impl $crate::draw::uniform::Wgsl for $name {
            const ALIGN: usize = 16;
            fn name() -> String {
                stringify!($name).into()
            }
        }

        impl $name {
            pub fn wgsl() -> String {
                use $crate::draw::uniform::Wgsl;
                let fields = [$(format!("{}: {}", stringify!($field), <$kind as Wgsl>::name())),*];
                format!("struct {} {{ {} }}", stringify!($name), fields.join(", "))
            }
        }
    )*};
}

pub(crate) use uniforms;
