//! Decoding textures.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageError, ImageReader};
use teem_core::{Assets, Error, Result};

use super::{MAX_FILE, ReadContext};
use crate::Image;

/// The most texels in all the images of one model, which take two gigabytes.
const MAX_TEXELS: u64 = 1 << 29;
/// More texels than a byte of PNG or JPEG can hold: deflate packs 1,032 bytes into one, and a texel takes a bit.
const MAX_TEXELS_PER_BYTE: u64 = 10_000;

/// Reads a PNG or JPEG file.
pub fn read_image(assets: &dyn Assets, path: &str) -> Result<Image> {
    decode(&assets.read(path, MAX_FILE)?, MAX_TEXELS)
        .map_err(|error| error.in_file(&assets.describe(path), None))
}

fn decode(bytes: &[u8], max_texels: u64) -> Result<Image> {
    let refuse = |error: ImageError| {
        Error::input(format!("cannot decode the image: {error}"), "save it as PNG or JPEG")
    };
    let open =
        || image::guess_format(bytes).map(|format| ImageReader::with_format(Cursor::new(bytes), format));
    let (width, height) = open().and_then(ImageReader::into_dimensions).map_err(refuse)?;
    let texels = u64::from(width) * u64::from(height);
    if texels == 0 || texels > MAX_TEXELS_PER_BYTE * bytes.len() as u64 {
        let cause = format!(
            "the image claims {width} by {height} pixels, which its {} bytes cannot hold",
            bytes.len()
        );
        return Err(Error::input(cause, "save it again"));
    }
    if texels > max_texels {
        return Err(Error::input(
            format!("an image of {width} by {height} pixels is too large"),
            "scale it down",
        ));
    }
    Ok(open().and_then(ImageReader::decode).map_err(refuse)?.into_rgba8())
}

impl ReadContext<'_> {
    /// The image in these bytes. If they could not be read or decoded, that is a warning.
    pub(super) fn texture(&mut self, name: &str, bytes: Result<impl AsRef<[u8]>>) -> Option<Arc<Image>> {
        let image = bytes.and_then(|bytes| self.decode_once(bytes.as_ref()));
        image.map_err(|error| self.warn(&format!("the texture {name} is left out: {error}"))).ok()
    }

    fn decode_once(&mut self, bytes: &[u8]) -> Result<Arc<Image>> {
        let hash = xxhash_rust::xxh3::xxh3_128(bytes);
        if !self.images.contains_key(&hash) {
            let image = decode(bytes, MAX_TEXELS - self.texels)?;
            self.texels += image.pixels().len() as u64;
            self.images.insert(hash, Arc::new(image));
        }
        Ok(self.images[&hash].clone())
    }
}
