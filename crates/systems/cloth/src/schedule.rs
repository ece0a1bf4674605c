//! How finely a step is divided.
//!
//! Explicit integration is stable while the square of a pass's length, times the greatest eigenvalue of stiffness over
//! mass, stays below a bound. Gershgorin's theorem limits that eigenvalue by sums over each vertex's stencils.

use glam::DVec3;

use crate::ClothSpec;
use crate::sheet::Sheet;
use crate::stencils::Stencils;

/// Springs act on positions this share of a pass ahead, which damps the waves that are a few edges long.
pub(crate) const LOOK_AHEAD: f32 = 0.2;

/// The bound on that product, a little below `4 / (1 + 2 LOOK_AHEAD)`.
const STABILITY: f64 = 2.7;

/// The passes in a scene's `substeps`.
const PASSES_IN_SUBSTEP: u32 = 2;

/// The fewest and the most passes in a second.
const PASS_RATES: [f64; 2] = [1200.0, 120_000.0];

/// How often contacts and forces are found anew, in 1/s.
const INTERVAL_RATE: f64 = 240.0;

/// With nothing to touch, an interval has at least this many passes.
const FREE_PASSES: u32 = 8;

/// The greatest speed of a wave along the threads, in m/s. A meter of such cloth stretches by 0.006 % under its weight.
const FASTEST_WAVE: f64 = 400.0;

/// How stretch, shear and bending share the bound where it is too low for all of them.
const PRIORITIES: DVec3 = DVec3::new(8.0, 1.0, 1.5);

/// Vertices among small triangles are made heavier, by up to this share of the whole mass, so that a few slivers do not
/// shorten every pass.
const ADDED_MASS: f64 = 0.02;

/// Hinges are weakened where they would be this many times as quick as at nine vertices in ten.
const QUICKEST_HINGE: f64 = 2.0;

/// The kinematic viscosity with which the threads rub on one another as they stretch and shear, in m²/s.
const VISCOSITY: f64 = 0.01;

/// The ratio of the damping of bending to its stiffness, in seconds.
const BENDING_LAG: f64 = 0.03;

/// The masses of a mesh's vertices, and how quickly they can vibrate.
pub(crate) struct Inertia {
    /// Each vertex's mass at unit density, in m².
    pub areas: Vec<f64>,
    /// The bound on the eigenvalues for a unit of stretch, shear and bending stiffness over density, in 1/m² or 1/m⁴.
    bounds: DVec3,
    /// See [`Stencils::quads`].
    quads: f64,
}

impl Inertia {
    /// Works the masses out, and weakens the hinges of slivers.
    pub fn new(sheet: &Sheet, stencils: &mut Stencils) -> Self {
        let mut areas = vec![0.0; sheet.points.len()];
        for triangle in &sheet.triangles {
            // A grid's diagonals all lean one way, which must not make two of its corners heavier.
            let sides = sheet.sides(*triangle);
            for (corner, id) in triangle.iter().enumerate() {
                let is_right = sides[(corner + 1) % 3] > sides[corner].max(sides[(corner + 2) % 3]);
                let share = sheet.lattice.map_or(1.0 / 3.0, |_| if is_right { 0.5 } else { 0.25 });
                areas[*id as usize] += share * sheet.area(*triangle);
            }
        }
        let sums = row_sums(stencils, areas.len());
        let rates = |areas: &[f64], sums: &[DVec3]| {
            Vec::from_iter(areas.iter().zip(sums).map(|(area, sum)| *sum / area.max(f64::MIN_POSITIVE)))
        };
        let added = |rate: f64| {
            areas.iter().zip(&sums).map(|(area, sum)| (sum.x / rate - area).max(0.0)).sum::<f64>()
        };
        let mut rate =
            1.5 * percentile(rates(&areas, &sums).iter().map(|rate| rate.x), 50).max(f64::MIN_POSITIVE);
        let allowed = ADDED_MASS * areas.iter().sum::<f64>();
        while added(rate) > allowed {
            rate *= 1.1;
        }
        areas.iter_mut().zip(&sums).for_each(|(area, sum)| *area = area.max(sum.x / rate));

        let quickness = rates(&areas, &sums);
        let limit = QUICKEST_HINGE * percentile(quickness.iter().map(|rate| rate.z), 90);
        for bend in stencils.bends.iter_mut().filter(|_| limit > 0.0) {
            let quickest = bend.terms().map(|(id, _)| quickness[id as usize].z).fold(limit, f64::max);
            bend.shares[2] *= (limit / quickest) as f32;
        }
        let bounds =
            rates(&areas, &row_sums(stencils, areas.len())).into_iter().fold(DVec3::ZERO, DVec3::max);
        Self { areas, bounds, quads: stencils.quads }
    }
}

/// For each vertex, the sum of the magnitudes in its row of each of the three stiffness matrices.
fn row_sums(stencils: &Stencils, count: usize) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; count];
    for stencil in stencils.links.iter().chain(&stencils.bends) {
        let total: f32 = stencil.factors.iter().map(|factor| factor.abs()).sum();
        for (id, factor) in stencil.terms() {
            sums[id as usize] += glam::Vec3::from(stencil.shares).as_dvec3().max(DVec3::ZERO)
                * f64::from(factor.abs() * total);
        }
    }
    sums
}

pub(crate) fn percentile(values: impl Iterator<Item = f64>, percent: usize) -> f64 {
    let mut values = Vec::from_iter(values);
    let rank = values.len() * percent / 100;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// The parts of a step, and the material as the solver takes it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Schedule {
    /// The intervals in a step. Contacts and forces are found once in each.
    pub intervals: u32,
    /// The passes in an interval.
    pub passes: u32,
    /// The length of a pass, in seconds.
    pub pass: f32,
    /// The stretch, shear and bending stiffness over the density, in m²/s² or m⁴/s².
    pub stiffness: glam::Vec3,
    /// The damping of stretch, shear and bending over the density, in m²/s or m⁴/s.
    pub damping: glam::Vec3,
    /// Whether there are too few passes for the material's stretch stiffness.
    pub is_softened: bool,
}

