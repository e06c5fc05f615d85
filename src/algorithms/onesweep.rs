//! The radix sort of one long array with one scatter a digit, after one histogram of all digits. The GPU
//! chooses which of the scatters run, and whether a local sort takes the place of some.

use super::equalize::{self, RadixWord};
use super::local_sort::{LocalSort, Source};
use super::radix::Pass;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, BLOCK_TILES, FINDINGS, MAX_PASSES, RADIX};
use crate::policy::{Item, Shape};

/// What a status can count.
const MAX_ITEMS: u32 = 1 << 28;

/// Whether the statuses can count a row's items, and stay within the bound on scratch.
pub fn fits(job: Job<'_>) -> bool {
    let job = Job { lines: job.lines.one_row(), ..job };
    let tiles = job.tile_count(scatter_shape(job));
    // All but bare 32-bit keys may take two copies, and so larger tables.
    let affordable = job.affordable_rows(if job.item == Item::Key { 1 } else { 2 });
    // The lists of a local sort take less than a row for every 32 tiles.
    job.lines.items <= MAX_ITEMS && table_rows(tiles) + tiles / 32 <= affordable
}

/// A few long rows take their turns.
pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    for row in 0..job.lines.number {
        let arrays = arrays.map(|array| array.skipping(row * job.lines.slab));
        sort_array(graph, Job { lines: job.lines.one_row(), ..job }, arrays);
    }
}

fn sort_array(graph: &mut Graph, job: Job<'_>, mut arrays: Arrays) {
    let (shape, digits) = (scatter_shape(job), job.word.digit_count());
    let places = if job.word.is_wide() { 2 * digits } else { digits };
    let (totals, decisions) = (graph.state(places * (RADIX + FINDINGS)), LocalSort::decisions(graph));
    let tables = graph.scratch(table_rows(job.tile_count(shape)) * RADIX);
    let tables = wgsl::OnesweepTables { tables, short_sort: job.policy.numbers.short_sort };
    let equalizes = equalize::is_worth_trying(job);
    let local_sort = possible_local_sort(graph, job, places, decisions, equalizes);
    let word = match local_sort.filter(|_| equalizes) {
        Some(local_sort) => equalize::attempt(graph, job, arrays.keys.source, local_sort.shape.tile()),
        None => RadixWord::Ordinal,
    };
    let with_tables = |step: Draft| {
        step.with(tables.clone()).with(job.tiles(shape)).with(job.policy.spot_check()).with(word)
    };

    // With no way to sort an oversized bucket, every bucket must be known to fit.
    let may_guess = !equalizes && local_sort.is_some_and(|local_sort| local_sort.has_oversized);
    let copied = copied_by_histogram(arrays, digits);
    graph.push(with_tables(histogram(job, arrays, copied, places, totals, may_guess)));
    arrays = copied.unwrap_or(arrays);

    // An array that is sorted in place must leave and come back. Any other must leave.
    let any_in_place = |in_place| arrays.named().any(|(_, array)| array.in_place() == in_place);
    let passes = if any_in_place(true) { digits.next_multiple_of(2) } else { digits };
    let kernel = choice(job, local_sort, may_guess, places, passes, any_in_place(false).into(), totals);
    let choose = job
        .step("choose the passes", kernel, job.policy.onesweep_choice(), 1)
        .with(wgsl::OnesweepSpotVerdict { least_buckets: job.policy.numbers.least_buckets });
    graph.push(with_tables(choose).with(wgsl::DecisionsWriter { decisions }));

    let mut scatters = |job, arrays, first_number| {
        for nth in 0..passes {
            let step = scatter(job, Pass { arrays, nth, passes }, first_number + nth, shape);
            graph.push(with_tables(step).with(wgsl::DecisionsReader { decisions: decisions.memory }));
        }
    };
    if let Some(low) = arrays.halves {
        // The passes by the low half come first, and take the high half along.
        scatters(
            Job { word: job.word.low_half(), ..job },
            Arrays { keys: low, halves: Some(arrays.keys), ..arrays },
            0,
        );
    }
    scatters(job, arrays, if job.word.is_wide() { passes } else { 0 });

    if let Some(local_sort) = local_sort {
        if local_sort.has_oversized {
            split(graph, job, local_sort, arrays.keys, word);
        }
        local_sort.sort(graph, job, arrays.back_from_alternates(), Source::Chosen);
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
    let Arrays { keys, halves, values, .. } = arrays;
    if halves.is_some() {
        // Either word's passes may all be left out, so both must find the keys in the same place.
        return (!keys.in_place()).then(|| arrays.within_destinations());
    }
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
    let checkers = if may_guess { places - 1 - if job.word.is_wide() { places / 2 } else { 2 } } else { 0 };
    let kernel = wgsl::OnesweepHistogram {
        places,
        spot_checks: checkers > 0,
        totals,
        keys_in: arrays.keys.source,
        halves_in: arrays.halves.map(|low| low.source),
        keys_out: copied.map(|copied| copied.keys.source),
        halves_out: copied.and_then(|copied| Some(copied.halves?.source)),
    };
    let shape = job.policy.onesweep_histogram(job.lines.items);
    let workgroups = (job.tile_count(shape) + checkers).min(job.policy.numbers.resident);
    job.step("histogram of all digits", kernel, shape, workgroups).with(job.policy.random())
}

/// The local sort that `onesweep_choose.wgsl` could choose.
fn possible_local_sort(
    graph: &mut Graph,
    job: Job<'_>,
    places: u32,
    decisions: Array,
    equalizes: bool,
) -> Option<LocalSort> {
    let Job { policy, lines, word, .. } = job;
    let shape = match equalizes {
        true => policy.equalized_local_sort(lines.items),
        false => policy.onesweep_local_sort(lines.items, word.is_float(), lines.count_varies),
    };
    if word.is_wide() || lines.items > policy.numbers.short_sort {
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

fn scatter(job: Job<'_>, pass: Pass, pass_number: u32, shape: Shape) -> Draft {
    let (numbers, label) = (&job.policy.numbers, format!("scatter {}, if chosen", pass_number + 1));
    let (window, patience, stalled_tiles) = (numbers.window, numbers.patience, numbers.stalled_tiles);
    pass.scatter(
        job,
        label,
        wgsl::OnesweepScatter { unstable: !job.keeps_ties },
        shape,
        job.tile_count(shape),
    )
    .with(wgsl::OnesweepDigit { pass_number })
    .with(wgsl::OnesweepLookBack { window, patience, stalled_tiles })
}

/// Cuts the array between the buckets that the passes have left.
fn split(graph: &mut Graph, job: Job<'_>, local_sort: LocalSort, keys: DoubleBuffer, word: RadixWord) {
    let (shape, spacing) = (job.policy.search(job.lines.items), spacing(job, local_sort.shape));
    let kernel = wgsl::OnesweepSplit { spacing, keys_in: keys.alternate, keys_out: keys.destination };
    let workgroups = marks(job, local_sort.shape).div_ceil(shape.threads - 1);
    graph.push(
        job.step("split between buckets, if chosen", kernel, shape, workgroups)
            .with(local_sort.lists())
            .with(word),
    );
}

fn spacing(job: Job<'_>, local_sort: Shape) -> u32 {
    local_sort.tile() / 32 * job.policy.numbers.spacing
}

/// The places from which `onesweep_split.wgsl` searches.
fn marks(job: Job<'_>, local_sort: Shape) -> u32 {
    job.lines.items.div_ceil(spacing(job, local_sort))
}
