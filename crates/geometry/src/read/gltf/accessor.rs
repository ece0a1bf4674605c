//! Buffers, and the typed, strided and sparse views of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf_json::accessor::ComponentType;
use gltf_json::accessor::sparse::Sparse;
use gltf_json::buffer::View;
use gltf_json::validation::USize64;
use gltf_json::{Accessor, Index, Root};
use teem_core::{Error, Result};

use super::{check_finite, checked_enum, container, invalid, item};
use crate::read::{COPY_AGAIN, MAX_FILE, ReadContext, out_of_range};

/// How many numbers any file may decode to. Accessors can overlap or be empty, so that a small file could
/// otherwise ask for any amount of memory.
const FREE_NUMBERS: u64 = 1 << 24;
/// How many more numbers a file may decode to for each byte of its buffers. Sparse morph targets need this many.
const NUMBERS_PER_BYTE: u64 = 32;

/// A document with its buffers.
pub(super) struct BufferData<'a> {
    pub root: &'a Root,
    buffers: Vec<Arc<[u8]>>,
    /// The total size of the buffers.
    bytes: u64,
    /// How many numbers may still be decoded.
    budget: u64,
    /// Keys that channels share, by accessor.
    shared: BTreeMap<usize, Arc<[f32]>>,
}

/// How an accessor's elements lie in a buffer view.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    count: u64,
}

