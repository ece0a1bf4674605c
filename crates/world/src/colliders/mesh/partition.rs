//! The shape of a hierarchy: which triangles share each node.
//!
//! Each range is split where the surface area heuristic finds it cheapest (Wald, "On fast Construction of SAH-based
//! Bounding Volume Hierarchies", 2007). Halving at the median would let a few long triangles swell every box.

use glam::Vec3;
use teem_geometry::Bounds;

/// The places along each axis at which a split is tried.
const BINS: usize = 12;

/// Below this depth, ranges are halved, which bounds the recursion on any mesh.
const MAX_DEPTH: u32 = 40;

pub(super) struct Partition {
    /// The triangles' indices, in the order of the leaves.
    pub order: Vec<usize>,
    /// For each inner node in depth-first order, the number of leaves under its first child.
    pub splits: Vec<u32>,
}

impl Partition {
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let (mut items, mut splits) = (Vec::from_iter(triangles.map(Bounds::of).zip(0..)), Vec::new());
        split(&mut items, 0, &mut splits);
        Self { order: items.into_iter().map(|(_, index)| index).collect(), splits }
    }
}

fn split(items: &mut [(Bounds, usize)], depth: u32, splits: &mut Vec<u32>) {
    if items.len() < 2 {
        return;
    }
    let mut count = items.len() / 2;
    if let Some(is_first) = (items.len() > 2 && depth < MAX_DEPTH).then(|| cheapest_split(items)).flatten() {
        count = 0;
        for index in 0..items.len() {
            if is_first(items[index].0) {
                items.swap(count, index);
                count += 1;
            }
        }
    }
    splits.push(count as u32);
    let (first, second) = items.split_at_mut(count);
    [first, second].into_iter().for_each(|part| split(part, depth + 1, splits));
}

/// A test for the boxes that go to the first child. There is none if their centers coincide.
fn cheapest_split(items: &[(Bounds, usize)]) -> Option<impl Fn(Bounds) -> bool + use<>> {
    let centers = Bounds::of(items.iter().map(|(bounds, _)| bounds.center()));
    let scale = BINS as f32 / centers.size().max(Vec3::splat(1e-30));
    let bins_of = move |bounds: Bounds| {
        ((bounds.center() - centers.min) * scale).as_usizevec3().min([BINS - 1; 3].into())
    };
    let join = |(one, count): (Bounds, u32), (other, more): (Bounds, u32)| {
        (Bounds { min: one.min.min(other.min), max: one.max.max(other.max) }, count + more)
    };
    let empty = (Bounds::of([]), 0);
    let mut bins = [[empty; BINS]; 3];
    for (bounds, _) in items {
        for (row, bin) in bins.iter_mut().zip(bins_of(*bounds).to_array()) {
            row[bin] = join(row[bin], (*bounds, 1));
        }
    }
    // A search has some extent too, so a box that is a mere line still costs something.
    let margin = 0.05 * centers.size().max_element();
    let cost = |(bounds, count): (Bounds, u32)| {
        let Vec3 { x, y, z } = bounds.size() + margin;
        if count == 0 { f32::INFINITY } else { (x * y + y * z + z * x) * count as f32 }
    };
    let mut best = (f32::INFINITY, None);
    for (axis, row) in bins.iter().enumerate() {
        let (mut after, mut before) = (*row, empty);
        (1..BINS).rev().for_each(|bin| after[bin - 1] = join(after[bin - 1], after[bin]));
        for end in 1..BINS {
            before = join(before, row[end - 1]);
            if cost(before) + cost(after[end]) < best.0 {
                best = (cost(before) + cost(after[end]), Some((axis, end)));
            }
        }
    }
    best.1.map(|(axis, end)| move |bounds| bins_of(bounds)[axis] < end)
}
