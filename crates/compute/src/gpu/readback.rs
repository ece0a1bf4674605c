//! Getting results back without blocking.

use std::ops::Range;
use std::sync::mpsc;

use super::Gpu;
use crate::pending::PollMode;
use crate::{ComputeError, Pending};

impl Gpu {
    /// A range of a storage buffer's words, as they are after all the work so far.
    #[doc(hidden)]
    pub fn read_words(&self, buffer: &wgpu::Buffer, words: Range<usize>) -> Pending<Vec<u32>> {
        let size = 4 * words.len() as u64;
        self.read_back(size, |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 4 * words.start as u64, staging, 0, size);
        })
    }

    /// The `size` bytes that `copy` puts into a staging buffer, as words.
    #[doc(hidden)]
    pub fn read_back(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Pending<Vec<u32>> {
        let staging = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.count(|work| {
            (work.submits, work.buffers, work.readbacks) =
                (work.submits + 1, work.buffers + 1, work.readbacks + 1);
        });
        let mut encoder = self.device().create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        self.recorder().submit(self);
        self.queue().submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        let mut staging = Some(staging);
        self.when_received(mapped, move |result| {
            let staging = staging.take().ok_or(ComputeError::NotReady)?;
            result.map_err(device_error)?;
            Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).map_err(device_error)?))
        })
    }

    /// Returns a result that arrives when all the work so far is done.
    #[doc(hidden)]
    pub fn finished(&self) -> Pending<()> {
        self.recorder().submit(self);
        let (sender, done) = mpsc::channel();
        self.queue().on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        self.when_received(done, Ok)
    }

    fn when_received<M: Send + 'static, T: Send + 'static>(
        &self,
        receiver: mpsc::Receiver<M>,
        mut finish: impl FnMut(M) -> Result<T, ComputeError> + Send + 'static,
    ) -> Pending<T> {
        if let Err(error) = self.check() {
            return Pending::ready(Err(error));
        }
        // A result that outlives its simulation must not keep that one's recorder, with its buffers.
        let gpu = self.shared.clone();
        Pending::new(move |poll_mode| {
            loop {
                let wait = poll_mode == PollMode::Blocking && !cfg!(target_family = "wasm");
                let mode = if wait { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll };
                if let Err(error) = gpu.check().and_then(|()| gpu.device.poll(mode).map_err(device_error)) {
                    return Some(Err(error));
                }
                match receiver.try_recv() {
                    Ok(message) => return Some(gpu.check().and_then(|()| finish(message))),
                    // Another thread's poll may have taken the callback and not yet run it.
                    Err(mpsc::TryRecvError::Empty) if wait => std::thread::yield_now(),
                    Err(_) => return None,
                }
            }
        })
    }
}

fn device_error(error: impl ToString) -> ComputeError {
    ComputeError::Device(error.to_string())
}
