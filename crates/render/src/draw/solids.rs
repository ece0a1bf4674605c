//! Draws props, lit or into a shadow map. A pipeline is compiled for each mix of features that is met.

use std::collections::HashMap;

use teem_compute::gpu::Gpu;
use teem_compute::wgpu;
use teem_geometry::Material;
use teem_world::colliders::Surface;

use super::device::{Depth, HDR, Make, Pipeline, STORAGE, UNIFORM};
use super::eye::Eye;
use super::figure::VERTICES;
use super::globals::Globals;
use super::herds::{Call, Herds, Sorted};
use super::materials::{MaterialParams, Materials, Needs};
use super::object::{self, Object};
use super::props::Prop;

const SLOTS: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: 4,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![5 => Uint32],
};

/// A prop that is ready to be drawn from any point of view.
pub struct Solid {
    pub prop: Prop,
    pub object: Object,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
}

/// A solid that one point of view may see.
pub struct Seen<'a> {
    pub solid: &'a Solid,
    pub sorted: Option<Sorted>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    placing: Placing,
    needs: Needs,
    is_animated: bool,
    /// There is none in a shadow map.
    shading: Option<Shading>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Placing {
    One,
    Members,
    Dots,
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
    plain_material: wgpu::BindGroup,
    herds: Herds,
}

impl Solids {
    pub fn new(gpu: &Gpu, globals: &Globals, materials: &Materials) -> Self {
        let shared = [Object::wgsl(), MaterialParams::wgsl(), object::members_wgsl()].join("\n");
        let own = [
            include_str!("light.wgsl"),
            include_str!("surfaces.wgsl"),
            include_str!("placing.wgsl"),
            include_str!("solids.wgsl"),
        ];
        let object = gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, STORAGE, STORAGE]);
        Self {
            gpu: gpu.clone(),
            module: gpu.shader("solids", &[&globals.wgsl, &shared, &own.join("\n")]),
            layouts: [globals.layout.clone(), object, materials.layout.clone()],
            pipelines: HashMap::new(),
            plain_material: materials.bind(&[Material::default()]).remove(0),
            herds: Herds::new(gpu),
        }
    }

    pub fn prepare(&self, prop: Prop, time: f64) -> Solid {
        let object = Object::new(&prop, time);
        let (uniform, poses) = (self.gpu.uniform(object), &prop.figure.poses);
        let buffers = [&uniform, poses, prop.herd.as_ref().map_or(poses, |herd| &herd.page.buffer)];
        let group = self.gpu.group(&self.layouts[1], &buffers.map(wgpu::Buffer::as_entire_binding));
        Solid { prop, object, uniform, group }
    }

    /// Endless planes cast no shadows, so the sun does not see them.
    pub fn cull<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        solids: &'a [Solid],
        eye: &Eye,
    ) -> Vec<Seen<'a>> {
        let (mut seen, mut herds) = (Vec::new(), 0);
        for solid in solids {
            if let Some(herd) = &solid.prop.herd {
                let sorted = self.herds.sort(encoder, herds, (&solid.prop.figure, herd), &solid.uniform, eye);
                seen.push(Seen { solid, sorted: Some(sorted) });
                herds += 1;
            } else if solid.prop.bounds.map_or(eye.is_parallel == 0, |bounds| eye.may_see(bounds)) {
                seen.push(Seen { solid, sorted: None });
            }
        }
        seen
    }

    /// `mirror` is the solid whose mirror image has been drawn.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, seen: &[Seen], eye: &Eye, mirror: Option<&Solid>) {
        for Seen { solid, sorted } in seen {
            let Prop { figure, look, herd, .. } = &solid.prop;
            let shows_mirror_image = mirror.is_some_and(|mirror| std::ptr::eq(mirror, *solid));
            let shading = (eye.is_parallel == 0).then_some(Shading {
                surface: look.surface,
                is_holdout: look.holdout,
                shows_mirror_image,
            });
            let mut dress = |pass: &mut wgpu::RenderPass, placing, needs, material: &wgpu::BindGroup| {
                pass.set_pipeline(
                    self.pipelines
                        .entry(Variant { placing, needs, is_animated: figure.pose_count > 1, shading })
                        .or_insert_with_key(|variant| {
                            variant.compile(&self.gpu, &self.module, &self.layouts)
                        }),
                );
                pass.set_bind_group(2, material, &[]);
            };
            pass.set_bind_group(1, &solid.group, &[]);
            pass.set_vertex_buffer(0, figure.vertices.slice(..));
            pass.set_index_buffer(figure.indices.slice(..), wgpu::IndexFormat::Uint32);
            let Some((Sorted { lists, calls }, herd)) = sorted.as_ref().zip(herd.as_ref()) else {
                for batch in &solid.prop.level(eye).batches {
                    dress(pass, Placing::One, batch.needs, &batch.material);
                    pass.draw_indexed(batch.indices.clone(), 0, 0..1);
                }
                continue;
            };

            let list = |level: usize| lists.slice(4 * (level * herd.page.len) as u64..);
            let mut call = 0;
            for (index, level) in figure.levels.iter().enumerate() {
                pass.set_vertex_buffer(1, list(index));
                for batch in &level.batches {
                    dress(pass, Placing::Members, batch.needs, &batch.material);
                    pass.draw_indexed_indirect(calls, call);
                    call += size_of::<Call>() as u64;
                }
            }
            pass.set_vertex_buffer(0, list(figure.levels.len()));
            dress(pass, Placing::Dots, Needs::default(), &self.plain_material);
            pass.draw_indirect(calls, call);
        }
    }
}

impl Variant {
    fn compile(
        self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        layouts: &[wgpu::BindGroupLayout; 3],
    ) -> wgpu::RenderPipeline {
        let Self { placing, needs, is_animated, shading } = self;
        let switches = [
            ("IS_ANIMATED", is_animated),
            ("HAS_TEXTURES", needs.textures),
            ("IS_ROCK", shading.is_some_and(|shading| shading.surface == Surface::Rock)),
            ("IS_WATER", shading.is_some_and(|shading| shading.surface == Surface::Water)),
            ("IS_HOLDOUT", shading.is_some_and(|shading| shading.is_holdout)),
            ("SHOWS_MIRROR_IMAGE", shading.is_some_and(|shading| shading.shows_mirror_image)),
        ];
        let (vertex, buffers): (_, &[_]) = match placing {
            Placing::One => ("place_one", &[Some(VERTICES)]),
            Placing::Members => ("place_member", &[Some(VERTICES), Some(SLOTS)]),
            Placing::Dots => ("place_dot", &[Some(SLOTS)]),
        };
        let pipeline = Pipeline {
            groups: &layouts.each_ref(),
            vertex,
            fragment: match (shading, needs.cutting) {
                (Some(_), false) => Some("whole"),
                (Some(_), true) => Some("cut_out"),
                (None, true) => Some("cut_out_shadow"),
                (None, false) => None,
            },
            constants: &switches.map(|(name, is_on)| (name, is_on.into())),
            buffers,
            format: shading.map(|_| HDR),
            depth: Some(Depth::Tested),
            multisampled: shading.is_some(),
            // An open mesh casts its shadow whichever side the sun is on.
            culls_back: shading.is_some() && !needs.both_sides,
            ..Pipeline::default()
        };
        gpu.pipeline(module, &pipeline)
    }
}
