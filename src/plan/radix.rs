//! The least-significant-digit radix sort of long lines: a histogram, a scan and a scatter a digit.

use super::kernels::{in_teams, ranking, shaped, staged};
use super::partition::Buckets;
use super::route::{Route, Routes};
use super::word::digit_params;
use super::{Place, Planner, Step, View};
use crate::tuning::{Cargo, RADIX, Shape};

/// What the passes of one sort share.
#[derive(Clone, Copy)]
pub(super) struct Passes {
    pub keys: Route,
    /// The indices if there are any, else the values.
    pub payload: Option<Route>,
    pub shape: Shape,
    pub tiles: u32,
    pub tables: Place,
    /// See `radix/tables.wgsl`. A sweep has no blocks.
    pub block_bits: u32,
}

impl Passes {
    fn blocks(self) -> u32 {
        self.tiles.div_ceil(1 << self.block_bits)
    }

    /// Where the tiles' rows start.
    fn tile_rows(self) -> u32 {
        (1 + self.blocks()) * RADIX
    }

    pub fn table_params(self) -> [(&'static str, u32); 2] {
        [("block_bits", self.block_bits), ("tile_rows", self.tile_rows())]
    }
}

/// What a plain pass sorts by.
#[derive(Clone, Copy)]
pub(super) enum Digit {
    Nth(u32),
    /// The only pass of a partition.
    Bucket(Buckets),
}

impl Planner<'_> {
    pub(super) fn scatter_shape(&self) -> Shape {
        let cargo = match (self.sort.is_bare(), self.sort.keys[0].key.size()) {
            (true, 1 | 2) => Cargo::NarrowKeys,
            (true, 4) => Cargo::Keys,
            _ => Cargo::Pairs,
        };
        let swept_digits = self.may_sweep().then(|| self.word.digits().len());
        self.tuning.scatter(self.lines.items, cargo, swept_digits, self.count_varies())
    }

    pub(super) fn radix_sort(&mut self, routes: Routes) {
        let mut moving = Routes { values: routes.values.filter(|_| routes.indices.is_none()), ..routes };
        if self.merges() {
            self.sort_by_merging(moving);
        } else if self.partitions() {
            self.partition(moving);
        } else if self.sweeps(self.word.digits().len() as u32) {
            self.sweep(moving.keys, moving.indices.or(moving.values), None);
        } else {
            self.scan_and_scatter(&mut moving);
        }
        if let (Some(values), Some(indices)) = (routes.values, routes.indices) {
            self.gather_values(values, indices.destination, moving.keys);
        }
    }

    fn scan_and_scatter(&mut self, moving: &mut Routes) {
        let passes = self.word.digits().len() as u32;
        for (name, route) in moving.each().filter(|(_, route)| route.needs_spare(passes)) {
            self.spare(name, route);
        }
        if passes > 0 {
            let shared = self.plain_passes(moving, self.scatter_shape());
            (0..passes).for_each(|nth| self.digit_pass(shared, Digit::Nth(nth)));
        }
        for (name, route) in moving.each() {
            match route.after(passes, passes) {
                view if view == route.destination => {}
                View { place: Place::Nowhere, .. } => {
                    self.gather("number the items", None, None, route.destination)
                }
                view => self.gather(&format!("copy the {name}"), Some(view), None, route.destination),
            }
        }
    }

    /// The tables stay within the promised 10% of the copies or 1 MiB, with a little to spare.
    pub(super) fn affordable_rows(&self, copies: u32) -> u32 {
        (self.lines.extent / 11 * copies).max(250_000) / RADIX
    }

    pub(super) fn plain_passes(&mut self, routes: &Routes, shape: Shape) -> Passes {
        let tiles = self.tile_count(shape.tile());
        let most_blocks = self.affordable_rows(1).saturating_sub(tiles / 2).max(1);
        let (keys, payload) = (routes.keys, routes.indices.or(routes.values));
        let block_bits = self.tuning.block_bits(tiles, most_blocks, shape);
        let passes = Passes { keys, payload, shape, tiles, tables: Place::Nowhere, block_bits };
        Passes { tables: self.scratch("tables", (passes.tile_rows() + tiles * (RADIX / 2)).into()), ..passes }
    }

