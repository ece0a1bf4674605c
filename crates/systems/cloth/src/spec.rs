//! Cloth as a scene states it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_core::params::Point;
use teem_core::{Error, Reflect, Result};
use teem_geometry::ModelSpec;
use teem_world::region::RegionSpec;

use crate::appearance::AppearanceSpec;

/// A sheet of vertices that threads hold together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct ClothSpec {
    /// The vertices along x and along y of a level rectangle. A vertex's id is its row times the first number,
    /// plus its column. Without this or `mesh`, it is 48 by 48.
    #[schemars(extend("structural" = true, "minimum" = 2, "maximum" = 100_000))]
    pub grid: Option<[u32; 2]>,
    /// That rectangle's sides. Without it, each is 1 m.
    #[schemars(extend("structural" = true, "unit" = "m", "minimum" = 0.001, "maximum" = 10_000))]
    pub size: Option<[f64; 2]>,
    /// The triangles of a model, in place of a grid.
    #[schemars(extend("structural" = true))]
    pub mesh: Option<ModelSpec>,
    /// Where the grid's middle or the model's origin starts.
    #[schemars(extend("structural" = true, "unit" = "m"))]
    pub position: Point,
    /// About x, then y, then z. `[90, 0, 0]` hangs a grid upright, with its last row on top.
    #[schemars(extend("structural" = true, "unit" = "degrees"))]
    pub rotation: [f32; 3],
    /// What it is made of. The next five keys each replace one of its figures.
    pub material: Material,
    /// Its mass for its area.
    #[schemars(extend("unit" = "kg/m²", "minimum" = 0.0001, "maximum" = 10_000))]
    pub density: Option<f32>,
    /// The tension that would double its length. It counts up to 160,000 times the density.
    #[schemars(extend("unit" = "N/m", "minimum" = 0))]
    pub stretch: Option<f32>,
    /// The stress that would skew its threads by a radian.
    #[schemars(extend("unit" = "N/m", "minimum" = 0))]
    pub shear: Option<f32>,
    /// The moment for each meter of width that bends it to a radius of a meter.
    #[schemars(extend("unit" = "N·m", "minimum" = 0))]
    pub bending: Option<f32>,
    /// The share by which a vertex may get farther from a pin than it is along the cloth at rest. Without it, there
    /// is no such limit unless `substeps` are too few for the material.
    #[schemars(extend("minimum" = 0, "maximum" = 1000))]
    pub max_stretch: Option<f32>,
    /// The share by which a triangle's side stretches before the triangle tears away. Without it, none does.
    #[schemars(extend("minimum" = 0.01, "maximum" = 1000))]
    pub tears_at: Option<f32>,
    /// The ids of vertices that stay where they are.
    pub pins: Vec<u32>,
    /// Pins that hold a region, or that move, each under a name of your choice.
    #[schemars(extend("structural" = true))]
    pub clamps: IndexMap<String, Clamp>,
    /// Rows of vertices that are sewn together, each under a name of your choice.
    #[schemars(extend("structural" = true))]
    pub seams: IndexMap<String, Seam>,
    /// How long the seams take to close. Until then, the cloth feels no force.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1000))]
    pub sewing_time: f32,
    /// How the air acts on it.
    pub air: Air,
    /// The most parts that a step is solved in. Fewer than the material needs are quicker, and make it softer. Without it,
    /// there are as many as it needs.
    #[schemars(extend("minimum" = 1, "maximum" = 1000))]
    pub substeps: Option<u32>,
    /// Whether it keeps from passing through itself. Its layers then lie about one edge's length apart.
    #[schemars(extend("structural" = true))]
    pub self_collision: bool,
    /// Coulomb's coefficient against itself and other cloths. Against a collider, the collider's holds.
    #[schemars(extend("minimum" = 0, "maximum" = 100))]
    pub friction: f32,
    /// How far it keeps from colliders. It keeps twice as far from another cloth.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub thickness: f32,
    /// How far it keeps from colliders other than planes, in place of `thickness`.
    #[schemars(extend("unit" = "m", "minimum" = 0.0001))]
    pub clearance: Option<f32>,
    /// How it is drawn.
    #[serde(flatten)]
    pub dress: AppearanceSpec,
}

impl Default for ClothSpec {
    fn default() -> Self {
        Self {
            grid: None,
            size: None,
            mesh: None,
            position: [0.0; 3],
            rotation: [0.0; 3],
            material: Material::Cotton,
            density: None,
            stretch: None,
            shear: None,
            bending: None,
            max_stretch: None,
            tears_at: None,
            pins: Vec::new(),
            clamps: IndexMap::new(),
            seams: IndexMap::new(),
            sewing_time: 0.5,
            air: Air::default(),
            substeps: None,
            self_collision: false,
            friction: 0.4,
            thickness: 0.002,
            clearance: None,
            dress: AppearanceSpec::default(),
        }
    }
}

/// A set of typical figures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Material {
    /// 0.05 kg/m², which falls in fine folds.
    Silk,
    /// 0.15 kg/m², as a shirt or a flag is.
    Cotton,
    /// 0.45 kg/m², and stiff.
    Denim,
    /// Half a millimeter of latex, the only one that stretches.
    Rubber,
}

/// The material's parameters, with the scene's overrides applied. Their units are those of the keys.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MaterialParams {
    pub density: f32,
    pub stretch: f32,
    pub shear: f32,
    pub bending: f32,
    pub max_stretch: f32,
}

