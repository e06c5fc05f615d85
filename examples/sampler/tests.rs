//! The draw, on sums that have the rounding errors which a scan of floats may make.

use wgsort::Sorter;
use wgsort::wgpu::BufferUsages;

use crate::common;
use crate::draw::Draw;

#[test]
fn never_draws_a_weight_of_zero() -> common::Result {
    const ERROR: f32 = 4.0 * f32::EPSILON;
    let weights = [[1.0, 1.0, 0.0, 0.0, 0.0_f32]; 4];
    let rising = [1.0, 2.0, 2.0, 2.0 + ERROR, 2.0 + ERROR];
    let falling = [1.0, 2.0, 2.0 - ERROR, 2.0 - ERROR, 2.0 - ERROR];
    let sums = [rising, rising, falling, falling];
    // By the sums alone, the greater luck would draw one of the zeros, or go past the row.
    let luck = [0.0, 1.0 - ERROR / 8.0].repeat(2);

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let [weights, sums, top_p, luck] = [weights.as_flattened(), sums.as_flattened(), &[1.0; 4], &luck]
        .map(|numbers| common::buffer(device, "numbers", BufferUsages::STORAGE, numbers));
    let tokens = common::buffer(device, "tokens", BufferUsages::STORAGE, &[[10, 11, 12, 13, 14_u32]; 4]);
    let draw = Draw::new(device, &Sorter::new(device), [4, 5], [&weights, &sums, &tokens, &top_p, &luck])?;
    common::submit(device, queue, |pass| draw.record_in_pass(pass));

    assert_eq!(common::read::<u32>(device, queue, &draw.drawn)?, [10, 11, 10, 11]);
    Ok(())
}
