//! Work on a GPU keeps its order in a deferred submit, and makes nothing twice.

use teem_compute::columns::{HostColumns, RandomAccess, Write};
use teem_compute::gpu::Gpu;
use teem_compute::lane::{Float, Lane, Table, Word};
use teem_compute::{Backend, ComputeError, MapKernel};

teem_compute::columns! {
    NUMBER {
        VALUE: f32,
    }
}

/// Multiplies by ten, and adds the table's last entry.
struct AppendDigit<'a>(&'a Table);

impl MapKernel for AppendDigit<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, _: &[impl RandomAccess<L>], number: &mut impl Write<L>) {
        number.set(VALUE, number.get(VALUE) * 10.0 + Float::gather(self.0, Word::splat(u32::MAX)));
    }
}

/// The shared device, with counters and a recorder of its own.
fn own_device() -> (Gpu, Backend) {
    let Backend::Gpu(shared) = crate::gpu() else { unreachable!() };
    let gpu = Gpu::from_device(shared.device().clone(), shared.queue().clone()).with_own_recorder();
    (gpu.clone(), Backend::Gpu(gpu))
}

#[test]
fn writes_and_readbacks_keep_their_places_among_deferred_dispatches() {
    let (gpu, backend) = own_device();
    // The longer write is too long to be recorded.
    for len in [1, 100_000] {
        let (mut numbers, mut sevens) =
            (backend.columns(NUMBER, len).unwrap(), HostColumns::new(NUMBER, len).unwrap());
        sevens.column_mut(0).fill(7f32.to_bits());
        let _one_submit = backend.defer_submits();
        backend.map(&AppendDigit(&Table::transient(&[1.0])), len, &[], &mut numbers);
        let first = numbers.read(len);
        backend.map(&AppendDigit(&Table::transient(&[2.0])), len, &[], &mut numbers);
        numbers.overwrite(&sevens);
        backend.map(&AppendDigit(&Table::transient(&[3.0])), len, &[], &mut numbers);
        // Someone else's submit must not carry any of that along.
        gpu.queue().submit([]);
        backend.map(&AppendDigit(&Table::transient(&[4.0])), len, &[], &mut numbers);
        assert_eq!(
            [first, numbers.read(len)].map(|it| it.wait().unwrap().value(VALUE, len - 1)),
            [1.0, 734.0]
        );
    }
}

#[test]
fn a_transient_table_of_another_length_needs_no_new_buffer_or_bind_group() {
    let (gpu, backend) = own_device();
    let mut number = backend.columns(NUMBER, 1).unwrap();
    for digit in 1..=6 {
        backend.map(&AppendDigit(&Table::transient(&vec![digit as f32; 100 * digit])), 1, &[], &mut number);
        backend.finished().wait().unwrap();
        let work = gpu.take_work();
        assert!(digit == 1 || [work.submits, work.buffers, work.bind_groups] == [1, 0, 0], "{work:?}");
    }
    assert_eq!(number.read(1).wait().unwrap().value(VALUE, 0), 123_456.0);
}

#[test]
fn a_table_is_found_behind_the_spare_room_of_a_transient_one() {
    struct Both([Table; 2]);

    impl MapKernel for Both {
        #[inline(always)]
        fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl RandomAccess<L>], number: &mut impl Write<L>) {
            AppendDigit(&self.0[0]).run(slot, inputs, number);
            AppendDigit(&self.0[1]).run(slot, inputs, number);
        }
    }

    let (_, backend) = own_device();
    let mut number = backend.columns(NUMBER, 1).unwrap();
    backend.map(&Both([Table::transient(&[4.0]), Table::new(&[2.0])]), 1, &[], &mut number);
    assert_eq!(number.read(1).wait().unwrap().value(VALUE, 0), 42.0);
}

#[test]
fn a_lasting_table_stays_on_the_device_just_as_long_as_it_lives() {
    let (_, backend) = own_device();
    let (mut number, table) = (backend.columns(NUMBER, 1).unwrap(), Table::new(&[0.0; 5000]));
    backend.map(&AppendDigit(&table), 1, &[], &mut number);
    assert_eq!(backend.largest_tables(), 20_000);
    drop(table);
    backend.map(&AppendDigit(&Table::new(&[0.0])), 1, &[], &mut number);
    assert_eq!(backend.largest_tables(), 4);
}

#[test]
fn tables_beyond_the_binding_limit_fail_only_their_own_user() {
    let Backend::Gpu(shared) = crate::gpu() else { unreachable!() };
    let words = shared.device().limits().max_storage_buffer_binding_size as usize / 4 + 1;
    let backend = Backend::Gpu(shared.with_own_recorder());
    let mut number = backend.columns(NUMBER, 1).unwrap();
    backend.map(&AppendDigit(&Table::new(&vec![0.0; words])), 1, &[], &mut number);
    assert!(matches!(number.read(1).wait(), Err(ComputeError::TablesTooLargeForGpu { .. })));
    shared.check().unwrap();
}
