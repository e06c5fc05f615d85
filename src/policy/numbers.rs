//! The numbers that differ between devices, or that tests and sweeps set by name. None of them can change a result.
//!
//! Those that all algorithms share come first. Each `[field: Struct]` then starts a struct of its own.
//!
//! The values in the table are an NVIDIA H100's (Vulkan, driver 580), with and without its optional
//! features and limits, and `classes.rs` has where other devices differ.
//! `docs/performance.md` shows how to try others by name. These are the H100's reasons behind them:
//!
//! - **Workgroup memory bounds the tile.** A multiprocessor shares only 48 KiB among its Vulkan workgroups, so a scatter just
//!   past 24 KiB takes about a third longer than one just under it.
//! - **Registers are the other bound.** A multiprocessor holds two workgroups of 512 threads at 64 registers, of 384 at 80, and
//!   of 256 at 128. The scatter of 384 × 14 takes exactly 80, and with one more a pass takes 220 µs in place of 160. The compiler
//!   will spend a register an item to save an instruction, which is why `opaque` exists.
//! - **Neighbouring tiles must run at the same time.** Their runs share sectors of memory, and a sector that is written in two
//!   distant halves costs far more. So a scatter workgroup takes one tile, not a block.
//! - **In a scatter, latency counts more than instructions.** Skipping bounds tests on full tiles gains nothing, while taking the
//!   branch out of the ranking does.
//! - **In the sample sort, instructions count.** One more for each item costs about 1 µs at 2^24, and an access to workgroup
//!   memory takes three. The compiler also keeps each slot's addresses in registers from one phase to the next, unless
//!   `next_phase` hides them.
//! - **Large workgroups wait for memory all at once.** So a partition touches the tile that the next wave will read, which saves
//!   an argsort of 2^24 f64 36 µs. Touching the next bucket's runs loses, and staggered or persistent workgroups gain nothing.
//! - **The tree of splitters is cheap.** Its search takes about 40 µs of a partition's 164, and a table that spares its first
//!   levels costs as much as it saves.
//! - **A dependent dispatch costs about 2 µs**, even one that has nothing to do.
//! - **A load costs about eight instructions**, with its bounds check. So the look-back reads blocks of tiles. Turning wgpu's
//!   checks off would gain only about 2% on a large sort, and they stay on.
//! - **Later tiles wait for a tile's counts.** So it publishes them before all else that can wait, the ranking included.
//! - **Compiling takes long.** A counting sort of 16 or 18 items a thread is faster than one of 8, but compiles for about a
//!   second. So code that seldom runs is not unrolled.
//! - **Wider digits and loads lose.** Digits of 9 bits take a sixth longer, and 16-byte loads gain nothing in the histogram,
//!   which its atomics bound.
//! - **A counting sort needs two workgroups a multiprocessor.** With 4,096 pairs, 256 × 16 takes 169 µs for 2^24 and 512 × 8
//!   takes 262.
//! - **An idle workgroup costs from 1 ns to 5,** by its size. So where many may have no work, a few loop over it.
//! - **A status must be in the cache before it is needed.** So a scan's span touches its own as it starts, and 2^24 items take 70
//!   µs in place of 87.
//! - **Neighbouring threads should load neighbouring words, even from the cache.** At 2^20 that saves a sum by key 2 µs, together
//!   with a scan of its 16 warps by shuffles. It saves the search for runs 0.3 µs, and costs that about 2 at 2^24.
//! - **Scans shuffle.** One built on `subgroupAdd` gave wrong sums on driver 580, for a cause that is not known.

use super::allowed::Allowed::{self, Even, PowerOfTwo, Whole};
use super::shape::{LARGEST_TILE, SMALLEST_TILE};
use super::tunable::{BySize, Entry, Shapes, Tunable, numbers};

/// Up to this many items cannot fill the device, so latency counts and throughput does not.
const SMALL: u32 = 1 << 17;

// After an entry's `=>` come the values that it may be set to by name. They leave out only what cannot work.
const POSITIVE: Allowed = Whole(1, u32::MAX);
/// The local sort swaps a thread's items in pairs, and its padding suits no power of two above 32.
const SWAPPED: Allowed = Even(2, 62);
/// A thread has a bit of one word for each item.
const BITS: Allowed = Whole(1, 31);
/// Each reads a word or more of every other.
const BLOCKS: Allowed = Whole(1, 1 << 14);

