//! Opening a device, or taking over a program's own.

use std::sync::{Arc, Mutex, OnceLock};

use super::dispatch::Caches;
use crate::ComputeError;

/// A GPU device and its queue. Clones share them, and the shaders compiled so far.
#[derive(Clone)]
pub struct Gpu(Arc<Inner>);

struct Inner {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    /// The first error that the device reported.
    failure: Arc<OnceLock<String>>,
    caches: Mutex<Caches>,
}

impl Gpu {
    /// Opens the fastest adapter, which may be a software one.
    #[doc(hidden)]
    pub async fn request() -> Result<Self, ComputeError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty().with_env(),
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        });
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|error| ComputeError::NoAdapter(error.to_string()))?;
        let opened = adapter.request_device(&wgpu::DeviceDescriptor::default()).await;
        let (device, queue) = opened.map_err(|error| ComputeError::NoAdapter(error.to_string()))?;
        let gpu = Self::from_device(device, queue);
        gpu.catch_errors();
        Ok(gpu)
    }

    /// Opens the fastest adapter, and blocks until it is ready.
    #[doc(hidden)]
    pub fn open() -> Result<Self, ComputeError> {
        pollster::block_on(Self::request())
    }

    /// Uses a device that the program already has. It needs WebGPU's default limits and no features.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = device.adapter_info();
        Self(Arc::new(Inner { device, queue, info, failure: Arc::default(), caches: Mutex::default() }))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// Whether one is a clone of the other. wgpu's own comparison cannot tell two instances' devices apart.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.0.info.name
    }

    /// Whether the adapter is a program on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.0.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Takes over the device's error handlers, so that a failure is reported by [`failure`](Self::failure)
    /// and by every readback instead of by a panic.
    pub fn catch_errors(&self) {
        let failure = self.0.failure.clone();
        self.device().on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            failure.get_or_init(|| error.to_string());
        }));
        let failure = self.0.failure.clone();
        self.device().set_device_lost_callback(move |reason, message| {
            failure.get_or_init(|| format!("the device was lost ({reason:?}) {message}"));
        });
    }

    /// The first failure that the device has reported since [`catch_errors`](Self::catch_errors). Nothing works after it.
    pub fn failure(&self) -> Option<&str> {
        self.0.failure.get().map(String::as_str)
    }

    /// That failure as an error.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), ComputeError> {
        self.0.failure.get().map_or(Ok(()), |failure| Err(ComputeError::Device(failure.clone())))
    }

    /// A storage buffer of `words` zeros.
    #[doc(hidden)]
    pub fn storage(&self, label: &str, words: usize) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usages;
        self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: 4 * words.max(1) as u64,
            usage: Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(super) fn caches(&self) -> std::sync::MutexGuard<'_, Caches> {
        self.0.caches.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}
