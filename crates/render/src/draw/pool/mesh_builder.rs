//! Builds the meshes of tables and furniture from lofted surfaces, boxes and surfaces of revolution.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3, Vec4};
use teem_core::params::Color;

macro_rules! finishes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How the shader treats a surface. They are drawn in this order, so floors and walls are last.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Finish {
            #[default]
            $($(#[$doc])* $name,)*
        }

        impl Finish {
            /// A constant for each, in capitals.
            pub fn wgsl() -> String {
                let declare = |finish: Self| format!("const {} = {}u;", format!("{finish:?}").to_uppercase(), finish as u32);
                [$(Self::$name),*].map(declare).join("\n")
            }
        }
    };
}

finishes! {
    Matte,
    Satin,
    Lacquer,
    Metal,
    /// It gives off its color.
    Glow,
    /// Its grain runs along the nearest edge of the table.
    Rail,
    /// Its grain runs upward.
    Wood,
    Bed,
    Cushion,
    /// Inside a pocket, where the light fades with depth.
    Lining,
    Painting,
    /// A town at dusk, seen through glass.
    Window,
    Fire,
    /// It glows in colors that run along it.
    Marquee,
    Rug,
    Planks,
    Carpet,
    Wallpaper,
}

impl Finish {
    /// The plain ones share a pipeline, and each of the others has its own.
    fn family(self) -> Self {
        if self <= Self::Glow { Self::Matte } else { self }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec3,
    normal: Vec3,
    color: Vec3,
    finish: u32,
}

/// Triangles so far, and how the next part is placed and painted.
#[derive(Default)]
pub struct MeshBuilder {
    pub vertices: Vec<Vertex>,
    /// The triangles' indices, by family of finishes.
    pub indices: BTreeMap<Finish, Vec<u32>>,
    /// Where things stand on the floor and darken it: a center and half a size.
    pub footprints: Vec<Vec4>,
    /// Small lights: a place and a color.
    pub glows: Vec<[Vec3; 2]>,
    place: Affine3A,
    color: Vec3,
    finish: Finish,
}

impl MeshBuilder {
    /// Builds in a frame that is turned about z, and then moved, within the present one.
    pub fn at(&mut self, position: [f32; 3], degrees: f32, build: impl FnOnce(&mut Self)) {
        self.within(
            Affine3A::from_translation(position.into()) * Affine3A::from_rotation_z(degrees.to_radians()),
            build,
        );
    }

    pub fn within(&mut self, frame: Affine3A, build: impl FnOnce(&mut Self)) {
        let outer = self.place;
        self.place = outer * frame;
        build(self);
        self.place = outer;
    }

    pub fn paint(&mut self, rgb: u32, finish: Finish) -> &mut Self {
        (self.color, self.finish) = (Color::hex(rgb).linear().into(), finish);
        self
    }

    pub fn glowing(&mut self, rgb: u32, brightness: f32) -> &mut Self {
        self.paint(rgb, Finish::Glow).color *= brightness;
        self
    }

    /// Adds a small point light that casts no shadows.
    pub fn point_light(&mut self, position: [f32; 3], rgb: u32, brightness: f32) {
        let light = Vec3::from(Color::hex(rgb).linear()) * brightness;
        self.glows.push([self.place.transform_point3(position.into()), light]);
    }

    /// Darkens the floor under something of this size that stands at `center`.
    pub fn footprint(&mut self, center: [f32; 2], size: [f32; 2]) {
        let center = self.place.transform_point3(Vec2::from(center).extend(0.0));
        let half = self.place.transform_vector3(Vec2::from(size).extend(0.0) / 2.0).abs();
        self.footprints.push(Vec4::new(center.x, center.y, half.x, half.y));
    }

