//! Primitives, and the nodes where they stand.
//!
//! Points and lines are not drawn. Their vertices are kept, since they count toward a model's bounds.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index};
use teem_core::Result;

use super::accessor::BufferData;
use super::nodes::NodeTree;
use super::{check_finite, checked_enum, invalid, item, materials};
use crate::mesh::area_normal;
use crate::read::{MAX_ELEMENTS, ReadContext, out_of_range, too_large};
use crate::{Influence, Mesh, Morph, Part};

pub(super) fn place(tree: &NodeTree, data: &mut BufferData, context: &mut ReadContext) -> Result<Vec<Part>> {
    let root = data.root;
    let mut decoded: Vec<Vec<Arc<Mesh>>> = vec![Vec::new(); root.meshes.len()];
    let (mut parts, mut placed) = (Vec::new(), 0);
    for (model_index, node) in tree.shown(root) {
        let Some(index) = node.mesh else { continue };
        let primitives = &item(&root.meshes, index, "mesh")?.primitives;
        let meshes = &mut decoded[index.value()];
        for primitive in &primitives[meshes.len()..] {
            meshes.push(Arc::new(mesh(primitive, data, context)?));
        }
        for (primitive, mesh) in primitives.iter().zip(meshes).filter(|(_, mesh)| !mesh.positions.is_empty())
        {
            placed += mesh.positions.len();
            if placed > MAX_ELEMENTS {
                return Err(too_large());
            }
            let skin = node.skin.filter(|_| !mesh.influences.is_empty());
            if let Some(skin) = skin {
                let joints = item(&root.skins, skin, "skin")?.joints.len();
                let is_stray = |it: &&Influence| it.weight != 0.0 && usize::from(it.joint) >= joints;
                if let Some(stray) = mesh.influences.iter().find(is_stray) {
                    return Err(out_of_range("joint", stray.joint, joints));
                }
            }
            let material = primitive.material.map_or(root.materials.len(), |material| material.value());
            parts.push(Part {
                mesh: mesh.clone(),
                material,
                node: model_index,
                skin: skin.map(|skin| skin.value()),
            });
        }
    }
    Ok(parts)
}

