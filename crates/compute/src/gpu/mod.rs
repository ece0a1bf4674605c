//! The GPU backend: a device, paged columns on it, and dispatches of traced kernels.
//!
//! `dispatch` traces a kernel, and `pipelines` compiles what `wgsl` prints of it. `recorder` collects the dispatches of
//! a step into one submit, with their values in `uploads` and their tables in `tables`.
//!
//! Everything runs within WebGPU's default limits, and nothing here waits for the device.

mod columns;
mod device;
mod dispatch;
mod pipelines;
mod readback;
mod recorder;
mod scan;
mod sort;
mod tables;
mod uploads;
mod wgsl;

pub(crate) use columns::page_len;
pub use columns::{DeviceColumns, DeviceRow, PAGE, Page};
pub use device::Gpu;
pub use dispatch::{Batch, Binding, Prepared, WORKGROUP};
pub use recorder::Work;
pub use scan::Scan;
pub use sort::RadixSort;
pub use wgpu::Buffer;
