//! The loop over stencils on a GPU: one dispatch for each color, the same in every substep.

use teem_compute::columns::{Columns, Read, Write};
use teem_compute::gpu::{Binding, DeviceRow, PAGE, Page, Prepared};
use teem_compute::lane::Word;
use teem_compute::lane::trace::Tracer;
use teem_core::{Error, Result};

use super::order::Color;
use super::{GAIN, Point, SLOTS, Solver};
use crate::state::{POSITION, WEIGHT};

/// Records one dispatch for each color, or none if the vertices are on the CPU.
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
    let (mut batch, vertices) = (vertices.gpu().batch(), &vertices.pages()[0]);
    let bindings =
        [Binding::read("stencils", &stencils.buffer), Binding::write("vertices", &vertices.buffer)];
    let relax = [relax::<2>, relax::<3>, relax::<4>][solver.arity - 2];
    let prepare = |color: &Color| {
        batch.prepare_for_each(color.gathered.end - color.first, &bindings, |index| {
            let stencil = stencils.row("stencils", index + Word::param(color.first as u32));
            Tracer::only_if(stencil.get(GAIN).gt(0.0), || relax(stencil, vertices, solver.is_flat));
        })
    };
    Ok(solver.order.colors.iter().map(prepare).collect())
}

fn relax<const N: usize>(stencil: DeviceRow, vertices: &Page, is_flat: bool) {
    let slots = stencil.get(SLOTS);
    let rows: [_; N] = std::array::from_fn(|index| vertices.row("vertices", slots[index]));
    let points = rows.map(|row| Point { position: row.get(POSITION), weight: row.get(WEIGHT) });
    rows.into_iter()
        .zip(super::relax(points, &stencil, is_flat))
        .for_each(|(mut row, moved)| row.set(POSITION, moved));
}
