//! A gold trefoil of 1 m, which is the (2, 3) torus knot.

use glam::{Vec3, vec3};

use super::builder::{Finish, ModelBuilder};
use super::cos_sin;
use super::shape::Loft;
use crate::{Bounds, Model};

pub(super) fn model() -> Model {
    const RINGS: u16 = 180;
    const SIDES: u16 = 18;
    let ring = |ring: u16| {
        let along = f32::from(ring % RINGS) / f32::from(RINGS);
        let [behind, center, ahead] = [-0.005, 0.0, 0.005].map(|step| curve(along + step));
        let across = (ahead - behind).cross(ahead + behind - 2.0 * center).normalize();
        let inward = across.cross(ahead - behind).normalize();
        let outline = (0..SIDES).map(|side| 0.085 * cos_sin(f32::from(side) / f32::from(SIDES)));
        outline.map(|out| center + inward * out.x + across * out.y).collect()
    };
    let tube = Loft((0..=RINGS).map(ring).collect());
    let lowest = Bounds::of(tube.0.iter().flatten().copied()).min.z;
    let mut builder = ModelBuilder::new(0, 0.0);
    builder.add((Finish::Metal, 0xFF_D98C), tube.at(0.0, 0.0, -lowest));
    builder.finish()
}

fn curve(along: f32) -> Vec3 {
    let [once, twice, thrice] = [1.0, 2.0, 3.0].map(|turns| cos_sin(turns * along));
    0.155 * vec3(0.8 * thrice.y, once.y + 2.0 * twice.y, once.x - 2.0 * twice.x)
}
