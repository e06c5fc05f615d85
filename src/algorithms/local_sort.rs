//! Sorts the buckets that Onesweep has left, each within one workgroup. They go from the
//! alternate buffers, or from the output, into the output.

use super::counting::{self, Ranges};
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Arrays, Job};
use crate::kernels::wgsl::{self, MAX_PASSES};
use crate::policy::Shape;

#[derive(Clone, Copy)]
pub struct LocalSort {
    pub shape: Shape,
    /// Whether a bucket may exceed a tile.
    pub has_oversized: bool,
    pub most_chunks: u32,
    pub chunks: Array,
    pub oversized: Array,
    pub decisions: Array,
}

impl LocalSort {
    /// Memory for `decisions/layout.wgsl`.
    pub fn decisions(graph: &mut Graph) -> Array {
        graph.state(4 * (MAX_PASSES + 1))
    }

    /// How many buckets can exceed a tile of this shape.
    pub fn most_oversized(job: Job<'_>, shape: Shape) -> u32 {
        job.lines.items / shape.tile()
    }

    pub fn new(graph: &mut Graph, job: Job<'_>, shape: Shape, most_chunks: u32, decisions: Array) -> Self {
        let [chunks, oversized] =
            [most_chunks, Self::most_oversized(job, shape)].map(|most| graph.scratch(2 * most));
        Self { shape, has_oversized: true, most_chunks, chunks, oversized, decisions }
    }

    /// For the kernel that lists the work.
    pub fn lists(self) -> wgsl::DecisionsLists {
        let Self { chunks, oversized, decisions, .. } = self;
        wgsl::DecisionsLists { chunk: self.shape.tile(), chunks, oversized, decisions }
    }

    pub fn sort(self, graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
        let Self { shape, most_chunks, oversized, .. } = self;
        let (numbers, decisions) =
            (&job.policy.numbers, wgsl::DecisionsReader { decisions: self.decisions.memory });
        let chunks = Ranges::Chunks { most: most_chunks, list: self.chunks };
        graph.push(counting::step(job, "chunk", chunks, shape, arrays).with(decisions.clone()));

        if self.has_oversized {
            let (kernel, workgroups) = (wgsl::OversizedSort { oversized }, Self::most_oversized(job, shape));
            let workgroups = workgroups.min(numbers.resident).max(1);
            let step =
                job.step("radix sort of oversized buckets", kernel, job.policy.oversized_sort(), workgroups);
            graph.push(step.with(job.word).with(arrays).with(decisions));
        }
    }
}
