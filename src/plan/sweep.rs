//! The radix sort of one long array in one sweep a digit: a histogram of all digits, and then scatters
//! that look back. The GPU chooses which of them run, and whether a finish takes the place of some.

use super::kernels::{in_teams, ranking, shaped, staged};
use super::radix::Passes;
use super::route::{Route, Routes};
use super::{Place, Planner, Step, Word};
use crate::tuning::{RADIX, RADIX_BITS, Shape};

/// As in `sweep/route.wgsl`.
const MAX_TURNS: u32 = 8;
const GROUP: u32 = 7;
/// What a status can count.
const MAX_ITEMS: u32 = 1 << 28;
/// The caller's arrays, their outputs and their spares cannot be bound with fewer.
const STORAGE_BUFFERS: u32 = 6;

impl Planner<'_> {
    pub(super) fn may_sweep(&self) -> bool {
        let (lines, tuning) = (self.lines, self.tuning);
        let is_one_array = lines.count == 1 && !lines.segments && lines.extent == lines.items;
        // Narrow keys alone are so cheap to count that the plain passes are faster.
        let is_narrow = self.sort.is_bare() && self.sort.keys[0].key.size() <= 2;
        is_one_array
            && !is_narrow
            && lines.items <= MAX_ITEMS
            && self.takes_shortcuts()
            && tuning.device.limits.max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
    }

    /// Whether a radix sort of this many digits is a sweep.
    pub(super) fn sweeps(&self, digits: u32) -> bool {
        let tiles = self.tile_count(self.scatter_shape().tile());
        // All but bare 32-bit keys may take two copies, and so larger tables.
        let is_one_copy = self.sort.is_bare() && self.sort.keys[0].key.size() == 4;
        let affordable = self.affordable_rows(if is_one_copy { 1 } else { 2 });
        // The lists of a finish take less than a row for every 32 tiles.
        self.may_sweep() && digits > 1 && table_rows(tiles) + tiles / 32 <= affordable
    }

    /// Sorts by `self.word`, and before that by `low_word` of the payload if the two make one key.
    pub(super) fn sweep(&mut self, mut keys: Route, mut payload: Option<Route>, low_word: Option<Word>) {
        let (shape, wide, digits) =
            (self.scatter_shape(), low_word.is_some(), self.word.digits().len() as u32);
        let (rows, tiles) = (if wide { 2 * digits } else { digits }, self.tile_count(shape.tile()));
        let tables = self.scratch("tables", u64::from(table_rows(tiles) * RADIX));
        let histogram = self.histogram_of_all_digits(keys, payload.filter(|_| wide), rows);

        let mut routes: Vec<_> = [("keys", &mut keys)]
            .into_iter()
            .chain(payload.as_mut().map(|payload| ("values", payload)))
            .collect();
        for (name, route) in &mut routes {
            // The histogram has copied a wide key to its output.
            route.source = if wide { route.destination } else { route.source };
            self.spare(name, route);
        }
        // An array that is sorted in place must leave and come back. Any other must leave.
        let turns = if routes.iter().any(|(_, route)| route.in_place()) {
            digits.next_multiple_of(2)
        } else {
            digits
        };
        let least_turns = routes.iter().any(|(_, route)| !route.in_place()).into();
        let finish = (rows > 2).then(|| self.tuning.finish(self.lines.items));
        let choose =
            self.choice_of_passes(rows, finish).params([("turns", turns), ("least_turns", least_turns)]);

        let counting =
            |step| self.word.give_to(routing(step)).array("totals", Place::Totals).array("tables", tables);
        let mut steps = vec![counting(histogram), counting(choose)];
        let high = Passes { keys, payload, shape, tiles, tables };
        let low = low_word
            .zip(payload)
            .map(|(word, low)| (word, Passes { keys: low, payload: Some(keys), ..high }));
        for ((word, passes), first) in low.into_iter().chain([(self.word.clone(), high)]).zip([0, turns]) {
            steps.extend((0..turns).map(|nth| word.give_to(self.turn(passes, first + nth, nth, turns))));
        }
        for mut step in steps {
            let constants =
                [("ROWS", rows), ("RADIX", RADIX), ("RADIX_BITS", RADIX_BITS), ("LAST_IN_GROUP", GROUP - 1)];
            step.kernel.constants.extend(constants);
            step.kernel = step.kernel.flag("WIDE", wide);
            self.push_tiled(step.params([("low_bit", self.word.bits.start)]), shape.tile());
        }
        if let Some(shape) = finish {
            let from_spare =
                |route: Route| Route::new(route.spare.unwrap_or(route.destination), route.destination);
            self.finish(
                shape,
                Routes { keys: from_spare(keys), values: payload.map(from_spare), indices: None },
                wide,
            );
        }
    }

    fn histogram_of_all_digits(&self, keys: Route, low_words: Option<Route>, rows: u32) -> Step {
        let (shape, copied) = (self.tuning.sweep_histogram(), low_words.filter(|low| !low.in_place()));
        let kernel = shaped("sweep/histogram", shape)
            .workgroup_array(rows * RADIX)
            .flag("COPIES", copied.is_some())
            .flag("ATOMIC_TOTALS", true);
        let workgroups = self.lines.items.div_ceil(shape.tile()).min(self.tuning.resident_workgroups());
        Step::new("histogram of all digits", kernel, self.grid(workgroups))
            .array("keys_in", keys.source)
            .array("values_in", low_words.map(|low| low.source))
            .array("keys_out", copied.map(|_| keys.destination))
            .array("values_out", copied.map(|low| low.destination))
    }

    fn choice_of_passes(&self, rows: u32, finish: Option<Shape>) -> Step {
        let shape = self.tuning.per_digit();
        let kernel = in_teams("sweep/choose", shape, self.tuning)
            .constant("DIGITS_EACH", RADIX.div_ceil(shape.threads))
            .workgroup_array(shape.scan_words())
            .workgroup_array(rows);
        Step::new("choose the passes", kernel, 1)
            .params(self.tuning.finish_limits(finish))
            .array("route", Place::Decisions)
    }

    /// The nth of one word's `turns`.
    fn turn(&self, passes: Passes, turn: u32, nth: u32, turns: u32) -> Step {
        let mut step = self.scatter_step(format!("scatter {}, if chosen", turn + 1), passes, nth, turns);
        step.kernel = step
            .kernel
            .constant("WINDOW", self.tuning.look_back_window())
            .flag("LOOK_BACK", true)
            .flag("ATOMIC_TABLES", true);
        routed(step).params([
            ("turn", turn),
            ("patience", self.tuning.patience()),
            ("stalled_tiles", self.tuning.stalled_tiles()),
        ])
    }

    /// Sorts the runs that the passes have left, from the spare or the output into the output.
    fn finish(&mut self, shape: Shape, routes: Routes, wide: bool) {
        let spacing = self.tuning.chunk_spacing(shape);
        let (marks, most_long) = (self.lines.items.div_ceil(spacing), self.lines.items / shape.tile());
        // A mark has a second chunk only if the two exceed a tile.
        let chunks = self.scratch("chunks", 2 * u64::from(marks + most_long));
        let long_runs = self.scratch("long runs", 2 * u64::from(most_long));

        let search = self.tuning.search();
        let kernel = shaped("sweep/split", search).workgroup_array(search.threads).flag("ATOMIC_ROUTE", true);
        let split =
            Step::new("split between runs, if chosen", kernel, self.grid(marks.div_ceil(search.threads - 1)))
                .params([("spacing", spacing)])
                .array("keys_in", routes.keys.source)
                .array("keys_out", routes.keys.destination)
                .array("route", Place::Decisions)
                .array("chunks", chunks)
                .array("long_runs", long_runs);
        self.push_tiled(self.word.give_to(routing(split)), shape.tile());

        let mut step = self.counting_step("of each chunk", shape, marks + most_long, routes);
        step.workgroups = step.workgroups.min(self.tuning.finish_workgroups(shape));
        let loops = step.workgroups < marks + most_long || step.kernel.has("MANY_TILES");
        step.kernel = step.kernel.flag("CHUNKS", true).flag("MANY_TILES", loops).flag("WIDE", wide);
        self.push_tiled(routed(step).array("chunks", chunks), shape.tile());

        let shape = self.tuning.long_runs();
        let kernel = staged(
            ranking(in_teams("sweep/long_runs", shape, self.tuning), shape),
            shape.ranking_stage_words(),
        )
        .workgroup_array(RADIX)
        .workgroup_array(Shape::SMALL_VARIABLES)
        .flag("WIDE", wide)
        .flag("VALUES", routes.values.is_some());
        let workgroups = self.grid(most_long.clamp(1, self.tuning.resident_workgroups()));
        let step = routes.give_to(Step::new("radix sort of each long run", kernel, workgroups));
        self.push(self.word.give_to(routed(step).array("long_runs", long_runs)));
    }
}

/// As in `sweep/tables.wgsl`.
fn table_rows(tiles: u32) -> u32 {
    1 + MAX_TURNS + tiles.div_ceil(GROUP) * (GROUP + 2)
}

/// For a kernel that includes `sweep/route.wgsl` and does not read the route as a uniform.
fn routing(mut step: Step) -> Step {
    step.kernel = step.kernel.flag("ROUTING", true);
    step
}

fn routed(mut step: Step) -> Step {
    step.kernel = step.kernel.flag("ROUTING", false);
    step.uniform("route", Place::Decisions)
}
