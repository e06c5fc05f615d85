//! The latest price at the time of each trade: a sort of the quotes, a search of their times and a gather, in one submit
//! and with no WGSL.

mod common;

use std::collections::BTreeMap;

use wgsort::wgpu::BufferUsages;
use wgsort::{Buffers, Gather, Key, Search, Sort, Sorter};

const QUOTES: usize = 100_000;
const TRADES: usize = 30_000;

fn main() -> common::Result {
    // The first quote is the opening price, so every trade has one.
    let times: Vec<i64> =
        (0..QUOTES).map(|nth| if nth == 0 { 0 } else { fastrand::i64(1..1_000_000) }).collect();
    let prices: Vec<f32> = (0..QUOTES).map(|_| fastrand::f32()).collect();
    let trades: Vec<i64> = (0..TRADES).map(|_| fastrand::i64(0..1_000_000)).collect();

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let time_column = common::buffer(device, "times", BufferUsages::STORAGE, &times);
    let price_column = common::buffer(device, "prices", BufferUsages::STORAGE, &prices);
    let trade_column = common::buffer(device, "trades", BufferUsages::STORAGE, &trades);
    let [quote_of_trade, paid] =
        ["quote of each trade", "paid"].map(|label| common::zeros::<u32>(device, label, TRADES));

    // With the latest first, a trade's lower bound is the latest quote that is not after it.
    let latest_first = Sort::new(Key::I64, QUOTES).descending().values::<f32>();
    let (sorter, by_time) = (Sorter::new(device), Buffers::keys(time_column.slice(..)));
    let steps = [
        sorter.plan(latest_first.clone())?.bind(by_time.clone().values(price_column.slice(..)))?,
        sorter
            .plan_operation(Search::new(latest_first, TRADES))?
            .bind(by_time.queries(trade_column.slice(..)).indices(quote_of_trade.slice(..)))?,
        sorter.plan_operation(Gather::new(TRADES, QUOTES).values::<f32>())?.bind(
            Buffers::new()
                .indices(quote_of_trade.slice(..))
                .values(price_column.slice(..))
                .values_out(paid.slice(..)),
        )?,
    ];
    common::submit(device, queue, |pass| steps.iter().for_each(|step| step.record_in_pass(pass)));

    // Of quotes at one time, the sort keeps the first in front.
    let quotes = BTreeMap::from_iter(times.into_iter().zip(prices).rev());
    let expected =
        trades.iter().filter_map(|&time| quotes.range(..=time).next_back()).map(|(_, &price)| price);
    assert!(expected.eq(common::read::<f32>(device, queue, &paid)?), "the GPU and the CPU disagree");
    println!("Priced {TRADES} trades by {QUOTES} quotes");
    Ok(())
}
