//! Which birds are of which species, and each species' parameters.

use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};

use crate::FlockSpec;
use crate::spec::SpeciesSpec;

/// One species' parameters, with the defaults filled in. See [`SpeciesSpec`].
struct SpeciesParams {
    /// The species' first id, and its number of birds.
    ids: [u32; 2],
    neighbor_radius: f32,
    separation_radius: f32,
    cohesion: f32,
    alignment: f32,
    separation: f32,
    speed_limits: [f32; 2],
    max_acceleration: f32,
    radius: f32,
    color: [f32; 3],
    flap_rate: f32,
}

teem_compute::lanes! {
    /// The parameters of each bird's species, in lanes.
    pub(crate) struct BirdParams<L> {
        /// The first id of its species, and that species' number of birds.
        pub species_ids: (Word<L>, Word<L>),
        pub neighbor_radius: Float<L>,
        pub separation_radius: Float<L>,
        pub cohesion: Float<L>,
        pub alignment: Float<L>,
        pub separation: Float<L>,
        pub min_speed: Float<L>,
        pub max_speed: Float<L>,
        pub max_acceleration: Float<L>,
        pub radius: Float<L>,
        pub color: Vec3<L>,
        pub flap_rate: Float<L>,
    }
}

/// The species in a flock, in order of id: the flock's own, the other prey, the predators.
pub(crate) struct Species {
    kinds: Vec<SpeciesParams>,
    /// The number of birds that are not predators.
    pub prey: u32,
    pub total: u32,
}

impl Species {
    /// `count` is the number of birds of the flock's own species.
    pub fn new(spec: &FlockSpec, count: u32) -> Self {
        let own = SpeciesParams {
            ids: [0, count],
            neighbor_radius: spec.neighbor_radius,
            separation_radius: spec.separation_radius,
            cohesion: spec.cohesion,
            alignment: spec.alignment,
            separation: spec.separation,
            speed_limits: spec.speed_limits.0,
            max_acceleration: spec.max_acceleration,
            radius: spec.radius,
            color: spec.color.linear(),
            flap_rate: spec.flap_rate,
        };
        let mut species = Self { kinds: vec![own], prey: count, total: count };
        for predators in [false, true] {
            for other in spec.species.values().filter(|other| other.predator == predators) {
                species.kinds.push(species.kinds[0].overridden(other, species.total));
                species.total += other.count;
                species.prey += if predators { 0 } else { other.count };
            }
        }
        species
    }

    /// Each species' first id, and the bits of its color and of its radius.
    pub fn looks(&self) -> impl Iterator<Item = [u32; 5]> {
        self.kinds.iter().map(|SpeciesParams { ids, color: [red, green, blue], radius, .. }| {
            [ids[0], red.to_bits(), green.to_bits(), blue.to_bits(), radius.to_bits()]
        })
    }

    /// Whether the flock has more than one species.
    #[inline(always)]
    pub fn are_mixed(&self) -> bool {
        self.kinds.len() > 1
    }

    /// The greatest distance at which any bird reacts to a neighbor, in meters.
    pub fn search_radius(&self) -> f32 {
        self.kinds.iter().map(|kind| kind.neighbor_radius.max(kind.separation_radius)).fold(0.0, f32::max)
    }

    /// The greatest distance at which any bird keeps away from another, in meters.
    pub fn separation_radius(&self) -> f32 {
        self.kinds.iter().map(|kind| kind.separation_radius).fold(0.0, f32::max)
    }

    #[inline(always)]
    pub fn is_predator<L: Lane>(&self, id: Word<L>) -> Mask<L> {
        !id.lt(Word::param(self.prey))
    }

    #[inline(always)]
    pub fn params<L: Lane>(&self, id: Word<L>) -> BirdParams<L> {
        let mut params = self.kinds[0].params();
        for kind in &self.kinds[1..] {
            params = id.lt(Word::param(kind.ids[0])).select(params, kind.params());
        }
        params
    }
}

impl SpeciesParams {
    fn overridden(&self, spec: &SpeciesSpec, first_id: u32) -> Self {
        Self {
            ids: [first_id, spec.count],
            neighbor_radius: spec.neighbor_radius.unwrap_or(self.neighbor_radius),
            separation_radius: spec.separation_radius.unwrap_or(self.separation_radius),
            cohesion: spec.cohesion.unwrap_or(self.cohesion),
            alignment: spec.alignment.unwrap_or(self.alignment),
            separation: spec.separation.unwrap_or(self.separation),
            speed_limits: spec.speed_limits.map_or(self.speed_limits, |limits| limits.0),
            max_acceleration: spec.max_acceleration.unwrap_or(self.max_acceleration),
            radius: spec.radius.unwrap_or(self.radius),
            color: spec.color.map_or(self.color, |color| color.linear()),
            flap_rate: spec.flap_rate.unwrap_or(self.flap_rate),
        }
    }

    #[inline(always)]
    fn params<L: Lane>(&self) -> BirdParams<L> {
        BirdParams {
            species_ids: (Word::param(self.ids[0]), Word::param(self.ids[1])),
            neighbor_radius: Float::param(self.neighbor_radius),
            separation_radius: Float::param(self.separation_radius),
            cohesion: Float::param(self.cohesion),
            alignment: Float::param(self.alignment),
            separation: Float::param(self.separation),
            min_speed: Float::param(self.speed_limits[0]),
            max_speed: Float::param(self.speed_limits[1]),
            max_acceleration: Float::param(self.max_acceleration),
            radius: Float::param(self.radius),
            color: Vec3::param(self.color),
            flap_rate: Float::param(self.flap_rate),
        }
    }
}
