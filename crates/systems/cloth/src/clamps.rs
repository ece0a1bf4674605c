//! The vertices that a pin or a clamp holds, and how they move.

use glam::{DVec3, Vec3};
use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Write};
use teem_compute::lane::{self, Float, Lane, Table, Word, when};
use teem_world::World;
use teem_world::colliders::SkinAnchor;

use crate::ClothSpec;
use crate::solver::opaque;
use crate::state::{ClothMesh, POSITION, REMAINDER, VELOCITY};
use crate::tethers::{CLAMPED, FREE, HOLDER};

/// A clamp that starts within the mesh that carries it is lifted out in this many seconds.
const LIFT_TIME: f64 = 0.25;

/// It is lifted by up to this many edges more, so that the edges between its vertices clear a surface that bulges.
const LIFT_MARGIN: f32 = 0.3;

/// The skin stretches an edge of a clamp by about this share at most, which takes up to so many rounds.
const MAX_SKIN_STRAIN: f64 = 0.25;
const STRAIN_ROUNDS: usize = 50;

/// The words that a checkpoint has for each clamped vertex.
const GRIP_WORDS: usize = 15;

/// Where each clamped vertex belongs, in the order of their ids.
pub(crate) struct Clamps {
    grips: Vec<Grip>,
    /// The edges between two vertices that one clamp holds on a skin, as indices of their grips.
    skin_edges: Vec<[usize; 2]>,
}

/// One clamp's hold on one vertex.
struct Grip {
    id: u32,
    /// The clamp's index.
    clamp: usize,
    /// Its place along the axes of the collider that carries it, in meters.
    local: Vec3,
    /// If that collider deforms, its place on the skin instead.
    anchor: Option<SkinAnchor>,
    /// How far that place lies from where the vertex started, in meters.
    lift: Vec3,
}

impl Clamps {
    /// Takes hold of the vertices of a cloth at `center`. `holders` is what [`holders`](crate::tethers::holders) gives.
    pub fn new(
        spec: &ClothSpec,
        mesh: &ClothMesh,
        holders: &[u32],
        center: Vec3,
        world: &World,
        containers: &[String],
    ) -> Self {
        let held =
            (0..).zip(holders).filter_map(|(id, holder)| Some((id, holder.checked_sub(CLAMPED)? as usize)));
        let grip = |(id, clamp)| Grip { id, clamp, local: Vec3::ZERO, anchor: None, lift: Vec3::ZERO };
        let mut grips = Vec::from_iter(held.map(grip));
        for (index, name) in
            spec.clamps.values().enumerate().filter_map(|(index, it)| Some((index, it.collider.as_ref()?)))
        {
            let Some(carrier) = world.collider(name) else { continue };
            let mut own = Vec::from_iter(grips.iter_mut().filter(|grip| grip.clamp == index));
            for grip in &mut own {
                let start = mesh.sheet.point(grip.id).as_vec3() + center;
                if !containers.contains(name) {
                    let clearance = spec.clearance.unwrap_or(spec.thickness);
                    let margin = carrier.way_out(start, clearance).length().min(LIFT_MARGIN * mesh.spacing);
                    grip.lift = carrier.way_out(start, clearance + margin);
                }
                grip.local = carrier.pose().inverse().transform_point3(start + grip.lift);
            }
            let anchors = carrier.skin_anchors(&Vec::from_iter(own.iter().map(|grip| grip.local)));
            own.into_iter()
                .zip(anchors.into_iter().flatten())
                .for_each(|(grip, anchor)| grip.anchor = Some(anchor));
        }
        let on_skin = |id: u32| {
            grips
                .binary_search_by_key(&id, |grip| grip.id)
                .ok()
                .filter(|index| grips[*index].anchor.is_some())
        };
        let skin_edges =
            mesh.stencils.edges.iter().filter_map(|([from, to], _)| Some([on_skin(*from)?, on_skin(*to)?]));
        let skin_edges = skin_edges.filter(|[from, to]| grips[*from].clamp == grips[*to].clamp).collect();
        Self { grips, skin_edges }
    }

