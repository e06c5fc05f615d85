//! The least-significant-digit radix sort of long lines: a histogram, a scan and a scatter a digit.

use super::gather;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, Digit, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, RADIX};
use crate::kernels::{Interface, Offers};
use crate::policy::Shape;

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let (passes, tables) = (job.word.digit_count(), Tables::new(graph, job, job.scatter_shape(), 0, false));
    for nth in 0..passes {
        tables.pass(graph, job, Some(job.word.digit(nth)), Pass { arrays, nth, passes });
    }
    for (name, array) in arrays.named() {
        match array.after(passes, passes) {
            sorted if sorted == array.destination => {}
            Array::NOTHING => gather::words(graph, job, "number the items", None, None, array.destination),
            sorted => {
                gather::words(graph, job, &format!("copy the {name}"), Some(sorted), None, array.destination)
            }
        }
    }
}

/// Through these the three kernels of a pass talk: see `radix/tables.wgsl`.
#[derive(Clone, Copy)]
pub struct Tables {
    pub scatter: Shape,
    block_bits: u32,
    blocks: u32,
    tiles_vary: bool,
    /// Where the digits are, if the histogram saves them.
    saved_rows: Option<u32>,
    memory: Array,
}

impl Tables {
    /// It leaves `other_rows` of the bound on scratch to other tables.
    pub fn new(graph: &mut Graph, job: Job<'_>, scatter: Shape, other_rows: u32, saves_digits: bool) -> Self {
        let tiles = job.tile_count(scatter);
        let most_blocks = job.affordable_rows(1).saturating_sub(tiles / 2 + other_rows).max(1);
        let block_bits = job.policy.block_bits(tiles, most_blocks, scatter, saves_digits);
        let blocks = tiles.div_ceil(1 << block_bits);
        let counts = u64::from(2 * (1 + blocks) + tiles) * u64::from(RADIX / 2);
        let digits = u64::from(job.lines.extent / 4) + u64::from(tiles + 1) * u64::from(scatter.lanes + 1);
        let memory = graph.scratch(counts + if saves_digits { digits } else { 0 });
        let saved_rows = saves_digits.then_some(counts as u32);
        Self { scatter, block_bits, blocks, tiles_vary: job.lines.vary(), saved_rows, memory }
    }

    /// With no digit, it is by the buckets of the job's level.
    pub fn pass(self, graph: &mut Graph, job: Job<'_>, digit: Option<Digit>, pass: Pass) {
        let subject = digit.map_or("the buckets".into(), |digit| digit.to_string());
        let (policy, tiles) = (job.policy, job.tile_count(self.scatter));
        let histogram = wgsl::RadixHistogram {
            keys_in: pass.before(pass.arrays.keys),
            halves_in: pass.arrays.halves.map(|halves| pass.before(halves)),
        };
        let saves_digits = self.saved_rows.is_some();
        let shape = if saves_digits { self.scatter } else { policy.histogram(self.scatter.tile()) };
        let steps = [
            job.step(format!("histogram of {subject}"), histogram, shape, self.blocks),
            job.step(format!("scan of {subject}"), wgsl::RadixScan {}, policy.scan(self.blocks), RADIX),
            pass.scatter(job, format!("scatter of {subject}"), wgsl::RadixScatter {}, self.scatter, tiles),
        ];
        for step in steps {
            let bit_field = digit.map(|Digit { shift, mask }| wgsl::RadixBitField { shift, mask });
            let step =
                step.with(wgsl::RadixDigit { by_splitters: digit.is_none(), saves_digits }).with(bit_field);
            graph.push(step.with(self).with(job.tiles(self.scatter)));
        }
    }
}

impl Interface for Tables {
    fn offer(self, offers: &mut Offers) {
        let Self { block_bits, blocks, tiles_vary, saved_rows, memory, .. } = self;
        saved_rows.map(|saved_rows| wgsl::RadixSaved { saved_rows }).offer(offers);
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
    pub fn scatter(
        self,
        job: Job<'_>,
        label: String,
        kernel: impl Interface,
        shape: Shape,
        tiles: u32,
    ) -> Draft {
        let (keys_out, payload) = (self.after(self.arrays.keys), self.arrays.payload());
        let (packs_halves, values_in) = (keys_out.stride == 2, payload.map(|payload| self.before(payload)));
        job.step(label, kernel, shape, tiles)
            .with(wgsl::ScatterKeys {
                keys_in: self.before(self.arrays.keys),
                keys_out: if packs_halves { Array::words(keys_out.memory) } else { keys_out },
                halves_in: self.arrays.halves.map(|halves| self.before(halves)),
                halves_out: self.arrays.halves.map(|halves| self.after(halves)),
                packs_halves,
            })
            .with(self.arrays.payload_size())
            .with(wgsl::ScatterPhases {
                many_tiles: job.loops_over(tiles),
                values_in,
                values_out: payload.map(|payload| self.after(payload)),
                generate_indices: (values_in == Some(Array::NOTHING)).into(),
            })
    }
}
