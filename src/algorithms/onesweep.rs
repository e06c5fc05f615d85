//! The radix sort of one long array with one scatter a digit, after one histogram of all digits. The GPU
//! chooses which of the scatters run, and whether a local sort takes the place of some.

use super::local_sort::LocalSort;
use super::radix::{self, Pass};
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, BLOCK_TILES, FINDINGS, MAX_PASSES, RADIX};
use crate::policy::Shape;

/// What a status can count.
const MAX_ITEMS: u32 = 1 << 28;

/// Whether the statuses can count the items, and stay within the bound on scratch.
pub fn fits(job: Job<'_>) -> bool {
    let tiles = job.tile_count(scatter_shape(job));
    let affordable = job.affordable_rows(job.allowed_copies());
    // The lists of a local sort take less than a row for every 32 tiles.
    job.lines.items <= MAX_ITEMS && table_rows(tiles) + tiles / 32 <= affordable
}

pub fn sort(graph: &mut Graph, job: Job<'_>, mut arrays: Arrays) {
    let (shape, places) = (scatter_shape(job), job.word.digit_count());
    let (totals, decisions) = (graph.state(places * (RADIX + FINDINGS)), LocalSort::decisions(graph));
    let tables = graph.scratch(table_rows(job.tile_count(shape)) * RADIX);
    let tables = wgsl::OnesweepTables { tables, short_sort: job.policy.numbers.short_sort };
    let local_sort = possible_local_sort(graph, job, places, decisions);
    let with_tables = |step: Draft| {
        step.with(job.word).with(tables.clone()).with(job.tiles(shape)).with(job.policy.spot_check())
    };

    // Short runs are dear to write, so 16-bit keys and their indices lie in pairs between the two passes.
    if let Some(indices) =
        arrays.indices.as_mut().filter(|_| arrays.keys.source.stride == 2 && job.pairs_fit())
    {
        [arrays.keys.alternate, indices.alternate] = job.columns(graph, 2).halves();
    }

    // With no way to sort an oversized bucket, every bucket must be known to fit.
    let may_guess = local_sort.is_some_and(|local_sort| local_sort.has_oversized);
    let copied = copied_by_histogram(arrays, places);
    graph.push(with_tables(histogram(job, arrays, copied, places, totals, may_guess)));
    arrays = copied.unwrap_or(arrays);

    // An array that is sorted in place must leave and come back. Any other must leave.
    let any_in_place = |in_place| arrays.named().any(|(_, array)| array.in_place() == in_place);
    let passes = if any_in_place(true) { places.next_multiple_of(2) } else { places };
    let kernel = choice(job, local_sort, may_guess, places, passes, any_in_place(false).into(), totals);
    let choose = job
        .step("choose the passes", kernel, job.policy.onesweep_choice(), 1)
        .with(wgsl::OnesweepSpotVerdict { least_buckets: job.policy.numbers.least_buckets });
    graph.push(with_tables(choose).with(wgsl::DecisionsWriter { decisions }));

    for nth in 0..passes {
        let step = scatter(job, Pass { arrays, nth, passes }, shape);
        graph.push(with_tables(step).with(wgsl::DecisionsReader { decisions: decisions.memory }));
    }

    if let Some(local_sort) = local_sort {
        if local_sort.has_oversized {
            split(graph, job, local_sort, arrays.keys);
        }
        local_sort.sort(graph, job, arrays.back_from_alternates());
    }
}

fn scatter_shape(job: Job<'_>) -> Shape {
    job.policy.onesweep_scatter(job.lines.items, job.item, job.word.digit_count(), job.lines.count_varies)
}

/// As in `onesweep/tables.wgsl`.
fn table_rows(tiles: u32) -> u32 {
    1 + MAX_PASSES + tiles.div_ceil(BLOCK_TILES) * (BLOCK_TILES + 2)
}

/// The arrays once the histogram has copied the keys, where that helps.
fn copied_by_histogram(arrays: Arrays, digits: u32) -> Option<Arrays> {
    let Arrays { keys, values, .. } = arrays;
    // From the alternate buffer, an odd number of passes ends in the output. It costs one if a digit never varies.
    let spares_a_pass = digits % 2 == 1 && keys.in_place() && values.is_none();
    spares_a_pass.then_some(Arrays { keys: DoubleBuffer { source: keys.alternate, ..keys }, ..arrays })
}

