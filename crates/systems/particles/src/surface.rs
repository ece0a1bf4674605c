//! A model or a logo that particles are born on or gather on.
//!
//! Each particle has a spot on it that follows from its id. The spots are a table that never changes; the
//! vertices that they lie between are posed on the host, so a step costs it the same for any number of particles.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Basis, Float, Lane, Table, Vec3, Word};
use teem_compute::random::Stream;
use teem_core::{AssetCache, Assets, Error, Reflect, Result, params};
use teem_geometry::{Bounds, Loaded, ModelSpec, Scatter, ScatterPoint, Up};

use crate::state::GOLDEN_RATIO;

/// Beyond this many particles, some share a spot.
const MAX_SPOTS: u64 = 1 << 20;
/// With this many, the vertices and spots of an emitter and a target fit a GPU binding of 128 MiB.
const MAX_VERTICES: usize = 2_000_000;
/// The table of spots has three parts, so that a step reads only what it needs: three words for each spot, three more,
/// and its packed color. On a model that is animated, those are its triangle's vertex indices and its barycentric
/// weights. On one that is not, they are its position and its normal, which spares most of the lookups.
const SPOT_WORDS: u32 = 7;

/// The keys that name a surface. Other tables flatten them in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct SurfaceSpec {
    /// A model, as under `models`; or a logo, which stands upright, faces -y and is 1 m large: an `.svg`,
    /// `.png` or `.jpg` file, or the text of an SVG. It may change while the scene runs.
    pub model: String,
    /// The model's axis that points up. Without it, that is y for glTF and OBJ, and z for the rest.
    pub up: Option<Up>,
    /// The animation to play, by name. Without it, the model's first.
    pub clip: Option<String>,
    /// Centers it on `position`, and scales it so that its longest side is this long.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub size: Option<f32>,
    /// Scales it about its origin to be this tall at rest.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub height: Option<f32>,
    /// Multiplies its size.
    #[serde(default = "unscaled")]
    #[schemars(extend("minimum" = 0, "maximum" = 1_000_000))]
    pub scale: f32,
    /// About x, then y, then z.
    #[serde(default)]
    #[schemars(extend("unit" = "degrees"))]
    pub rotation: [f32; 3],
    /// Whether particles take on its colors in the place of their own.
    #[serde(default)]
    pub colors: bool,
}

fn unscaled() -> f32 {
    1.0
}

/// A loaded model, with the spots that are sampled on it.
pub struct Surface {
    loaded: Loaded,
    spots: Table,
    /// The vertices at the start.
    first_pose: Table,
    first_bounds: Bounds,
    /// The model's height without animation, in meters.
    height_at_rest: f32,
}

impl SurfaceSpec {
    pub(crate) fn validate(&self) -> Result<()> {
        match self.size.and(self.height) {
            Some(_) => {
                Err(Error::input("`size` and `height` both set the scale", "leave one out").under("height"))
            }
            None => Ok(()),
        }
    }

    /// Loads the surface, with spots for a pool of `capacity`. Among the first `on_vertices` ids, those that gather
    /// soonest get the vertices.
    pub(crate) fn load(&self, assets: &dyn Assets, capacity: u64, on_vertices: u64) -> Result<Arc<Surface>> {
        let model = ModelSpec { up: self.up, clip: self.clip.clone(), ..ModelSpec::named(&self.model) };
        let count = capacity.next_power_of_two().min(MAX_SPOTS);
        let surface = AssetCache::fetch(
            assets,
            format!("{count} spots, {on_vertices} by vertex, on {model:?}"),
            || Surface::new(Scatter::load(&model, assets)?, count, on_vertices.min(count) as u32),
        )?;
        if self.height.is_some() && surface.height_at_rest <= 1e-6 * surface.first_bounds.size().max_element()
        {
            return Err(
                Error::input("the model is flat, so it has no height to fit", "use `size`").under("height")
            );
        }
        Ok(surface)
    }

