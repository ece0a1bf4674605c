//! What each thing in a frame becomes in USD.

use std::io::Result;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use teem_core::attributes::Attribute;
use teem_core::view::{ARROWHEAD, Drawing, Element, Elements, Instances};
use teem_geometry::{Bounds, built_in};

use super::layer::{Layer, List, Names};
use super::materials;
use crate::cloth::ClothTriangles;
use crate::{Collider, ColliderShape, Frame, Scenery, Triangles};

pub(super) const ROOT: &str = "Teem";

/// The sides of a full-frame sensor that is cut to 16 by 9, in millimeters.
const APERTURE: [f64; 2] = [36.0, 20.25];

/// A system's colors in the first frame. Blender drops an instance's own color, so each of these has a prototype.
pub(super) struct Palette(Vec<[f32; 3]>);

impl Palette {
    /// The most colors in a palette, which is enough for a rack of balls.
    const MOST: usize = 16;

    pub fn of(elements: &Elements) -> Self {
        let mut colors = Vec::new();
        for element in elements.iter() {
            colors.extend(
                (colors.len() < Self::MOST && !colors.contains(&element.color)).then_some(element.color),
            );
        }
        Self(if colors.is_empty() { vec![[0.5; 3]] } else { colors })
    }

    fn nearest(&self, color: [f32; 3]) -> u32 {
        let distances = self.0.iter().map(|own| Vec3::from(*own).distance_squared(color.into()));
        (0..).zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }
}

