//! Sampling and simplifying.

use glam::Vec3;
use teem_geometry::{Sampler, built_in};

use crate::files::{Gltf, OBJ, corners, load};

#[test]
fn samples_are_uniform_over_unequal_triangles() {
    const SIDE: usize = 8;
    const PER_CELL: usize = 1000;
    let loaded = load(&[("ell.obj", OBJ.as_bytes())]).unwrap();
    let (topology, pose) = (loaded.model.topology(), loaded.pose(0.0));
    let sampler = Sampler::new(&topology, &pose).unwrap();
    let mut counts = [0; SIDE * SIDE];
    for id in 0..48 * PER_CELL as u64 {
        let cell = sampler.point(7, id).interpolate(&topology, &pose.positions) * (SIDE as f32 / 2.0);
        counts[cell.y as usize * SIDE + cell.x as usize] += 1;
    }
    counts.sort_unstable();
    assert_eq!((sampler.area(), counts[15]), (3.0, 0));
    let chi_square: f64 =
        counts[16..].iter().map(|count| (*count as f64 - PER_CELL as f64).powi(2) / PER_CELL as f64).sum();
    // The 0.1% and 99.9% points for 47 degrees of freedom.
    assert!((22.6..82.7).contains(&chi_square), "{chi_square}");
    assert_ne!(sampler.point(7, 0), sampler.point(8, 0));
}

#[test]
fn a_sample_keeps_its_spot_as_the_surface_moves() {
    let model = Gltf::rigged().load().unwrap().model;
    let (topology, rest, lifted) = (model.topology(), model.pose(None, 0.0), model.pose(Some(1), 3.0));
    let sampler = Sampler::new(&topology, &rest).unwrap();
    for point in (0..100).map(|id| sampler.point(1, id)) {
        let [before, after] = [&rest, &lifted].map(|pose| point.interpolate(&topology, &pose.positions));
        assert!(after.abs_diff_eq(before + 2.0 * before.y * Vec3::Z, 1e-6));
    }
}

#[test]
fn fewer_triangles_keep_the_shape() {
    let model = built_in::model("torus-knot").unwrap();
    let (topology, pose) = (model.topology(), model.pose(None, 0.0));
    let volume =
        |topology| corners(topology, &pose).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum::<f32>();
    let (fine, coarse) = (topology.simplified(&pose, 1500), topology.simplified(&pose, 100));
    assert!((1400..=1500).contains(&fine.0.triangles.len()));
    assert!((20..=100).contains(&coarse.0.triangles.len()));
    assert!((volume(&fine.0) / volume(&topology) - 1.0).abs() < 0.15);
    assert!(0.0 < fine.1 && fine.1 < coarse.1);
}
