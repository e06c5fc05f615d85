//! The least-significant-digit radix sort: a histogram, a scan and a scatter for each digit.

use std::ops::Range;

use super::route::Route;
use super::{Place, Planner, shaped};
use crate::error::{Result, ensure};
use crate::operands::Role;
use crate::shader::Kernel;
use crate::tuning::{RADIX_BITS, Shape};

const RADIX: u32 = 1 << RADIX_BITS;

/// What the passes of one sort share.
struct Passes {
    keys: Route,
    /// The indices if there are any, else the values.
    payload: Option<Route>,
    shape: Shape,
    block_tiles: u32,
    tables: Place,
}

impl Planner<'_> {
    pub(super) fn radix_sort(&mut self) -> Result<()> {
        let sort = self.sort;
        let digits = sort.bits.clone().step_by(RADIX_BITS as usize);
        let count = digits.len() as u32;
        let [keys, keys_out, values, values_out, indices] = [
            Role::Keys,
            if sort.outputs { Role::KeysOut } else { Role::Keys },
            Role::Values,
            if sort.outputs { Role::ValuesOut } else { Role::Values },
            Role::Indices,
        ]
        .map(Place::Caller);

        let keys = self.route(keys, keys_out, count);
        let payload = match (sort.indices, sort.has_values()) {
            (true, _) => Some(self.route(Place::Nowhere, indices, count)),
            (false, true) => Some(self.route(values, values_out, count)),
            (false, false) => None,
        };
        if count > 0 {
            let shape = self.scatter_shape(payload.is_some())?;
            let tiles = self.len.div_ceil(shape.tile());
            let block_tiles = self.tuning.block_tiles(tiles, shape);
            let tables = self.scratch(tile_rows(tiles.div_ceil(block_tiles)) + tiles * (RADIX / 2));
            let passes = Passes { keys, payload, shape, block_tiles, tables };
            for (low, nth) in digits.zip(0..) {
                self.digit_pass(&passes, nth, low..sort.bits.end.min(low + RADIX_BITS));
            }
        }
        self.finish("keys", keys);
        if let Some(payload) = payload {
            self.finish(if sort.indices { "indices" } else { "values" }, payload);
        }

        if sort.indices && sort.has_values() && (count > 0 || sort.outputs) {
            // Values beside indices move once. In place they go by way of the keys' idle spare.
            let source = if sort.outputs { values } else { keys.spare };
            if !sort.outputs {
                self.gather("set the values aside", Some(values), None, source);
            }
            self.gather("gather the values", Some(source), Some(indices), values_out);
        }
        Ok(())
    }

    fn route(&mut self, source: Place, destination: Place, passes: u32) -> Route {
        let direct = Route::is_direct(source, destination, passes);
        let spare = if direct { Place::Nowhere } else { self.scratch(self.len) };
        Route { source, destination, spare, passes }
    }

    /// Brings an array to its destination, if the passes have left it elsewhere.
    fn finish(&mut self, name: &str, route: Route) {
        match route.after(route.passes) {
            place if place == route.destination => {}
            Place::Nowhere => self.gather("number the items", None, None, route.destination),
            place => self.gather(&format!("copy the {name}"), Some(place), None, route.destination),
        }
    }

    /// The tuned shape, cut down until it fits the device's workgroup memory.
    fn scatter_shape(&self, values: bool) -> Result<Shape> {
        let allowed = self.tuning.device.limits.max_compute_workgroup_storage_size;
        let mut shape = self.tuning.scatter(self.len, values);
        while scatter_memory(shape) > allowed {
            if shape.tile() > shape.teams() * RADIX {
                shape.items -= 1;
                continue;
            }
            ensure!(
                shape.teams() > 1,
                Limit,
                "this sort needs max_compute_workgroup_storage_size to be {}, and the device has {allowed}: \
                 raise that limit",
                scatter_memory(shape)
            );
            shape.threads = shape.teams() / 2 * shape.lanes;
        }
        Ok(shape)
    }

    fn digit_pass(&mut self, passes: &Passes, nth: u32, bits: Range<u32>) {
        let &Passes { keys, payload, shape, block_tiles, tables } = passes;
        let tiles = self.len.div_ceil(shape.tile());
        let blocks = tiles.div_ceil(block_tiles);
        let label = |kernel| format!("{kernel} of bits {bits:?}");
        let radix = |kernel: Kernel| kernel.constant("RADIX", RADIX).constant("TILE", shape.tile());
        let layout = [("block_tiles", block_tiles), ("tile_rows", tile_rows(blocks))];
        let digit = [("flip", self.flip()), ("shift", bits.start), ("mask", (1 << bits.len()) - 1)];
        let mut params = [&layout[..], &digit].concat();
        let mut arrays = vec![("tables", tables), ("keys_in", keys.after(nth))];

        let histogram = self.keyed(radix(shaped("radix/histogram", shape)));
        self.push(label("histogram"), histogram, self.grid(blocks), &params, &arrays);

        let scan = radix(self.team_kernel("radix/scan", self.tuning.scan(blocks)));
        self.push(label("scan"), scan, self.grid(RADIX), &layout, &[("tables", tables)]);

        let scatter = self
            .keyed(radix(self.team_kernel("radix/scatter", shape)))
            .flag("MANY_TILES", self.grid(tiles) < tiles)
            .constant("RADIX_BITS", RADIX_BITS)
            .constant("DIGITS_EACH", RADIX.div_ceil(shape.threads))
            .constant("COUNTERS_EACH", RADIX / shape.lanes)
            .constant("TURNS", shape.lanes.div_ceil(16))
            .flag("VALUES", payload.is_some());
        arrays.push(("keys_out", keys.after(nth + 1)));
        if let Some(payload) = payload {
            arrays.extend([("values_in", payload.after(nth)), ("values_out", payload.after(nth + 1))]);
            params.push(("generate_indices", (payload.after(nth) == Place::Nowhere).into()));
        }
        self.push(label("scatter"), scatter, self.grid(tiles), &params, &arrays);
    }
}

/// Where the tiles' rows start: see `radix/tables.wgsl`.
fn tile_rows(blocks: u32) -> u32 {
    (1 + blocks) * RADIX
}

/// The bytes of workgroup memory in `radix/scatter.wgsl`. WebGPU rounds each variable up to 16.
fn scatter_memory(shape: Shape) -> u32 {
    let tile = shape.tile().max(shape.teams() * RADIX);
    let (run_offsets, scan_rows, misfits) = (RADIX, shape.threads + shape.teams(), 1);
    [tile, run_offsets, scan_rows, misfits].iter().map(|words| (words * 4).next_multiple_of(16)).sum()
}
