// The place of the item that a line keeps: a fixed one, or a fraction of the way from its first item to its last.

#param place
#param fraction_high, fraction_low // in units of 2^-64, less one

// The high word of a * b + c.
fn high_word(a: u32, b: u32, c: u32) -> u32 {
    let low = (a & 0xffffu) * (b & 0xffffu) + (c & 0xffffu);
    let first_middle = (a >> 16u) * (b & 0xffffu) + (c >> 16u) + (low >> 16u);
    let second_middle = (a & 0xffffu) * (b >> 16u) + (first_middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (first_middle >> 16u) + (second_middle >> 16u);
}

// In a line that is too short, it lies past the end.
fn place_in(length: u32) -> u32 {
    let last = max(length, 1u) - 1u;
    return params.place + high_word(params.fraction_high, last, high_word(params.fraction_low, last, last));
}
