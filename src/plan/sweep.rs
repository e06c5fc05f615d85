//! The radix sort of one long array in one sweep a digit: a histogram of all digits, and then scatters
//! that look back. The GPU chooses which of them run, and whether a finish takes the place of some.

use super::finish::{Finish, routed, routing};
use super::kernels::{in_teams, shaped};
use super::radix::Passes;
use super::route::{Route, Routes};
use super::{Place, Planner, Step, Word};
use crate::tuning::{RADIX, RADIX_BITS, Shape};

/// As in `sweep/route.wgsl`.
const MAX_TURNS: u32 = 8;
const GROUP: u32 = 7;
/// What a status can count.
const MAX_ITEMS: u32 = 1 << 28;

impl Planner<'_> {
    pub(super) fn may_sweep(&self) -> bool {
        let lines = self.lines;
        let is_one_array = lines.count == 1 && !lines.segments && lines.extent == lines.items;
        is_one_array && lines.items <= MAX_ITEMS && self.may_finish()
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

        if let Some(low) = payload.as_mut().filter(|_| wide) {
            // The histogram has copied the key to its output.
            (keys.source, low.source) = (keys.destination, low.destination);
            self.joint_spare([low, &mut keys]);
        }
        self.spare("keys", &mut keys);
        if let Some(payload) = &mut payload {
            self.spare("values", payload);
        }
        // An array that is sorted in place must leave and come back. Any other must leave.
        let routes = || payload.into_iter().chain([keys]);
        let turns = if routes().any(Route::in_place) { digits.next_multiple_of(2) } else { digits };
        let least_turns = routes().any(|route| !route.in_place()).into();
        let finish = self.finish_of_sweep(rows, wide);
        let choose =
            self.choice_of_passes(rows, finish).params([("turns", turns), ("least_turns", least_turns)]);

        let counting =
            |step| self.word.give_to(routing(step)).array("totals", Place::Totals).array("tables", tables);
        let mut steps = vec![counting(histogram), counting(choose)];
        let high = Passes { keys, payload, shape, tiles, tables, block_bits: 0 };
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
        if let Some(finish) = finish {
            let from_spare =
                |route: Route| Route::new(route.spare.unwrap_or(route.destination), route.destination);
            let routes = Routes { keys: from_spare(keys), values: payload.map(from_spare), indices: None };
            if finish.has_long_runs {
                self.split(finish, routes.keys);
            }
            self.finish(finish, routes);
        }
    }

    /// The finish that `sweep/choose.wgsl` could choose.
    fn finish_of_sweep(&self, rows: u32, wide: bool) -> Option<Finish> {
        let shape = self.tuning.finish(self.lines.items, self.word.infinity.is_some(), self.count_varies());
        if wide || !self.tuning.is_short_sweep(self.lines.items) {
            // A mark has a second chunk only if the two exceed a tile.
            let most_chunks = RADIX.max(self.marks(shape) + self.most_long_runs(shape));
            (rows > 2).then_some(Finish { shape, most_chunks, has_long_runs: true, wide })
        } else {
            // It must spare three passes, so it follows the top one, whose runs the histogram knows.
            (rows > 3).then_some(Finish { shape, most_chunks: RADIX, has_long_runs: false, wide })
        }
    }

    fn histogram_of_all_digits(&self, keys: Route, low_words: Option<Route>, rows: u32) -> Step {
        let shape = self.tuning.sweep_histogram(self.lines.items);
        let copied = low_words.filter(|low| !low.in_place());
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

    fn choice_of_passes(&mut self, rows: u32, finish: Option<Finish>) -> Step {
        let shape = self.tuning.per_digit();
        let kernel = in_teams("sweep/choose", shape, self.tuning)
            .constant("CELLS_EACH", (rows * RADIX).div_ceil(shape.threads))
            .flag("MAY_FINISH", finish.is_some())
            .workgroup_array(shape.scan_words())
            .workgroup_array(rows);
        let may_guess = finish.is_some_and(|finish| finish.has_long_runs);
        Step::new("choose the passes", kernel, 1)
            .params(self.tuning.finish_limits(finish.map_or(0, |finish| finish.shape.tile()), may_guess))
            .array("route", Place::Decisions)
            .array("chunks", finish.map(|finish| self.chunks(finish).into()))
    }

    /// The nth of one word's `turns`.
    fn turn(&self, passes: Passes, turn: u32, nth: u32, turns: u32) -> Step {
        let mut step = self.scatter_step(format!("scatter {}, if chosen", turn + 1), passes, nth, turns);
        step.kernel = step
            .kernel
            .constant("WINDOW", self.tuning.look_back_window())
            .flag("LOOK_BACK", true)
            .flag("PARTITION", false)
            .flag("LOOSE", !self.keeps_ties)
            .flag("ATOMIC_TABLES", true);
        routed(step).params([
            ("turn", turn),
            ("patience", self.tuning.patience()),
            ("stalled_tiles", self.tuning.stalled_tiles()),
        ])
    }

    /// Cuts the array between the runs that the passes have left.
    fn split(&mut self, finish: Finish, keys: Route) {
        let search = self.tuning.search(self.lines.items);
        let kernel = shaped("sweep/split", search).workgroup_array(search.threads);
        let workgroups = self.grid(self.marks(finish.shape).div_ceil(search.threads - 1));
        let split = Step::new("split between runs, if chosen", kernel, workgroups)
            .params([("spacing", self.tuning.chunk_spacing(finish.shape))])
            .array("keys_in", keys.source)
            .array("keys_out", keys.destination);
        let split = self.listing(finish, split);
        self.push(self.word.give_to(split));
    }

    /// The places from which `sweep/split.wgsl` searches.
    fn marks(&self, finish: Shape) -> u32 {
        self.lines.items.div_ceil(self.tuning.chunk_spacing(finish))
    }
}

/// As in `sweep/tables.wgsl`.
fn table_rows(tiles: u32) -> u32 {
    1 + MAX_TURNS + tiles.div_ceil(GROUP) * (GROUP + 2)
}
