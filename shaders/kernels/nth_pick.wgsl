// Takes the address of each line's wanted item from the sorted addresses of all.

#import nth/each_line

#array sorted, order
#writes order

fn take_line(number: u32, line: Line, place: u32) {
    write_order(number, read_sorted(address_in(line, place)));
}
