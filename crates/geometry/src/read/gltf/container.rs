//! From a file's bytes to its document, and from a URI to its bytes.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf_json::Root;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use teem_core::{Error, Place, Result};

use super::invalid;
use crate::read::{COPY_AGAIN, EXPORT_AGAIN, ReadContext, printable};

/// The extensions that a file may require. Lights are left to the scene.
const SUPPORTED: [&str; 6] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The document, and the binary chunk if there is one.
pub(super) fn open<'a>(bytes: &'a [u8], context: &mut ReadContext) -> Result<(Root, Option<&'a [u8]>)> {
    let (json, embedded) = if bytes.starts_with(b"glTF") { split_chunks(bytes)? } else { (bytes, None) };
    let text = teem_core::text::decode(json)?;
    let mut document: Value = serde_json::from_str(&text).map_err(|error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + error.column().saturating_sub(1);
        let remedy = if error.is_eof() { COPY_AGAIN } else { EXPORT_AGAIN };
        Error::input(format!("the JSON is broken: {error}"), remedy)
            .in_file(&context.name, Some(Place::of(&text, at..at + 1)))
    })?;
    check_support(&document, context)?;
    fill_in_omissions(&mut document);
    let root = serde_path_to_error::deserialize(document);
    Ok((root.map_err(|error| invalid(printable(&format!("this is not valid glTF, at {error}"))))?, embedded))
}

/// A GLB file is a header of three words, then chunks that each begin with their length and type.
fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &mut &[u8]| Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize);
    let mut rest = &bytes[4..];
    let (version, length) = word(&mut rest)
        .zip(word(&mut rest))
        .ok_or_else(|| Error::input("the file ends within its header", COPY_AGAIN))?;
    if version != 2 {
        return Err(wrong_version(&version.to_string()));
    }
    if length > bytes.len() {
        let cause = format!("the header claims {length} bytes, but the file holds {}", bytes.len());
        return Err(Error::input(cause, COPY_AGAIN));
    }
    let mut chunk = |kind: &[u8]| {
        let length = word(&mut rest).filter(|_| rest.split_off(..4) == Some(kind));
        let cut = || Error::input("a chunk claims more bytes than the file holds", COPY_AGAIN);
        length.map(|length| rest.split_off(..length).ok_or_else(cut)).transpose()
    };
    let json = chunk(b"JSON")?.ok_or_else(|| invalid("the file has no JSON chunk"))?;
    // Some exporters pad with zeros where the format asks for spaces.
    let json = &json[..json.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)];
    Ok((json, chunk(b"BIN\0")?))
}

fn wrong_version(version: &str) -> Error {
    Error::input(
        format!("this is glTF version {}, and Teem reads version 2", printable(version)),
        "export it as glTF 2.0",
    )
}

fn check_support(document: &Value, context: &mut ReadContext) -> Result<()> {
    let version = document["asset"]["version"]
        .as_str()
        .ok_or_else(|| invalid("this is not glTF: it has no `asset.version`"))?;
    if !version.starts_with('2') {
        return Err(wrong_version(version));
    }
    let names = |key: &str| document[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = names("extensionsRequired").find(|name| !SUPPORTED.contains(name)) {
        let remedy = match name {
            "KHR_draco_mesh_compression" => "export it without Draco compression",
            "EXT_meshopt_compression" | "KHR_meshopt_compression" => "export it without meshopt compression",
            "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => {
                "export it with PNG or JPEG textures"
            }
            _ => "export it without that extension",
        };
        let cause = format!("the file requires the extension {}, which Teem does not read", printable(name));
        return Err(Error::input(cause, remedy));
    }
    if names("extensionsUsed").any(|name| name == "EXT_mesh_gpu_instancing") {
        context.warn(
            "each mesh under EXT_mesh_gpu_instancing stands only once; export it without that extension",
        );
    }
    Ok(())
}

/// The format lets a scene have no nodes and a channel no node, and `gltf-json` does not.
fn fill_in_omissions(document: &mut Value) {
    fn list<'a>(value: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        value.get_mut(key)?.as_array_mut()
    }
    for scene in list(document, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for channels in list(document, "animations").into_iter().flatten().filter_map(|it| list(it, "channels")) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
}

/// The bytes in a data URI, or in the file that a relative URI names.
pub(super) fn fetch(uri: &str, context: &ReadContext) -> Result<Arc<[u8]>> {
    if let Some((kind, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let data: Vec<u8> = percent_decode_str(data).collect();
        if !kind.ends_with(";base64") {
            return Ok(data.into());
        }
        let digits: Vec<u8> =
            data.into_iter().filter(|byte| *byte != b'=' && !byte.is_ascii_whitespace()).collect();
        let bytes = STANDARD_NO_PAD.decode(digits);
        return bytes.map(Arc::from).map_err(|error| invalid(format!("its base64 is broken: {error}")));
    }
    if uri.starts_with("http://") || uri.starts_with("https://") {
        let remedy = "put the file beside the model, and refer to it by its name";
        return Err(Error::input(format!("Teem does not download {}", printable(uri)), remedy));
    }
    // Some exporters do not encode, so that a `%` stands for itself.
    context
        .read_beside(&percent_decode_str(uri).decode_utf8_lossy())
        .or_else(|error| context.read_beside(uri).or(Err(error)))
}
