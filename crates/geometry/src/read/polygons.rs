//! From the polygons of OBJ, PLY and STL to indexed triangles with normals.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use teem_core::params::Color;

use crate::mesh::area_normal;
use crate::{Material, Mesh, Model};

/// The cosine of the angle, 40°, beyond which an edge stays sharp when a file has no normals.
const CREASE: f32 = 0.766;
/// A point where more triangles than this meet is sharp, which keeps smoothing linear in time.
const MAX_SMOOTH_FAN: usize = 256;

/// A polygon's corner. Its indices are in range.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: Option<Vec2>,
    pub normal: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct Polygons {
    pub positions: Vec<Vec3>,
    /// The sRGB color of each position, up to the last that has one.
    pub colors: Vec<[f32; 4]>,
    /// The triangles, each with the index of its material.
    triangles: Vec<([Corner; 3], usize)>,
}

impl Polygons {
    /// Adds a polygon of three corners or more. It may be concave.
    pub fn add(&mut self, corners: &[Corner], material: usize) {
        if let Ok(triangle) = corners.try_into() {
            return self.triangles.push((triangle, material));
        }
        let points: Vec<Vec3> =
            corners.iter().map(|corner| self.positions[corner.position as usize]).collect();
        let triangles = triangulate(&points).into_iter();
        self.triangles.extend(triangles.map(|triangle| (triangle.map(|corner| corners[corner]), material)));
    }

    /// Makes a mesh for each material. Corners that agree in everything become one vertex, and vertices keep
    /// the order of the file's positions.
    pub fn into_model(self, materials: Vec<Material>) -> Model {
        let (mut meshes, normals) = (vec![Mesh::default(); materials.len()], self.normals());
        let corner = |number: usize| self.triangles[number / 3].0[number % 3];
        let mut order: Vec<usize> = (0..3 * self.triangles.len()).collect();
        order.sort_by_key(|number| corner(*number).position);
        let (mut vertices, mut indices, mut had_duplicate_vertices) =
            (HashMap::new(), vec![0; order.len()], false);
        for number in order {
            let (Corner { position: listed, uv, .. }, normal) =
                (corner(number), normals[number / 3][number % 3]);
            let (position, uv) = (self.positions[listed as usize], uv.unwrap_or_default());
            let color = self.colors.get(listed as usize).copied().unwrap_or([1.0; 4]);
            let material = self.triangles[number / 3].1;
            let key = (material, bits(position), bits(normal), bits(uv.extend(0.0)), color.map(f32::to_bits));
            let (index, first_listed) = *vertices.entry(key).or_insert_with(|| {
                let mesh = &mut meshes[material];
                mesh.positions.push(position);
                mesh.normals.push(normal);
                // These formats put v = 0 at an image's bottom.
                mesh.uvs.push(Vec2::new(uv.x, 1.0 - uv.y));
                mesh.colors.extend((!self.colors.is_empty()).then(|| linear(color)));
                (mesh.positions.len() as u32 - 1, listed)
            });
            (indices[number], had_duplicate_vertices) =
                (index, had_duplicate_vertices || first_listed != listed);
        }
        for ((_, material), triangle) in self.triangles.iter().zip(indices.as_chunks().0) {
            meshes[*material].triangles.push(*triangle);
        }
        let meshes = meshes.into_iter().zip(0..).filter(|(mesh, _)| !mesh.triangles.is_empty());
        Model { had_duplicate_vertices, ..Model::rigid(meshes, materials) }
    }

    /// For each corner, the file's normal, or else the mean by area of the triangles that meet there
    /// without a crease.
    fn normals(&self) -> Vec<[Vec3; 3]> {
        let place = |corner: Corner| self.positions[corner.position as usize];
        let given = |corner: Corner| corner.normal.and_then(Vec3::try_normalize);
        let faces: Vec<Vec3> =
            self.triangles.iter().map(|(corners, _)| area_normal(corners.map(place))).collect();
        let facing: Vec<Vec3> = faces.iter().map(|face| face.normalize_or(Vec3::Z)).collect();
        let mut normals = vec![[Vec3::ZERO; 3]; faces.len()];
        let mut lacking = Vec::new();
        for (face, (corners, _)) in self.triangles.iter().enumerate() {
            for (index, corner) in corners.iter().enumerate() {
                normals[face][index] = given(*corner).unwrap_or_else(|| {
                    lacking.push((bits(place(*corner)), face, index));
                    facing[face]
                });
            }
        }
        lacking.sort_unstable();
        for fan in lacking.chunk_by(|a, b| a.0 == b.0).filter(|fan| fan.len() <= MAX_SMOOTH_FAN) {
            for &(_, face, index) in fan {
                let smooth = fan.iter().filter(|(_, other, _)| facing[face].dot(facing[*other]) > CREASE);
                normals[face][index] =
                    smooth.map(|(_, other, _)| faces[*other]).sum::<Vec3>().normalize_or(facing[face]);
            }
        }
        normals
    }
}

/// A hash key that is the same for equal vectors: adding zero turns -0 into 0.
fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

fn linear(srgba: [f32; 4]) -> [f32; 4] {
    let [red, green, blue, alpha] = srgba.map(|channel| channel.clamp(0.0, 1.0));
    let [red, green, blue] = Color([red, green, blue]).linear();
    [red, green, blue, alpha]
}

/// Splits a polygon into two triangles fewer than it has corners, wound as the polygon is: as a fan where that
/// does not fold over, and otherwise by clipping ears in the polygon's mean plane.
fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    let fan: Vec<[usize; 3]> = (2..points.len()).map(|corner| [0, corner - 1, corner]).collect();
    let normal_of = |triangle: &[usize; 3]| area_normal(triangle.map(|corner| points[corner]));
    let Some(normal) = fan.iter().map(normal_of).sum::<Vec3>().try_normalize() else { return fan };
    if fan.iter().all(|triangle| normal_of(triangle).dot(normal) > 0.0) {
        return fan;
    }
    let (x, y) = normal.any_orthonormal_pair();
    let flat = points.iter().map(|point| [x, y].map(|axis| f64::from((*point - points[0]).dot(axis))));
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    let wind =
        |&[a, b, c]: &[usize; 3]| if normal_of(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    let mut triangles: Vec<_> = corners.as_chunks().0.iter().map(wind).collect();
    // Clipping skips corners that lie on a straight edge. Empty triangles keep the count that other
    // programs give.
    triangles.resize(fan.len(), [0; 3]);
    triangles
}
