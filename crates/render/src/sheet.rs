//! Reading the picture that a particle system is drawn with.

use teem_core::sprites::Texture;
use teem_core::{Assets, Error, Result};
use teem_geometry::Image;

/// A texture's picture, which holds all its frames.
pub fn read_sheet(texture: &Texture, assets: &dyn Assets) -> Result<Image> {
    let image = teem_geometry::read_image(assets, &texture.file).map_err(|error| error.under("file"))?;
    let ([columns, rows], (width, height)) = (texture.frames, image.dimensions());
    if columns > width || rows > height {
        let cause = format!("a picture of {width} by {height} pixels cannot hold {columns} by {rows} frames");
        return Err(Error::input(cause, "give its columns, and then its rows").under("frames"));
    }
    Ok(image)
}
