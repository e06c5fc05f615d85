//! NumPy's `unique(ids, return_inverse=True)`: the distinct ids, and for each row the number of its own among them.

#[path = "common/mod.rs"]
mod common;

use wgsort::wgpu::BufferUsages;
use wgsort::{Buffers, Key, Scatter, Sort, Sorter};

const ROWS: usize = 100_000;

fn main() -> common::Result {
    let ids: Vec<i64> = (0..ROWS).map(|_| fastrand::i64(-20_000..20_000) * 1_000_003).collect();

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let id_buffer = common::buffer(device, "ids", BufferUsages::STORAGE, &ids);
    let distinct = common::zeros::<i64>(device, "distinct ids", ROWS);
    let offsets = common::zeros::<u32>(device, "their offsets", ROWS + 1);
    let count = common::zeros::<u32>(device, "their number", 1);
    let [order, numbers, inverse] =
        ["order", "run numbers", "inverse"].map(|label| common::zeros::<u32>(device, label, ROWS));

    // The sort numbers the ids in their sorted order, and the scatter takes each number back to its row.
    let sorter = Sorter::new(device);
    let sort = Sort::new(Key::I64, ROWS).leave_keys().indices().runs(ROWS).run_numbers();
    let sort = sorter.plan(sort)?.bind(
        Buffers::keys(id_buffer.slice(..))
            .indices(order.slice(..))
            .run_keys(distinct.slice(..))
            .run_offsets(offsets.slice(..))
            .run_numbers(numbers.slice(..))
            .count_out(count.slice(..)),
    )?;
    let scatter = sorter.plan_operation(Scatter::new(ROWS, ROWS).values::<u32>().unique_indices())?.bind(
        Buffers::new().indices(order.slice(..)).values(numbers.slice(..)).values_out(inverse.slice(..)),
    )?;
    common::submit(device, queue, |pass| {
        sort.record_in_pass(pass);
        scatter.record_in_pass(pass);
    });

    let mut distinct = common::read::<i64>(device, queue, &distinct)?;
    distinct.truncate(common::read::<u32>(device, queue, &count)?[0] as usize);
    let inverse = common::read::<u32>(device, queue, &inverse)?;

    let mut expected = ids.clone();
    expected.sort_unstable();
    expected.dedup();
    assert_eq!(distinct, expected);
    assert!(inverse.iter().map(|&number| distinct[number as usize]).eq(ids));
    println!("{ROWS} rows have {} distinct ids", distinct.len());
    Ok(())
}
