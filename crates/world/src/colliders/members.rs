//! A collider that is many solids: a ball, or an upright capsule, at each element of a system.

use teem_compute::columns::Read;
use teem_compute::grid::Atlas;
use teem_compute::lane::{Float, Lane, Mask, Routine, Vec3, alone, repeat};
use teem_core::params::up;

use super::spec::ElementsSpec;
use super::sweep::SKIN;
use super::{Hit, Nearest, Path};
use crate::swarm::{Need, POSITION, VELOCITY, around};

/// The atlas's cells, in radii. A point learns of the members within one cell of it.
const CELL: f32 = 4.0;

/// Newton's steps toward one member.
const MAX_ADVANCES: u32 = 24;

impl ElementsSpec {
    pub(super) fn need(&self) -> Need<'_> {
        Need { system: &self.system, cell: CELL * self.radius, is_flat: self.height.is_some(), leads: true }
    }
}

#[derive(Clone)]
pub(super) struct Members {
    pub spec: ElementsSpec,
    /// There is none before the first step.
    pub atlas: Option<Atlas>,
    /// Whether it is the turn of the system that they belong to, which does not meet them.
    pub are_own: bool,
}

impl PartialEq for Members {
    /// They are elsewhere in every step.
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl Members {
    /// The nearest one's surface and velocity. With none nearby, the distance is a lower bound and the rest zero.
    #[inline(always)]
    pub fn nearest<L: Lane>(&self, point: Vec3<L>, active: Mask<L>) -> (Nearest<L>, Vec3<L>) {
        let [distance, x, y, z, vx, vy, vz] =
            alone(&NearestMember(self), active, [point.x, point.y, point.z]);
        (Nearest { distance, normal: Vec3::new(x, y, z) }, Vec3::new(vx, vy, vz))
    }

    #[inline(always)]
    pub fn sweep<L: Lane>(&self, path: Path<L>, active: Mask<L>) -> Hit<L> {
        Hit::from_numbers(alone(&FirstMember(self), active, path.to_numbers()))
    }

    fn atlas(&self) -> Option<&Atlas> {
        self.atlas.as_ref().filter(|_| !self.are_own)
    }

    /// Of the member at `position`.
    fn surface<L: Lane>(&self, position: Vec3<L>, point: Vec3<L>) -> Nearest<L> {
        let (mut offset, radius) = (point - position, self.spec.radius);
        if let Some(height) = self.spec.height {
            offset.z =
                offset.z - offset.z.clamp(Float::param(radius), Float::param(radius.max(height - radius)));
        }
        let (normal, length) =
            offset.direction_or(Vec3::splat(if self.spec.height.is_some() { [1.0, 0.0, 0.0] } else { up() }));
        Nearest { distance: length - Float::param(radius), normal }
    }
}

struct NearestMember<'a>(&'a Members);

impl Routine<3, 7> for NearestMember<'_> {
    fn run<L: Lane>(&self, [x, y, z]: [Float<L>; 3]) -> [Float<L>; 7] {
        let (point, radius) = (Vec3::new(x, y, z), self.0.spec.radius);
        let sight = if self.0.atlas().is_some() { (CELL - 1.0) * radius } else { 1e18 };
        let none = (Nearest { distance: Float::param(sight), normal: Vec3::zero() }, Vec3::zero());
        let (Nearest { distance, normal }, velocity) = self.0.atlas().map_or(none, |atlas| {
            atlas.fold(around(point, Float::param(CELL * radius)), none, |best, member| {
                let own = self.0.surface(member.get(POSITION), point);
                own.distance.lt(best.0.distance).select((own, member.get(VELOCITY)), best)
            })
        });
        [distance, normal.x, normal.y, normal.z, velocity.x, velocity.y, velocity.z]
    }
}

struct FirstMember<'a>(&'a Members);

impl Routine<8, 6> for FirstMember<'_> {
    fn run<L: Lane>(&self, numbers: [Float<L>; 8]) -> [Float<L>; 6] {
        let path = Path::from_numbers(numbers);
        let none = Hit { time: path.duration, ..Hit::none() };
        let Some(atlas) = self.0.atlas() else { return none.to_numbers() };
        let half_way = path.velocity * (path.duration * 0.5);
        let [low, high] =
            around(path.offset + half_way, path.radius + Float::param(self.0.spec.radius + SKIN));
        let first = atlas.fold([low - half_way.abs(), high + half_way.abs()], none, |best, member| {
            let position = member.get(POSITION);
            let (own, _) = repeat(MAX_ADVANCES, Mask::splat(true), Hit::none(), |_, hit| {
                let nearest = self.0.surface(position, path.offset + path.velocity * hit.time);
                let (gap, approach) = path.closing(nearest);
                let (found, time) = (gap.le(SKIN) & approach.gt(0.0), hit.time + gap / approach.max(1e-20));
                let again = !found & approach.gt(0.0) & time.lt(best.time);
                let buried = hit.buried | gap.lt(-SKIN);
                (Hit { found, time: again.select(time, hit.time), normal: nearest.normal, buried }, again)
            });
            Hit { buried: own.buried | best.buried, ..own.found.select(own, best) }
        });
        first.to_numbers()
    }
}
