// What a selection writes of an item that it keeps. Any other arrays follow `order`, by a gather.

#import kept
#import records

#array order // the items' addresses
#array keys_out? // whole records, of whole words
#array indices?
#writes indices, keys_out, order

fn store_kept(number: u32, line: Line, rank: u32, index: u32) {
    let at = kept_address(number, rank);
    let item = address_in(line, index);
    write_order(at, item);
#if indices
    write_indices(at, index);
#endif
#if keys_out
    let words = params.record_size / 4u;
    for (var word = 0u; word < words; word++) {
        write_keys_out(at * words + word, read_records(item * words + word));
    }
#endif
}
