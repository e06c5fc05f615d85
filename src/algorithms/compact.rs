//! Compaction: one pass marks the items to keep, a bit each, and another collects them.

use super::gather;
use crate::api::fault::Cause;
use crate::api::key::Key;
use crate::api::sort::Sort;
use crate::array::Array;
use crate::graph::{Draft, Graph, Note};
use crate::job::Job;
use crate::kernels::Interface;
use crate::kernels::wgsl::{self, MARKED_TOTAL};
use crate::policy::Shape;

/// The scratch of `marks/layout.wgsl`, and the grid that goes with it.
#[derive(Clone, Copy)]
pub struct Marks {
    marks: Array,
    shape: Shape,
    blocks: u32,
}

/// An array whose marked items are kept.
#[derive(Clone, Copy)]
pub struct Kept {
    pub source: Array,
    /// The bytes of an item.
    pub size: u32,
    /// It may be the source's own memory.
    pub sink: Array,
}

pub struct Collection {
    /// How many items the outputs hold.
    pub room: u32,
    pub arrays: Vec<Kept>,
    /// Each item's address in the arrays, if that is not its position.
    pub order: Option<Array>,
    pub indices: Option<Array>,
    /// Whether the indices are the offsets of runs, and so have one more.
    pub are_offsets: bool,
    pub count_out: Array,
    pub total: Option<Array>,
    pub run_numbers: Option<Array>,
}

impl Marks {
    /// The grid also suits so many offsets, which may be far more than the items.
    pub fn new(graph: &mut Graph, job: Job<'_>, offsets: u32) -> Self {
        let shape = job.policy.marks(job.lines.length);
        let chunks = job.lines.length.div_ceil(shape.tile());
        let blocks =
            job.grid(chunks.max(offsets / shape.tile()).clamp(1, job.policy.numbers.around.mark_blocks));
        Self { marks: graph.scratch(blocks + chunks * shape.threads), shape, blocks }
    }

    /// A step of a kernel that imports `marks/writer`.
    pub fn mark(self, job: Job<'_>, label: &str, kernel: impl Interface, adds_marks: bool) -> Draft {
        self.step(job, label, kernel).with(wgsl::MarksWriter { adds_marks })
    }

    fn step(self, job: Job<'_>, label: &str, kernel: impl Interface) -> Draft {
        job.step(label, kernel, self.shape, self.blocks).with(wgsl::MarksLayout { marks: self.marks })
    }

    /// The pass itself moves one word of each item. Other arrays are gathered afterwards.
    /// For offsets, it returns the state that holds their runs' number.
    pub fn collect(self, graph: &mut Graph, job: Job<'_>, collection: Collection) -> Option<Array> {
        let Collection { room, mut arrays, order, indices, are_offsets, count_out, total, run_numbers } =
            collection;
        let (last_offset, room) = (room, room.min(job.lines.length));
        arrays.retain(|_| room > 0);

        // In place, a workgroup could overwrite what another has yet to read.
        let in_place = |array: Kept| array.source.memory == array.sink.memory;
        let first_stop = |graph: &mut Graph, array: Kept| match in_place(array) {
            true => graph.scratch((u64::from(room) * u64::from(array.size)).div_ceil(4)),
            false => array.sink,
        };
        let is_word =
            |Kept { source, size, .. }: &Kept| *size == 4 && (source.offset | source.stride) % 4 == 0;
        let word = match order {
            Some(order) => Some(Kept { source: order, size: 4, sink: graph.scratch(room) }),
            None => arrays.iter().position(is_word).map(|nth| arrays.remove(nth)),
        };
        let (source, sink) = word.map(|word| (word.source, first_stop(graph, word))).unzip();
        let indices = indices.or_else(|| (!arrays.is_empty()).then(|| graph.scratch(room)));
        let is_read_later = are_offsets || !arrays.is_empty() || word.is_some_and(in_place);
        let kept = is_read_later.then(|| graph.state(MARKED_TOTAL + 1));
        if let (Some(kept), true) = (kept, are_offsets) {
            graph.note(Note::new(Cause::TooManyRuns, kept, MARKED_TOTAL, room));
        }
        let kernel = wgsl::CollectMarked {
            are_offsets,
            last_offset,
            room,
            source,
            sink,
            indices,
            count_out,
            kept,
            total,
            run_numbers,
        };
        graph.push(self.step(job, "collect the marked items", kernel));

        let survivors = Sort::new(Key::U32, room as usize).gpu_count();
        let job = Job { count: kept, ..Job::new(&survivors, job.policy) };
        let gather = |graph: &mut Graph, label: &str, Kept { source, size, sink }, order| {
            let items = gather::Items { sink, size, source: Some(source), order };
            gather::items(graph, job, &survivors, label.into(), items);
        };
        let finish = |graph: &mut Graph, array: Kept, stop: Array| {
            if in_place(array) {
                gather(
                    graph,
                    "copy back",
                    Kept { source: Array { stride: array.size, ..stop }, ..array },
                    None,
                );
            }
        };
        word.zip(sink).into_iter().for_each(|(word, stop)| finish(graph, word, stop));
        let addresses = if order.is_some() { sink } else { indices };
        for array in arrays {
            let stop = first_stop(graph, array);
            gather(graph, "gather the survivors", Kept { sink: stop, ..array }, addresses);
            finish(graph, array, stop);
        }
        kept
    }
}
