// Marks the items whose flag is not zero.

#import marks/writer

#const FLAGS_A_WORD
#array flags // as whole words

const FLAG_BITS = 32u / FLAGS_A_WORD;
// Narrow flags may start within a word, and then an octet reaches into one more.
const WORDS = OCTET / FLAGS_A_WORD + min(FLAGS_A_WORD - 1u, 1u);

fn marks_from(first: u32) -> u32 {
    let skipped = params.flags_start % 4u * 8u / FLAG_BITS;
    var marks = 0u;
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        let word = read_flags(min(first / FLAGS_A_WORD + nth, (skipped + count - 1u) / FLAGS_A_WORD));
        #unroll
        for (var k = 0u; k < FLAGS_A_WORD; k++) {
            let flag = word & ((0xffffffffu >> (32u - FLAG_BITS)) << (k * FLAG_BITS));
            marks |= u32(flag != 0u) << (nth * FLAGS_A_WORD + k);
        }
    }
    return marks >> skipped;
}
