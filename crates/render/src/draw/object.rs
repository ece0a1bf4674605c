//! A prop as the shaders see it.

use glam::{Mat4, Vec2, Vec3};
use teem_core::view::{ORIENTED, TURNING};
use teem_world::colliders::Surface;

use super::pages;
use super::props::{Members, Prop};
use super::uniform::uniforms;

/// In place of a roughness or a metalness, it leaves the material's own.
const UNSET: f32 = -1.0;

uniforms! {
    pub struct Object {
        transform: Mat4,
        anchor: Vec3,
        roughness: f32,
        color: Vec3,
        metallic: f32,
        /// The middle of the figure.
        center: Vec3,
        moss: f32,
        half_size: Vec3,
        /// From 0 to 1 over a loop of its animation.
        phase: f32,
        /// The part of its mean color that is its own, and the part that is painted.
        own_color: Vec3,
        pose_count: u32,
        painted_color: Vec3,
        vertex_count: u32,
        loops_a_second: f32,
        loops_a_meter: f32,
        /// Within which copies move.
        area: Vec2,
        /// s. It stays zero unless the prop is copies that move.
        time: f32,
        page_stride: u32,
        is_oriented: u32,
        is_copies: u32,
        /// rad/s: the slowest and the fastest of members that tumble.
        spin: Vec2,
        tumbles: u32,
        is_sized: u32,
        /// These four are its [`Dressing`](super::venues::Dressing).
        tile: f32,
        is_checkered: u32,
        is_people: u32,
        ceiling: f32,
    }
}

impl Object {
    pub fn new(prop: &Prop, time: f64) -> Self {
        let Prop { figure, look, herd, dressing, .. } = prop;
        let usual_roughness = match look.surface {
            Surface::Smooth | Surface::Rock => UNSET,
            Surface::Water => 0.12,
            Surface::Mirror => 0.0,
        };
        let loops_a_second = if figure.pose_count > 1 { 1.0 / figure.duration } else { 0.0 };
        let mut object = Self {
            transform: prop.transform.into(),
            anchor: prop.anchor,
            roughness: look.roughness.unwrap_or(usual_roughness),
            color: prop.color,
            metallic: look.metallic.unwrap_or(UNSET),
            center: figure.bounds.center(),
            moss: look.moss,
            half_size: figure.bounds.size() / 2.0,
            phase: (time * f64::from(loops_a_second)).fract() as f32,
            own_color: figure.mean_color[0],
            pose_count: figure.pose_count,
            painted_color: figure.mean_color[1],
            vertex_count: figure.vertex_count,
            loops_a_second,
            loops_a_meter: figure.stride.filter(|stride| *stride > 0.0).map_or(0.0, f32::recip),
            tile: dressing.tile,
            is_checkered: dressing.is_checkered.into(),
            is_people: dressing.is_people.into(),
            ceiling: dressing.ceiling.unwrap_or(f32::MAX),
            ..Self::default()
        };
        if let Some(herd) = herd {
            object.page_stride = herd.page.len as u32;
            object.is_oriented = (herd.members != Members::Unoriented).into();
            object.is_sized = herd.is_sized.into();
            (object.tumbles, object.spin) = (herd.spin.is_some().into(), herd.spin.unwrap_or_default());
            if let Members::Copies { area, is_moving } = herd.members {
                (object.is_copies, object.area) = (1, area);
                object.time = if is_moving { time as f32 } else { 0.0 };
            }
        }
        object
    }
}

/// The function `member`, for a shader that declares `object` and `elements`.
pub fn members_wgsl() -> String {
    pages::wgsl(ORIENTED)
        + &format!("const TURNING = {}u;\n", TURNING.offset())
        + include_str!("members.wgsl")
}
