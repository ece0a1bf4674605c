//! Loops over a batch of vectors.
//!
//! The CPU takes a batch that fits its first-level cache through one short loop after another, so that the work on
//! neighboring vectors overlaps and each choice of code is made once. On a GPU a batch is a single element.

use super::{Lane, Lanes, Mask, fold_items, repeat};

/// Whether any element of the batch may be in the mask that `select` gives. A shader must assume so.
#[inline(always)]
pub fn any_in_batch<L: Lane, S>(batch: &[S], select: impl Fn(&S) -> Mask<L>) -> bool {
    if L::IS_TRACER {
        return true;
    }
    for vector in batch {
        if L::open(select(vector).0) {
            return true;
        }
    }
    false
}

/// Applies `body` to the batch while any of its elements `is_active`, at most `limit` times. The body must leave the
/// other elements as they are.
#[inline(always)]
pub fn repeat_batch<L: Lane, S: Lanes<L>>(
    limit: u32,
    batch: &mut [S],
    is_active: impl Fn(&S) -> Mask<L> + Copy,
    mut body: impl FnMut(&mut [S]),
) {
    if L::IS_TRACER {
        (batch[0], _) = repeat(limit, is_active(&batch[0]), batch[0], |_, state| {
            let mut alone = [state];
            body(&mut alone);
            (alone[0], is_active(&alone[0]))
        });
        return;
    }
    for _ in 0..limit {
        if !any_in_batch(batch, is_active) {
            break;
        }
        body(batch);
    }
}

/// Applies `body` to the batch once for each of `count` items, as [`fold_items`] does to one vector.
#[inline(always)]
pub fn batch_through_items<L: Lane, S: Lanes<L>>(
    count: usize,
    batch: &mut Vec<S>,
    mut body: impl FnMut(&mut Vec<S>, usize),
) {
    if L::IS_TRACER {
        batch[0] = fold_items(count, batch[0], |state, index| {
            batch[0] = state;
            body(batch, index);
            batch[0]
        });
        return;
    }
    for index in 0..count {
        body(batch, index);
    }
}
