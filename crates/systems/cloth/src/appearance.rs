//! A cloth's appearance: its color, and its texture or stripes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::params::Color;
use teem_core::{Assets, Reflect, Result};
use teem_geometry::{Image, Material, read_image};

/// The number of texels along each side of the stripes' texture.
const SIDE: u32 = 512;

/// How a cloth is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct AppearanceSpec {
    /// It multiplies the pattern, the texture or a mesh's own colors.
    pub color: Color,
    /// From 0, polished, to 1, matte. Without it, that is 0.8 or a mesh's own.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub roughness: Option<f32>,
    /// The colors of equal stripes that run along y. With `weft` too, they cross as in a tartan.
    #[schemars(extend("structural" = true))]
    pub warp: Vec<Color>,
    /// The colors of equal stripes that run along x, from the top down.
    #[schemars(extend("structural" = true))]
    pub weft: Vec<Color>,
    /// A PNG or JPEG file, in place of the stripes.
    #[schemars(extend("structural" = true))]
    pub texture: Option<String>,
    /// How often the stripes or the texture repeat along x and along y.
    #[schemars(extend("structural" = true, "minimum" = 0.001, "maximum" = 10_000))]
    pub repeat: [f32; 2],
}

impl Default for AppearanceSpec {
    fn default() -> Self {
        Self {
            color: Color::hex(0xFF_FFFF),
            roughness: None,
            warp: Vec::new(),
            weft: Vec::new(),
            texture: None,
            repeat: [1.0; 2],
        }
    }
}

impl AppearanceSpec {
    /// Gives materials two sides, and the texture or the stripes if there are any.
    pub(crate) fn apply(&self, materials: &mut [Material], assets: &dyn Assets) -> Result<()> {
        let file = self
            .texture
            .as_ref()
            .map(|path| read_image(assets, path).map_err(|error| error.under("texture")));
        let image = file.transpose()?.or_else(|| self.stripes_texture()).map(Arc::new);
        for material in materials {
            material.double_sided = true;
            if let Some(image) = &image {
                (material.base_color, material.base_color_texture) = ([1.0; 4], Some(image.clone().into()));
            }
        }
        Ok(())
    }

    /// The texture of the stripes, if there are any. Where stripes cross, each shows by half.
    fn stripes_texture(&self) -> Option<Image> {
        let stripe =
            |colors: &[Color], at: u32| colors.get(at as usize * colors.len() / SIDE as usize).copied();
        let texel = |x, y| {
            let (warp, weft) = (stripe(&self.warp, x), stripe(&self.weft, y));
            let [first, second] =
                [warp.or(weft), weft.or(warp)].map(|color| glam::Vec3::from(color.unwrap_or(self.color).0));
            (first.midpoint(second).extend(1.0) * 255.0 + 0.5).to_array().map(|channel| channel as u8).into()
        };
        (self.warp.len() + self.weft.len() > 0).then(|| Image::from_fn(SIDE, SIDE, texel))
    }
}
