//! The example cylinder, and the triangles that shapes get by default, against closed forms.

use std::f32::consts::PI;

use glam::Vec3;
use teem_geometry::{Bounds, Mesh};

use super::tessellate::nearest_at;
use super::{AnalyticShape, cuboid, cylinder, sphere};

const ROTATION: [f32; 3] = [20.0, -35.0, 50.0];
const CYLINDER: cylinder::Spec = cylinder::Spec { radius: 1.0, length: 4.0, rotation: ROTATION };

/// Checks the enclosed volume and the area to one percent. The volume is right only if the triangles face outward.
fn assert_measures(mesh: &Mesh, volume: f32, area: f32) {
    let corners =
        || mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.positions[corner as usize]));
    let found_volume: f32 = corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    let found_area: f32 = corners().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    assert!((found_volume / volume - 1.0).abs() < 0.01, "the volume is {found_volume}, not {volume}");
    assert!((found_area / area - 1.0).abs() < 0.01, "the area is {found_area}, not {area}");
}

#[test]
fn a_cylinder_is_nearest_at_its_side_its_end_or_its_rim() {
    let (solid, axes) = (CYLINDER.prepare(), CYLINDER.axes());
    for (place, distance, normal) in [
        (Vec3::new(3.0, 4.0, 1.0), 4.0, Vec3::new(0.6, 0.8, 0.0)),
        (Vec3::new(0.3, 0.2, -5.0), 3.0, Vec3::NEG_Z),
        (Vec3::new(0.0, 4.0, 6.0), 5.0, Vec3::new(0.0, 0.6, 0.8)),
        (Vec3::new(-0.75, 0.0, 0.5), -0.25, Vec3::NEG_X),
        (Vec3::new(0.1, 0.0, 1.9), -0.1, Vec3::Z),
    ] {
        let (found_distance, found_normal) = nearest_at(&solid, axes * place);
        assert!((found_distance - distance).abs() < 1e-5, "{place} is {found_distance} m away");
        assert!(found_normal.abs_diff_eq(axes * normal, 1e-5), "{place} has the normal {found_normal}");
    }
}

#[test]
fn default_triangles_cover_a_cylinder_in_its_own_axes() {
    let mesh = CYLINDER.triangles();
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        let beyond = (position.truncate().length() - 1.0).max(position.z.abs() - 2.0);
        assert!(beyond.abs() < 1e-4, "{position} is off the surface");
        assert!(normal.is_normalized() && normal.dot(*position) > 0.0, "{position} has the normal {normal}");
    }
    assert!(Bounds::of(mesh.positions.iter().copied()).size().abs_diff_eq(Vec3::new(2.0, 2.0, 4.0), 1e-4));
    assert_measures(&mesh, 4.0 * PI, 10.0 * PI);
}

#[test]
fn default_triangles_cover_a_sphere_and_a_thin_box() {
    assert_measures(&sphere::Spec { radius: 3.0, rotation: ROTATION }.triangles(), 36.0 * PI, 36.0 * PI);
    assert_measures(&cuboid::Spec { size: [10.0, 2.0, 0.1], rotation: ROTATION }.triangles(), 2.0, 42.4);
}
