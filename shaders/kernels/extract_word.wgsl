// Readies one sort of (word, address) pairs. It fills `words` with a word of the key of the item that
// `order` names. The first time, it starts any `order` off with each item's own address.

#import each_item
#import key_word

#switch is_first
#switch adds_bits // to those of another field
#param to_bit // where the field's lowest bit goes
#array words, order?
#writes order, words

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var nth = id.x; nth < item_count(); nth += grid.x * THREADS) {
        let at = address_of_item(nth);
        var item = at;
#if order
        if is_first() {
            write_order(at, item);
        } else {
            item = read_order(at);
        }
#endif
        var word = (key_word(item) >> params.low_bit) << params.to_bit;
        if adds_bits() {
            word |= read_words(at);
        }
        write_words(at, word);
    }
}
