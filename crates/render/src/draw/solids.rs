//! Draws props, lit or into a shadow map. A pipeline is compiled for each mix of features that is met.

use std::collections::HashMap;

use glam::{Mat4, Vec3};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu;
use teem_world::colliders::Surface;

use super::device::{HDR, Make, Pipeline, STORAGE, UNIFORM};
use super::eye::Eye;
use super::figure::VERTICES;
use super::globals::Globals;
use super::materials::{MaterialParams, Materials, Needs};
use super::props::Prop;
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
        moss: f32,
        phase: f32,
        pose_count: u32,
        vertex_count: u32,
    }
}

impl Object {
    pub fn new(prop: &Prop) -> Self {
        let usual_roughness = match prop.look.surface {
            Surface::Smooth | Surface::Rock => UNSET,
            Surface::Water => 0.12,
            Surface::Mirror => 0.0,
        };
        Self {
            transform: prop.transform.into(),
            anchor: prop.anchor,
            roughness: prop.look.roughness.unwrap_or(usual_roughness),
            color: prop.color,
            metallic: prop.look.metallic.unwrap_or(UNSET),
            moss: prop.look.moss,
            phase: prop.phase,
            pose_count: prop.figure.pose_count,
            vertex_count: prop.figure.vertex_count,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    needs: Needs,
    is_animated: bool,
    /// There is none in a shadow map.
    shading: Option<Shading>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shading {
    surface: Surface,
    is_holdout: bool,
    shows_mirror_image: bool,
}

pub struct Solids {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    /// The globals', the object's and the material's.
    layouts: [wgpu::BindGroupLayout; 3],
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Solids {
    pub fn new(gpu: &Gpu, globals: &Globals, materials: &Materials) -> Self {
        let structs = [Object::wgsl(), MaterialParams::wgsl()].join("\n");
        let parts = [
            &globals.wgsl,
            &structs,
            include_str!("light.wgsl"),
            include_str!("surfaces.wgsl"),
            include_str!("solids.wgsl"),
        ];
        let object = gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, STORAGE]);
        Self {
            gpu: gpu.clone(),
            module: gpu.shader("solids", &parts),
            layouts: [globals.layout.clone(), object, materials.layout.clone()],
            pipelines: HashMap::new(),
        }
    }

    /// `mirror` is the index of the prop whose mirror image has been drawn.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, props: &[Prop], eye: &Eye, mirror: Option<usize>) {
        let is_lit = eye.is_parallel == 0;
        for (index, prop) in props.iter().enumerate() {
            if !prop.bounds.map_or(is_lit, |bounds| eye.may_see(bounds)) {
                continue;
            }
            let (figure, object) = (&prop.figure, self.gpu.uniform(Object::new(prop)));
            let resources = [object.as_entire_binding(), figure.poses.as_entire_binding()];
            pass.set_bind_group(1, &self.gpu.group(&self.layouts[1], &resources), &[]);
            pass.set_vertex_buffer(0, figure.vertices.slice(..));
            pass.set_index_buffer(figure.indices.slice(..), wgpu::IndexFormat::Uint32);
            let shading = Shading {
                surface: prop.look.surface,
                is_holdout: prop.look.holdout,
                shows_mirror_image: mirror == Some(index),
            };
            for batch in &figure.levels[0].batches {
                let variant = Variant {
                    needs: batch.needs,
                    is_animated: figure.pose_count > 1,
                    shading: is_lit.then_some(shading),
                };
                pass.set_pipeline(self.pipeline(variant));
                pass.set_bind_group(2, &batch.material, &[]);
                pass.draw_indexed(batch.indices.clone(), 0, 0..1);
            }
        }
    }

    fn pipeline(&mut self, variant: Variant) -> &wgpu::RenderPipeline {
        let Variant { needs, is_animated, shading } = variant;
        self.pipelines.entry(variant).or_insert_with(|| {
            let switches = [
                ("IS_ANIMATED", is_animated),
                ("HAS_TEXTURES", needs.textures),
                ("IS_ROCK", shading.is_some_and(|shading| shading.surface == Surface::Rock)),
                ("IS_WATER", shading.is_some_and(|shading| shading.surface == Surface::Water)),
                ("IS_HOLDOUT", shading.is_some_and(|shading| shading.is_holdout)),
                ("SHOWS_MIRROR_IMAGE", shading.is_some_and(|shading| shading.shows_mirror_image)),
            ];
            let pipeline = Pipeline {
                groups: &self.layouts.each_ref(),
                vertex: "place",
                fragment: match (shading, needs.cutting) {
                    (Some(_), false) => Some("whole"),
                    (Some(_), true) => Some("cut_out"),
                    (None, true) => Some("cut_out_shadow"),
                    (None, false) => None,
                },
                constants: &switches.map(|(name, is_on)| (name, is_on.into())),
                buffers: &[Some(VERTICES)],
                format: shading.map(|_| HDR),
                tests_depth: true,
                multisampled: shading.is_some(),
                // An open mesh casts its shadow whichever side the sun is on.
                culls_back: shading.is_some() && !needs.both_sides,
                ..Pipeline::default()
            };
            self.gpu.pipeline(&self.module, &pipeline)
        })
    }
}
