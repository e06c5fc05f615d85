//! The radix sort of one long array with one scatter a digit, after one histogram of all digits. The GPU
//! chooses which of the scatters run, and whether a local sort takes the place of some.

use super::counting::{self, Ranges};
use super::radix::{self, Pass};
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, BLOCK_TILES, GUESSED_PASSES, MAX_PLACES, RADIX};
use crate::policy::Shape;

/// What a status can count.
const MAX_ITEMS: u32 = 1 << 28;

pub fn supports(job: Job<'_>) -> bool {
    let is_one_array = job.lines.number == 1 && !job.lines.number_varies && job.lines.are_dense();
    is_one_array && job.binds(super::FAST_KERNELS_BUFFERS) && job.word.digit_count() > 1 && fits(job)
}

/// Whether the statuses can count the items, and stay within the bound on scratch.
fn fits(job: Job<'_>) -> bool {
    let tiles = job.tile_count(scatter_shape(job));
    let affordable = job.affordable_rows(job.allowed_copies());
    // The chunks of a local sort take less than a row for every 32 tiles.
    job.lines.items <= MAX_ITEMS && table_rows(tiles) + tiles / 32 <= affordable
}

pub fn sort(graph: &mut Graph, job: Job<'_>, mut arrays: Arrays) {
    let (shape, places) = (scatter_shape(job), job.word.digit_count());
    let (totals, decisions) =
        (graph.state(places * RADIX), graph.state(4 * (GUESSED_PASSES + MAX_PLACES + 1)));
    let tables = graph.scratch(table_rows(job.tile_count(shape)) * RADIX);
    let with_tables =
        |step: Draft| step.with(job.word).with(wgsl::OnesweepTables { tables }).with(job.tiles(shape));
    let decided = wgsl::DecisionsReader { decisions: decisions.memory };
    // With fewer digits it would spare too few passes.
    let local_sort = (places == MAX_PLACES).then(|| LocalSort::new(graph, job));
    let guessing = local_sort.filter(|_| job.lines.items > job.policy.numbers.onesweep.short_sort);

    // Short runs are dear to write, so 16-bit keys and their indices lie in pairs between the two passes.
    if let Some(indices) =
        arrays.indices.as_mut().filter(|_| arrays.keys.source.stride == 2 && job.pairs_fit())
    {
        [arrays.keys.alternate, indices.alternate] = job.columns(graph, 2).halves();
    }
    let copied = copied_by_histogram(arrays, places);
    graph.push(with_tables(histogram(job, arrays, copied, totals)));
    arrays = copied.unwrap_or(arrays);

    // An array that is sorted in place must leave and come back. Any other must leave.
    let any_in_place = |in_place| arrays.named().any(|(_, array)| array.in_place() == in_place);
    let passes =
        guessing.map_or(0, |_| GUESSED_PASSES) + places + u32::from(any_in_place(true)) * (places % 2);
    let choose = wgsl::OnesweepChoose {
        places,
        passes,
        least_passes: any_in_place(false).into(),
        chunk: local_sort.map_or(0, |local_sort| local_sort.shape.tile()),
        guess_above: job.policy.numbers.onesweep.short_sort,
        totals,
        decisions,
        chunks: local_sort.map(|local_sort| local_sort.chunks),
    };
    graph.push(with_tables(job.step("choose the passes", choose, job.policy.shape(RADIX, 1), 1)));

    for nth in 0..passes {
        if let Some(local_sort) = guessing.filter(|_| nth == GUESSED_PASSES) {
            graph.push(local_sort.split(job, arrays.keys.destination, decisions));
        }
        graph.push(with_tables(scatter(job, Pass { arrays, nth, passes }, shape)).with(decided.clone()));
    }
    if let Some(LocalSort { shape, most_chunks, chunks, .. }) = local_sort {
        let chunks = Ranges::Chunks { most: most_chunks, list: chunks };
        graph.push(counting::step(job, "chunk", chunks, shape, arrays.back_from_alternates()).with(decided));
    }
}

fn scatter_shape(job: Job<'_>) -> Shape {
    job.policy.onesweep_scatter(job.lines.items, job.item, job.word.digit_count(), job.lines.count_varies)
}

/// As in `onesweep/tables.wgsl`.
fn table_rows(tiles: u32) -> u32 {
    1 + MAX_PLACES + tiles.div_ceil(BLOCK_TILES) * (BLOCK_TILES + 2)
}

/// The arrays once the histogram has copied the keys, where that helps.
fn copied_by_histogram(arrays: Arrays, digits: u32) -> Option<Arrays> {
    let Arrays { keys, values, .. } = arrays;
    // From the alternate buffer, an odd number of passes ends in the output. It costs one if a digit never varies.
    let spares_a_pass = digits % 2 == 1 && keys.in_place() && values.is_none();
    spares_a_pass.then_some(Arrays { keys: DoubleBuffer { source: keys.alternate, ..keys }, ..arrays })
}

fn histogram(job: Job<'_>, arrays: Arrays, copied: Option<Arrays>, totals: Array) -> Draft {
    let keys_out = copied.map(|copied| copied.keys.source);
    let kernel = wgsl::OnesweepHistogram { places: job.word.digit_count(), totals, keys_out };
    let shape = job.policy.onesweep_histogram(job.lines.items);
    job.step_within(
        "histogram of all digits",
        kernel,
        shape,
        job.tile_count(shape),
        job.policy.numbers.resident,
    )
    .with(radix::loads(job, arrays.keys.source))
}

fn scatter(job: Job<'_>, pass: Pass, shape: Shape) -> Draft {
    let (numbers, label) = (&job.policy.numbers, format!("scatter {}, if chosen", pass.nth + 1));
    let (patience, stalled_tiles) = (numbers.onesweep.patience, numbers.hooks.stalled_tiles);
    pass.scatter(job, label, wgsl::OnesweepScatter { unstable: !job.keeps_ties }, shape)
        .with(wgsl::OnesweepDigit { pass_number: pass.nth })
        .with(wgsl::OnesweepLookBack { patience, stalled_tiles })
}

/// The counting sort of the buckets that the passes by the top digits leave, in chunks of a tile.
#[derive(Clone, Copy)]
struct LocalSort {
    shape: Shape,
    /// The items between the marks from which `onesweep_split.wgsl` searches.
    spacing: u32,
    most_chunks: u32,
    chunks: Array,
}

impl LocalSort {
    fn new(graph: &mut Graph, job: Job<'_>) -> Self {
        let (items, shape) = (job.lines.items, job.policy.onesweep_local_sort(job.lines.items));
        // A chunk ends where a bucket does, so the marks lie closer than a tile.
        let spacing = shape.tile() / 8 * 7;
        // A mark has a second chunk only if the two exceed a tile.
        let split = if items > job.policy.numbers.onesweep.short_sort {
            items.div_ceil(spacing) + items / shape.tile()
        } else {
            0
        };
        let most_chunks = split.max(RADIX);
        Self { shape, spacing, most_chunks, chunks: graph.scratch(2 * most_chunks) }
    }

    fn split(self, job: Job<'_>, keys_in: Array, decisions: Array) -> Draft {
        let (Self { spacing, chunks, .. }, shape) = (self, job.policy.search(job.lines.items));
        let kernel = wgsl::OnesweepSplit { spacing, chunk: self.shape.tile(), keys_in, chunks, decisions };
        let workgroups = job.lines.items.div_ceil(spacing).div_ceil(shape.threads - 1);
        job.step("split between buckets, if chosen", kernel, shape, workgroups).with(job.word)
    }
}