impl Schedule {
    /// Divides a step of `dt` seconds, for a cloth that may or may not touch anything.
    pub fn new(spec: &ClothSpec, inertia: &Inertia, dt: f64, may_touch: bool) -> Self {
        let material = spec.material_params();
        let stated = glam::vec3(material.stretch, material.shear, material.bending).as_dvec3()
            / f64::from(material.density);
        let mut wanted = stated.min(DVec3::splat(FASTEST_WAVE.powi(2)).with_z(f64::MAX));
        // Its diagonals draw a quad in sideways as it is pulled, which leaves it `k - shear² / k` of its threads' `k`.
        wanted.x =
            (wanted.x + (wanted.x * wanted.x + 4.0 * inertia.quads * wanted.y * wanted.y).sqrt()) / 2.0;
        // A scene's `dt` may be written with eight digits.
        let count = |rate: f64| (dt * rate - 1e-3).ceil().max(1.0) as u32;
        let needed = count(
            (wanted.dot(inertia.bounds) / STABILITY).sqrt().clamp(PASS_RATES[0], PASS_RATES[1]) * 1.001,
        );
        let total = spec.substeps.map_or(needed, |substeps| needed.min(PASSES_IN_SUBSTEP * substeps));
        let intervals =
            count(INTERVAL_RATE).min(if may_touch { total } else { (total / FREE_PASSES).max(1) });
        let passes = total.div_ceil(intervals);
        let (interval, pass) = (dt / f64::from(intervals), dt / f64::from(intervals * passes));

        let bounds = inertia.bounds.max(DVec3::splat(f64::MIN_POSITIVE));
        let demands = wanted * bounds;
        let granted = share_out(demands, STABILITY / (pass * pass));
        let is_softened = granted.x < demands.x;
        // Damping is applied once an interval, and is stable up to a product of 2. A softened cloth with nothing to
        // lie on has about as much from its look-ahead.
        let viscosity = VISCOSITY.min(1.2 / (interval * (bounds.x + bounds.y)));
        let damping =
            DVec3::splat(viscosity).with_z((BENDING_LAG * wanted.z).min(0.6 / (interval * bounds.z)));
        let is_damped = may_touch || !is_softened;
        Self {
            intervals,
            passes,
            pass: pass as f32,
            stiffness: (granted / bounds).as_vec3(),
            damping: if is_damped { damping.as_vec3() } else { glam::Vec3::ZERO },
            is_softened,
        }
    }

    /// The length of an interval, in seconds.
    pub fn interval(&self) -> f32 {
        self.pass * self.passes as f32
    }
}

/// Meets the demands as far as `budget` goes. What one needs less than its priority gives it goes to the others.
fn share_out(demands: DVec3, budget: f64) -> DVec3 {
    if demands.element_sum() <= budget {
        return demands;
    }
    (0..3).fold(DVec3::ZERO, |granted, _| {
        let unmet = DVec3::select(granted.cmplt(demands), PRIORITIES, DVec3::ZERO);
        (granted + unmet * (budget - granted.element_sum()) / unmet.element_sum()).min(demands)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{self, assert_near};

    fn inertia(sheet: &Sheet) -> Inertia {
        Inertia::new(sheet, &mut Stencils::new(sheet))
    }

    #[test]
    fn a_grid_keeps_its_mass_and_a_wave_crosses_about_half_an_edge_in_a_pass() {
        let inertia = inertia(&fixtures::grid([41, 41], [1.0; 2]));
        assert_near(inertia.areas.iter().sum(), 1.0, 1e-9);
        let schedule = Schedule::new(&ClothSpec::default(), &inertia, 1.0 / 60.0, true);
        assert!(!schedule.is_softened);
        assert_near(schedule.stiffness.x.into(), 3000.0 / 0.15, 3.0);
        assert_near(f64::from(schedule.pass) * (3000.0_f64 / 0.15).sqrt() * 40.0, 0.57, 0.02);
    }

    #[test]
    fn too_few_substeps_soften_stretch_and_spare_a_small_bending_stiffness() {
        let inertia = inertia(&fixtures::grid([41, 41], [1.0; 2]));
        let spec = ClothSpec { substeps: Some(10), ..ClothSpec::default() };
        let schedule = Schedule::new(&spec, &inertia, 1.0 / 60.0, true);
        assert!(schedule.is_softened && schedule.intervals * schedule.passes == 20);
        assert_near(f64::from(schedule.stiffness.z) * 0.15 / 1e-5, 1.0, 1e-5);
        let product = schedule.stiffness.as_dvec3().dot(inertia.bounds) * f64::from(schedule.pass).powi(2);
        assert_near(product, STABILITY, 1e-4);
    }

    #[test]
    fn a_sliver_adds_little_mass_and_few_passes() {
        let (clean, mut sliver) = (fixtures::irregular(20), fixtures::irregular(20));
        sliver.points[210] = sliver.points[211].lerp(sliver.points[210], 0.002);
        let [clean, sliver] = [clean, sliver].map(|sheet| inertia(&sheet));
        assert!(sliver.areas.iter().sum::<f64>() < 1.021 * clean.areas.iter().sum::<f64>());
        assert!(sliver.bounds.cmplt(3.0 * clean.bounds).all(), "{} against {}", sliver.bounds, clean.bounds);
    }
}