    /// The corners of a box around the surface at the start, measured from its `position`.
    pub fn corners(&self, assets: &dyn Assets) -> Result<[glam::Vec3; 8]> {
        let surface = self.load(assets, 1, 0)?;
        let (Bounds { min, max }, pose) = (surface.first_bounds, surface.first_pose.clone());
        let PosedSurface { pivot, axes, scale, .. } =
            AnimatedSurface::of(surface, 0.0, None).posed(self, pose, 0);
        let corner = |bits: usize| glam::Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
        Ok(std::array::from_fn(|bits| axes * (corner(bits) - pivot) * scale))
    }
}

impl Surface {
    fn new(scatter: Scatter, count: u64, on_vertices: u32) -> Result<Self> {
        let pose = scatter.figure.pose(0.0);
        if pose.positions.len() > MAX_VERTICES {
            let cause = format!(
                "the model has {} vertices, and particles can use {MAX_VERTICES}",
                pose.positions.len()
            );
            return Err(Error::input(cause, "simplify it").under("model"));
        }
        let mut spots: Vec<ScatterPoint> = (0..count).map(|number| scatter.point(number)).collect();
        if on_vertices > 0 {
            let mut ids: Vec<u32> = (0..on_vertices).collect();
            ids.sort_unstable_by_key(|id| id.wrapping_mul(GOLDEN_RATIO));
            ids.into_iter().zip(scatter.vertices()).for_each(|(id, vertex)| spots[id as usize] = vertex);
        }
        let vectors = |&ScatterPoint { corners, weights: [u, v], .. }: &ScatterPoint| {
            if scatter.figure.clip.is_some() {
                return [corners.map(|corner| corner as f32), [u, v, 0.0]];
            }
            let [a, b, c] = corners.map(|corner| pose.positions[corner as usize]);
            [a + (b - a) * u + (c - a) * v, (b - a).cross(c - a).normalize_or_zero()].map(Into::into)
        };
        let (firsts, seconds): (Vec<_>, Vec<_>) = spots.iter().map(|spot| vectors(spot).into()).unzip();
        let colors = spots.iter().map(|spot| {
            // A square root spends the eight bits of a channel about as sRGB does.
            let [red, green, blue] = spot.color.map(|channel| (channel.sqrt() * 255.0).round() as u8);
            u32::from_le_bytes([red, green, blue, 0]) as f32
        });
        let words = firsts.into_iter().chain(seconds).flatten().chain(colors);
        Ok(Self {
            spots: Table::new(&words.collect::<Vec<_>>()),
            first_pose: Table::new(bytemuck::cast_slice(&pose.positions)),
            first_bounds: pose.bounds(),
            height_at_rest: scatter.figure.model.pose(None, 0.0).bounds().size().z,
            loaded: scatter.figure,
        })
    }
}

/// A surface with a cache of its latest poses.
pub(crate) struct AnimatedSurface {
    surface: Arc<Surface>,
    /// The length of a step, in seconds.
    dt: f64,
    /// The last few poses, each with the step that ends in it.
    poses: Vec<(u32, Table)>,
}

impl AnimatedSurface {
    /// Keeps `current` if it shows the same surface.
    pub fn of(surface: Arc<Surface>, dt: f64, current: Option<Self>) -> Self {
        let same = current.filter(|current| Arc::ptr_eq(&current.surface, &surface));
        same.unwrap_or(Self { surface, dt, poses: Vec::new() })
    }

    pub fn warnings(&self) -> &[String] {
        &self.surface.loaded.warnings
    }

    /// The vertices at the end of a step, in the model's own axes.
    pub fn pose(&mut self, step: u32) -> Table {
        const KEPT: usize = 3;
        if self.surface.loaded.clip.is_none() {
            return self.surface.first_pose.clone();
        }
        if let Some((_, pose)) = self.poses.iter().find(|(known, _)| *known == step) {
            return pose.clone();
        }
        let pose = self.surface.loaded.pose(f64::from(step) * self.dt);
        let pose = Table::transient(bytemuck::cast_slice(&pose.positions));
        self.poses.drain(..self.poses.len().saturating_sub(KEPT - 1));
        self.poses.push((step, pose.clone()));
        pose
    }