/// Everything lies under a root at the simulation's origin, since USD's points are `f32` too.
pub(super) fn write(layer: &mut Layer, frame: &Frame, scenery: &Scenery, palettes: &[Palette]) -> Result<()> {
    let origin = DVec3::from(scenery.origin);
    layer.prim("Xform", ROOT, ROOT, |layer| {
        layer.fixed("double3 xformOp:translate", scenery.origin)?;
        layer.fixed("uniform token[] xformOpOrder", r#"["xformOp:translate"]"#)?;
        layer.prim("Camera", "Camera", "Camera", |layer| {
            layer.fixed("float horizontalAperture", APERTURE[0])?;
            layer.fixed("float verticalAperture", APERTURE[1])?;
            layer.fixed("float2 clippingRange", [0.01, 10_000.0])?;
            layer.animated("float focalLength", APERTURE[1] / 2.0 / scenery.slope)?;
            transform(layer, scenery.camera, origin)
        })?;
        layer.prim("Scope", "Colliders", "Colliders", |layer| {
            let mut names = Names::default();
            scenery.colliders.iter().try_for_each(|it| collider(layer, &names.take(&it.name), it, origin))
        })?;
        let mut systems = frame.systems.iter().zip(system_names(frame)).zip(palettes);
        systems.try_for_each(|(((label, elements), name), palette)| {
            system(layer, [&name, label], elements, palette, origin)
        })
    })
}

/// The name of each system's prim.
pub(super) fn system_names(frame: &Frame) -> Vec<String> {
    let mut names = Names::default();
    let labels =
        ["Camera", "Colliders"].into_iter().chain(frame.systems.iter().map(|(label, _)| label.as_str()));
    labels.map(|label| names.take(label)).collect::<Vec<_>>().split_off(2)
}

fn transform(layer: &mut Layer, place: DAffine3, origin: DVec3) -> Result<()> {
    layer.fixed("uniform token[] xformOpOrder", r#"["xformOp:transform"]"#)?;
    // USD multiplies row vectors, so its rows are these columns.
    let matrix = DMat4::from(DAffine3::from_translation(-origin) * place);
    layer.animated("matrix4d xformOp:transform", matrix.to_cols_array_2d())
}

fn collider(layer: &mut Layer, name: &str, collider: &Collider, origin: DVec3) -> Result<()> {
    let kind = match collider.shape {
        ColliderShape::Sphere(_) => "Sphere",
        ColliderShape::Cube => "Cube",
        ColliderShape::Capsule { .. } => "Capsule",
        ColliderShape::Mesh(_) | ColliderShape::Deforming(..) => "Mesh",
    };
    layer.prim(kind, name, &collider.name, |layer| {
        layer.fixed("color3f[] primvars:displayColor", List([collider.color]))?;
        layer
            .fixed("token visibility", if collider.is_visible { "\"inherited\"" } else { "\"invisible\"" })?;
        transform(layer, collider.place, origin)?;
        match &collider.shape {
            ColliderShape::Sphere(radius) => layer.animated("double radius", *radius),
            ColliderShape::Cube => layer.fixed("double size", 1.0),
            ColliderShape::Capsule { radius, length } => {
                layer.animated("double radius", *radius)?;
                layer.animated("double height", *length)
            }
            ColliderShape::Mesh(triangles) => mesh(layer, triangles),
            ColliderShape::Deforming(triangles, points) => {
                layer.animated("point3f[] points", List(points.iter().map(Vec3::to_array)))?;
                faces(layer, &triangles.corners)
            }
        }
    })
}

fn mesh(layer: &mut Layer, Triangles { points, corners }: &Triangles) -> Result<()> {
    layer.fixed("point3f[] points", List(points.iter().map(Vec3::to_array)))?;
    faces(layer, corners)
}

fn faces(layer: &mut Layer, corners: &[[u32; 3]]) -> Result<()> {
    flat_and_two_sided(layer)?;
    layer.fixed("int[] faceVertexCounts", List(corners.iter().map(|_| 3u32)))?;
    layer.fixed("int[] faceVertexIndices", List(corners.as_flattened().iter().copied()))
}

fn flat_and_two_sided(layer: &mut Layer) -> Result<()> {
    layer.fixed("uniform token subdivisionScheme", "\"none\"")?;
    layer.fixed("uniform bool doubleSided", "1")
}

fn system(
    layer: &mut Layer,
    [name, label]: [&str; 2],
    elements: &Elements,
    palette: &Palette,
    root: DVec3,
) -> Result<()> {
    // A system that lies kilometers from the root keeps its own origin.
    let own = DVec3::from(elements.origin());
    let origin = if own.distance(root) < 2000.0 { root } else { own };
    let positions = || elements.iter().map(|element| (DVec3::from(element.position) - origin).as_vec3());
    let points = List(positions().map(<[f32; 3]>::from));
    let ids = List(elements.iter().map(|element| element.id));
    let kind = match elements.drawing() {
        Drawing::Sprites(_) => "Points",
        Drawing::Mesh(_) => "Mesh",
        _ => "PointInstancer",
    };
    let triangles = ClothTriangles::of(elements);
    let schemas = if triangles.is_some() { materials::BINDING } else { "" };
    layer.prim_with(kind, name, label, schemas, |layer| {
        if origin != root {
            layer.fixed("double3 xformOp:translate", (origin - root).to_array())?;
            layer.fixed("uniform token[] xformOpOrder", r#"["xformOp:translate"]"#)?;
        }
        layer.animated("vector3f[] velocities", List(elements.iter().map(|element| element.velocity)))?;
        layer.per_point("color3f[] primvars:displayColor", elements.iter().map(|element| element.color))?;
        layer.per_point("float[] primvars:displayOpacity", elements.iter().map(|element| element.opacity))?;
        layer.per_point("float[] primvars:age", elements.iter().map(|element| element.age))?;
        layer.per_point("int[] primvars:id", elements.iter().map(|element| short_id(element.id)))?;
        for Attribute { name, width, numbers, .. } in elements.attributes() {
            let declaration =
                format!("{}[] primvars:{name}", ["float", "float2", "float3", "float4"][width - 1]);
            match width {
                1 => layer.per_point(&declaration, numbers.iter().copied()),
                2 => layer.per_point(&declaration, numbers.as_chunks::<2>().0.iter().copied()),
                3 => layer.per_point(&declaration, numbers.as_chunks::<3>().0.iter().copied()),
                _ => layer.per_point(&declaration, numbers.as_chunks::<4>().0.iter().copied()),
            }?;
        }
        if kind == "PointInstancer" {
            layer.animated("point3f[] positions", points)?;
            layer.animated("int64[] ids", ids)?;
            return instances(layer, name, elements, palette);
        }
        let reach = Vec3::splat(elements.iter().map(|element| element.radius).fold(0.0, f32::max));
        let Bounds { min, max } = Bounds::of(positions().chain(elements.is_empty().then_some(Vec3::ZERO)));
        layer.animated("float3[] extent", List([min - reach, max + reach].map(<[f32; 3]>::from)))?;
        layer.animated("point3f[] points", points)?;
        if let Some(triangles) = &triangles {
            cloth(layer, triangles)?;
            return materials::write(layer, name, triangles);
        }
        layer.animated("int64[] ids", ids)?;
        layer.per_point("float[] widths", elements.iter().map(|element| 2.0 * element.radius))
    })
}

/// Blender drops `ids`, and its integers have 31 bits and a sign. Only a sub-emitter's ids need more.
fn short_id(id: u64) -> u32 {
    (id as u32).wrapping_add(((id >> 32) as u32).wrapping_mul(0x9E37_79B9)) & i32::MAX as u32
}

fn cloth(layer: &mut Layer, ClothTriangles { fabric, vertices, corners, .. }: &ClothTriangles) -> Result<()> {
    flat_and_two_sided(layer)?;
    layer.animated("int[] faceVertexCounts", List(corners.iter().step_by(3).map(|_| 3u32)))?;
    layer.animated("int[] faceVertexIndices", List(corners.iter().copied()))?;
    // USD's second coordinate runs upward.
    let coordinates = List(fabric.topology.uvs.iter().map(|uv| [uv.x, 1.0 - uv.y]));
    layer.fixed("texCoord2f[] primvars:st", (coordinates, "interpolation = \"faceVarying\""))?;
    layer.animated("int[] primvars:st:indices", List(vertices.iter().copied()))
}

fn instances(layer: &mut Layer, name: &str, elements: &Elements, palette: &Palette) -> Result<()> {
    let drawing = elements.drawing();
    let is_life_size = matches!(drawing, Drawing::Instances(shape) if shape.is_life_size);
    let scale = |element: Element| if is_life_size { 1.0 } else { element.radius };
    let real_first = |[x, y, z, w]: [f32; 4]| [w, x, y, z];
    layer.animated(
        "int[] protoIndices",
        List(elements.iter().map(|element| palette.nearest(element.color))),
    )?;
    layer.animated(
        "quath[] orientations",
        List(elements.iter().map(|element| real_first(element.rotation))),
    )?;
    layer.animated("float3[] scales", List(elements.iter().map(|element| [scale(element); 3])))?;
    layer.per_point("float[] primvars:phase", elements.iter().map(|element| element.phase))?;
    if !layer.defines() {
        return Ok(());
    }
    let paths =
        Vec::from_iter((0..palette.0.len()).map(|index| format!("</{ROOT}/{name}/Prototype{index}>")));
    layer.fixed("rel prototypes", List(paths.iter().map(String::as_str)))?;
    let triangles = prototype(drawing);
    for (index, tint) in palette.0.iter().enumerate() {
        let name = format!("Prototype{index}");
        layer.prim(if triangles.is_some() { "Mesh" } else { "Sphere" }, &name, &name, |layer| {
            layer.fixed("color3f[] primvars:tint", List([*tint]))?;
            match &triangles {
                Some(triangles) => mesh(layer, triangles),
                None => layer.fixed("double radius", 1.0),
            }
        })?;
    }
    Ok(())
}

/// The mesh to instance, at life size or for a radius of one. A custom drawing has none.
fn prototype(drawing: &Drawing) -> Option<Triangles> {
    let Drawing::Instances(Instances { shape, is_life_size }) = *drawing else { return None };
    if shape == ARROWHEAD {
        let points = [[1.0, 0.0, 0.0], [-1.0, 0.6, 0.0], [-0.5, 0.0, 0.0], [-1.0, -0.6, 0.0]];
        return Some(Triangles {
            points: points.map(Vec3::from).into(),
            corners: vec![[0, 1, 2], [0, 2, 3]],
        });
    }
    let model = built_in::model(shape)?;
    let mut points = model.pose(None, 0.0).positions;
    if !is_life_size {
        let bounds = Bounds::of(points.iter().copied());
        points.iter_mut().for_each(|point| *point = (*point - bounds.center()) * 2.0 / bounds.size().y);
    }
    Some(Triangles { points, corners: model.topology().triangles })
}
