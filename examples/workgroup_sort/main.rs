//! Calls wgsort's workgroup sort from a kernel of its own, which finds the median of each block of a signal.

#[path = "../common/mod.rs"]
mod common;

use wgsort::wgpu::BufferUsages;
use wgsort::{Key, Sort, Sorter};

/// As in median.wgsl.
const THREADS: u32 = 64;
const BLOCK: usize = 256;

fn main() -> common::Result {
    let (device, queue) = &pollster::block_on(common::open_device())?;
    let sorts = Sorter::new(device).workgroup_wgsl(&Sort::new(Key::F32, BLOCK), THREADS, "wgsort_")?;
    let pipeline = common::compute_pipeline(device, &(sorts + include_str!("median.wgsl")));

    let signal: Vec<f32> = (0..100_000).map(|_| fastrand::f32() - 0.5).collect();
    let blocks = signal.len().div_ceil(BLOCK);
    let samples = common::buffer(device, "samples", BufferUsages::STORAGE, &signal);
    let medians = common::buffer(device, "medians", BufferUsages::STORAGE, &vec![[0_u32; 2]; blocks]);
    let bind_group = common::bind_group(device, &pipeline.get_bind_group_layout(0), &[&samples, &medians]);

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(blocks as u32, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    for (block, [bits, position]) in
        signal.chunks(BLOCK).zip(common::read::<[u32; 2]>(device, queue, &medians)?)
    {
        let mut sorted: Vec<(f32, u32)> = block.iter().copied().zip(0..).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!((f32::from_bits(bits), position), sorted[block.len() / 2]);
    }
    println!("Found the medians of {blocks} blocks of up to {BLOCK} samples");
    Ok(())
}
