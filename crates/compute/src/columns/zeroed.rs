//! Large zeroed allocations that start on a cache line.

/// Words that are zero until they are written, and take no memory until then.
pub(super) struct Zeroed(Storage);

/// An anonymous mapping comes straight from the operating system, so it starts on a page boundary.
#[cfg(not(target_family = "wasm"))]
type Storage = memmap2::MmapMut;

/// WebAssembly's vectors need no alignment.
#[cfg(target_family = "wasm")]
type Storage = Vec<u32>;

/// How memory is committed as it is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pages {
    /// A few kilobytes at a time.
    Small,
    /// Megabytes at a time, where the system allows. The processor prefetches only within a page, so small pages stall
    /// a loop over many columns.
    Huge,
}

impl Zeroed {
    /// Returns `None` if the memory cannot be allocated.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(words: usize, _pages: Pages) -> Option<Self> {
        let map = memmap2::MmapMut::map_anon(words.checked_mul(4)?).ok()?;
        // A refusal only costs speed or memory.
        #[cfg(target_os = "linux")]
        let _ = map.advise(match _pages {
            Pages::Small => memmap2::Advice::NoHugePage,
            Pages::Huge => memmap2::Advice::HugePage,
        });
        Some(Self(map))
    }

    #[cfg(target_family = "wasm")]
    pub fn new(words: usize, _: Pages) -> Option<Self> {
        bytemuck::try_zeroed_vec(words).ok().map(Self)
    }
}

impl std::ops::Deref for Zeroed {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Zeroed {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
