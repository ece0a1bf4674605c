//! Flat artwork: an SVG drawing, or an image with its alpha.

use image::imageops;
use resvg::{tiny_skia, usvg};
use teem_core::{Assets, Error, Result, text};

use super::read_image;
use crate::Image;

/// The most pixels along a side. A drawing is always this large.
const SIDE: u32 = 1024;
/// The size limit of an SVG file, in bytes.
const MAX_SVG: u64 = 32 << 20;

/// Whether this is the text of an SVG drawing, or the path of one or of an image.
pub fn is_logo(source: &str) -> bool {
    is_inline(source)
        || ["svg", "png", "jpg", "jpeg"].iter().any(|extension| has_extension(source, extension))
}

fn is_inline(source: &str) -> bool {
    source.trim_start().starts_with('<')
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

/// Reads a logo as an image, with warnings of what had to be left out.
pub(crate) fn read_logo(assets: &dyn Assets, source: &str) -> Result<(Image, Vec<String>)> {
    if is_inline(source) {
        return draw(source.trim_start(), "the drawing");
    }
    if has_extension(source, "svg") {
        let (bytes, name) = (assets.read(source, MAX_SVG)?, assets.describe(source));
        let drawn = text::decode(&bytes).and_then(|svg| draw(svg.trim_start(), &name));
        return drawn.map_err(|error| error.in_file(&name, None));
    }
    let image = read_image(assets, source)?;
    let shrink = image.width().max(image.height()).div_ceil(2 * SIDE);
    let [width, height] = [image.width(), image.height()].map(|side| side.div_ceil(shrink));
    Ok((if shrink > 1 { imageops::thumbnail(&image, width, height) } else { image }, Vec::new()))
}

fn draw(svg: &str, name: &str) -> Result<(Image, Vec<String>)> {
    // By default it would open whatever file a drawing names.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers { image_href })
        .map_err(|error| {
            Error::input(format!("cannot read the SVG: {error}"), "save it again as plain SVG")
        })?;
    let size = tree.size();
    let scale = SIDE as f32 / size.width().max(size.height());
    let [width, height] =
        [size.width(), size.height()].map(|side| ((side * scale).round() as u32).clamp(1, SIDE));
    let mut canvas =
        tiny_skia::Pixmap::new(width, height).ok_or_else(|| Error::failure("no room to draw the SVG"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut canvas.as_mut());
    let image = Image::from_fn(width, height, |x, y| {
        let color = canvas.pixels()[(y * width + x) as usize].demultiply();
        [color.red(), color.green(), color.blue(), color.alpha()].into()
    });

    let omissions = [
        ("<text", "its text is left out; convert that to paths"),
        ("<image", "the images in it are left out; export it as PNG"),
    ];
    let warnings =
        omissions.iter().filter(|(tag, _)| svg.contains(tag)).map(|(_, what)| format!("{name}: {what}"));
    Ok((image, warnings.collect()))
}
