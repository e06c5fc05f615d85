// The digit of a plain radix pass. Each variant defines `prepare_digits`, `digit_of` and
// DIGITS_ARE_SEARCHED.

#flag BY_SPLITTERS, SAVES_DIGITS

#if SAVES_DIGITS
#import radix/saved
#endif

#if BY_SPLITTERS
#import radix/bucket
#else
#import radix/bit_field
#endif