    /// The kernel that takes the held vertices to where they belong at `time`, in a step of `dt` seconds.
    pub fn drive(
        &self,
        spec: &ClothSpec,
        mesh: &ClothMesh,
        center: Vec3,
        world: &World,
        [time, dt]: [f64; 2],
    ) -> DriveHeldVertices {
        let carriers =
            Vec::from_iter(spec.clamps.values().map(|clamp| world.collider(clamp.collider.as_ref()?)));
        let target = |grip: &Grip| {
            let place = carriers[grip.clamp].map_or(mesh.sheet.point(grip.id), |carrier| {
                let local = grip.anchor.and_then(|anchor| carrier.follow(&anchor)).unwrap_or(grip.local);
                let unlifted = grip.lift.as_dvec3() * (1.0 - time / LIFT_TIME).max(0.0);
                carrier.pose().as_daffine3().transform_point3(local.as_dvec3()) - center.as_dvec3() - unlifted
            });
            place + Vec3::from(spec.clamps[grip.clamp].offset).as_dvec3()
        };
        let mut places = Vec::from_iter(self.grips.iter().map(target));
        self.limit_strain(&mut places);
        let split = |place: DVec3| {
            [place.as_vec3(), (place - place.as_vec3().as_dvec3()).as_vec3()].map(<[f32; 3]>::from)
        };
        let targets = Vec::from_iter(places.into_iter().flat_map(split));
        DriveHeldVertices { targets: Table::transient(targets.as_flattened()), dt: dt as f32 }
    }

    /// Draws together the neighbors that the skin has parted, as it does where one rides on an arm and the next on the chest.
    fn limit_strain(&self, places: &mut [DVec3]) {
        for _ in 0..STRAIN_ROUNDS {
            let mut is_done = true;
            for &[from, to] in &self.skin_edges {
                let longest = (1.0 + MAX_SKIN_STRAIN)
                    * f64::from(self.grips[from].local.distance(self.grips[to].local));
                let edge = places[to] - places[from];
                let excess = (edge - edge.clamp_length_max(longest)) / 2.0;
                (places[from], places[to]) = (places[from] + excess, places[to] - excess);
                is_done &= excess == DVec3::ZERO;
            }
            if is_done {
                break;
            }
        }
    }

    /// Their bits, for a checkpoint.
    pub fn to_words(&self) -> impl Iterator<Item = u32> {
        self.grips.iter().flat_map(|grip| {
            let vectors = [grip.local, grip.lift].map(|vector| vector.to_array().map(f32::to_bits));
            vectors.into_iter().chain(grip.anchor.map(SkinAnchor::to_words).unwrap_or_default()).flatten()
        })
    }

    /// Takes on the bits of the same cloth's clamps.
    pub fn restore(&mut self, words: &[u32]) {
        for (grip, words) in self.grips.iter_mut().zip(words.chunks_exact(GRIP_WORDS)) {
            let [local, lift, vertices, shares, offset] =
                std::array::from_fn(|index| words.as_chunks().0[index]);
            [grip.local, grip.lift] = [local, lift].map(|bits| Vec3::from(bits.map(f32::from_bits)));
            grip.anchor = grip.anchor.map(|_| SkinAnchor::from_words([vertices, shares, offset]));
        }
    }
}

/// Gives each held vertex its velocity for a step. The input is the attachments.
pub(crate) struct DriveHeldVertices {
    /// For each clamped vertex, its `POSITION` and its `REMAINDER` at the end of the step.
    targets: Table,
    /// The length of the step, in seconds.
    dt: f32,
}

impl MapKernel for DriveHeldVertices {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], vertex: &mut impl Write<L>) {
        let [attachment] = inputs else { unreachable!() };
        let holder = attachment.get(HOLDER);
        let carried = when(
            !holder.lt(CLAMPED),
            lane::Vec3::zero(),
            #[inline(always)]
            || {
                let (mut parts, first) = ([Float::splat(0.0); 6], (holder - CLAMPED) * 6);
                for (word, part) in (0..).zip(&mut parts) {
                    *part = Float::gather(&self.targets, first + word);
                }
                let [x, y, z, dx, dy, dz] = parts;
                let way = opaque(lane::Vec3::new(x, y, z) - vertex.get(POSITION));
                (way + (lane::Vec3::new(dx, dy, dz) - vertex.get(REMAINDER))) * Float::param(1.0 / self.dt)
            },
        );
        vertex.set_masked(!holder.is(FREE), VELOCITY, carried);
    }
}
