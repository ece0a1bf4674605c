//! Counting the particles in a pool, for both backends' loops.

/// A pool's count of living particles, and the faults that it has met.
#[derive(Clone, Copy, Default)]
pub(crate) struct PoolStats {
    pub alive: u64,
    /// Whether the pool has ever turned a birth away.
    pub overflowed: bool,
    /// Whether a particle's numbers have ever overflowed.
    pub lost_some: bool,
}

/// How many of each `group` slots are occupied. Slots that `occupied` does not reach are free.
pub(crate) fn count_by_group(
    capacity: usize,
    group: usize,
    occupied: impl Iterator<Item = bool>,
) -> Vec<u32> {
    let mut counts = vec![0; capacity.div_ceil(group)];
    for (slot, occupied) in occupied.enumerate() {
        counts[slot / group] += u32::from(occupied);
    }
    counts
}
