//! The loop over stencils on a GPU: the same dispatches in every substep.

use teem_compute::columns::{Columns, Read, Write};
use teem_compute::gpu::{Binding, DeviceRow, PAGE, Page, Prepared};
use teem_compute::lane::Word;
use teem_compute::lane::trace::Tracer;
use teem_core::{Error, Result};

use super::order::Color;
use super::{GAIN, Point, SLOTS, Solver};
use crate::state::{POSITION, WEIGHT};

/// Up to this many stencils, a color has work for only a few workgroups, which would not make up for its dispatch.
const MAX_STENCILS_IN_ONE_WORKGROUP: usize = 16_384;

/// Prepares one dispatch for each color, or one for all of a small family, or none if the vertices are on the CPU.
pub(super) fn prepare(solver: &Solver, vertices: &Columns) -> Result<Vec<Prepared>> {
    let Columns::Device(vertices) = vertices else { return Ok(Vec::new()) };
    let stencils = match solver.stencils.device().pages() {
        [] => return Ok(Vec::new()),
        [only] => only,
        _ => {
            let cause =
                format!("the cloth has over {PAGE} constraints of one kind, which is all that a GPU takes");
            return Err(Error::input(cause, "make it coarser, or use the CPU backend"));
        }
    };
    let (gpu, vertices) = (vertices.gpu(), &vertices.pages()[0]);
    let (batch, colors) = (gpu.batch(), &solver.order.colors);
    let mut bindings =
        vec![Binding::read("stencils", &stencils.buffer), Binding::write("vertices", &vertices.buffer)];
    let relax_at = |place| {
        let (stencil, relax) =
            (stencils.row("stencils", place), [relax::<2>, relax::<3>, relax::<4>][solver.arity - 2]);
        Tracer::only_if(stencil.get(GAIN).gt(0.0), || relax(stencil, vertices, solver.is_flat));
    };
    if solver.order.len > MAX_STENCILS_IN_ONE_WORKGROUP {
        let prepare = |color: &Color| {
            batch.prepare_for_each(color.gathered.end - color.first, &bindings, |index| {
                relax_at(index + Word::param(color.first as u32));
            })
        };
        return Ok(colors.iter().map(prepare).collect());
    }
    let places =
        Vec::from_iter(colors.iter().flat_map(|color| [color.first as u32, color.gathered.end as u32]));
    let buffer = gpu.storage("colors", places.len());
    gpu.write(&buffer, 0, &places);
    bindings.push(Binding::read("colors", &buffer));
    Ok(vec![batch.prepare(include_str!("colors.wgsl"), 1, &bindings, || relax_at(Tracer::input("place")))])
}

fn relax<const N: usize>(stencil: DeviceRow, vertices: &Page, is_flat: bool) {
    let slots = stencil.get(SLOTS);
    let rows: [_; N] = std::array::from_fn(|index| vertices.row("vertices", slots[index]));
    let points = rows.map(|row| Point { position: row.get(POSITION), weight: row.get(WEIGHT) });
    rows.into_iter()
        .zip(super::relax(points, &stencil, is_flat))
        .for_each(|(mut row, moved)| row.set(POSITION, moved));
}