fn mesh(primitive: &Primitive, data: &mut BufferData, context: &mut ReadContext) -> Result<Mesh> {
    let material =
        primitive.material.map(|index| item(&data.root.materials, index, "material")).transpose()?;
    let Some(positions) = attribute(primitive, Semantic::Positions) else { return Ok(Mesh::default()) };
    let positions: Vec<Vec3> =
        data.floats(positions, 3)?.as_chunks().0.iter().map(|it| Vec3::from(*it)).collect();
    let indices = match primitive.indices {
        Some(indices) => data.integers(indices, 1)?,
        None => (0..positions.len() as u32).collect(),
    };
    if let Some(stray) = indices.iter().find(|index| **index as usize >= positions.len()) {
        return Err(out_of_range("vertex", stray, positions.len()));
    }

    let mut vertices = Vertices { data, count: positions.len() };
    let (uv_set, uv_transform) = materials::uv_mapping(material);
    let uvs = vertices.read(attribute(primitive, Semantic::TexCoords(uv_set)))?;
    let all = Mesh {
        positions,
        normals: vertices.read(attribute(primitive, Semantic::Normals))?,
        uvs: uvs.into_iter().map(|uv: Vec2| uv_transform.transform_point2(uv)).collect(),
        colors: vertices.colors(attribute(primitive, Semantic::Colors(0)))?,
        triangles: Vec::new(),
        influences: vertices.influences(primitive)?,
        morphs: (primitive.targets.iter().flatten())
            .map(|it| {
                Ok(Morph { positions: vertices.read(it.positions)?, normals: vertices.read(it.normals)? })
            })
            .collect::<Result<_>>()?,
    };
    check_finite(bytemuck::cast_slice(&all.uvs), "a texture transform")?;

    let Some(triangles) = triangles(checked_enum(primitive.mode, "a primitive's mode")?, &indices)? else {
        context.warn("its points and lines are not drawn");
        let mut mesh = only_used(&all, &indices).0;
        mesh.normals.resize(mesh.positions.len(), Vec3::Z);
        return Ok(mesh);
    };
    if all.normals.is_empty() {
        data.spend(triangles.len() as u64 * 3 * (12 + 3 * all.morphs.len() as u64))?;
        return Ok(flat_shaded(&all, &triangles));
    }
    let (mesh, indices) = only_used(&all, triangles.as_flattened());
    Ok(Mesh { triangles: indices.as_chunks().0.to_vec(), ..mesh })
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// The triangles of a primitive, or `None` for points and lines.
fn triangles(mode: Mode, indices: &[u32]) -> Result<Option<Vec<[u32; 3]>>> {
    let runs = indices.windows(3);
    Ok(Some(match (mode, indices.as_chunks()) {
        (Mode::Triangles, (triangles, [])) => triangles.to_vec(),
        (Mode::Triangles, _) => {
            return Err(invalid(format!("{} corners do not make whole triangles", indices.len())));
        }
        (Mode::TriangleStrip, _) => {
            runs.enumerate().map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
        }
        (Mode::TriangleFan, _) => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => return Ok(None),
    }))
}

/// The vertices that `indices` name, in their order, and the new indices. Primitives may share an
/// accessor and each use a part of it.
fn only_used(all: &Mesh, indices: &[u32]) -> (Mesh, Vec<u32>) {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    (
        all.select(&used),
        indices.iter().map(|index| used.partition_point(|other| other < index) as u32).collect(),
    )
}

/// Gives each triangle its own vertices with the face's normal, as glTF asks where a file has no normals.
fn flat_shaded(all: &Mesh, triangles: &[[u32; 3]]) -> Mesh {
    let mut mesh = all.select(triangles.as_flattened());
    let normals =
        mesh.positions.as_chunks().0.iter().map(|corners| area_normal(*corners).normalize_or(Vec3::Z));
    mesh.normals = normals.flat_map(|normal| [normal; 3]).collect();
    mesh.triangles =
        (0..triangles.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
    mesh
}

/// Reads accessors that must have an element for each vertex.
struct Vertices<'a, 'b> {
    data: &'a mut BufferData<'b>,
    count: usize,
}

impl Vertices<'_, '_> {
    fn read<const N: usize, T: From<[f32; N]>>(
        &mut self,
        accessor: Option<Index<Accessor>>,
    ) -> Result<Vec<T>> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let floats = self.data.floats(accessor, N)?;
        if floats.len() != N * self.count {
            return Err(invalid(format!(
                "accessor {accessor} does not have an element for each of {} vertices",
                self.count
            )));
        }
        Ok(floats.as_chunks().0.iter().map(|element| T::from(*element)).collect())
    }

    fn colors(&mut self, accessor: Option<Index<Accessor>>) -> Result<Vec<[f32; 4]>> {
        if accessor.map(|accessor| self.data.width(accessor)).transpose()? != Some(3) {
            return self.read::<4, _>(accessor);
        }
        Ok(self.read::<3, Vec3>(accessor)?.into_iter().map(|color| color.extend(1.0).to_array()).collect())
    }

    fn influences(&mut self, primitive: &Primitive) -> Result<Vec<Influence>> {
        let accessors = |set| {
            attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)))
        };
        let mut sets: Vec<[Vec<[f32; 4]>; 2]> = Vec::new();
        for (joints, weights) in (0..).map_while(accessors) {
            sets.push([self.read::<4, _>(Some(joints))?, self.read::<4, _>(Some(weights))?]);
        }
        let mut influences = Vec::new();
        for vertex in (0..self.count).filter(|_| !sets.is_empty()) {
            let first = influences.len();
            let pairs =
                sets.iter().flat_map(|[joints, weights]| joints[vertex].into_iter().zip(weights[vertex]));
            influences.extend(
                pairs.map(|(joint, weight)| Influence { joint: joint as u16, weight: weight.max(0.0) }),
            );
            let own = &mut influences[first..];
            match own.iter().map(|influence| influence.weight).sum::<f32>() {
                0.0 => own[0] = Influence { joint: 0, weight: 1.0 },
                sum => own.iter_mut().for_each(|influence| influence.weight /= sum),
            }
        }
        Ok(influences)
    }
}