impl<'a> BufferData<'a> {
    pub fn load(root: &'a Root, embedded: Option<&[u8]>, context: &ReadContext) -> Result<Self> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes = match (&buffer.uri, embedded) {
                (Some(uri), _) => container::fetch(uri, context).map_err(|error| {
                    let remedy = "keep the model's files together, or export it again as one .glb";
                    Error::input(format!("buffer {index} is missing: {}", error.cause()), remedy)
                })?,
                (None, Some(bytes)) if index == 0 => bytes.into(),
                // Such a buffer stands in for compressed data. It is an error only to read it.
                (None, _) => {
                    buffers.push([].into());
                    continue;
                }
            };
            let (claimed, held) = (buffer.byte_length.0, bytes.len() as u64);
            if claimed > held {
                return Err(Error::input(
                    format!("buffer {index} claims {claimed} bytes, but holds {held}"),
                    COPY_AGAIN,
                ));
            }
            total += held;
            if total > 2 * MAX_FILE {
                return Err(Error::input("the buffers hold more than 2 GiB", "simplify the model"));
            }
            buffers.push(bytes);
        }
        let budget = (FREE_NUMBERS + NUMBERS_PER_BYTE * total).min(MAX_FILE);
        Ok(Self { root, buffers, bytes: total, budget, shared: BTreeMap::new() })
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        if buffer.is_empty() {
            return Err(Error::input(format!("buffer {} is missing", view.buffer), COPY_AGAIN));
        }
        subslice(buffer, view.byte_offset, view.byte_length.0)
            .ok_or_else(|| invalid(format!("buffer view {index} reaches beyond the end of its buffer")))
    }

    /// The number of components in each of an accessor's elements.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(checked_enum(item(&self.root.accessors, index, "accessor")?.type_, "an accessor's type")?
            .multiplicity())
    }

    /// The components of elements that must be `width` wide. All are finite.
    pub fn floats(&mut self, index: Index<Accessor>, width: usize) -> Result<Vec<f32>> {
        let is_normalized = item(&self.root.accessors, index, "accessor")?.normalized;
        let floats = self.decode(index, width, |component, bytes| float(component, bytes, is_normalized))?;
        check_finite(&floats, format_args!("accessor {index}")).map(|()| floats)
    }

    /// Like [`Self::floats`], but decodes an accessor only once however often it is asked for.
    pub fn shared_floats(&mut self, index: Index<Accessor>, width: usize) -> Result<Arc<[f32]>> {
        if self.width(index)? != width || !self.shared.contains_key(&index.value()) {
            let floats = self.floats(index, width)?;
            self.shared.insert(index.value(), floats.into());
        }
        Ok(self.shared[&index.value()].clone())
    }

    /// The components of elements that must be `width` wide, and whole.
    pub fn integers(&mut self, index: Index<Accessor>, width: usize) -> Result<Vec<u32>> {
        self.decode(index, width, integer)
    }

    /// Accounts for `numbers` that are about to be stored.
    pub fn spend(&mut self, numbers: u64) -> Result<()> {
        let greedy = || invalid("the accessors claim far more data than the buffers hold");
        self.budget = self.budget.checked_sub(numbers).ok_or_else(greedy)?;
        Ok(())
    }

    fn decode<T: Copy + Default>(
        &mut self,
        index: Index<Accessor>,
        width: usize,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<T>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        if self.width(index)? != width {
            return Err(invalid(format!(
                "accessor {index} is used where elements of {width} numbers belong"
            )));
        }
        let (component, count) =
            (checked_enum(accessor.component_type, "a component type")?.0, accessor.count.0);
        let too_many =
            || invalid(format!("accessor {index} claims {count} elements, more than its buffer view holds"));
        if count > self.bytes {
            return Err(too_many());
        }
        self.spend(count * width as u64)?;
        let layout = Layout { component, width, count };
        let mut values = match accessor.buffer_view {
            Some(view) => {
                self.elements(view, accessor.byte_offset, layout, &convert)?.ok_or_else(too_many)?
            }
            None => vec![T::default(); count as usize * width],
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, layout, &convert, &mut values)?;
        }
        Ok(values)
    }

    /// Overwrites the elements that a sparse accessor lists.
    fn substitute<T: Copy>(
        &self,
        Sparse { count, indices, values: new, .. }: &Sparse,
        dense: Layout,
        convert: impl Fn(ComponentType, &[u8]) -> T,
        values: &mut [T],
    ) -> Result<()> {
        let too_many =
            || invalid(format!("a sparse accessor claims {} elements, more than it holds", count.0));
        if count.0 > dense.count {
            return Err(too_many());
        }
        let layout = Layout {
            component: checked_enum(indices.component_type, "a component type")?.0,
            width: 1,
            count: count.0,
        };
        let places = self.elements(indices.buffer_view, Some(indices.byte_offset), layout, integer)?;
        let new = self.elements(
            new.buffer_view,
            Some(new.byte_offset),
            Layout { count: count.0, ..dense },
            convert,
        )?;
        let (places, new) = places.zip(new).ok_or_else(too_many)?;
        for (place, element) in places.into_iter().zip(new.chunks_exact(dense.width)) {
            let old = values.chunks_exact_mut(dense.width).nth(place as usize);
            old.ok_or_else(|| out_of_range("sparse element", place, dense.count as usize))?
                .copy_from_slice(element);
        }
        Ok(())
    }

    /// Decodes the elements in a buffer view. Returns `None` if the view is too short for them.
    fn elements<T>(
        &self,
        view: Index<View>,
        offset: Option<USize64>,
        Layout { component, width, count }: Layout,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Option<Vec<T>>> {
        let bytes = self.view(view)?;
        let size = component.size() * width;
        let stride = self.root.buffer_views[view.value()].byte_stride.map(|stride| stride.0);
        let stride = stride.filter(|stride| *stride != 0).unwrap_or(size);
        if stride < size {
            return Err(invalid(format!(
                "buffer view {view} has a stride of {stride} for elements of {size} bytes"
            )));
        }
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        Ok(subslice(bytes, offset, length).map(|bytes| {
            let components =
                bytes.chunks(stride).flat_map(|element| element[..size].chunks_exact(component.size()));
            components.map(|bytes| convert(component, bytes)).collect()
        }))
    }
}

fn subslice(bytes: &[u8], offset: Option<USize64>, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset.unwrap_or_default().0).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn bits(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |bits, byte| bits << 8 | u32::from(*byte))
}

fn integer(component: ComponentType, bytes: &[u8]) -> u32 {
    if component == ComponentType::F32 { f32::from_bits(bits(bytes)) as u32 } else { bits(bytes) }
}

fn float(component: ComponentType, bytes: &[u8], is_normalized: bool) -> f32 {
    let bits = bits(bytes);
    let (value, full) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
        ComponentType::U16 => (bits as f32, 65_535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if is_normalized { (value / full).max(-1.0) } else { value }
}
