//! Each operation, on the values at which implementations differ.

use teem_compute::columns::{HostColumns, Read, Write};
use teem_compute::gpu::Scan;
use teem_compute::lane::{Float, Lane, Mask, Table, Word, repeat, when};
use teem_compute::{Backend, MapKernel};

use crate::{cpus, gpu};

teem_compute::columns! {
    OPERANDS { A: f32, B: f32 }
}

teem_compute::columns! {
    RESULT { BITS: u32 }
}

const ORDINARY: [f32; 12] = [1.0, -1.0, 0.5, -0.5, 2.5, -2.5, 3.0, 1e-3, 12345.678, -8_388_607.5, 3e9, -3e9];
const SPECIAL: [f32; 8] =
    [0.0, -0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN_POSITIVE, 1e-42];

fn evaluate(backend: &Backend, kernel: &impl MapKernel, pairs: &[(f32, f32)]) -> Vec<u32> {
    let mut operands = HostColumns::new(OPERANDS, pairs.len()).unwrap();
    for (slot, (a, b)) in pairs.iter().enumerate() {
        operands.set_value(A, slot, *a);
        operands.set_value(B, slot, *b);
    }
    let mut result = backend.columns(RESULT, pairs.len()).unwrap();
    backend.map(kernel, pairs.len(), &[&backend.upload(operands).unwrap()], &mut result);
    result.read(pairs.len()).wait().unwrap().column(BITS.offset()).to_vec()
}

fn pairs(values: &[f32]) -> Vec<(f32, f32)> {
    values.iter().flat_map(|a| values.iter().map(|b| (*a, *b))).collect()
}

/// The CPU must give plain Rust's bits for everything but a NaN's payload. WGSL promises nothing of NaN,
/// infinities and denormals, and lets a quotient or a root be `ulps` off.
fn check(kernel: &impl MapKernel, plain: impl Fn(f32, f32) -> u32, ulps: u32) {
    let is_nan = |bits| f32::from_bits(bits).is_nan();
    let all = pairs(&[&ORDINARY[..], &SPECIAL].concat());
    for backend in cpus() {
        for ((a, b), bits) in all.iter().zip(evaluate(backend, kernel, &all)) {
            let expected = plain(*a, *b);
            assert!(
                bits == expected || (is_nan(bits) && is_nan(expected)),
                "{a:?}, {b:?} on {}",
                backend.cpu().unwrap().simd()
            );
        }
    }
    let ordinary = pairs(&ORDINARY);
    for ((a, b), bits) in ordinary.iter().zip(evaluate(gpu(), kernel, &ordinary)) {
        assert!(bits.abs_diff(plain(*a, *b)) <= ulps || is_nan(plain(*a, *b)), "{a:?}, {b:?} on the GPU");
    }
}

macro_rules! kernel {
    (|$a:ident, $b:ident| $body:expr) => {{
        struct Kernel;
        impl MapKernel for Kernel {
            #[inline(always)]
            fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], output: &mut impl Write<L>) {
                let operands = &inputs[0];
                let ($a, $b): (Float<L>, Float<L>) = (operands.get(A), operands.get(B));
                let _ = $b;
                output.set(BITS, $body);
            }
        }
        Kernel
    }};
}

macro_rules! operations {
    ($($name:ident: |$a:ident, $b:ident| $lanes:expr, $plain:expr, $ulps:literal;)*) => {$(
        #[test]
        fn $name() {
            check(&kernel!(|$a, $b| $lanes), |$a, $b| { let _ = $b; $plain }, $ulps);
        }
    )*};
}

