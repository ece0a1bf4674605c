//! Colored points that are spread over a model or a logo, and stay on it in every pose.

use std::collections::HashSet;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use teem_core::params::Color;
use teem_core::{Assets, Error, Result};

use crate::read::{is_logo, read_logo};
use crate::{
    Image, Loaded, Material, Mesh, Model, ModelSpec, Sampler, SurfacePoint, Texture, Topology, Wrap,
};

/// A colored point on a triangle, at `a + (b - a) u + (c - a) v`.
#[derive(Clone, Copy, Debug)]
pub struct ScatterPoint {
    /// The corners `a`, `b` and `c`, as indices into a pose's vertices, counterclockwise from the front.
    pub corners: [u32; 3],
    /// The barycentric weights `u` and `v`.
    pub weights: [f32; 2],
    /// The surface's linear color at the point.
    pub color: [f32; 3],
}

/// A surface to draw random points from.
pub struct Scatter {
    /// The surface's model. A logo's is an upright rectangle about the origin that faces -y, with a longer side of 1 m.
    pub figure: Loaded,
    distribution: Distribution,
}

enum Distribution {
    Model {
        topology: Topology,
        sampler: Sampler,
    },
    /// An image, with the sum of alpha up to and including each pixel.
    Logo {
        image: Image,
        cumulative_alpha: Vec<u32>,
    },
}

impl Scatter {
    /// Reads a model or a logo. An error names the key at fault.
    pub fn load(spec: &ModelSpec, assets: &dyn Assets) -> Result<Self> {
        if is_logo(&spec.model) {
            return Self::on_logo(&spec.model, assets).map_err(|error| error.under("model"));
        }
        let figure = spec.load(assets)?;
        let topology = figure.model.topology();
        let flat = || {
            Error::input("the model's triangles have no area", "name a model with a surface").under("model")
        };
        let sampler = Sampler::new(&topology, &figure.pose(0.0)).ok_or_else(flat)?;
        Ok(Self { figure, distribution: Distribution::Model { topology, sampler } })
    }

    fn on_logo(source: &str, assets: &dyn Assets) -> Result<Self> {
        let (image, warnings) = read_logo(assets, source)?;
        let mut total = 0;
        let add = |pixel: &image::Rgba<u8>| {
            total += u32::from(pixel[3]);
            total
        };
        let cumulative_alpha = image.pixels().map(add).collect();
        if total == 0 {
            let remedy = "give it an opaque shape; in an SVG, convert text to paths";
            return Err(Error::input("the picture is wholly transparent", remedy));
        }
        let size = vec2(image.width() as f32, image.height() as f32);
        let half = size / size.max_element() / 2.0;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        let rectangle = Mesh {
            positions: corners.map(|(x, z)| vec3(x * half.x, 0.0, z * half.y)).into(),
            normals: vec![Vec3::NEG_Y; 4],
            triangles: vec![[0, 1, 2], [3, 2, 1]],
            ..Mesh::default()
        };
        let figure =
            Loaded { model: Model::rigid([(rectangle, 0)], vec![Material::default()]), clip: None, warnings };
        Ok(Self { figure, distribution: Distribution::Logo { image, cumulative_alpha } })
    }

    /// The point of this number. Points are equally dense everywhere on a model, and as dense as a logo is opaque.
    pub fn point(&self, number: u64) -> ScatterPoint {
        match &self.distribution {
            Distribution::Model { topology, sampler } => self.on_model(topology, sampler.point(0, number)),
            Distribution::Logo { image, cumulative_alpha } => {
                let hash = xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes());
                let share =
                    (((hash >> 32) * u64::from(cumulative_alpha[cumulative_alpha.len() - 1])) >> 32) as u32;
                let pixel = cumulative_alpha.partition_point(|alpha| *alpha <= share) as u32;
                let (x, y) = (pixel % image.width(), pixel / image.width());
                let within = vec2(f32::from(hash as u16), f32::from((hash >> 16) as u16)) / 65_536.0;
                let Vec2 { x: u, y: v } =
                    (vec2(x as f32, y as f32) + within) / vec2(image.width() as f32, image.height() as f32);
                ScatterPoint { corners: [0, 1, 2], weights: [u, 1.0 - v], color: linear(image, x, y).into() }
            }
        }
    }

    /// A point on each of a model's vertices, in an order that spreads any first few evenly. Vertices that
    /// share a position count once.
    pub fn vertices(&self) -> Vec<ScatterPoint> {
        let Distribution::Model { topology, .. } = &self.distribution else { return Vec::new() };
        let (pose, mut seen, mut points) = (self.figure.pose(0.0), HashSet::new(), Vec::new());
        for (triangle, corners) in (0..).zip(&topology.triangles) {
            for (corner, axis) in corners.iter().zip(Vec3::AXES) {
                // Adding zero makes -0 and 0 one place.
                if seen.insert((pose.positions[*corner as usize] + 0.0).to_array().map(f32::to_bits)) {
                    points.push((*corner, SurfacePoint { triangle, weights: axis.into() }));
                }
            }
        }
        points.sort_by_cached_key(|(corner, _)| xxhash_rust::xxh3::xxh3_64(&corner.to_le_bytes()));
        points.into_iter().map(|(_, point)| self.on_model(topology, point)).collect()
    }

    fn on_model(&self, topology: &Topology, point: SurfacePoint) -> ScatterPoint {
        let corners = topology.triangles[point.triangle as usize];
        let section =
            topology.sections.partition_point(|section| section.triangles.end <= point.triangle as usize);
        let material = &self.figure.model.materials[topology.sections[section].material];
        let tints = corners
            .iter()
            .zip(point.weights)
            .map(|(corner, weight)| Vec4::from(topology.colors[*corner as usize]) * weight);
        let mut color = (tints.sum::<Vec4>() * Vec4::from(material.base_color)).truncate();
        if let Some(texture) = &material.base_color_texture {
            color *= texel(texture, point.interpolate(topology, &topology.uvs));
        }
        ScatterPoint { corners, weights: [point.weights[1], point.weights[2]], color: color.into() }
    }
}

/// The color of the texel nearest to `uv`, in linear light.
fn texel(Texture { image, wrap, .. }: &Texture, uv: Vec2) -> Vec3 {
    let index = |along: f32, wrap: Wrap, len: u32| {
        let within = match wrap {
            Wrap::Repeat => along.rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => along,
        };
        ((within * len as f32) as u32).min(len - 1)
    };
    linear(image, index(uv.x, wrap[0], image.width()), index(uv.y, wrap[1], image.height()))
}

fn linear(image: &Image, x: u32, y: u32) -> Vec3 {
    let [red, green, blue, _] = image.get_pixel(x, y).0;
    Color::hex(u32::from_be_bytes([0, red, green, blue])).linear().into()
}
