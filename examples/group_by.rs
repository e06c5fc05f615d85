//! `SELECT customer, COUNT(*), SUM(cents), MIN(cents), MAX(cents), MEDIAN(cents) FROM sales GROUP BY customer`, in
//! one submit and with no WGSL.

mod common;

use std::collections::BTreeMap;

use wgsort::wgpu::BufferUsages;
use wgsort::{Buffers, Key, Reduce, Sort, Sorter};

const SALES: usize = 200_000;

fn main() -> common::Result {
    // One customer has half of the sales, and thousands have one.
    let customers: Vec<i64> =
        (0..SALES).map(|_| (1.0 / (1.0 - fastrand::f64())).powi(3) as i64 / 8).collect();
    let cents: Vec<i64> = (0..SALES).map(|_| fastrand::i64(-5_000..1_000_000)).collect();

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let customer_column = common::buffer(device, "customers", BufferUsages::STORAGE, &customers);
    let cent_column = common::buffer(device, "cents", BufferUsages::STORAGE, &cents);
    let groups = common::zeros::<u32>(device, "number of groups", 1);
    let offsets = common::zeros::<u32>(device, "offsets", SALES + 1);
    let results = ["customer", "sum", "minimum", "maximum", "median"]
        .map(|name| common::zeros::<i64>(device, name, SALES));

    let sorter = Sorter::new(device);
    let mut steps = vec![
        sorter.plan(Sort::new(Key::I64, SALES).values::<i64>().runs(SALES))?.bind(
            Buffers::keys(customer_column.slice(..))
                .values(cent_column.slice(..))
                .run_keys(results[0].slice(..))
                .run_offsets(offsets.slice(..))
                .count_out(groups.slice(..)),
        )?,
    ];
    let sum = Reduce::new(Key::I64, SALES).segments(SALES).gpu_line_count();
    let grouped =
        Buffers::new().values(cent_column.slice(..)).offsets(offsets.slice(..)).line_count(groups.slice(..));
    for (reduce, result) in [sum.clone(), sum.clone().minimum(), sum.maximum()].into_iter().zip(&results[1..])
    {
        steps.push(sorter.plan_operation(reduce)?.bind(grouped.clone().values_out(result.slice(..)))?);
    }
    let median = sorter.plan(Sort::new(Key::I64, SALES).segments(SALES).gpu_line_count().median())?;
    let grouped =
        Buffers::keys(cent_column.slice(..)).offsets(offsets.slice(..)).line_count(groups.slice(..));
    steps.push(median.bind(grouped.keys_out(results[4].slice(..)))?);
    common::submit(device, queue, |pass| steps.iter().for_each(|step| step.record_in_pass(pass)));

    let groups = common::read::<u32>(device, queue, &groups)?[0] as usize;
    let offsets = common::read::<u32>(device, queue, &offsets)?;
    let results = results
        .iter()
        .map(|result| common::read(device, queue, result))
        .collect::<common::Result<Vec<Vec<i64>>>>()?;
    let row = |at: usize| (offsets[at + 1] - offsets[at], [0, 1, 2, 3, 4].map(|column| results[column][at]));

    let mut sales = BTreeMap::<i64, Vec<i64>>::new();
    customers
        .into_iter()
        .zip(cents)
        .for_each(|(customer, cents)| sales.entry(customer).or_default().push(cents));
    let expected = sales.into_iter().map(|(customer, mut cents)| {
        cents.sort_unstable();
        let last = cents.len() - 1;
        (cents.len() as u32, [customer, cents.iter().sum(), cents[0], cents[last], cents[last / 2]])
    });
    assert!((0..groups).map(row).eq(expected), "the GPU and the CPU disagree");
    println!("Grouped {SALES} sales into {groups} customers. The first is {:?}", row(0));
    Ok(())
}
