//! Levels of detail: fewer triangles over the same vertices, so that every pose fits every level.
//!
//! Edges collapse in the order of their quadric error (Garland and Heckbert, 1997), which counts normals,
//! colors and texture coordinates too. Where that cannot get far enough, vertices are merged on a grid.

use optimesh::simplifier::{
    Attributes, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SimplifyTarget, VertexData, simplify_sloppy,
    simplify_with_attributes,
};

use crate::{Pose, Topology};

/// The weights in the error of a normal, a color and a texture coordinate, against a position in a model of size one.
const WEIGHTS: [f32; 8] = [0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5];

impl Topology {
    /// At most `max_triangles` that look as much like these in `pose` as may be, and an estimate of how
    /// far they stray, in meters. A budget of under about ten may leave none.
    pub fn simplified(&self, pose: &Pose, max_triangles: usize) -> (Self, f32) {
        if self.triangles.len() <= max_triangles {
            return (self.clone(), 0.0);
        }
        let (triangles, error) = self.collapse(pose, max_triangles);

        let mut section_of = vec![0; pose.positions.len()];
        for (index, section) in self.sections.iter().enumerate() {
            for corner in self.triangles[section.triangles.clone()].as_flattened() {
                section_of[*corner as usize] = index;
            }
        }
        let mut by_section = vec![Vec::new(); self.sections.len()];
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| section_of[corner as usize]);
            by_section[if b == c { b } else { a }].push(triangle);
        }
        let mut simple = Self { uvs: self.uvs.clone(), colors: self.colors.clone(), ..Self::default() };
        for (section, triangles) in self.sections.iter().zip(by_section) {
            simple.push_section(section.material, &triangles);
        }
        (simple, error * pose.bounds().size().max_element())
    }

    /// The triangles, and their error as a share of the model's size.
    fn collapse(&self, pose: &Pose, max_triangles: usize) -> (Vec<[u32; 3]>, f32) {
        let attributes_of = |vertex: usize| {
            let (normal, [red, green, blue, _], uv) =
                (pose.normals[vertex], self.colors[vertex], self.uvs[vertex]);
            [normal.x, normal.y, normal.z, red, green, blue, uv.x, uv.y]
        };
        let count = pose.positions.len();
        let vertex_attributes: Vec<f32> = (0..count).flat_map(attributes_of).collect();
        let attributes = Attributes {
            data: &vertex_attributes,
            stride: size_of_val(&WEIGHTS),
            weights: &WEIGHTS,
            count: WEIGHTS.len(),
        };
        let vertices = VertexData { positions: bytemuck::cast_slice(&pose.positions), count, stride: 12 };
        let (indices, budget) = (self.triangles.as_flattened(), 3 * max_triangles);
        let options = SIMPLIFY_PERMISSIVE | SIMPLIFY_PRUNE;
        let target = SimplifyTarget { target_index_count: budget, target_error: 0.25, options };

        let mut kept = vec![0; indices.len()];
        let (mut len, mut error) =
            simplify_with_attributes(&mut kept, indices, &vertices, &attributes, None, &target);
        if len > budget || len == 0 {
            (len, error) = simplify_sloppy(&mut kept, indices, &vertices, None, budget, 1.0);
        }
        (kept[..len].as_chunks().0.to_vec(), error)
    }
}
