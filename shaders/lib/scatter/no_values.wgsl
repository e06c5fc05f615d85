// Stands in for `values.wgsl` in a scatter that loads none.

#import scatter/keys

fn touch_values(tile: Tile, length: u32) -> u32 {
    return 0u;
}

fn load_values(tile: Tile, length: u32, values: ptr<function, Words>) {}

fn store_values(length: u32, values: ptr<function, Words>, slots: ptr<function, Words>, addresses: ptr<function, Words>) {}
