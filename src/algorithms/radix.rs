//! The least-significant-digit radix sort of long lines: a histogram, a scan and a scatter a digit.

use super::gather;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Digit, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, RADIX};
use crate::kernels::{Interface, Offers};
use crate::policy::Shape;

pub fn supports(job: Job<'_>) -> bool {
    // Each line has a row of the tables, so many short ones would pass the bound on scratch.
    job.has_long_lines()
        || (job.lines.are_rows() && job.binds(5) && job.lines.number <= job.affordable_rows(1))
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let (passes, tables) = (job.word.digit_count(), Tables::new(graph, job, job.scatter_shape()));
    for nth in 0..passes {
        tables.pass(graph, job, job.word.digit(nth), Pass { arrays, nth, passes });
    }
    if fills_keys(arrays) {
        let (keys_out, shape) = (Array::words(arrays.keys.destination.memory), job.policy.fill());
        let workgroups = job.lines.items.div_ceil(4 * shape.tile()).min(job.policy.numbers.resident);
        graph.push(
            job.step("fill in the keys", wgsl::RadixFill { keys_out }, shape, workgroups)
                .with(job.word)
                .with(tables)
                .with(job.tiles(tables.scatter)),
        );
    }
    for (name, array) in arrays.named().skip(fills_keys(arrays).into()) {
        match array.after(passes, passes) {
            sorted if sorted == array.destination => {}
            Array::NOTHING => gather::words(graph, job, "number the items", None, None, array.destination),
            sorted => {
                gather::words(graph, job, &format!("copy the {name}"), Some(sorted), None, array.destination)
            }
        }
    }
}

/// Keys that end as bytes are written from the totals, and no scatter moves them.
fn fills_keys(arrays: Arrays) -> bool {
    arrays.keys.destination.stride == 1
}

/// How a histogram reads these keys.
pub fn loads(job: Job<'_>, keys: Array) -> wgsl::RadixLoads {
    let keys_a_word = if job.lines.are_rows() { (4 / keys.stride).max(1) } else { 1 };
    wgsl::RadixLoads { keys_a_word, keys_in: Array { stride: keys.stride * keys_a_word, ..keys } }
}

/// Through these the three kernels of a pass talk: see `radix/tables.wgsl`.
#[derive(Clone, Copy)]
struct Tables {
    scatter: Shape,
    block_bits: u32,
    blocks: u32,
    tiles_vary: bool,
    memory: Array,
}

impl Tables {
    fn new(graph: &mut Graph, job: Job<'_>, scatter: Shape) -> Self {
        let tiles = job.tile_count(scatter);
        let most_blocks = job.affordable_rows(1).saturating_sub(tiles / 2).max(1);
        let block_bits = job.policy.block_bits(tiles, most_blocks, scatter);
        let blocks = tiles.div_ceil(1 << block_bits);
        let memory = graph.scratch(u64::from(2 * (1 + blocks) + tiles) * u64::from(RADIX / 2));
        Self { scatter, block_bits, blocks, tiles_vary: job.lines.vary(), memory }
    }

    fn pass(self, graph: &mut Graph, job: Job<'_>, digit: Digit, pass: Pass) {
        let policy = job.policy;
        let shape = policy.histogram(self.scatter.tile());
        // Longer keys write a second array, and the stores then hide what the ballots cost.
        let guesses_ranks = policy.numbers.trust.guesses_ranks && pass.arrays.keys.source.stride == 1;
        let steps = [
            job.step(format!("histogram of {digit}"), wgsl::RadixHistogram {}, shape, self.blocks)
                .with(loads(job, pass.before(pass.arrays.keys))),
            job.step(format!("scan of {digit}"), wgsl::RadixScan {}, policy.scan(self.blocks), RADIX),
            pass.scatter(
                job,
                format!("scatter of {digit}"),
                wgsl::RadixScatter { guesses_ranks },
                self.scatter,
            )
            .with(wgsl::RadixGuess { reverses_rounds: policy.numbers.hooks.reverses_rounds }),
        ];
        let moves_any = !fills_keys(pass.arrays) || pass.arrays.payload().is_some();
        for step in steps.into_iter().take(2 + usize::from(moves_any)) {
            let step = step.with(wgsl::RadixDigit { shift: digit.shift, mask: digit.mask });
            graph.push(step.with(job.word).with(self).with(job.tiles(self.scatter)));
        }
    }
}

impl Interface for Tables {
    fn offer(self, offers: &mut Offers) {
        let Self { block_bits, blocks, tiles_vary, memory, .. } = self;
        // Tables that large exceed a binding, which is an error later.
        let tile_rows = (1 + blocks).saturating_mul(RADIX);
        wgsl::RadixTables {
            tiles_vary,
            most_block_bits: block_bits,
            most_blocks: blocks,
            tile_rows,
            tables: memory,
        }
        .offer(offers);
    }
}

/// The nth of so many passes that each move the keys and the payload.
#[derive(Clone, Copy)]
pub struct Pass {
    pub arrays: Arrays,
    pub nth: u32,
    pub passes: u32,
}

impl Pass {
    fn before(self, array: DoubleBuffer) -> Array {
        array.after(self.nth, self.passes)
    }

    fn after(self, array: DoubleBuffer) -> Array {
        array.after(self.nth + 1, self.passes)
    }

    /// A step of a kernel that imports `scatter/phases.wgsl`.
    pub fn scatter(self, job: Job<'_>, label: String, kernel: impl Interface, shape: Shape) -> Draft {
        let (keys, mut payload) = (self.arrays.keys, self.arrays.payload());
        let (keys_out, narrow) = (self.after(keys), keys.source.stride < 4);
        let indices = payload.take_if(|payload| narrow && self.before(*payload) == Array::NOTHING);
        let (packs_halves, values_in) = (keys_out.stride == 2, payload.map(|payload| self.before(payload)));
        let keys_out = if packs_halves { Array::words(keys_out.memory) } else { keys_out };
        let (tiles, are_pairs) = (job.tile_count(shape), narrow && keys_out.stride == 8);
        job.step(label, kernel, shape, tiles)
            .with(wgsl::ScatterKeys {
                keys_in: self.before(keys),
                keys_out: (!fills_keys(self.arrays) && !are_pairs).then_some(keys_out),
                narrow,
                indices: indices.filter(|_| !are_pairs).map(|indices| self.after(indices)),
                pairs_out: are_pairs.then(|| Array::words(keys_out.memory)),
                packs_halves,
            })
            .with(wgsl::ScatterPhases {
                values_in,
                values_out: payload.map(|payload| self.after(payload)),
                generate_indices: (values_in == Some(Array::NOTHING)).into(),
            })
    }
}
