//! OBJ, PLY and STL.

use glam::{Vec2, Vec3};
use teem_geometry::Alpha;

use crate::files::{MTL, OBJ, STL, areas, assert_near, binary_stl, load, ply, png};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_concave_colored_polygon_reads_alike_from_every_format() {
    let ascii = String::from_utf8(ply("ascii")).unwrap();
    for (path, bytes) in [
        ("ell.obj", OBJ.into()),
        ("ell.obj", utf16(OBJ)),
        ("ell.ply", ply("ascii")),
        ("ell.ply", utf16(&ascii)),
        ("ell.ply", ply("binary_little_endian")),
        ("ell.ply", ply("binary_big_endian")),
    ] {
        let loaded = load(&[(path, &bytes)]).unwrap();
        let areas = areas(&loaded);
        assert_eq!(areas.len(), 4);
        assert_near(areas.iter().sum(), [0.0, 0.0, 3.0]);
        assert!(areas.iter().all(|area| area.z >= 0.0), "{path} folds over: {areas:?}");
        assert_eq!(loaded.model.topology().colors[0], [1.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn stl_is_told_apart_by_its_length() {
    for bytes in [STL.into(), STL.to_uppercase().into(), utf16(STL), binary_stl()] {
        assert_eq!(areas(&load(&[("one.stl", &bytes)]).unwrap()), [Vec3::Z * 3.0]);
    }
}

#[test]
fn materials_are_found_beside_the_model() {
    let glow = png([1, 2, 3, 255]);
    let loaded =
        load(&[("a/ell.obj", OBJ.as_bytes()), ("a/ell.mtl", MTL.as_bytes()), ("a/my glow.png", &glow)])
            .unwrap();
    let topology = loaded.model.topology();
    let material = &loaded.model.materials[topology.sections[0].material];
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    assert_eq!(
        (material.base_color, material.roughness, material.alpha),
        ([0.5, 0.25, 1.0, 0.5], 0.5, Alpha::Blend)
    );
    assert_eq!(material.emissive_texture.as_ref().unwrap().image.get_pixel(0, 0).0, [1, 2, 3, 255]);
    assert_eq!(topology.uvs[0], Vec2::new(0.25, 0.75));
}

#[test]
fn a_missing_library_or_texture_is_a_warning() {
    let given = [("ell.obj", OBJ.as_bytes()), ("ell.mtl", MTL.as_bytes())];
    for (count, missing) in [(1, "ell.mtl"), (2, "my glow.png")] {
        let warnings = load(&given[..count]).unwrap().warnings;
        assert!(matches!(&warnings[..], [warning] if warning.contains(missing)), "{warnings:?}");
    }
}

#[test]
fn made_up_normals_are_smooth_except_at_creases() {
    let roof = |height| format!("v -1 0 0\nv 0 0 {height}\nv 0 1 {height}\nv 1 0 0\nf 1 2 3\nf 2 4 3\n");
    let normals = |height| load(&[("roof.obj", roof(height).as_bytes())]).unwrap().pose(0.0).normals;
    assert_eq!((normals(0.1).len(), normals(1.0).len()), (4, 6));
    assert_near(normals(0.1)[1], [0.0, 0.0, 1.0]);
}

#[test]
fn stray_words_and_other_encodings_are_passed_over() {
    let text =
        [b"# Written by\na mesh tool\n# caf\xE9\n: 4\nVertices: 4\n", OBJ.as_bytes(), b"of file"].concat();
    let loaded = load(&[("ell.obj", &text), ("ell.mtl", b"newmtl Paint #2\nKd 0.5\nillum 2.0")]).unwrap();
    assert_eq!((areas(&loaded).len(), loaded.model.materials[1].base_color), (4, [0.5, 0.5, 0.5, 1.0]));
    assert!(
        matches!(&loaded.warnings[..], [only] if only.contains("4 other statements, from `a` on line 2"))
    );
    let named = [b"solid pi\xE8ce", &STL.as_bytes()[9..], STL.as_bytes()].concat();
    assert_eq!(areas(&load(&[("two.stl", &named)]).unwrap()).len(), 2);
}

#[test]
fn an_opacity_map_cuts_the_color_out() {
    for (mask, alpha) in [([9, 9, 9, 255], 9), ([255, 255, 255, 7], 7)] {
        let library = b"newmtl Paint #2\nmap_Kd color.png\nmap_d mask.png";
        let (color, mask) = (png([1, 2, 3, 255]), png(mask));
        let given =
            [("ell.obj", OBJ.as_bytes()), ("ell.mtl", library), ("color.png", &color), ("mask.png", &mask)];
        let material = load(&given).unwrap().model.materials[1].clone();
        assert_eq!(
            (material.base_color_texture.unwrap().image[(1, 1)].0, material.alpha),
            ([1, 2, 3, alpha], Alpha::Mask(0.5))
        );
    }
}
