//! A program's order to set a look or an attribute.

use std::ops::Range;

use teem_compute::columns::HostColumns;
use teem_core::attributes::AttributeField;
use teem_core::order::ColumnValues;
use teem_core::text::suggest;
use teem_core::{Error, Result};

use super::{ExtraColumns, Look};

/// An order that is known to fit a system.
pub struct ColumnOrder<'a> {
    values: ColumnValues<'a>,
    columns: Range<usize>,
    extra: ExtraColumns,
    /// The flag that it sets, if any.
    flag: u32,
}

impl<'a> ColumnOrder<'a> {
    /// Finds the column among a system's looks and attributes, and checks the numbers.
    pub fn new(
        values: ColumnValues<'a>,
        extra: ExtraColumns,
        looks: &[Look],
        attributes: &[AttributeField],
    ) -> Result<Self> {
        let ColumnValues { name, ids, numbers } = values;
        let look = looks.iter().find(|look| look.name() == name);
        let attribute = attributes.iter().find(|field| field.name == name);
        let Some(columns) = look.map(|look| extra.look(*look)).or(attribute.map(AttributeField::columns))
        else {
            let known = looks
                .iter()
                .map(|look| look.name())
                .chain(attributes.iter().map(|field| field.name.as_str()));
            return Err(Error::input(
                format!("it has no column `{name}` to set"),
                suggest(name, &Vec::from_iter(known)),
            ));
        };
        if numbers.len() != ids.len() * columns.len() {
            let cause = format!("there are {} ids and {} numbers", ids.len(), numbers.len());
            return Err(Error::input(cause, format!("give {} for each id", columns.len())));
        }
        let range = match look {
            Some(Look::Opacity) => 0.0..=1.0,
            Some(Look::Color | Look::Radius) => 0.0..=1e9,
            Some(Look::Rotation) | None => f32::MIN..=f32::MAX,
        };
        if let Some(index) = numbers.iter().position(|number| !range.contains(number)) {
            let cause = format!("the {name} in row {} is out of range", index / columns.len());
            return Err(Error::input(
                cause,
                format!("give numbers from {:e} to {:e}", range.start(), range.end()),
            ));
        }
        Ok(Self { values, columns, extra, flag: look.map_or(0, |look| look.ordered_bit()) })
    }

    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.numbers.chunks(self.columns.len())
    }

    /// Carries it out, given the slot of each id.
    pub fn write(&self, state: &mut HostColumns, slots: &[usize]) {
        for (slot, numbers) in slots.iter().zip(self.rows()) {
            self.columns
                .clone()
                .zip(numbers)
                .for_each(|(column, number)| state.column_mut(column)[*slot] = number.to_bits());
            state.column_mut(self.extra.flags())[*slot] |= self.flag;
        }
    }

    /// Carries it out on a GPU, among the first `len` slots. `id` gives the words of a slot's id.
    #[cfg(feature = "gpu")]
    pub fn write_on_gpu(
        &self,
        state: &teem_compute::gpu::DeviceColumns,
        len: usize,
        id: impl Fn(
            &teem_compute::gpu::DeviceRow,
        ) -> [teem_compute::lane::Word<teem_compute::lane::trace::Tracer>; 2],
    ) {
        use teem_compute::columns::{Read, Write};
        use teem_compute::lane::Word;

        let padded = |numbers: &[f32]| {
            std::array::from_fn(|part| numbers.get(part).map_or(0, |number| number.to_bits()))
        };
        for part in teem_core::order_gpu::KeyedRows::<4>::parts(
            self.values.ids.iter().copied().zip(self.rows().map(padded)),
        ) {
            state.gpu().for_each_row(len, &[], &[state], |_, _, rows| {
                let (row, flags) = (&mut rows[0], self.extra.flags());
                part.find(id(row).into(), |words| {
                    self.columns.clone().zip(words).for_each(|(column, word)| row.set_word(column, word));
                    row.set_word(flags, row.word(flags) | Word::param(self.flag));
                });
            });
        }
    }
}
