//! Closed surfaces as stacks of rings.
//!
//! The surface is smooth, except that a ring, or a point of every ring, that is given twice makes a crease.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::cos_sin;
use crate::Mesh;
use crate::animation::hermite;

/// A surface lofted through rings of equally many points. They may run either way round.
#[derive(Clone)]
pub(super) struct Loft(pub Vec<Vec<Vec3>>);

/// A profile of `[radius, z]` spun about z.
pub(super) fn lathe(profile: &[[f32; 2]], sides: usize) -> Loft {
    let ring = |&[radius, z]: &[f32; 2]| {
        (0..sides).map(|side| (radius * cos_sin(side as f32 / sides as f32)).extend(z)).collect()
    };
    Loft(profile.iter().map(ring).collect())
}

/// An ellipsoid with these radii.
pub(super) fn ellipsoid(radii: [f32; 3], sides: usize) -> Loft {
    let rings = sides.div_ceil(2) + 1;
    let between = (1..rings).map(|ring| cos_sin(ring as f32 / rings as f32 / 2.0)).map(|it| [it.y, -it.x]);
    lathe(&[[0.0, -1.0]].into_iter().chain(between).chain([[0.0, 1.0]]).collect::<Vec<_>>(), sides)
        .scaled(radii)
}

/// A cylinder with flat ends.
pub(super) fn cylinder(from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32, sides: usize) -> Loft {
    let (from, to): (Vec3, Vec3) = (from.into(), to.into());
    let (direction, length) = (to - from).normalize_and_length();
    let upright = lathe(
        &[[0.0, 0.0], [radius, 0.0], [radius, 0.0], [radius, length], [radius, length], [0.0, length]],
        sides,
    );
    upright
        .transformed(Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Z, direction), from))
}

/// A box between two corners, its edges rounded in `steps` facets.
pub(super) fn rounded_box(min: [f32; 3], max: [f32; 3], radius: f32, steps: usize) -> Loft {
    let (center, core) =
        (Vec3::from(min).midpoint(max.into()), (Vec3::from(max) - Vec3::from(min)).abs() / 2.0 - radius);
    let arc = |quarter: usize| {
        (0..=steps).map(move |step| cos_sin((quarter as f32 + step as f32 / steps as f32) / 4.0))
    };
    let ring = |(side, latitude): (f32, Vec2)| {
        let corners =
            [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)].into_iter().enumerate();
        let outline = corners.flat_map(|(quarter, corner)| {
            arc(quarter).map(move |out| corner * core.truncate() + out * radius * latitude.x.max(0.1))
        });
        outline.map(|point| center + point.extend(side * core.z + radius * latitude.y)).collect()
    };
    Loft(arc(3).map(|it| (-1.0, it)).chain(arc(0).map(|it| (1.0, it))).map(ring).collect()).capped()
}

/// A tube through knots of `[x, y, z, width, thickness]`, with round ends. The last two are radii. Width lies
/// along y, or along x for a tube that itself runs along y. A Catmull-Rom spline puts `steps` rings between two
/// knots.
pub(super) fn tube(knots: &[[f32; 5]], sides: usize, steps: usize) -> Loft {
    let last = knots.len() - 1;
    let sample = |index: usize| -> [f32; 5] {
        let (span, t) = (index / steps, (index % steps) as f32 / steps as f32);
        let [a, b, c, d] =
            [span.saturating_sub(1), span, span + 1, span + 2].map(|knot| knots[knot.min(last)]);
        std::array::from_fn(|i| hermite([b[i], c[i]], [(c[i] - a[i]) / 2.0, (d[i] - b[i]) / 2.0], t))
    };
    let samples: Vec<_> = (0..=last * steps).map(sample).collect();
    let center = |index: usize| Vec3::from_slice(&samples[index.min(last * steps)]);
    let across = if (center(last * steps) - center(0)).normalize().y.abs() > 0.8 { Vec3::X } else { Vec3::Y };
    // Goes `beyond` an end by that share of its lesser radius.
    let ring = |index: usize, beyond: f32| {
        let [.., width, thickness] = samples[index];
        let along = (center(index + 1) - center(index.saturating_sub(1))).normalize();
        let wide = across.reject_from_normalized(along).normalize();
        let (middle, shrink) =
            (center(index) + along * beyond * width.min(thickness), (1.0 - beyond * beyond).sqrt());
        let outline = (0..sides).map(|side| cos_sin(side as f32 / sides as f32) * shrink);
        outline.map(|out| middle + wide * out.x * width + along.cross(wide) * out.y * thickness).collect()
    };
    let between = (0..samples.len()).map(|index| (index, 0.0));
    let rings =
        [(0, -1.0), (0, -0.65)].into_iter().chain(between).chain([(last * steps, 0.65), (last * steps, 1.0)]);
    Loft(rings.map(|(index, beyond)| ring(index, beyond)).collect())
}

/// A thin sheet through `point(u, v)`, for both from 0 to 1, with a face on either side.
pub(super) fn sheet(
    [columns, rows]: [usize; 2],
    half_thickness: Vec3,
    point: impl Fn(f32, f32) -> Vec3,
) -> Loft {
    let ring = |row: usize| {
        let line: Vec<Vec3> = (0..=columns)
            .map(|column| point(column as f32 / columns as f32, row as f32 / rows as f32))
            .collect();
        line.iter()
            .map(|it| it + half_thickness)
            .chain(line.iter().rev().map(|it| it - half_thickness))
            .collect()
    };
    Loft((0..=rows).map(ring).collect())
}

