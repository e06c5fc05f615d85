//! Where other devices differ from the H100. None of these was timed: see `docs/platforms.md`.

use super::numbers::{
    Around, Counting, H100, Nth, Numbers, Onesweep, Radix, Sample, Sides, Tile, Trust, Workarounds,
};
use super::tunable::{BySize, Shapes};
use crate::device::{Api, Capabilities};

/// In the order of `Class`.
pub(super) const CLASSES: [Numbers; 6] = [H100, AMD, INTEL, APPLE, MOBILE, UNKNOWN];

impl Numbers {
    pub fn of(device: &Capabilities) -> Self {
        let workarounds = Workarounds {
            least_threads: if device.may_be_metal { 64 } else { 1 },
            all_atomic: device.may_be_metal,
            // Most browsers run on DX12, and none says so.
            interlocked: matches!(device.api, Api::Dx12 | Api::Browser),
            uniform_atomics: !device.is_browser(),
            read_only_bindings: device.is_browser(),
        };
        // A slow compiler would spend more on the faster kernels than they save.
        let is_quick = !device.slow_compiler;
        let mut numbers = Self { specialize: is_quick, shortcuts: is_quick, workarounds, ..H100 };
        numbers.take_class(device.class as u32);
        // FXC compiles one kernel at a time, and takes seconds over each that has more items.
        if device.slow_compiler && device.api == Api::Dx12 {
            numbers.trust.guesses_ranks = false;
            numbers.tile.bitonic_items = always(4);
            (numbers.radix.pair_scatter, numbers.tile.segment_tile) = (always((256, 8)), 1024);
        }
        // With so few buffers, only a line that fits a tile can have values.
        if device.limits.max_storage_buffers_per_shader_stage < 5 {
            numbers.tile.largest_tile = H100.tile.largest_tile;
        }
        numbers
    }

    /// Replaces all but what the compiler decides.
    pub(super) fn take_class(&mut self, nth: u32) {
        let Self { specialize, shortcuts, workarounds, .. } = *self;
        *self = Self { specialize, shortcuts, workarounds, ..CLASSES[nth as usize] };
    }
}

/// It counts on nothing that WGSL does not promise.
const UNKNOWN: Numbers = Numbers {
    trust: Trust { in_step: false, guesses_ranks: false, share_bindings: true },
    // Windows pay only with a known size of cache.
    around: Around { far_from: u32::MAX, ..H100.around },
    ..H100
};

/// Where a thread has 128 registers or its neighbours lose theirs. With 16 items the sorts within a
/// workgroup take 160, and with 8 they take 72.
const FEW_REGISTERS: Numbers = Numbers {
    most_kib: 32,
    nth: Nth { tiny_words: 32, ..H100.nth },
    tile: Tile { largest_tile: 4096, bitonic_items: always(8), ..H100.tile },
    counting: Counting { counting_items: BySize(&[(128, 4)], 8), ..H100.counting },
    onesweep: Onesweep { short_sort: 900_000, largest_chunk: 4096, chunk_items: always(8), ..H100.onesweep },
    // With 14, a workgroup of 576 threads leaves each 84 registers on GCN, and these spill.
    sample: Sample { reread_bucket_items: 12, ..H100.sample },
    // A merge holds two tiles. With 15 pairs of each it spills on Iris Xe.
    sides: Sides { merge_items: BySize(&[(1 << 18, 3)], 7), ..H100.sides },
    ..UNKNOWN
};

/// Fuchsia's radix sort takes 256 × 14 on GCN 3, and GPUSorting 512 × 7 on RDNA. The H100's buckets would spill
/// on Renoir, and on Iris Xe.
const AMD: Numbers = Numbers {
    least_width: Some(32),
    ..with_scatter(FEW_REGISTERS, BySize(&[(1 << 19, (256, 8))], (256, 14)))
};

/// Larger workgroups would leave a thread about 50 registers.
const APPLE: Numbers = Numbers {
    least_width: Some(32),
    most_threads: 512,
    ..with_scatter(FEW_REGISTERS, BySize(&[(1 << 19, (256, 8))], (256, 12)))
};

/// Its compilers give a large kernel 8 lanes, and the counters of such warps leave room for 216 threads.
/// More than 512 would force 16 lanes, each with half the registers.
const INTEL: Numbers = Numbers {
    least_width: Some(8),
    most_threads: 512,
    tile: Tile { largest_tile: 2048, ..FEW_REGISTERS.tile },
    // With more, these spill.
    sample: Sample {
        most_slot_items: 12,
        segment_bucket_items: 10,
        wide_bucket_items: 10,
        reread_bucket_items: 8,
        wide_partition_items: 8,
        whole_sample: 4096,
        ..H100.sample
    },
    onesweep: Onesweep {
        scatter: INTEL_SCATTER,
        brief_scatter: BySize(&[(1 << 18, (216, 10))], (216, 13)),
        short_sort: 400_000,
        ..FEW_REGISTERS.onesweep
    },
    ..with_scatter(FEW_REGISTERS, INTEL_SCATTER)
};
const INTEL_SCATTER: Shapes = BySize(&[(1 << 18, (216, 10))], (216, 14));

/// Published sorts take smaller scatters still, whose tables would break the bound on scratch.
const MOBILE: Numbers = Numbers {
    least_width: Some(4),
    most_threads: 256,
    ..with_scatter(INTEL, BySize(&[(1 << 18, (256, 8))], (256, 12)))
};

const fn always<T>(value: T) -> BySize<T> {
    BySize(&[], value)
}

/// With these threads and items in every scatter.
const fn with_scatter(numbers: Numbers, shape: Shapes) -> Numbers {
    Numbers {
        radix: Radix { narrow_key_scatter: shape, key_scatter: shape, pair_scatter: shape, ..numbers.radix },
        onesweep: Onesweep { scatter: shape, brief_scatter: shape, ..numbers.onesweep },
        ..numbers
    }
}
