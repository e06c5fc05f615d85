//! What a depth sort costs the application: the wait for its pipelines, the CPU time to record it,
//! and the memory that it holds as the frames go by.

use std::io::Write;
use std::time::Instant;

use anyhow::{Result, anyhow};
use serde_json::json;
use wgsort::{Buffers, Gpu, Key, Sort, wgpu};

use crate::conformance::data::{Data, pack};
use crate::conformance::layout::Layout;
use crate::conformance::reference::{Columns, Order, expect_equal};
use crate::conformance::run::{download, upload};

const FRAMES: usize = 10_000;
/// By then wgpu's and the driver's pools have filled.
const SETTLED: usize = 500;

/// What the process holds.
struct Memory {
    resident_bytes: Option<usize>,
    /// The number of allocations and their bytes, on the backends that tell.
    on_gpu: Option<(usize, u64)>,
}

impl Memory {
    fn of(device: &wgpu::Device) -> Self {
        let report = device.generate_allocator_report();
        Self {
            resident_bytes: memory_stats::memory_stats().map(|stats| stats.physical_mem),
            on_gpu: report.map(|report| (report.allocations.len(), report.total_allocated_bytes)),
        }
    }

    fn json(&self) -> serde_json::Value {
        let (allocations, bytes) = self.on_gpu.unzip();
        json!({ "resident_bytes": self.resident_bytes, "gpu_allocations": allocations, "gpu_bytes": bytes })
    }
}

/// `gpu` must have compiled nothing yet.
pub fn measure(gpu: &Gpu, table: &mut impl Write) -> Result<serde_json::Value> {
    let device = gpu.device();
    let capacity = if device.adapter_info().device_type == wgpu::DeviceType::Cpu { 10_000 } else { 1 << 20 };
    let depths = Data::Normal.keys(Key::F32, capacity, 1);
    let unsorted = upload(gpu, &pack(Key::F32, depths.iter().copied()));
    let [keys, order] = [(); 2].map(|()| upload(gpu, &vec![0_u32; capacity]));

    let start = Instant::now();
    let plan = gpu.sorter().plan(Sort::new(Key::F32, capacity).indices().cpu_count())?;
    let mut sort = plan.bind(Buffers::keys(keys.slice(..)).indices(order.slice(..)))?;
    let (mut first_millis, mut micros, mut memory, mut created) =
        (0.0, Vec::with_capacity(FRAMES), Vec::new(), 0);
    let mut rng = fastrand::Rng::with_seed(0);
    for frame in 1..=FRAMES {
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&unsorted, 0, &keys, 0, None);
        let allocations = || Memory::of(device).on_gpu.map_or(0, |(allocations, _)| allocations);
        let before = (frame == 1).then(allocations);
        let recording = Instant::now();
        sort.set_count(if frame == FRAMES { capacity } else { rng.usize(..=capacity) })?;
        sort.record(&mut encoder);
        let recorded = recording.elapsed();
        let commands = encoder.finish();
        micros.push([recorded, recording.elapsed()].map(|time| time.as_secs_f64() * 1e6));
        created += before.map_or(0, |before| allocations() - before);
        gpu.queue().submit([commands]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        match frame {
            // Some drivers only compile once a pipeline runs.
            1 => first_millis = start.elapsed().as_secs_f64() * 1e3,
            SETTLED | FRAMES => memory.push(Memory::of(device).json()),
            _ => {}
        }
    }
    let lines = Layout::tensor(&[capacity], 0).lines(capacity);
    let expected = Columns(vec![(Order::of(Key::F32), depths)]).arrange(lines.clone(), lines, None);
    let actual = download(gpu, &order).map_err(|error| anyhow!(error))?;
    expect_equal("indices", 4, &actual, &expected.indices(vec![0; capacity * 4]))
        .map_err(|error| anyhow!(error))?;

    let [record, finish] = [0, 1].map(|nth| {
        micros.sort_by(|a, b| a[nth].total_cmp(&b[nth]));
        micros[FRAMES / 2][nth]
    });
    writeln!(table, "frames: {FRAMES} argsorts of up to {capacity} f32, with a changing count")?;
    writeln!(table, "  plan, bind and first frame {first_millis:>8.1} ms")?;
    writeln!(table, "  record                     {record:>8.1} µs of CPU, {created} GPU allocations")?;
    writeln!(table, "  record and finish          {finish:>8.1} µs of CPU")?;
    writeln!(table, "  after frame {SETTLED:<6} {}\n  after frame {FRAMES:<6} {}", memory[0], memory[1])?;
    Ok(json!({
        "first_frame_millis": first_millis,
        "record_micros": record,
        "record_and_finish_micros": finish,
        "allocations_in_record": created,
        "memory_settled": memory[0],
        "memory_at_end": memory[1],
    }))
}
