//! Lanes against plain Rust, and the grid against brute force, on every backend.

mod grid;
mod lanes;
mod recorder;
mod sparse;

use std::sync::LazyLock;

use teem_compute::gpu::Gpu;
use teem_compute::{Backend, Cpu, Simd};

/// Every instruction set on one thread, the scalar one first, and then the fastest on three.
fn cpus() -> &'static [Backend] {
    static CPUS: LazyLock<Vec<Backend>> = LazyLock::new(|| {
        let choices = Simd::available().into_iter().map(|simd| (Some(simd), 1)).chain([(None, 3)]);
        choices.map(|(simd, threads)| Backend::Cpu(Cpu::new(simd, Some(threads)).unwrap())).collect()
    });
    &CPUS
}

/// No adapter is a failure.
fn gpu() -> &'static Backend {
    static GPU: LazyLock<Backend> = LazyLock::new(|| Backend::Gpu(Gpu::open().unwrap()));
    &GPU
}
