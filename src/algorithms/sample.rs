//! The sample sort of long lines. Each level is one pass, into buckets that follow the data, and a local sort
//! then takes the last level's.

use super::counting::BRIEF_BATCH;
use super::local_sort::{LocalSort, Source};
use super::radix::{Pass, Tables};
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Arrays, DoubleBuffer, Job, Level};
use crate::kernels::wgsl::{self, RADIX};
use crate::policy::{Cuts, Item, Shape};

pub fn cuts(job: Job<'_>) -> Cuts {
    job.policy.cuts(job.lines.length, job.item)
}

/// Whether the tables stay within the bound on scratch. Where tiles are small, a line that just overflows one
/// has too few items for its rows.
pub fn fits(job: Job<'_>) -> bool {
    let Cuts { levels, bucket_bits, .. } = cuts(job);
    let part_bits = (levels - 1) * bucket_bits;
    let last = Level { part_bits, bucket_bits, splitters: Array::NOTHING, lists: None };
    let tiles = Job { level: Some(last), ..job }.tile_count(scatter_shape(job));
    // A tile has half a row. The blocks need a sixteenth more, and so do the splitters and the lists.
    tiles / 2 + tiles / 8 <= job.affordable_rows(if job.item == Item::Key { 1 } else { 2 })
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let (cuts, decisions) = (cuts(job), LocalSort::decisions(graph));
    let source = if cuts.levels % 2 == 0 { Source::Output } else { Source::Alternate };
    let moved = arrays.back_from_alternates();
    let (mut job, mut pass) = (at_level(graph, job, cuts, 0), arrays.to_alternates());
    for nth in 1.. {
        draw(graph, job, pass, cuts.levels - nth, source, decisions);
        let tables = deal(graph, job, pass);
        if nth == cuts.levels {
            return pack(graph, job, tables, cuts.local_sort, decisions).sort(graph, job, moved, source);
        }
        let next = at_level(graph, job, cuts, nth);
        divide(graph, job, tables, next);
        let back = |array: DoubleBuffer| DoubleBuffer::new(array.destination, array.source, array.source);
        (job, pass) = (next, if nth % 2 == 1 { moved } else { moved.map(back) });
    }
}

fn scatter_shape(job: Job<'_>) -> Shape {
    job.policy.sample_scatter(job.lines.items, job.item)
}

/// The level's small tables share one handle, and so need only one binding.
fn at_level<'a>(graph: &mut Graph, job: Job<'a>, cuts: Cuts, nth: u32) -> Job<'a> {
    let Cuts { levels, bucket_bits, .. } = cuts;
    let mut level =
        Level { part_bits: nth * bucket_bits, bucket_bits, splitters: Array::NOTHING, lists: None };
    let sized = Job { level: Some(level), ..job };
    let (parts, tiles) = (sized.part_count(), sized.tile_count(scatter_shape(job)));
    let splitter_words = (parts << bucket_bits) * job.word.key_words();
    let list_words = if nth == 0 { [0, 0] } else { [3 * parts, 4 * tiles] };
    let memory = graph.scratch(splitter_words + list_words[0] + list_words[1]);
    let from_word = |word| Array { offset: 4 * word, ..memory };
    level.splitters = memory;
    level.lists = (levels > 1).then(|| [splitter_words, splitter_words + list_words[0]].map(from_word));
    Job { level: Some(level), ..job }
}

fn draw(
    graph: &mut Graph,
    job: Job<'_>,
    arrays: Arrays,
    later_levels: u32,
    source: Source,
    decisions: Array,
) {
    let Cuts { sample: shape, local_sort, bucket_bits, .. } = cuts(job);
    let later_buckets = 2_u32.saturating_pow(later_levels * bucket_bits);
    let large_enough = job.policy.deep_bucket(local_sort).saturating_mul(later_buckets);
    let kernel = wgsl::SampleDraw {
        chunk: local_sort.tile(),
        // The last level's are packed afterwards.
        least_bucket: if later_levels == 0 { 0 } else { large_enough },
        ends_in_output: (source == Source::Output).into(),
        keys_in: arrays.keys.source,
        halves_in: arrays.halves.map(|halves| halves.source),
    };
    graph.push(
        job.step("sort a sample of each part", kernel, shape, job.part_count())
            .with(wgsl::WorkgroupItem { words: job.word.key_words(), comparison: false })
            .with(job.policy.ranking(BRIEF_BATCH))
            .with(job.policy.random())
            .with(wgsl::DecisionsWriter { decisions }),
    );
}

/// A plain radix pass, whose digit is the bucket.
fn deal(graph: &mut Graph, job: Job<'_>, arrays: Arrays) -> Tables {
    let scatter = scatter_shape(job);
    // Any wide item but a bare integer may take five words of scratch, and a tenth of those has a byte to spare.
    let spare_rows = job.affordable_rows(5).saturating_sub(2 * (job.tile_count(scatter) + job.part_count()));
    let has_five_words = job.item.is_wide() && (arrays.payload().is_some() || job.word.is_float());
    let has_room = has_five_words && job.lines.extent / 4 / RADIX <= spare_rows;
    let saves_digits = has_room && scatter.items.is_multiple_of(4);
    let tables = Tables::new(graph, job, scatter, job.tile_count(scatter) / 16, saves_digits);
    tables.pass(graph, job, None, Pass { arrays, nth: 0, passes: 1 });
    tables
}

fn divide(graph: &mut Graph, job: Job<'_>, tables: Tables, next: Job<'_>) {
    let [next_parts, next_tile_parts] = next.level.and_then(|level| level.lists).expect("several levels");
    let kernel = wgsl::SampleDivide { next_parts, next_tile_parts };
    let step = job.step("list the buckets as parts", kernel, job.policy.division(), job.part_count());
    graph.push(step.with(tables).with(job.tiles(tables.scatter)));
}

fn pack(graph: &mut Graph, job: Job<'_>, tables: Tables, shape: Shape, decisions: Array) -> LocalSort {
    // Two neighbouring chunks exceed a tile, unless one ends a bucket of equal keys that does.
    let most_chunks = 3 * (LocalSort::most_oversized(job, shape) + job.part_count());
    let local_sort = LocalSort::new(graph, job, shape, most_chunks, decisions);
    let threads = job.policy.shape(1 << cuts(job).bucket_bits, 1);
    let step = job.step("pack the buckets", wgsl::SamplePack {}, threads, job.part_count());
    graph.push(step.with(tables).with(job.tiles(tables.scatter)).with(local_sort.lists()));
    local_sort
}
