//! `SELECT sale, parcel FROM sales JOIN parcels USING (customer)`, as a sort-merge join in one submit and with no WGSL.
//! A customer may have any number of both.

mod common;

use wgsort::wgpu::BufferUsages;
use wgsort::{Buffers, Gather, Key, Scan, Scatter, Search, Sort, Sorter};

const SALES: usize = 20_000;
const PARCELS: usize = 30_000;
/// With more, the steps that count pairs say so in their status.
const MOST_PAIRS: usize = 100_000;

fn main() -> common::Result {
    let [sales, parcels] =
        [SALES, PARCELS].map(|rows| Vec::from_iter((0..rows).map(|_| fastrand::i64(-5000..5000))));

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let column = |label, words: &[u32]| common::buffer(device, label, BufferUsages::STORAGE, words);
    let zeros = |label, len| common::zeros::<u32>(device, label, len);
    let customers = [&sales, &parcels].map(|keys| column("customers", bytemuck::cast_slice(keys)));
    let orders = [SALES, PARCELS].map(|rows| zeros("sorted rows", rows));
    let places = [(); 2].map(|()| zeros("each pair's place among the sorted rows", MOST_PAIRS));
    let joined = [(); 2].map(|()| zeros("each pair's row", MOST_PAIRS));
    let (first_matches, offsets) = (zeros("first matches", SALES), zeros("offsets", SALES + 1));
    let numbers = column("0, 1, 2 and so on", &Vec::from_iter(0..MOST_PAIRS as u32));
    // Fill it again before another run.
    let strides = column("ones", &vec![1; MOST_PAIRS + 1]);
    let (starts, ends, pairs) =
        (offsets.slice(..4 * SALES as u64), offsets.slice(4..), offsets.slice(4 * SALES as u64..));

    let sorter = Sorter::new(device);
    let mut steps = Vec::new();
    let by_customer = |rows| Sort::new(Key::I64, rows).indices();
    for (side, rows) in [SALES, PARCELS].into_iter().enumerate() {
        let buffers = Buffers::keys(customers[side].slice(..)).indices(orders[side].slice(..));
        steps.push(sorter.plan(by_customer(rows))?.bind(buffers)?);
    }

    // Each sale's parcels are now neighbours. A scan of their number gives the sale a segment of the pairs.
    let search = Search::new(by_customer(PARCELS), SALES);
    let sides = Buffers::keys(customers[1].slice(..)).queries(customers[0].slice(..));
    steps.push(sorter.plan_operation(search.clone())?.bind(sides.clone().indices(first_matches.slice(..)))?);
    steps.push(sorter.plan_operation(search.matches())?.bind(sides.indices(starts))?);
    let scan = Scan::new(Key::U32, SALES).totals();
    steps.push(sorter.plan_operation(scan)?.bind(Buffers::new().values(starts).totals(pairs))?);

    // A pair's sale is the segment in which its number lies.
    let search = Search::new(Sort::new(Key::U32, SALES), MOST_PAIRS).upper_bound().gpu_other_count();
    let buffers = Buffers::keys(ends).queries(numbers.slice(..)).other_count(pairs);
    steps.push(sorter.plan_operation(search)?.bind(buffers.indices(places[0].slice(..)))?);

    // Its parcel counts up from the sale's first match. Empty segments share their start with a later one, which wins.
    let scatter = Scatter::new(SALES, MOST_PAIRS + 1).values::<u32>();
    let buffers = Buffers::new().indices(starts).values(first_matches.slice(..));
    steps.push(sorter.plan_operation(scatter)?.bind(buffers.values_out(strides.slice(..)))?);
    let scan = Scan::new(Key::U32, MOST_PAIRS).segments(SALES).inclusive().outputs();
    let buffers = Buffers::new().values(strides.slice(..)).offsets(offsets.slice(..));
    steps.push(sorter.plan_operation(scan)?.bind(buffers.values_out(places[1].slice(..)))?);

    for (side, rows) in [SALES, PARCELS].into_iter().enumerate() {
        let gather = Gather::new(MOST_PAIRS, rows).values::<u32>().gpu_count();
        let buffers =
            Buffers::new().indices(places[side].slice(..)).count(pairs).values(orders[side].slice(..));
        steps.push(sorter.plan_operation(gather)?.bind(buffers.values_out(joined[side].slice(..)))?);
    }
    common::submit(device, queue, |pass| steps.iter().for_each(|step| step.record_in_pass(pass)));
    steps.iter().try_for_each(|step| step.status(queue))?;

    let read = |buffer| common::read::<u32>(device, queue, buffer);
    let pairs = read(&offsets)?[SALES] as usize;
    let mut found = Vec::from_iter(read(&joined[0])?.into_iter().zip(read(&joined[1])?).take(pairs));
    found.sort_unstable();

    let mut parcels_of = std::collections::HashMap::<_, Vec<u32>>::new();
    parcels
        .iter()
        .zip(0..)
        .for_each(|(customer, parcel)| parcels_of.entry(customer).or_default().push(parcel));
    let matches =
        |(customer, sale)| parcels_of.get(customer).into_iter().flatten().map(move |&parcel| (sale, parcel));
    assert!(sales.iter().zip(0..).flat_map(matches).eq(found), "the GPU and the CPU disagree");
    println!("Joined {SALES} sales and {PARCELS} parcels into {pairs} pairs");
    Ok(())
}