numbers! {
    H100;

    // Whether kernels are built for speed. Without unrolled loops a sort takes twice as long.
    specialize: bool = true,
    // Whether `Algorithm::Auto` may take the counting sort, and all that builds on it.
    shortcuts: bool = true,
    // The narrowest subgroups that a class's compilers choose, whatever its drivers claim.
    least_width: Option<u32> = None => PowerOfTwo(4, 32),
    // The largest workgroup that pays, where a device allows more.
    most_threads: u32 = 1024 => Whole(128, u32::MAX),
    most_kib: u32 = 64 => Whole(16, 1024),
    small_sort: u32 = SMALL,
    // The largest grid where the count varies, since idle workgroups cost time too.
    varying_workgroups: u32 = 4096 => POSITIVE,
    // Enough workgroups to fill a large GPU.
    resident: u32 = 396 => POSITIVE,
    // Up to this many long values are gathered, after a sort of their addresses.
    gather_up_to: u32 = 1 << 21,

    [tile: Tile]
    largest_tile: u32 = 8192 => PowerOfTwo(SMALLEST_TILE, LARGEST_TILE),
    bitonic_items: BySize<u32> = BySize(&[(32, 8)], 16) => PowerOfTwo(1, 32), // by the slots of a sequence
    // The longest short segment, unless some are counted. Shorter ones pay for a larger tile's registers.
    segment_tile: u32 = 2048 => PowerOfTwo(1, LARGEST_TILE),

    [merge: Merge]
    // In a longer merge sort the workgroups run in waves, so a dispatch that searches for all of them pays.
    merge_search_above: u32 = 1 << 21,

    [thresholds: Thresholds]
    // A thread holds this many words of keys.
    team_threads: u32 = 256,
    team_items: u32 = 16 => Whole(2, 32),
    // A list has room for this many survivors a group.
    list_room: u32 = 16 => Whole(0, 1024),
    // The pairs of groups that may be compared for each item of a piece.
    pairs_an_item: u32 = 8 => Whole(0, 1024),
    // Up to this k, several levels of thresholds are faster than the filter.
    levels_up_to: BySize<u32> = BySize(&[(1 << 20, 64)], 16), // by the items in the sort

    [filter: Filter]
    // It draws one item in so many, or more of a short line, or fewer for a large k.
    draw_stride: u32 = 128 => POSITIVE,
    // In tenths. With these, the sample misleads in fewer than one line in a million.
    filter_deviations: u32 = 54 => Whole(0, 200),
    // The most groups of a sample, and the most items of a bucket.
    filter_slots: u32 = 8192,
    one_batch_up_to: u32 = 1 << 21,

    [nth: Nth]
    // One workgroup finds an item among so many sooner than buckets would.
    longest_whole: u32 = 32_768 => Whole(64, u32::MAX),
    draws: BySize<u32> = BySize(&[(1 << 17, 1024), (1 << 21, 2048), (1 << 22, 4096)], 8192) => PowerOfTwo(SMALLEST_TILE, LARGEST_TILE), // by the length
    // A thread selects by itself among so many words of keys.
    tiny_words: u32 = 64 => PowerOfTwo(32, 64),

    [counting: Counting]
    counting_items: BySize<u32> = BySize(&[(128, 4), (1024, 8)], 16) => SWAPPED, // by the length
    // The longest stretch of segments that share a workgroup. Small tiles are faster, but leave more segments long.
    longest_stretch: BySize<u32> = BySize(&[(256, 2048), (512, 4096)], 8192) => PowerOfTwo(SMALLEST_TILE, LARGEST_TILE), // by their mean length

    [sample: Sample]
    // A short sort ends soonest with few items a thread, and a long one has less to do with many.
    bucket_slots: BySize<u32> = BySize(&[(SMALL, 3072), (1 << 19, 6144), (1 << 21, 12_096)], 12_288) => Whole(SMALLEST_TILE, u32::MAX), // by the items in the sort
    bucket_items: BySize<u32> = BySize(&[(3072, 4), (6144, 6), (12_096, 14)], 18) => SWAPPED, // by the slots
    partition_slots: BySize<u32> = BySize(&[(SMALL, 1024), (1 << 19, 2560), (1 << 21, 4096)], 12_288) => Whole(SMALLEST_TILE, u32::MAX),
    partition_items: BySize<u32> = BySize(&[(SMALL, 2), (1 << 21, 4)], 14) => SWAPPED,
    // With more, a key of two words spills.
    wide_bucket_items: u32 = 14 => SWAPPED,
    wide_partition_items: u32 = 10 => SWAPPED,
    // For such a key that its ordinal cannot give back, so that it is read again, and for a long key.
    reread_bucket_items: u32 = 14 => SWAPPED,
    // The workgroups of segments loop over the buckets, which takes registers too.
    segment_bucket_items: u32 = 18 => SWAPPED,
    // A thread takes on up to so many where the device allows too few threads.
    most_slot_items: u32 = 18 => SWAPPED,
    // So many buckets are a wave, which fills the device. A short sort takes one, of smaller buckets.
    enough_buckets: u32 = 132,
    most_bucket_bits: u32 = 12 => Whole(1, 12),
    // With two levels, the first leaves ranges of about so many buckets.
    buckets_a_range: u32 = 32 => Whole(1, 256),
    // One workgroup sorts a sample of up to this length, and any longer one is cut into pieces.
    whole_sample: u32 = 6144 => Whole(0, 1 << 14),
    sample_piece: BySize<u32> = BySize(&[(1 << 17, 1024)], 2048) => Whole(SMALLEST_TILE, LARGEST_TILE), // by the samples

    [radix: Radix]
    // A scatter's threads and items a thread, by the items in the sort. Large tiles write long runs, and
    // small ones give every multiprocessor work. The best take just under a half or a third of its memory.
    narrow_key_scatter: Shapes = BySize(&[(1 << 18, (256, 8)), (1 << 22, (256, 16)), (1 << 27, (256, 9))], (256, 20)),
    key_scatter: Shapes = BySize(&[(1 << 18, (256, 8)), (1 << 22, (256, 16)), (1 << 27, (256, 13))], (256, 20)),
    pair_scatter: Shapes = BySize(&[(1 << 18, (256, 8)), (1 << 22, (256, 16))], (384, 14)),
    // Few blocks shorten the scan, but there must be enough to fill the device.
    blocks: BySize<u32> = BySize(&[(256, 128)], 512) => POSITIVE, // by the tiles
    scan_warps: u32 = 4,

    [onesweep: Onesweep]
    // Each tile looks back, so fewer are better. Two of 512 × 8 to a multiprocessor take 2^20 items.
    scatter: Shapes = BySize(&[(1 << 19, (256, 8)), (1 << 20, (512, 8))], (384, 14)),
    // For two digits, or a count that varies: fewer items a thread end a small count sooner.
    brief_scatter: Shapes = BySize(&[(1 << 19, (256, 8)), (1 << 20, (448, 10))], (512, 10)),
    // Waiting this many reads takes about as long as counting a few late tiles.
    patience: u32 = 500,
    // Up to here one pass leaves buckets that fit a workgroup.
    short_sort: u32 = 1_200_000,
    // The counting sort of the buckets. Many items a thread are faster on a full device.
    largest_chunk: u32 = 5632 => POSITIVE,
    chunk_items: BySize<u32> = BySize(&[(4096, 16), (4608, 18)], 16) => SWAPPED, // by the chunk

    [around: Around]
    // Three such tiles of sums fit a multiprocessor's workgroup memory, and all the blocks then run at once.
    sum_threads: u32 = 256,
    sum_items: u32 = 11 => BITS, // of one word each
    sum_blocks: u32 = 396 => BLOCKS,
    // A thread loads its items ahead, but waits for each offset. So a line's end takes as long as several items.
    line_end_steps: u32 = 4 => POSITIVE,
    // Longer scans of integers look back, which saves a dispatch and a read. A span is so many tiles.
    one_pass_above: u32 = 1 << 11,
    one_pass_rounds: BySize<u32> = BySize(&[(1 << 20, 1), (1 << 22, 2)], 3) => Whole(1, 8), // by the length
    run_threads: u32 = 128,
    run_items: u32 = 9 => BITS,
    run_blocks: u32 = 1056 => BLOCKS,
    mark_threads: u32 = 256,
    mark_items: BySize<u32> = BySize(&[(1 << 21, 8)], 32) => PowerOfTwo(8, 32), // by the length
    mark_blocks: u32 = 2048 => BLOCKS,
    // From so many indices into so many words, a gather goes through its source in windows that fit the cache.
    far_from: u32 = 3_000_000 => POSITIVE,

    [sides: Sides]
    // By the queries. A large tree pays only where its workgroup has many of them.
    search_threads: BySize<u32> = BySize(&[(1 << 15, 128), (1 << 17, 256)], 1024),
    tree_levels: BySize<u32> = BySize(&[(1 << 15, 7), (1 << 17, 8)], 12) => Whole(1, 14),
    // With more threads at once, a sector leaves the nearest cache before a search has taken its three steps there.
    search_grid_threads: u32 = 132 * 1024,
    // More keys and queries than this take an index.
    index_above: u32 = 1 << 18,
    merge_threads: BySize<u32> = BySize(&[(1 << 21, 128)], 256),
    merge_items: BySize<u32> = BySize(&[(1 << 18, 3)], 15) => BITS, // of one word each, by the items in all
    // So many of those workgroups fill the device. With values they take more registers, and only two thirds as many do.
    merge_wave: BySize<u32> = BySize(&[(1 << 21, 792)], 396) => POSITIVE,

    // From here on nothing was measured. First, what only NVIDIA's own driver is trusted with, though WGSL does not
    // promise it.
    [trust: Trust]
    // See `workgroup/rank.wgsl`.
    in_step: bool = true,
    // Whether a warp's atomics are likely to take effect lane by lane: see `radix/guess.wgsl`.
    guesses_ranks: bool = true,
    // Whether overlapping arrays share a binding even where they need not. A compiler may take two bindings to be apart.
    share_bindings: bool = false,

    // What a shader compiler needs, whatever the GPU.
    [workarounds: Workarounds]
    // The smallest workgroup that may have a barrier. With 32 threads, Metal's barrier has given wrong results on an M2.
    least_threads: u32 = 1 => PowerOfTwo(1, 64),
    // See `shape.wgsl`.
    all_atomic: bool = false,
    interlocked: bool = false,
    uniform_atomics: bool = true,
    // Whether buffers that a kernel only reads are bound so. Dawn makes any other bypass the nearest cache.
    read_only_bindings: bool = false,

    // For tests and sweeps. No device sets any of these.
    [hooks: Hooks]
    // Forces the method of `Algorithm::Auto`: 0 is the tile sort, 1 the plain radix sort, 2 the counting sort, 3 the sample
    // sort and 4 Onesweep. A sort that it cannot take is an error.
    method: Option<u32> = None => Whole(0, 4),
    // The shape of whichever scatter a sort takes, of the tile sort, and of the counting sort of Onesweep's chunks.
    threads: Option<u32> = None,
    items: Option<u32> = None,
    tile_items: Option<u32> = None => PowerOfTwo(1, SMALLEST_TILE / 2),
    local_tile: Option<u32> = None => POSITIVE,
    local_items: Option<u32> = None => SWAPPED,
    // The samples for each bucket of the sample sort, and its mean size as a percentage of a workgroup.
    oversampling: Option<u32> = None => Whole(1, 256),
    bucket_fill: Option<u32> = None => Whole(1, 1000),
    // The largest grid.
    workgroups: Option<u32> = None => POSITIVE,
    // These pretend to have other subgroups.
    lanes: Option<u32> = None => PowerOfTwo(4, 32),
    max_width: Option<u32> = None => PowerOfTwo(4, 128),
    emulated_width: Option<u32> = None => PowerOfTwo(32, 128),
    expects_subgroups: Option<bool> = None,
    // These bring about what seldom happens.
    stalled_tiles: u32 = 0,
    reverses_rounds: bool = false,
    sample_seed: Option<u32> = None,
}
