// The workgroup memory through which a tile's items change threads, a word of each at a time.
// Ranking keeps its counters there in between.

var<workgroup> stage: array<atomic<u32>, STAGE_WORDS>;

// One word for each of a thread's items.
alias Words = array<u32, ITEMS>;
