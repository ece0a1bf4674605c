//! How a surface looks, in the metallic-roughness terms of glTF 2.0.

use std::sync::Arc;

/// An image of eight bits a channel, with straight alpha. The top row comes first and lies at v = 0.
pub type Image = image::RgbaImage;

/// A physically based material. Factors are linear, and multiply their textures.
#[derive(Clone, Debug)]
pub struct Material {
    /// Red, green, blue and alpha. Vertex colors multiply it too.
    pub base_color: [f32; 4],
    /// The texture that multiplies the base color, in sRGB.
    pub base_color_texture: Option<Texture>,
    /// How metallic the surface is, from 0 to 1.
    pub metallic: f32,
    /// How rough the surface is, from 0 to 1.
    pub roughness: f32,
    /// A linear texture with roughness in green and metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// A linear normal map in tangent space, with red along +u and green along -v.
    pub normal_texture: Option<Texture>,
    /// Multiplies the normal texture's slopes.
    pub normal_scale: f32,
    /// The light that it gives off, which may exceed 1.
    pub emissive: [f32; 3],
    /// The texture that multiplies the emitted light, in sRGB.
    pub emissive_texture: Option<Texture>,
    /// A linear texture whose red is the share of ambient light that arrives.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// How the base color's alpha is used.
    pub alpha: Alpha,
    /// Whether its back is drawn.
    pub double_sided: bool,
    /// Whether it shows its base color in any light.
    pub is_unlit: bool,
    /// Whether a scene's own color for the model replaces this base color, as for a person's shirt or a car's
    /// paint. Where no material of a model has this set, the scene's color multiplies all of them.
    pub is_paint: bool,
}

impl Default for Material {
    /// White and matte.
    fn default() -> Self {
        Self {
            base_color: [1.0; 4],
            base_color_texture: None,
            metallic: 0.0,
            roughness: 0.7,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            emissive: [0.0; 3],
            emissive_texture: None,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            double_sided: false,
            is_unlit: false,
            is_paint: false,
        }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Alpha is ignored.
    Opaque,
    /// The surface is absent wherever alpha is below this.
    Mask(f32),
    /// Alpha is coverage, and the surface is blended with what lies behind it.
    Blend,
}

/// An image, and how to read it.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The texels. Textures that use one image share the allocation.
    pub image: Arc<Image>,
    /// The wrap modes along u and v.
    pub wrap: [Wrap; 2],
    /// Whether texels stay square when magnified.
    pub is_pixelated: bool,
}

impl From<Arc<Image>> for Texture {
    fn from(image: Arc<Image>) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2], is_pixelated: false }
    }
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture repeats.
    Repeat,
    /// The texture repeats, mirrored each time.
    Mirror,
    /// The texels at the edge continue.
    Clamp,
}
