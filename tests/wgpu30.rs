//! The quick cases, on a device of wgpu 30.

use wgsort::__conformance::suite;
use wgsort::__conformance::wgpu30::run;
use wgsort::wgpu30::Gpu;

#[test]
fn the_tour_is_exact_on_wgpu_30() {
    let gpu = Gpu::new().unwrap();
    for batch in suite::tour(gpu.sorter()).chunks(run::BATCH) {
        for (case, outcome) in batch.iter().zip(pollster::block_on(run::check(&gpu, batch))) {
            outcome.unwrap_or_else(|error| panic!("{error}\nin {case:?}"));
        }
    }
    let mut numbers = [3, -1, 2];
    gpu.sort(&mut numbers).unwrap();
    assert_eq!(numbers, [-1, 2, 3]);
}
