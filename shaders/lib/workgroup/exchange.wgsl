// The workgroup memory through which a tile's items change threads, a word of each at a time.
// Ranking keeps its counters there in between. The kernel defines EXCHANGE_WORDS.

#expects EXCHANGE_WORDS

#shared exchange: EXCHANGE_WORDS
// The shapes were measured with atomics, which only DX12 makes dearer than plain loads and stores.
#if !INTERLOCKED
#atomic exchange
#endif

// One word for each of a thread's items.
alias Words = array<u32, ITEMS>;

// 1 if ITEMS is a power of two.
const IS_PADDED = (1u << firstLeadingBit(ITEMS)) / ITEMS;
const PADDED_SLOTS = THREADS * ITEMS + IS_PADDED * THREADS * ITEMS / 32u;

// A word of padding in every 32 keeps a thread's consecutive slots out of its neighbours' banks.
// Only a power of two of them needs it.
fn cell(slot: u32) -> u32 {
    return slot + IS_PADDED * (slot / 32u);
}
