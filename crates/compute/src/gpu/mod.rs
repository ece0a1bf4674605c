//! The GPU backend: a device, paged columns on it, and dispatches of traced kernels.
//!
//! Everything stays within WebGPU's default limits, and nothing here waits for the device.

mod columns;
mod device;
mod dispatch;
mod readback;
mod scan;
mod sort;
mod wgsl;

pub(crate) use columns::page_len;
pub use columns::{DeviceColumns, DeviceRow, PAGE, Page};
pub use device::Gpu;
pub use dispatch::{Batch, Binding, Prepared, WORKGROUP, Work};
pub use scan::Scan;
pub use sort::RadixSort;