fn histogram(
    job: Job<'_>,
    arrays: Arrays,
    copied: Option<Arrays>,
    places: u32,
    totals: Array,
    may_guess: bool,
) -> Draft {
    // As in the kernel: one for each place where the passes may end, but for the top one.
    let checkers = if may_guess { places - 3 } else { 0 };
    let kernel = wgsl::OnesweepHistogram {
        places,
        spot_checks: checkers > 0,
        totals,
        keys_out: copied.map(|copied| copied.keys.source),
    };
    let shape = job.policy.onesweep_histogram(job.lines.items);
    let workgroups = (job.tile_count(shape) + checkers).min(job.policy.numbers.resident);
    job.step("histogram of all digits", kernel, shape, workgroups)
        .with(job.policy.random())
        .with(radix::loads(job, arrays.keys.source))
}

/// The local sort that `onesweep_choose.wgsl` could choose.
fn possible_local_sort(graph: &mut Graph, job: Job<'_>, places: u32, decisions: Array) -> Option<LocalSort> {
    let Job { policy, lines, .. } = job;
    let shape = policy.onesweep_local_sort(lines.items, lines.count_varies);
    if lines.items > policy.numbers.short_sort {
        // A mark has a second chunk only if the two exceed a tile.
        let most_chunks = RADIX.max(marks(job, shape) + LocalSort::most_oversized(job, shape));
        // It must replace two passes, and the top digit alone leaves so many items in buckets that are too long.
        let top_digit_may_do =
            lines.count_varies || lines.items / RADIX <= policy.longest_bucket(shape.tile());
        (places > 3 || (places == 3 && top_digit_may_do))
            .then(|| LocalSort::new(graph, job, shape, most_chunks, decisions))
    } else {
        // In a short sort it pays only in place of three passes. So it follows the pass by the top digit, whose
        // buckets the histogram has counted: they are known to fit.
        (places > 3).then(|| LocalSort {
            has_oversized: false,
            ..LocalSort::new(graph, job, shape, RADIX, decisions)
        })
    }
}

fn choice(
    job: Job<'_>,
    local_sort: Option<LocalSort>,
    may_guess: bool,
    places: u32,
    passes: u32,
    least_passes: u32,
    totals: Array,
) -> wgsl::OnesweepChoose {
    let (policy, chunk) = (job.policy, local_sort.map_or(0, |local_sort| local_sort.shape.tile()));
    wgsl::OnesweepChoose {
        places,
        passes,
        least_passes,
        chunk,
        longest_bucket: if may_guess { policy.longest_bucket(chunk) } else { chunk },
        may_guess,
        totals,
        chunks: local_sort.map(|local_sort| local_sort.chunks),
    }
}

fn scatter(job: Job<'_>, pass: Pass, shape: Shape) -> Draft {
    let (numbers, label) = (&job.policy.numbers, format!("scatter {}, if chosen", pass.nth + 1));
    let (window, patience, stalled_tiles) = (numbers.window, numbers.patience, numbers.stalled_tiles);
    pass.scatter(job, label, wgsl::OnesweepScatter { unstable: !job.keeps_ties }, shape)
        .with(wgsl::OnesweepDigit { pass_number: pass.nth })
        .with(wgsl::OnesweepLookBack { window, patience, stalled_tiles })
}

/// Cuts the array between the buckets that the passes have left.
fn split(graph: &mut Graph, job: Job<'_>, local_sort: LocalSort, keys: DoubleBuffer) {
    let (shape, spacing) = (job.policy.search(job.lines.items), spacing(job, local_sort.shape));
    let kernel = wgsl::OnesweepSplit { spacing, keys_in: keys.alternate, keys_out: keys.destination };
    let workgroups = marks(job, local_sort.shape).div_ceil(shape.threads - 1);
    graph.push(
        job.step("split between buckets, if chosen", kernel, shape, workgroups)
            .with(job.word)
            .with(local_sort.lists()),
    );
}

fn spacing(job: Job<'_>, local_sort: Shape) -> u32 {
    local_sort.tile() / 32 * job.policy.numbers.spacing
}

/// The places from which `onesweep_split.wgsl` searches.
fn marks(job: Job<'_>, local_sort: Shape) -> u32 {
    job.lines.items.div_ceil(spacing(job, local_sort))
}