operations! {
    add: |a, b| (a + b).as_word(), (a + b).to_bits(), 0;
    subtract: |a, b| (a - b).as_word(), (a - b).to_bits(), 0;
    multiply: |a, b| (a * b).as_word(), (a * b).to_bits(), 0;
    divide: |a, b| (a / b).as_word(), (a / b).to_bits(), 3;
    negate: |a, b| (-a).as_word(), (-a).to_bits(), 0;
    magnitude: |a, b| a.abs().as_word(), a.abs().to_bits(), 0;
    root: |a, b| a.sqrt().as_word(), a.sqrt().to_bits(), 5;
    floor: |a, b| a.floor().as_word(), a.floor().to_bits(), 0;
    minimum: |a, b| a.min(b).as_word(), if a < b { a } else { b }.to_bits(), 0;
    maximum: |a, b| a.max(b).as_word(), if a > b { a } else { b }.to_bits(), 0;
    compare: |a, b| a.lt(b).to_word() | a.le(b).to_word() << 1 | a.is_finite().to_word() << 2,
        u32::from(a < b) | u32::from(a <= b) << 1 | u32::from(a.is_finite()) << 2, 0;
    truncate: |a, b| a.to_word(), if a.is_nan() { 1 << 31 } else { (a as i32).min(2_147_483_520) as u32 }, 0;
    convert: |a, b| a.as_word().to_float().as_word(), (a.to_bits() as i32 as f32).to_bits(), 1;
    words: |a, b| ((a.as_word() * b.as_word() + (a.as_word() >> 7)) ^ (b.as_word() << 3)) - (a.as_word() & b.as_word()),
        (a.to_bits().wrapping_mul(b.to_bits()).wrapping_add(a.to_bits() >> 7) ^ b.to_bits() << 3).wrapping_sub(a.to_bits() & b.to_bits()), 0;
    words_compare_unsigned: |a, b| a.as_word().min(b.as_word()), a.to_bits().min(b.to_bits()), 0;
    block: |a, b| when(a.lt(b), b, || when(a.lt(0.0), a, || -a)).as_word(), if a < b { if a < 0.0 { -a } else { a } } else { b }.to_bits(), 0;
    gather: |a, b| Float::gather(&Table::new(&[5.0, 6.0, 7.0]), a.abs().to_word()).as_word(),
        if a.abs() < 1.0 { 5f32 } else if a.abs() < 2.0 { 6.0 } else { 7.0 }.to_bits(), 0;
}

#[test]
fn a_loop_runs_for_each_element_until_it_is_done_or_cut_short() {
    // Swapping the two variables shows that all are assigned at once.
    let fibonacci = kernel!(|a, b| {
        let ((previous, _), cut_short) =
            repeat(20, Mask::splat(true), (Word::splat(0), Word::splat(1)), |_, (previous, current)| {
                ((current, previous + current), current.to_float().lt(a))
            });
        cut_short.select(Word::splat(0), previous)
    });
    for backend in cpus().iter().chain([gpu()]) {
        assert_eq!(
            evaluate(backend, &fibonacci, &[0.0, 4.0, 100.0, 1e6, 13.0].map(|a| (a, 0.0))),
            [1, 5, 144, 0, 13]
        );
    }
}

#[test]
fn sines_are_within_a_millionth() {
    let turns: Vec<_> = (-2000..2000).map(|step| (step as f32 / 997.0, 0.0)).collect();
    for backend in cpus().iter().chain([gpu()]) {
        for ((turn, _), bits) in
            turns.iter().zip(evaluate(backend, &kernel!(|a, b| a.sin_turns().as_word()), &turns))
        {
            assert!(
                (f64::from(f32::from_bits(bits)) - (f64::from(*turn) * std::f64::consts::TAU).sin()).abs()
                    < 1e-6
            );
        }
    }
}

#[test]
fn the_gpus_scan_is_the_running_sum() {
    let Backend::Gpu(gpu) = gpu() else { unreachable!() };
    for len in [1, 255, 4096, 4097, 70_001] {
        let values: Vec<u32> = (0..len as u32).map(|index| index * index % 13).collect();
        let buffer = gpu.storage("values", len);
        gpu.write(&buffer, 0, &values);
        let mut batch = gpu.batch();
        Scan::new(gpu, len).run(&mut batch, &buffer);
        batch.submit();
        let expected: Vec<u32> =
            values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
        assert_eq!(gpu.read_words(&buffer, 0..len).wait().unwrap(), expected);
    }
}
