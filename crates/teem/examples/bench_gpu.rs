//! The benchmark scenes on the GPU, as a table. `cargo xtask bench gpu` runs it from the repository's root.
//!
//! Time is the device's own, between timestamps before and after a batch of steps, so it includes any wait for the
//! host. The median batch is shown.

use std::error::Error;

use teem::{Backend, Gpu, Options, Scene, Simulation, wgpu};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each with its warm-up, in seconds.
const SCENES: [(&str, f64); 4] = [("fountain", 4.0), ("boids", 0.05), ("sheet", 0.05), ("counterflow", 1.0)];
const BATCHES: u64 = 5;
const STEPS_A_BATCH: u64 = 4;

fn main() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let wishes = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&wishes))?;
    let needs =
        wgpu::DeviceDescriptor { required_features: wgpu::Features::TIMESTAMP_QUERY, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&needs))?;
    let gpu = Gpu::from_device(device, queue);

    let info = adapter.get_info();
    let caveat = if info.device_type == wgpu::DeviceType::Cpu {
        ": software, so its times say nothing of a GPU"
    } else {
        ""
    };
    println!("{} ({:?}){caveat}\n", info.name, info.backend);
    println!(
        "| Scene | Elements | Dispatches a step | MB bound a step | ms a step | ns each |\n|---|---|---|---|---|---|"
    );
    for (name, warm_up) in SCENES {
        let options = Options::default().backend(Backend::Gpu).gpu(gpu.clone());
        let mut simulation = Simulation::new(Scene::load(format!("scenes/{name}.toml"))?, options)?;
        simulation.step((warm_up / simulation.scene().dt()).round() as u64)?;
        let count: u64 = simulation.summary().wait()?.systems.iter().map(|system| system.count).sum();
        gpu.take_work();
        let mut times =
            (0..BATCHES).map(|_| time_batch(&gpu, &mut simulation)).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let (work, steps, step) =
            (gpu.take_work(), BATCHES * STEPS_A_BATCH, times[times.len() / 2] / STEPS_A_BATCH as f64);
        let (dispatches, megabytes) = (work.dispatches / steps, work.bound_bytes / steps / 1_000_000);
        println!(
            "| `{name}` | {count} | {dispatches} | {megabytes} | {:.3} | {:.2} |",
            step / 1e6,
            step / count as f64
        );
    }
    Ok(())
}

/// In nanoseconds.
fn time_batch(gpu: &Gpu, simulation: &mut Simulation) -> Result<f64> {
    use wgpu::BufferUsages as Usages;
    let device = gpu.device();
    let query_set = &device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count: 2,
    });
    let stamp = |index| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let writes = wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        drop(encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(writes),
        }));
        encoder
    };
    gpu.queue().submit([stamp(0).finish()]);
    simulation.step(STEPS_A_BATCH)?;

    let [resolved, readable] =
        [Usages::QUERY_RESOLVE | Usages::COPY_SRC, Usages::COPY_DST | Usages::MAP_READ].map(|usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 16,
                usage,
                mapped_at_creation: false,
            })
        });
    let mut encoder = stamp(1);
    encoder.resolve_query_set(query_set, 0..2, &resolved, 0);
    encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, 16);
    gpu.queue().submit([encoder.finish()]);
    readable.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readable.get_mapped_range(..)?);
    Ok(end.wrapping_sub(start) as f64 * f64::from(gpu.queue().get_timestamp_period()))
}