/// Holds some vertices, and may move them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Clamp {
    /// The ids of vertices that it holds.
    #[schemars(extend("structural" = true))]
    pub vertices: Vec<u32>,
    /// It also holds those that start in here.
    #[schemars(extend("structural" = true))]
    pub region: Option<RegionSpec>,
    /// The name of a collider that carries it along. On a mesh that plays a clip, it rides on the skin.
    #[schemars(extend("structural" = true))]
    pub collider: Option<String>,
    /// How far it is from where it started, or from where the collider has it. A driver can animate this.
    #[schemars(extend("unit" = "m"))]
    pub offset: [f32; 3],
}

/// Joins each vertex of one row to its partner in another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Seam {
    /// The ids along one side.
    #[schemars(extend("structural" = true))]
    pub from: Vec<u32>,
    /// As many along the other side, in the same order.
    #[schemars(extend("structural" = true))]
    pub to: Vec<u32>,
}

/// Lift and drag, as on a flat plate. The scene's winds act on cloth through these alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Air {
    /// Without it, that is 1.2 if the cloth feels a wind, and else zero: a vacuum.
    #[schemars(extend("unit" = "kg/m³", "minimum" = 0, "maximum" = 20_000))]
    pub density: Option<f32>,
    /// The coefficient of the force along the flow.
    #[schemars(extend("minimum" = 0, "maximum" = 10))]
    pub drag: f32,
    /// The coefficient of the force across the flow.
    #[schemars(extend("minimum" = 0, "maximum" = 10))]
    pub lift: f32,
}

impl Default for Air {
    fn default() -> Self {
        Self { density: None, drag: 1.2, lift: 1.0 }
    }
}

impl ClothSpec {
    pub(crate) fn material_params(&self) -> MaterialParams {
        let [density, stretch, shear, bending, max_stretch] = match self.material {
            Material::Silk => [0.05, 1000.0, 5.0, 1e-6, 0.0],
            Material::Cotton => [0.15, 3000.0, 30.0, 1e-5, 0.0],
            Material::Denim => [0.45, 8000.0, 150.0, 1e-4, 0.0],
            Material::Rubber => [0.47, 600.0, 200.0, 1.7e-5, 5.0],
        };
        MaterialParams {
            density: self.density.unwrap_or(density),
            stretch: self.stretch.unwrap_or(stretch),
            shear: self.shear.unwrap_or(shear),
            bending: self.bending.unwrap_or(bending),
            max_stretch: self.max_stretch.unwrap_or(max_stretch),
        }
    }

    /// The number of vertices along x and y, unless the cloth is a mesh.
    pub(crate) fn lattice(&self) -> Option<[u32; 2]> {
        self.mesh.is_none().then(|| self.grid.unwrap_or([48; 2]))
    }

    /// The lengths of a grid's sides, in meters.
    pub fn sides(&self) -> [f64; 2] {
        self.size.unwrap_or([1.0; 2])
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let of_grid = [("grid", self.grid.is_some()), ("size", self.size.is_some())];
        if let Some((key, _)) = of_grid.iter().find(|(_, is_given)| *is_given && self.mesh.is_some()) {
            return Err(Error::input(
                "the cloth is a `mesh`, and this is for a grid",
                "leave one of them out",
            )
            .under(key));
        }
        if let Some((name, _)) =
            self.clamps.iter().find(|(_, it)| it.vertices.is_empty() && it.region.is_none())
        {
            let error = Error::input("the clamp holds nothing", "give it `vertices` or a `region`");
            return Err(error.under(name).under("clamps"));
        }
        if let Some((name, Seam { from, to })) =
            self.seams.iter().find(|(_, it)| it.from.len() != it.to.len() || it.from.is_empty())
        {
            let cause = format!("the seam has {} vertices in `from` and {} in `to`", from.len(), to.len());
            let error = Error::input(cause, "list equally many on both sides, and at least one");
            return Err(error.under("to").under(name).under("seams"));
        }
        self.lattice().map_or(Ok(()), |[columns, rows]| self.check_ids(u64::from(columns) * u64::from(rows)))
    }

    /// Refuses an id that none of `count` vertices has.
    pub(crate) fn check_ids(&self, count: u64) -> Result<()> {
        let check = |ids: &[u32]| match ids.iter().position(|id| u64::from(*id) >= count) {
            Some(index) => {
                let cause = format!("the cloth has no vertex {}", ids[index]);
                Err(Error::input(cause, format!("its ids go from 0 to {}", count - 1)).under(index))
            }
            None => Ok(()),
        };
        check(&self.pins).map_err(|error| error.under("pins"))?;
        for (name, seam) in &self.seams {
            for (key, ids) in [("from", &seam.from), ("to", &seam.to)] {
                check(ids).map_err(|error| error.under(key).under(name).under("seams"))?;
            }
        }
        self.clamps.iter().try_for_each(|(name, clamp)| {
            check(&clamp.vertices).map_err(|error| error.under("vertices").under(name).under("clamps"))
        })
    }

    /// Refuses a clamp on a collider that is none of the scene's.
    pub(crate) fn check_colliders(&self, colliders: &[&str]) -> Result<()> {
        self.clamps.iter().try_for_each(|(name, clamp)| match clamp.collider.as_deref() {
            Some(wanted) if !colliders.contains(&wanted) => {
                let remedy = teem_core::text::suggest(wanted, colliders);
                let error = Error::input(format!("the scene has no collider `{wanted}`"), remedy);
                Err(error.under("collider").under(name).under("clamps"))
            }
            _ => Ok(()),
        })
    }
}