    /// A smooth surface through rows of equal length. From its front, a row runs to the right and the next
    /// one is above it. A row that is given twice makes a crease.
    pub fn loft(&mut self, rows: impl IntoIterator<Item = Vec<Vec3>>, is_closed: bool) -> &mut Self {
        let (first, mut width) = (self.vertices.len(), 1);
        for row in rows {
            width = row.len();
            self.vertices.extend(row.into_iter().map(|point| Vertex {
                position: self.place.transform_point3(point),
                normal: Vec3::ZERO,
                color: self.color,
                finish: self.finish as u32,
            }));
        }
        for row in (first..self.vertices.len() - width).step_by(width) {
            for column in 0..width - usize::from(!is_closed) {
                let (left, right) = (row + column, row + (column + 1) % width);
                let corners = [left, right, right + width, left + width];
                let [a, b, c, d] = corners.map(|corner| self.vertices[corner].position);
                // Weighted by area, so that a large face stays flat up to its bevel.
                let normal = (c - a).cross(d - b);
                if normal != Vec3::ZERO {
                    corners.iter().for_each(|corner| self.vertices[*corner].normal += normal);
                    self.indices
                        .entry(self.finish.family())
                        .or_default()
                        .extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner] as u32));
                }
            }
        }
        self.vertices[first..]
            .iter_mut()
            .for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Z));
        self
    }

    /// A rectangle that faces along `right` × `up`, which reach from its center to its edges.
    pub fn panel(&mut self, center: impl Into<Vec3>, right: Vec3, up: Vec3) -> &mut Self {
        let center = center.into();
        self.loft([center - up, center + up].map(|middle| vec![middle - right, middle + right]), false)
    }

    /// A rectangle that stands upright and faces -y.
    pub fn sheet(&mut self, center: [f32; 3], [width, height]: [f32; 2]) -> &mut Self {
        self.panel(center, Vec3::X * width / 2.0, Vec3::Z * height / 2.0)
    }

    /// A box with sharp edges. `base` is the middle of its underside.
    pub fn slab(&mut self, base: [f32; 3], size: [f32; 3]) -> &mut Self {
        let half = Vec3::from(size) / 2.0;
        let center = Vec3::from(base) + Vec3::Z * half.z;
        for axis in 0..3 {
            let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half);
            self.panel(center + out, right, up).panel(center - out, up, right);
        }
        self
    }

    /// A box with rounded edges. `base` is the middle of its underside.
    pub fn block(&mut self, base: [f32; 3], size: [f32; 3], rounding: f32) -> &mut Self {
        let (core, height) = (Vec3::from(size).truncate() / 2.0 - rounding, size[2]);
        let (sunk, slant) = (0.3 * rounding, 0.7 * rounding);
        let profile = [[0.0, 0.0], [slant, sunk], [rounding, rounding]];
        let profile = profile.into_iter().chain(profile.into_iter().rev().map(|[out, z]| [out, height - z]));
        let cap = |z| vec![Vec3::Z * z; 4 * 3];
        let rings =
            [cap(0.0)].into_iter().chain(profile.map(|[out, z]| ring(core, out, z, 2))).chain([cap(height)]);
        self.within(Affine3A::from_translation(base.into()), |builder| _ = builder.loft(rings, true));
        self
    }

    /// A surface of revolution about the vertical through `base`, from a profile of radii and heights.
    pub fn lathe(&mut self, base: [f32; 3], sides: usize, profile: &[[f32; 2]]) -> &mut Self {
        let circle = |&[radius, height]: &[f32; 2]| {
            let point = |side| (Vec2::from_angle(TAU * side as f32 / sides as f32) * radius).extend(height);
            (0..sides).map(|side| Vec3::from(base) + point(side)).collect()
        };
        self.loft(profile.iter().map(circle), true)
    }

    pub fn sphere(&mut self, center: [f32; 3], radius: f32, sides: usize) -> &mut Self {
        let latitude = |step| Vec2::from_angle(PI * (2.0 * step as f32 / sides as f32 - 0.5)) * radius;
        self.lathe(center, sides, &(0..=sides / 2).map(|step| latitude(step).into()).collect::<Vec<_>>())
    }
}

/// Counterclockwise round a rectangle of half-size `core`, at a distance `out` from it and at height `z`.
pub fn ring(core: Vec2, out: f32, z: f32, steps: usize) -> Vec<Vec3> {
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().zip(0..);
    let arc = |(signs, quarter): ([f32; 2], u8)| {
        let heading =
            move |step| Vec2::from_angle(PI / 2.0 * (f32::from(quarter) + step as f32 / steps as f32));
        (0..=steps).map(move |step| (core * Vec2::from(signs) + heading(step) * out).extend(z))
    };
    corners.flat_map(arc).collect()
}
