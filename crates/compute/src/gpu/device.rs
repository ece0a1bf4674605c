//! Opening a device, or taking over a program's own.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::pipelines::Pipelines;
use super::recorder::{Recorder, Work};
use crate::ComputeError;

/// The largest buffer that is asked for, in bytes. Drivers are seldom tested beyond a signed 32-bit size.
const MAX_BUFFER_BYTES: u64 = 1 << 30;

/// A GPU device and its queue. Clones share them, and the shaders compiled so far.
#[derive(Clone)]
pub struct Gpu {
    pub(super) shared: Arc<Shared>,
    recorder: Arc<Mutex<Recorder>>,
}

/// What all users of a device have in common.
pub(super) struct Shared {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    limits: wgpu::Limits,
    /// The first error that the device reported.
    failure: Arc<OnceLock<String>>,
    pipelines: Mutex<Pipelines>,
    work: Mutex<Work>,
}

impl Shared {
    pub fn check(&self) -> Result<(), ComputeError> {
        self.failure.get().map_or(Ok(()), |failure| Err(ComputeError::Device(failure.clone())))
    }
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
        let needs =
            wgpu::DeviceDescriptor { required_limits: Self::limits_for(&adapter), ..Default::default() };
        let opened = adapter.request_device(&needs).await;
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

    /// The limits to request of an adapter: WebGPU's defaults, with buffers as large as it allows. Larger maps and
    /// meshes then fit.
    pub fn limits_for(adapter: &wgpu::Adapter) -> wgpu::Limits {
        let (offered, defaults) = (adapter.limits(), wgpu::Limits::default());
        let raised = |offered: u64, default: u64| offered.clamp(default, MAX_BUFFER_BYTES);
        wgpu::Limits {
            max_buffer_size: raised(offered.max_buffer_size, defaults.max_buffer_size),
            max_storage_buffer_binding_size: raised(
                offered.max_storage_buffer_binding_size,
                defaults.max_storage_buffer_binding_size,
            ),
            ..defaults
        }
    }

    /// Uses a device that the program already has. It needs WebGPU's default limits and no features, and gains from
    /// those of [`limits_for`](Self::limits_for).
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let shared = Shared {
            info: device.adapter_info(),
            limits: device.limits(),
            device,
            queue,
            failure: Arc::default(),
            pipelines: Mutex::default(),
            work: Mutex::default(),
        };
        Self { shared: Arc::new(shared), recorder: Arc::default() }
    }

    /// The same device, for one simulation. The result and its clones record commands apart from everyone else, and
    /// keep bind groups and tables for as long as they live. A `Gpu` that was not made so keeps none.
    #[doc(hidden)]
    pub fn with_own_recorder(&self) -> Self {
        Self { shared: self.shared.clone(), recorder: Arc::new(Mutex::new(Recorder::with_caches())) }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    /// Whether both come from one [`from_device`](Self::from_device). wgpu's own comparison cannot tell two instances' devices apart.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.shared.info.name
    }

    /// Whether the adapter is a program on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.shared.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Whether the adapter is a card with memory of its own.
    #[doc(hidden)]
    pub fn is_discrete(&self) -> bool {
        self.shared.info.device_type == wgpu::DeviceType::DiscreteGpu
    }

    /// Takes over the device's error handlers, so that a failure is reported by [`failure`](Self::failure)
    /// and by every readback instead of by a panic.
    pub fn catch_errors(&self) {
        let failure = self.shared.failure.clone();
        self.device().on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            failure.get_or_init(|| error.to_string());
        }));
        let failure = self.shared.failure.clone();
        self.device().set_device_lost_callback(move |reason, message| {
            failure.get_or_init(|| format!("the device was lost ({reason:?}) {message}"));
        });
    }

    /// The first failure that the device has reported since [`catch_errors`](Self::catch_errors). Nothing works after it.
    pub fn failure(&self) -> Option<&str> {
        self.shared.failure.get().map(String::as_str)
    }

    /// That failure as an error, or else the first dispatch that the device could not take.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), ComputeError> {
        self.recorder().refusal.clone().map_or_else(|| self.shared.check(), Err)
    }

    /// Refuses tables of this many bytes if one kernel cannot bind them.
    #[doc(hidden)]
    pub fn check_tables(&self, bytes: u64) -> Result<(), ComputeError> {
        let limit = self.limits().max_storage_buffer_binding_size.min(self.limits().max_buffer_size);
        if bytes <= limit { Ok(()) } else { Err(ComputeError::TablesTooLargeForGpu { bytes, limit }) }
    }

    pub(crate) fn largest_tables(&self) -> u64 {
        self.recorder().largest_tables()
    }

    /// A storage buffer of `words` zeros.
    #[doc(hidden)]
    pub fn storage(&self, label: &str, words: usize) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usages;
        self.count(|work| work.buffers += 1);
        self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: 4 * words.max(1) as u64,
            usage: Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Overwrites a storage buffer's words from `first` on, after all the work so far.
    #[doc(hidden)]
    pub fn write(&self, buffer: &wgpu::Buffer, first: usize, words: &[u32]) {
        self.recorder().write(self, buffer, first, words);
    }

    /// Like [`write`](Self::write), but before any work that is not yet submitted.
    pub(super) fn write_through_queue(&self, buffer: &wgpu::Buffer, first: usize, words: &[u32]) {
        self.count(|work| work.buffers += 1);
        self.queue().write_buffer(buffer, 4 * first as u64, bytemuck::cast_slice(words));
    }

    /// How many kernels have been compiled for this device.
    #[doc(hidden)]
    pub fn compiled_kernels(&self) -> usize {
        self.pipelines().compiled
    }

    /// Returns the work since the last call, and resets the counters.
    #[doc(hidden)]
    pub fn take_work(&self) -> Work {
        std::mem::take(&mut lock(&self.shared.work))
    }

    pub(crate) fn defer_submits(&self) {
        self.recorder().defer();
    }

    pub(crate) fn end_deferral(&self) {
        self.recorder().end_deferral(self);
    }

    pub(super) fn count(&self, add: impl FnOnce(&mut Work)) {
        add(&mut lock(&self.shared.work));
    }

    pub(super) fn limits(&self) -> &wgpu::Limits {
        &self.shared.limits
    }

    pub(super) fn pipelines(&self) -> MutexGuard<'_, Pipelines> {
        lock(&self.shared.pipelines)
    }

    pub(super) fn recorder(&self) -> MutexGuard<'_, Recorder> {
        lock(&self.recorder)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
