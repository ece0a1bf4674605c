//! Model files, told apart by their extensions.
//!
//! No reader trusts a count or an index: memory is taken only for what the bytes hold, and whatever comes
//! out can be posed without a further check. What only spoils the look, such as a missing texture, is a
//! warning.

mod gltf;
mod images;
mod logo;
mod mtl;
mod obj;
mod ply;
mod polygons;
mod stl;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use teem_core::{Assets, Error, Result};

pub use images::read_image;
pub use logo::is_logo;
pub(crate) use logo::read_logo;

use crate::{Image, Model, Up};

/// The size limit of one file, in bytes.
const MAX_FILE: u64 = 1 << 30;
/// The most vertices or triangles in one model, counting every instance.
const MAX_ELEMENTS: usize = 50_000_000;
const MAX_WARNINGS: usize = 20;

const EXPORT_AGAIN: &str = "export the model again";
const COPY_AGAIN: &str = "it was probably cut short, so copy or export it again";

type Reader = fn(&[u8], &mut ReadContext) -> Result<Model>;

const FORMATS: [(&str, Reader, Up); 5] = [
    ("gltf", gltf::read, Up::Y),
    ("glb", gltf::read, Up::Y),
    ("obj", obj::read, Up::Y),
    ("ply", ply::read, Up::Z),
    ("stl", stl::read, Up::Z),
];

/// A model in its own axes.
pub(crate) struct RawModel {
    pub model: Model,
    /// The axis that points up, by the format's convention.
    pub up: Up,
    pub warnings: Vec<String>,
}

/// Whether the path has the extension of a model file.
pub fn is_mesh_file(path: &str) -> bool {
    format(path).is_some()
}

fn format(path: &str) -> Option<(Reader, Up)> {
    let (_, extension) = path.rsplit_once('.')?;
    FORMATS.iter().find(|(known, ..)| extension.eq_ignore_ascii_case(known)).map(|(_, read, up)| (*read, *up))
}

pub(crate) fn open(assets: &dyn Assets, path: &str) -> Result<RawModel> {
    let name = assets.describe(path);
    let (read, up) = format(path).ok_or_else(|| {
        Error::input(
            format!("{name} is not in a model format that Teem reads"),
            "export it as .glb, .gltf, .obj, .ply or .stl",
        )
    })?;
    let bytes = assets.read(path, MAX_FILE)?;
    let mut context =
        ReadContext { assets, path, name, warnings: Vec::new(), images: BTreeMap::new(), texels: 0 };
    let model = check_content(&bytes)
        .and_then(|()| read(&bytes, &mut context))
        .and_then(|model| check_model(&model, &mut context).map(|()| model))
        .map_err(|error| error.in_file(&context.name, None))?;
    Ok(RawModel { model, up, warnings: context.warnings })
}

/// Refuses the kinds of file that are often saved by mistake in place of a model.
fn check_content(bytes: &[u8]) -> Result<()> {
    let text = bytes.trim_ascii_start();
    let begins =
        |with: &str| text.get(..with.len()).is_some_and(|it| it.eq_ignore_ascii_case(with.as_bytes()));
    let (cause, remedy) = if text.is_empty() {
        ("the file is empty", COPY_AGAIN)
    } else if begins("version https://git-lfs") {
        ("this is a Git LFS pointer, not the model", "run `git lfs pull`")
    } else if begins("<!doctype html") || begins("<html") {
        ("this is a web page, not the model", "download the raw file")
    } else if bytes.starts_with(b"\x1F\x8B\x08") || bytes.starts_with(b"PK\x03\x04") {
        ("this is a compressed archive", "unpack it")
    } else {
        return Ok(());
    };
    Err(Error::input(cause, remedy))
}

fn check_model(model: &Model, context: &mut ReadContext) -> Result<()> {
    if model.triangle_count() == 0 && model.cameras.is_empty() {
        let remedy = "export faces: points, lines and curves have no surface";
        return Err(Error::input("the file has no triangles", remedy));
    }
    let vertices: usize = model.parts.iter().map(|part| part.mesh.positions.len()).sum();
    if vertices.max(model.triangle_count()) > MAX_ELEMENTS {
        return Err(too_large());
    }
    let pose = model.pose(None, 0.0);
    if !pose.is_in_range() {
        return Err(Error::input("a vertex lies beyond 10⁹", "check the model's coordinates and scales"));
    }
    let bounds = pose.bounds();
    if vertices > 0 && bounds.center().abs().max_element() > 1000.0 * bounds.size().max_element() {
        context.warn(
            "it lies so far from its origin that detail is lost; center it, and place it with `position`",
        );
    }
    Ok(())
}

fn too_large() -> Error {
    Error::input(format!("the model has more than {MAX_ELEMENTS} vertices or triangles"), "simplify it")
}

/// The error for an index that is not among `count` things.
fn out_of_range(what: &str, index: impl std::fmt::Display, count: usize) -> Error {
    Error::input(format!("{what} {index} is out of range: the file has {count}"), EXPORT_AGAIN)
}

/// The file that is being read, and the way to those that it names.
struct ReadContext<'a> {
    assets: &'a dyn Assets,
    path: &'a str,
    /// The file's name as messages give it.
    name: String,
    warnings: Vec<String>,
    /// The images decoded so far, by a hash of their bytes.
    images: BTreeMap<u128, Arc<Image>>,
    /// The number of texels in all of `images`.
    texels: u64,
}

impl ReadContext<'_> {
    fn warn(&mut self, warning: &str) {
        let warning = format!("{}: {}", self.name, printable(warning));
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Reads a file by its path from the model's folder. Exporters often write a path of their own
    /// machine, so failing that, it looks for the file's name in that folder.
    fn read_beside(&self, relative: &str) -> Result<Arc<[u8]>> {
        let relative = printable(relative).replace('\\', "/");
        let folder = &self.path[..self.path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let read = |path: &str| self.assets.read(&format!("{folder}{path}"), MAX_FILE);
        let file_name = relative.rsplit('/').next().unwrap_or_default();
        if relative.starts_with('/') || relative.contains(':') {
            return read(file_name);
        }
        read(relative.trim_start_matches("./")).or_else(|error| read(file_name).or(Err(error)))
    }
}

/// A file's text, made safe to print and of a length to read.
fn printable(text: &str) -> String {
    text.chars().take(1000).map(|letter| if letter.is_control() { '\u{FFFD}' } else { letter }).collect()
}
