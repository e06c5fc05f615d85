// The layout of a list of ranges. The parts of each kind are numbered through all ranges with no gaps, and a range is known by
// the number of its first bucket.
//
// Row n has the owner of part n of each kind. If range n exists, the rest of the row describes it.

// A range that has a whole block of parts names itself only in the first, with a flag. So one thread soon lists even the longest.
const OWNED_BLOCK = 32u;
const OWNS_BLOCK = 0x80000000u;

const TILE_PARTS = 0u;
const BUCKET_PARTS = 1u;
const PIECE_PARTS = 2u;

const OWNERS = 0u;
const FIRST_PARTS = 3u;
const RANGE_START = 6u;
const RANGE_LENGTH = 7u;
const RANGE_BUCKETS = 8u;
const RANGE_TABLE = 9u;
const RANGE_LINE = 10u; // if the range is a whole segment
#export const LIST_ROW = 11u;
