//! The draw, on sums that have the rounding errors which a scan of floats may make.

use wgsort::wgpu::BufferUsages;

use crate::common;

#[test]
fn never_draws_a_weight_of_zero() -> common::Result {
    const ERROR: f32 = 4.0 * f32::EPSILON;
    let weights = [0.0, 1.0, 0.0, 1.0, 0.0_f32];
    let sums = [0.0, 1.0, 1.0 + ERROR, 2.0, 2.0 + ERROR];
    // By the sums alone, each of these would draw one of the zeros.
    let luck = [0.0, 0.5 + ERROR / 8.0, 1.0 - ERROR / 8.0];

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let rows = |row: &[u32]| common::buffer(device, "rows", BufferUsages::STORAGE, &row.repeat(luck.len()));
    let [weights, sums] = [weights, sums].map(|row| rows(&row.map(f32::to_bits)));
    let tokens = rows(&[0, 1, 2, 3, 4]);
    let luck_buffer = common::buffer(device, "luck", BufferUsages::STORAGE, &luck);
    let drawn = common::zeros::<u32>(device, "drawn", luck.len());
    let wgsl = concat!("const K = 5; const TOP_P = 1.0;", include_str!("draw.wgsl"));
    let draw = common::Kernel::new(device, wgsl, &[&weights, &sums, &tokens, &luck_buffer, &drawn]);
    common::submit(device, queue, |pass| draw.set(pass).dispatch_workgroups(luck.len() as u32, 1, 1));

    assert_eq!(common::read::<u32>(device, queue, &drawn)?, [1, 3, 3]);
    Ok(())
}
