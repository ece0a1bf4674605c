//! Small files in every format, and ways to read and measure them.

use base64::Engine;
use glam::Vec3;
use serde_json::{Value, json};
use teem_core::{Files, Result};
use teem_geometry::{Loaded, ModelSpec, Pose, Topology, Up};

pub fn files(files: &[(&str, &[u8])]) -> Files {
    Files(files.iter().map(|(path, bytes)| (path.to_string(), (*bytes).into())).collect())
}

/// Loads the first of the files, in its own axes.
pub fn load(given: &[(&str, &[u8])]) -> Result<Loaded> {
    ModelSpec { up: Some(Up::Z), ..ModelSpec::named(given[0].0) }.load(&files(given))
}

pub fn corners(topology: &Topology, pose: &Pose) -> Vec<[Vec3; 3]> {
    topology.triangles.iter().map(|triangle| triangle.map(|corner| pose.positions[corner as usize])).collect()
}

/// Each triangle's normal, as long as its area.
pub fn areas(loaded: &Loaded) -> Vec<Vec3> {
    corners(&loaded.model.topology(), &loaded.pose(0.0))
        .iter()
        .map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
        .collect()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "{actual} is not {expected:?}");
}

pub fn png(color: [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 2, color.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// An L of area 3, counterclockwise from a corner whose fan would fold over.
pub const ELL: [[f32; 3]; 6] =
    [[2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 2.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 0.0]];

pub const OBJ: &str = "# An L\nmtllib ell.mtl\no ell\nv 2 0 0 1 0 0\nv 2 1 0 1 0 0\nv 1 1 0 1 0 0\nv 1 2 0 1 0 0\n\
    v 0 2 0 1 0 0\nv 0 0 0 1 0 0\nvt 0.25 0.25\nvn 0 0 1\nusemtl Paint #2\nf 1/1/1 2/1/1 3/1/1 \\\n -3/1/1 -2/1/1 -1/1/1\n";

pub const MTL: &str = "newmtl Paint #1\nKd 0 1 0\nnewmtl Paint #2\nKd 0.5 0.25 1\nNs 250\nd 0.5\nmap_Ke -s 1 1 1 C:\\maps\\my glow.png\n";

pub fn ply(format: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\nformat {format} 1.0\ncomment An L\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n\
         property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n\
         property list uchar int vertex_indices\nend_header\n"
    )
    .into_bytes();
    if format == "ascii" {
        bytes.extend(ELL.iter().flat_map(|[x, y, z]| format!("{x} {y} {z} 255 0 0\n").into_bytes()));
        bytes.extend(b"6 0 1 2 3 4 5\n");
        return bytes;
    }
    let word = |bits: u32| if format.contains("big") { bits.to_be_bytes() } else { bits.to_le_bytes() };
    for corner in ELL {
        bytes.extend(corner.map(f32::to_bits).into_iter().flat_map(word).chain([255, 0, 0]));
    }
    bytes.extend([6].into_iter().chain((0..6).flat_map(word)));
    bytes
}

pub const STL: &str = "solid one\n facet normal 0 0 0\n  outer loop\n   vertex 0 0 0\n   vertex 2 0 0\n   vertex 0 3e0 0\n  \
    endloop\n endfacet\nendsolid one\n";

pub fn binary_stl() -> Vec<u8> {
    let numbers = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0];
    [format!("{:80}", "solid, but binary").as_bytes(), &[1, 0, 0, 0], &bytes_of(&numbers), &[0, 0]].concat()
}

pub fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node with a right triangle of unit legs in the xy plane.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        gltf
    }

    /// The triangle with one of everything: its second corner follows a joint that turns about z in the
    /// clip `turn`, and a sparse morph target lifts its third corner in the clip `lift`.
    pub fn rigged() -> Self {
        let mut gltf = Self::triangle();
        let joints = gltf.accessor("VEC4", 5121, 3, &[0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
        let weights = gltf.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3));
        let normals = gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3));
        let uvs = gltf.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
        let indices = gltf.accessor("SCALAR", 5123, 3, &[0, 0, 1, 0, 2, 0]);
        let unbend = [glam::Mat4::IDENTITY, glam::Mat4::from_translation(Vec3::X * -0.5)];
        let unbend = gltf.floats("MAT4", unbend.map(|matrix| matrix.to_cols_array()).as_flattened());
        let (place, change) = (gltf.view(&[2]), gltf.view(&bytes_of(&[0.0, 0.0, 2.0])));
        let sparse = json!({ "count": 1, "indices": { "bufferView": place, "componentType": 5121 }, "values": { "bufferView": change } });
        let lift = gltf.push(
            "accessors",
            json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse }),
        );
        let image = gltf.view(&png([10, 20, 30, 255]));
        gltf.push("images", json!({ "bufferView": image, "mimeType": "image/png" }));
        gltf.push("samplers", json!({ "wrapS": 33071, "magFilter": 9728 }));
        gltf.push("textures", json!({ "source": 0, "sampler": 0 }));
        let shifted = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 2] } } });
        gltf.push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": shifted, "roughnessFactor": 0.25 }, "alphaMode": "MASK", "doubleSided": true }));
        gltf.push("cameras", json!({ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.1 } }));
        gltf.push("skins", json!({ "joints": [2, 1], "inverseBindMatrices": unbend }));
        let attributes = json!({ "POSITION": 0, "NORMAL": normals, "TEXCOORD_0": uvs, "JOINTS_0": joints, "WEIGHTS_0": weights });
        *gltf.primitive() = json!({ "attributes": attributes, "indices": indices, "material": 0, "targets": [{ "POSITION": lift }] });
        gltf.json["scenes"][0]["nodes"] = json!([0, 2]);
        gltf.json["nodes"] = json!([
            { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
            { "name": "eye", "translation": [0.5, 0, 0], "camera": 0 },
            { "children": [1] },
        ]);
        gltf.animate("turn", 1, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.6, 0.8]);
        gltf.animate("lift", 0, "weights", "LINEAR", &[0.0, 1.0]);
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, key: &str, value: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(key).or_insert(json!([])).as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }),
        )
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            _ => kind[3..].parse().unwrap(),
        };
        self.accessor(kind, 5126, numbers.len() / width, &bytes_of(numbers))
    }

    /// Adds a clip with keys at 1 and 3 seconds.
    pub fn animate(&mut self, name: &str, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let kind = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let sampler = json!({ "input": self.floats("SCALAR", &[1.0, 3.0]), "output": self.floats(kind, values), "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push("animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    pub fn with_uri(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        serde_json::to_vec(&json).unwrap()
    }

    pub fn embedded(&self) -> Vec<u8> {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.with_uri(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(&self.json).unwrap();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn load(&self) -> Result<Loaded> {
        load(&[("model.glb", &self.glb())])
    }
}