impl Loft {
    /// Maps every point through `bend`.
    pub fn deformed(mut self, bend: impl Fn(Vec3) -> Vec3) -> Self {
        self.0.iter_mut().flatten().for_each(|point| *point = bend(*point));
        self
    }

    pub fn transformed(self, place: Affine3A) -> Self {
        self.deformed(|point| place.transform_point3(point))
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.deformed(|point| point + vec3(x, y, z))
    }

    pub fn scaled(self, factors: [f32; 3]) -> Self {
        self.deformed(|point| point * Vec3::from(factors))
    }

    /// Mirrors the shape in y if `side` is -1, and leaves it as it is if `side` is 1.
    pub fn on_side(self, side: f32) -> Self {
        self.scaled([1.0, side, 1.0])
    }

    /// Rotates the shape about x, then y, then z.
    pub fn rotated(self, degrees: [f32; 3]) -> Self {
        self.transformed(Affine3A::from_mat3(teem_core::params::rotation(degrees)))
    }

    /// Closes the first and the last ring.
    pub fn capped(mut self) -> Self {
        let middle = |ring: &Vec<Vec3>| vec![ring.iter().sum::<Vec3>() / ring.len() as f32; ring.len()];
        self.0.insert(0, middle(&self.0[0]));
        self.0.push(middle(&self.0[self.0.len() - 1]));
        self
    }

    /// Triangles that face out. With a `tile`, in meters, they have texture coordinates: u round the rings
    /// and v along the stack.
    pub fn mesh(mut self, tile: Option<f32>) -> Mesh {
        if self.volume() < 0.0 {
            self.0.iter_mut().for_each(|ring| ring.reverse());
        }
        let (sides, normals) = (self.0[0].len(), self.normals());
        // A texture needs the first point of each ring again, at its seam.
        let columns = sides + usize::from(tile.is_some());
        let mut mesh = Mesh::default();
        for (ring, normals) in self.0.iter().zip(normals) {
            mesh.positions.extend(ring.iter().cycle().take(columns));
            mesh.normals
                .extend(normals.iter().cycle().take(columns).map(|normal| normal.normalize_or(Vec3::Z)));
        }
        mesh.uvs = tile
            .map_or(vec![Vec2::ZERO; mesh.positions.len()], |tile| unroll(&mesh.positions, columns, tile));
        for (row, side) in self.quads() {
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| (row + up) * columns + (side + on) % columns);
            let has_area = |triangle: &[usize; 3]| {
                (0..3).all(|i| mesh.positions[triangle[i]] != mesh.positions[triangle[(i + 1) % 3]])
            };
            mesh.triangles.extend(
                [[a, b, c], [a, c, d]].into_iter().filter(has_area).map(|it| it.map(|corner| corner as u32)),
            );
        }
        mesh
    }

    /// Each quadrilateral's lower ring and first side.
    fn quads(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.0.len() - 1).flat_map(|row| (0..self.0[0].len()).map(move |side| (row, side)))
    }

    /// A quadrilateral's normal, as long as twice its area.
    fn quad_normal(&self, (row, side): (usize, usize)) -> Vec3 {
        let (below, above, next) = (&self.0[row], &self.0[row + 1], (side + 1) % self.0[0].len());
        (above[next] - below[side]).cross(above[side] - below[next])
    }

    /// A number in proportion to the enclosed volume. It is negative if the quadrilaterals face in.
    fn volume(&self) -> f32 {
        let middle = self.0.iter().flatten().sum::<Vec3>() / (self.0.len() * self.0[0].len()) as f32;
        let center = |(row, side): (usize, usize)| {
            self.0[row][side].midpoint(self.0[row + 1][(side + 1) % self.0[0].len()])
        };
        self.quads().map(|quad| self.quad_normal(quad).dot(center(quad) - middle)).sum()
    }

    fn normals(&self) -> Vec<Vec<Vec3>> {
        let (sides, last) = (self.0[0].len(), self.0.len() - 1);
        let mut normals = vec![vec![Vec3::ZERO; sides]; last + 1];
        for (row, side) in self.quads() {
            let normal = self.quad_normal((row, side));
            for ring in &mut normals[row..=row + 1] {
                ring[side] += normal;
                ring[(side + 1) % sides] += normal;
            }
        }
        if self.0[0] == self.0[last] {
            normals[0] = normals[0].iter().zip(&normals[last]).map(|(a, b)| a + b).collect();
            normals[last] = normals[0].clone();
        }
        for (ring, normals) in self.0.iter().zip(&mut normals) {
            if ring.iter().all(|point| *point == ring[0]) {
                let mean = normals.iter().sum();
                normals.fill(mean);
            }
        }
        normals
    }
}

/// Texture coordinates by distance. The longest ring holds a whole number of tiles, and the others follow it.
fn unroll(points: &[Vec3], columns: usize, tile: f32) -> Vec<Vec2> {
    let distances = |line: &[Vec3]| -> Vec<f32> {
        let steps = line.windows(2).scan(0.0, |sum, pair| {
            *sum += pair[0].distance(pair[1]) / tile;
            Some(*sum)
        });
        [0.0].into_iter().chain(steps).collect()
    };
    let longest =
        points.chunks(columns).map(distances).max_by(|a, b| a[columns - 1].total_cmp(&b[columns - 1]));
    let us = longest.unwrap_or_default();
    let fit = us[columns - 1].round().max(1.0) / us[columns - 1];
    let vs = distances(&points.iter().step_by(columns).copied().collect::<Vec<_>>());
    vs.iter().flat_map(|v| us.iter().map(move |u| vec2(u * fit, -v))).collect()
}