    pub(super) fn digit_pass(&mut self, shared: Passes, digit: Digit) {
        let (Passes { keys, shape, tables, .. }, digits) = (shared, self.word.digits());
        let (nth, passes, subject) = match digit {
            Digit::Nth(nth) => (nth, digits.len() as u32, format!("bits {:?}", digits[nth as usize])),
            Digit::Bucket(_) => (0, 1, "the buckets".into()),
        };
        let label = |name| format!("{name} of {subject}");
        let finding_digits = |step: Step| match digit {
            Digit::Nth(nth) => self.word.give_to(step.params(digit_params(&digits[nth as usize]))),
            Digit::Bucket(buckets) => self.word.give_to(buckets.search_in(step)),
        };

        let histogram =
            shaped("radix/histogram", self.tuning.histogram(shape.tile())).workgroup_array(RADIX + 1);
        let histogram = Step::new(label("histogram"), histogram, self.grid(shared.blocks()))
            .array("keys_in", keys.after(nth, passes))
            .array("tables", tables);

        let scan_shape = self.tuning.scan(shared.blocks());
        let scan = in_teams("radix/scan", scan_shape, self.tuning).workgroup_array(scan_shape.scan_words());
        let scan = Step::new(label("scan"), scan, self.grid(RADIX)).array("tables", tables);

        let scatter = self.scatter_step(label("scatter"), shared, nth, passes);
        for mut step in [finding_digits(histogram), scan, finding_digits(scatter)] {
            step.kernel = step
                .kernel
                .constant("RADIX", RADIX)
                .flag("LOOK_BACK", false)
                .flag("LOOSE", false)
                .flag("WIDE", false)
                .flag("PARTITION", matches!(digit, Digit::Bucket(_)));
            self.push_tiled(step.params(shared.table_params()), shape.tile());
        }
    }

    /// The nth of so many scatters, but for how it finds its digit and its runs' places.
    pub(super) fn scatter_step(&self, label: String, shared: Passes, nth: u32, passes: u32) -> Step {
        let Passes { keys, payload, shape, tiles, tables, .. } = shared;
        let (before, after) =
            (|route: Route| route.after(nth, passes), |route: Route| route.after(nth + 1, passes));
        let packs = after(keys).stride == 2;
        let kernel = staged(
            ranking(in_teams("radix/scatter", shape, self.tuning), shape),
            shape.ranking_stage_words(),
        )
        .workgroup_array(RADIX)
        .flag("MANY_TILES", self.loops_over(tiles))
        .flag("HALVES", packs)
        .flag("ATOMIC_KEYS_OUT", packs)
        .flag("VALUES", payload.is_some());
        Step::new(label, kernel, self.grid(tiles))
            .params([("generate_indices", (payload.map(before) == Place::Nowhere.into()).into())])
            .array("tables", tables)
            .array("keys_in", before(keys))
            .array("keys_out", if packs { after(keys).place.into() } else { after(keys) })
            .array("values_in", payload.map(before))
            .array("values_out", payload.map(after))
    }

    /// Values beside indices move once. In place they go by way of the keys' spare, idle by now.
    fn gather_values(&mut self, values: Route, indices: View, mut keys: Route) {
        let mut source = values.source;
        if values.in_place() {
            source = self.spare("keys", &mut keys);
            self.gather("set the values aside", Some(values.source), None, source);
        }
        self.gather("gather the values", Some(source), Some(indices), values.destination);
    }

    /// Fills `sink` from `source`, or with positions; through `order`, if there is one.
    fn gather(&mut self, label: &str, source: Option<View>, order: Option<View>, sink: View) {
        let shape = self.scatter_shape();
        let kernel = shaped("common/gather", shape)
            .flag("POSITIONS", source.is_none())
            .flag("PERMUTE", order.is_some());
        let step = Step::new(label, kernel, self.grid(self.tile_count(shape.tile())));
        self.push_tiled(step.array("sink", sink).array("source", source).array("order", order), shape.tile());
    }
}
