// Chooses each line's splitters, and empties its buckets. A workgroup has a slot for each group of the sample. It sorts
// their least items, and takes every so many of the first.

#import select/buckets
#import select/sample
#import workgroup/entry
#import workgroup/local_sort

#param spacing // the groups from one splitter to the next
#writes sizes, splitters

const MAY_BE_SMOOTH = true;
const EXCHANGE_WORDS = LOCAL_SORT_WORDS;

fn work_count() -> u32 {
    return line_count();
}

fn take_work(number: u32) {
    join_slots(number);
    var items = least_of_groups(number);
    sort_locally(&items, SLOTS, subgroups_line_up());
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let bucket = slot_of(k) / params.spacing;
        if bucket < params.buckets && slot_of(k) + 1u == (bucket + 1u) * params.spacing {
            write_sizes(size_cell(number, bucket), 0u);
            #unroll
            for (var word = 0u; word < WORDS; word++) {
                write_splitters(splitter_cell(number, bucket, word), items[k][word]);
            }
        }
    }
}

fn least_of_groups(number: u32) -> Items {
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        items[k] = no_item();
    }
    for (var first = 0u; first < params.drawers; first += SLOTS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            items[k] = lesser(items[k], item_of_drawer(number, first + slot_of(k)));
        }
    }
    return items;
}

fn item_of_drawer(number: u32, drawer: u32) -> Item {
#if minima
    var item: Item;
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        item[word] = read_minima(minimum_cell(number, drawer, word));
    }
    return item;
#else
    return drawn_item(line_at(number), drawer);
#endif
}