    /// The surface as an emitter uses it at the end of a step, with spots that depend on the seed.
    pub fn emitting(&mut self, spec: &SurfaceSpec, step: u32, stream: Stream) -> PosedSurface {
        let pose = self.pose(step);
        self.posed(spec, pose, stream.word())
    }

    /// The surface with these `vertices`, sized and turned as `spec` says. `shift` moves every particle to another
    /// spot.
    pub fn posed(&self, spec: &SurfaceSpec, vertices: Table, shift: u32) -> PosedSurface {
        let Surface { first_bounds: bounds, height_at_rest, ref spots, .. } = *self.surface;
        let fit = match (spec.size, spec.height) {
            (Some(size), _) => size / bounds.size().max_element(),
            (_, Some(height)) => height / height_at_rest,
            _ => 1.0,
        };
        PosedSurface {
            spots: spots.clone(),
            count: spots.values().len() as u32 / SPOT_WORDS,
            vertices: self.surface.loaded.clip.is_some().then_some(vertices),
            shift,
            pivot: spec.size.map_or(glam::Vec3::ZERO, |_| bounds.center()),
            axes: params::rotation(spec.rotation),
            scale: fit * spec.scale,
        }
    }
}

/// A surface at one moment.
pub(crate) struct PosedSurface {
    spots: Table,
    /// The number of spots, which is a power of two.
    count: u32,
    /// The vertices, if the model is animated.
    vertices: Option<Table>,
    shift: u32,
    /// The point of the model that lies at its `position`.
    pivot: glam::Vec3,
    axes: glam::Mat3,
    scale: f32,
}

impl PosedSurface {
    /// The offset from its `position` to a particle's spot, and the unit normal there.
    #[inline(always)]
    pub fn spot<L: Lane>(&self, key: Word<L>) -> (Vec3<L>, Vec3<L>) {
        let (word, axes) = (self.index(key) * 3, Basis::param(&self.axes));
        let (first, second) = (vector(&self.spots, word), word + Word::param(3 * self.count));
        let (point, normal) = match &self.vertices {
            None => (first, vector(&self.spots, second)),
            Some(vertices) => {
                let indices = first;
                let corner = vector(vertices, indices.x.to_word() * 3);
                let sides = (
                    vector(vertices, indices.y.to_word() * 3) - corner,
                    vector(vertices, indices.z.to_word() * 3) - corner,
                );
                let point = corner
                    + sides.0 * Float::gather(&self.spots, second)
                    + sides.1 * Float::gather(&self.spots, second + 1);
                (point, sides.0.cross(sides.1).direction_or(Vec3::zero()).0)
            }
        };
        (axes.to_world((point - Vec3::param(self.pivot)) * Float::param(self.scale)), axes.to_world(normal))
    }

    /// The color at a particle's spot, in linear light.
    #[inline(always)]
    pub fn color<L: Lane>(&self, key: Word<L>) -> Vec3<L> {
        let packed = Float::gather(&self.spots, self.index(key) + Word::param(6 * self.count)).to_word();
        let bytes =
            Vec3::new((packed & 255).to_float(), ((packed >> 8) & 255).to_float(), (packed >> 16).to_float());
        bytes * bytes * Float::splat(1.0 / (255.0 * 255.0))
    }

    /// The number of a particle's spot.
    #[inline(always)]
    fn index<L: Lane>(&self, key: Word<L>) -> Word<L> {
        (key + Word::param(self.shift)) & Word::param(self.count - 1)
    }
}

/// The three entries of a table from `first` on.
#[inline(always)]
fn vector<L: Lane>(table: &Table, first: Word<L>) -> Vec3<L> {
    Vec3::new(Float::gather(table, first), Float::gather(table, first + 1), Float::gather(table, first + 2))
}
