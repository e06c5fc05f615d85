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
    blocks: u32,
    table: Place,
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
            let blocks = self.blocks(shape, payload.is_some());
            let table = self.scratch(RADIX * (blocks + 1));
            let passes = Passes { keys, payload, shape, blocks, table };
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

    fn blocks(&self, shape: Shape, values: bool) -> u32 {
        // The table stays within the promised 10% of the data or 1 MiB, less room for alignment.
        let data_words = u64::from(self.len) << u32::from(values);
        let affordable = ((data_words / 10).max(1 << 18) / u64::from(RADIX)) as u32 - 2;
        let bindable = (self.tuning.device.max_binding().0 / u64::from(RADIX * 4)) as u32;
        let tiles = self.len.div_ceil(shape.tile());
        let most = affordable.min(bindable.saturating_sub(1)).min(self.tuning.device.max_workgroups());
        self.tuning.blocks(tiles).min(tiles).min(most).max(1)
    }

    fn digit_pass(&mut self, passes: &Passes, nth: u32, bits: Range<u32>) {
        let &Passes { keys, payload, shape, blocks, table } = passes;
        let label = |kernel| format!("{kernel} of bits {bits:?}");
        let radix = |kernel: Kernel| kernel.constant("RADIX", RADIX);
        let division = [("tile", shape.tile()), ("blocks", blocks)];
        let digit = [("flip", self.flip()), ("shift", bits.start), ("mask", (1 << bits.len()) - 1)];
        let mut params = [&division[..], &digit].concat();
        let mut arrays = vec![("table", table), ("keys_in", keys.after(nth))];

        let histogram = self.keyed(radix(shaped("radix/histogram", self.tuning.histogram())));
        self.push(label("histogram"), histogram, blocks, &params, &arrays);

        let scan = radix(self.team_kernel("radix/scan", self.tuning.scan()));
        let rows = RADIX.min(self.tuning.device.max_workgroups());
        self.push(label("scan"), scan, rows, &division, &[("table", table)]);

        let scatter = self
            .keyed(radix(self.team_kernel("radix/scatter", shape)))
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
        self.push(label("scatter"), scatter, blocks, &params, &arrays);
    }
}

/// The bytes of workgroup memory in `radix/scatter.wgsl`. WebGPU rounds each variable up to 16.
fn scatter_memory(shape: Shape) -> u32 {
    let tile = shape.tile().max(shape.teams() * RADIX);
    let (run_offsets, scan_rows, misfits) = (RADIX, shape.threads + shape.teams(), 1);
    [tile, run_offsets, scan_rows, misfits].iter().map(|words| (words * 4).next_multiple_of(16)).sum()
}
