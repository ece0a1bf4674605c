//! Files that other programs wrote, against what Blender and trimesh measured in them.

use glam::Vec3;
use teem_core::Folder;
use teem_geometry::{Loaded, ModelSpec, describe};

fn meshes() -> Folder {
    Folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/meshes").into())
}

fn load(path: &str) -> Loaded {
    ModelSpec::named(path).load(&meshes()).unwrap()
}

fn area_and_volume(loaded: &Loaded) -> (f32, f32) {
    let (topology, pose) = (loaded.model.topology(), loaded.pose(0.0));
    let corners =
        topology.triangles.iter().map(|triangle| triangle.map(|corner| pose.positions[corner as usize]));
    corners.fold((0.0, 0.0), |(area, volume), [a, b, c]| {
        (area + (b - a).cross(c - a).length() / 2.0, volume + a.dot(b.cross(c)) / 6.0)
    })
}

#[test]
fn closed_meshes_have_their_area_and_volume() {
    for (path, area, volume) in [
        ("obj/spot_low_resolution.obj", 5.528, 0.67973),
        ("obj/torus.obj", 9.837, 1.2188),
        ("obj/wingnut.obj", 62.43, 22.097),
        ("obj/Primitive_Stairs.obj", 82.0, 36.0),
        ("ply/spot.ply", 5.7095, 0.71826),
        ("derived/spot_ascii.stl", 8.2266, 0.86218),
        ("derived/spot_binary_solid_header.stl", 8.2266, 0.86218),
        ("derived/spot_negative_scale.glb", 2.0 * 8.2266, 2.0 * 0.86218),
    ] {
        let measured = area_and_volume(&load(path));
        assert!((measured.0 / area - 1.0).abs() < 1e-3, "{path}: {measured:?}");
        assert!((measured.1 / volume - 1.0).abs() < 1e-3, "{path}: {measured:?}");
    }
}

#[test]
fn animated_models_are_where_blender_has_them() {
    for (path, min, max) in [
        ("gltf/CesiumMan.glb", [-0.406, 0.017, -0.19], [0.372, 1.502, 0.255]),
        ("gltf/Fox/Fox.gltf", [-20.62, -0.131, -85.598], [11.595, 75.87, 65.388]),
        ("gltf/AnimatedMorphCube/AnimatedMorphCube.gltf", [-1.0; 3], [1.0, 1.0, 0.561]),
        ("gltf/AnimatedMorphSphere/AnimatedMorphSphere.gltf", [-1.072, -1.0, -1.0], [1.072, 1.0, 1.0]),
    ] {
        let description = describe(&meshes(), path, Some(0.5)).unwrap();
        let [low, high] = description.bounds.map(Vec3::from);
        let tolerance = 1e-3 * (high - low).max_element();
        assert!(low.abs_diff_eq(min.into(), tolerance), "{path}: {description:?}");
        assert!(high.abs_diff_eq(max.into(), tolerance), "{path}: {description:?}");
    }
}

#[test]
fn one_model_has_the_same_colors_and_axes_in_obj_and_ply() {
    let painted = |path: &str| {
        let loaded = load(path);
        loaded.pose(0.0).positions.into_iter().zip(loaded.model.topology().colors).collect::<Vec<_>>()
    };
    let obj = painted("derived/spot_colours.obj");
    for (position, color) in
        ["ascii", "binary"].into_iter().flat_map(|it| painted(&format!("derived/spot_colours_{it}.ply")))
    {
        let (_, twin) = obj.iter().find(|(other, _)| other.distance(position) < 1e-4).unwrap();
        assert!(glam::Vec4::from(color).abs_diff_eq((*twin).into(), 0.01), "{color:?} against {twin:?}");
    }
}

#[test]
fn embedded_and_external_textures_decode() {
    for path in ["gltf/CesiumMan.glb", "gltf/Fox/Fox.gltf"] {
        let loaded = load(path);
        assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
        assert!(loaded.model.materials[0].base_color_texture.as_ref().unwrap().image.width() >= 256);
    }
}
