//! Cloth, as a figure whose vertices and indices are written from its view in every frame. From there on it is lit,
//! shadowed and mirrored as any solid is.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use teem_compute::columns::Read;
use teem_compute::gpu::{Binding, Gpu, Page};
use teem_compute::lane::Word;
use teem_compute::lane::trace::Tracer;
use teem_compute::wgpu::{self, BufferUsages};
use teem_core::Result;
use teem_core::view::{Drape, NORMAL, POSITION, TORN};
use teem_geometry::{Fabric, Pose};
use teem_world::colliders::Look;

use super::device::Make;
use super::figure::{self, Figure, VERTICES};
use super::kept::Kept;
use super::materials::Materials;
use super::props::Prop;
use super::venues::Dressing;
use crate::Bounds;
use crate::forms::Form;

/// A figure, and what it is written from.
struct Loom {
    figure: Arc<Figure>,
    /// For each vertex, its element's slot.
    slots: wgpu::Buffer,
    /// For each triangle in the figure's order, its three indices and its witness.
    triangles: wgpu::Buffer,
    triangle_count: usize,
}

/// By drape, with the color and roughness left out.
#[derive(Default)]
pub struct Fabrics(Kept<Drape, Option<Arc<Loom>>>);

impl Fabrics {
    /// The fabric as the elements in `page` have it. Only they know where it is, so it is given `bounds`.
    pub fn prop(
        &mut self,
        gpu: &Gpu,
        materials: &Materials,
        drape: &Drape,
        page: &Page,
        bounds: Bounds,
    ) -> Result<Option<Prop>> {
        let loom = self.0.get(Drape { color: [1.0; 3], roughness: None, ..drape.clone() }, |drape| {
            drape.fabric.downcast_ref().map_or(Ok(None), |fabric| Loom::new(gpu, materials, fabric))
        })?;
        Ok(loom.map(|loom| {
            loom.weave(gpu, page);
            Prop {
                figure: loom.figure.clone(),
                transform: Affine3A::IDENTITY,
                anchor: Vec3::ZERO,
                color: drape.color.into(),
                look: Look { roughness: drape.roughness, ..Look::default() },
                bounds: Some(bounds),
                herd: None,
                dressing: Dressing::default(),
            }
        }))
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame();
    }
}

impl Loom {
    fn new(gpu: &Gpu, materials: &Materials, fabric: &Fabric) -> Result<Option<Arc<Self>>> {
        let nowhere = vec![Vec3::ZERO; fabric.slots.len()];
        let form = Form {
            topology: fabric.topology.clone(),
            materials: fabric.materials.clone(),
            poses: vec![Pose { positions: nowhere.clone(), normals: nowhere }],
            duration: 0.0,
            stride: None,
        };
        let entry = |triangle: usize| {
            let ([a, b, c], [slot, bit]) = (fabric.topology.triangles[triangle], fabric.witnesses[triangle]);
            [a, b, c, slot, bit]
        };
        let calls = figure::calls(&fabric.topology, &fabric.materials);
        let triangles: Vec<_> = calls.into_iter().flat_map(|(_, triangles)| triangles).map(entry).collect();
        Ok(Figure::new(gpu, materials, &form, &[])?.map(|figure| {
            Arc::new(Self {
                figure: Figure { is_rewritten: true, ..figure }.into(),
                slots: gpu.buffer(BufferUsages::STORAGE, &fabric.slots),
                triangle_count: triangles.len(),
                triangles: gpu.buffer(BufferUsages::STORAGE, &triangles),
            })
        }))
    }

    fn weave(&self, gpu: &Gpu, page: &Page) {
        let (mut batch, elements, figure) =
            (gpu.batch(), Binding::read("elements", &page.buffer), &self.figure);
        let bindings =
            [elements, Binding::read("slots", &self.slots), Binding::write("vertices", &figure.vertices)];
        batch.for_each(figure.vertex_count as usize, &bindings, |vertex| {
            let element = page.row("elements", Tracer::load("slots", vertex));
            // A vertex starts with its position and its normal.
            let columns = [POSITION, NORMAL].into_iter().flat_map(|field| field.offset()..field.offset() + 3);
            for (word, column) in (0..).zip(columns) {
                Tracer::store(
                    "vertices",
                    vertex * (VERTICES.array_stride as u32 / 4) + word,
                    element.word(column),
                );
            }
        });
        let bindings = [
            elements,
            Binding::read("triangles", &self.triangles),
            Binding::write("indices", &figure.indices),
        ];
        batch.for_each(self.triangle_count, &bindings, |triangle| {
            let entry = |word: u32| Tracer::load("triangles", triangle * 5 + word);
            let is_whole = (page.row("elements", entry(3)).get(TORN) & entry(4)).is(0);
            for corner in 0..3 {
                Tracer::store(
                    "indices",
                    triangle * 3 + corner,
                    is_whole.select(entry(corner), Word::splat(0)),
                );
            }
        });
        batch.submit();
    }
}
