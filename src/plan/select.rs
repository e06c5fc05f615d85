//! Top-k of long lines: radix select finds each line's survivors, and only those are sorted.

use super::indirect::KeyWord;
use super::kernels::{in_teams, shaped};
use super::word::{digit_params, mask_of};
use super::{Place, Planner, Step, View};
use crate::shader::Kernel;
use crate::tuning::{RADIX, RADIX_BITS, Shape};

/// What the dispatches of one selection share: see `select/cut.wgsl`.
#[derive(Clone, Copy)]
struct Selection<'a> {
    key_word: &'a KeyWord,
    /// The bits of this word in which the cut is known.
    known_mask: u32,
    /// Whether an earlier word has left verdicts.
    has_verdicts: bool,
    cuts: Place,
    verdicts: View,
    shape: Shape,
}

impl Planner<'_> {
    /// A short line's one dispatch is cheaper than any selection, and a comparison has no digits.
    pub(super) fn selects(&self) -> bool {
        self.sort.kept() < self.sort.length()
            && self.lines.length > self.longest_short_line()
            && self.comparison().is_none()
    }

    /// Lists the survivors' addresses in the order column, and makes them the planner's lines.
    pub(super) fn select(&mut self, words: &[KeyWord]) {
        let (lines, shape) = (self.lines, self.tuning.minima());
        let has_groups =
            lines.are_stretches() && words.len() == 1 && !self.count_varies() && self.sort.custom().is_none();
        if has_groups && self.tuning.descent_wins(self.sort.kept() as u32) {
            self.descend(&words[0], shape, 0);
            self.lines = lines.cut_to(self.sort.kept() as u32);
        } else if has_groups && self.tuning.groups_win(self.sort.kept() as u32, lines.length) {
            self.select_groups(words, shape);
        } else {
            self.select_into("order", words);
        }
    }

    fn find_minima(&mut self, word: &KeyWord, shape: Shape, groups: u32, minima: View) {
        let kernel = shaped("select/minima", shape).workgroup_array(shape.tile() + shape.threads);
        let step = Step::new("find each group's least", kernel, self.grid(self.tile_count(shape.tile())));
        let step = self.reading(word, step).params([("groups", groups)]).array("minima", minima);
        self.push_tiled(step, shape.tile());
    }

    /// Selects among the lines' minima first, if one workgroup cannot hold a line. Those lie in scratch
    /// after the `used` words of the levels below.
    fn descend(&mut self, word: &KeyWord, minima: Shape, used: u32) {
        let (rows, keys, top) = (self.lines, self.computed_keys, self.sort.kept() as u32);
        let groups = rows.length.div_ceil(minima.items);
        let has_list = groups > self.tuning.most_groups().max(top);
        if has_list {
            let end = used + rows.count * groups;
            let level = View { offset: 4 * used, ..self.scratch("words", end.into()).into() };
            self.find_minima(word, minima, groups, level);
            (self.lines, self.computed_keys) = (rows.cut_to(groups), Some(level));
            self.descend(word, minima, end);
            (self.lines, self.computed_keys) = (rows, keys);
        }
        let shape = self.tuning.descent(if has_list { top } else { groups });
        let kernel = in_teams("select/descend", shape, self.tuning)
            .constant("RADIX", RADIX)
            .constant("RADIX_BITS", RADIX_BITS)
            .constant("DIGITS_EACH", RADIX.div_ceil(shape.threads))
            .switch("has_list", has_list)
            .workgroup_array(shape.scan_words())
            .workgroup_array(RADIX)
            .workgroup_array(shape.threads);
        let order = self.scratch("order", (rows.count * top).into());
        let step = Step::new(format!("choose among {}", rows.length), kernel, self.grid(rows.count));
        self.push(self.reading(word, step).params([("top", top), ("groups", groups)]).array("order", order));
    }

    /// Reads the keys only once, and leaves more survivors: see `select/minima.wgsl`.
    fn select_groups(&mut self, words: &[KeyWord], shape: Shape) {
        let (rows, top, group_size) = (self.lines, self.sort.kept() as u32, shape.items);
        let groups = rows.length / group_size;
        let minima = self.scratch("words", (rows.count * groups).into());
        self.find_minima(&words[0], shape, groups, minima.into());

        self.lines = rows.cut_to(groups);
        self.computed_keys = Some(minima.into());
        let chosen = self.select_into("keys", words);
        self.computed_keys = None;

        self.lines = rows.cut_to(top * group_size + rows.length % group_size);
        let (shape, order) = (self.tuning.per_item(), self.column("order"));
        let workgroups = self.grid(self.lines.items.div_ceil(shape.threads));
        let step =
            Step::new("list the groups' members", shaped("select/members", shape), workgroups).params([
                ("top", top),
                ("groups", groups),
                ("group_size", group_size),
                ("input_slab", rows.slab),
            ]);
        self.push(step.array("groups", chosen).array("order", order));
    }

    fn select_into(&mut self, region: &'static str, words: &[KeyWord]) -> Place {
        self.bin_segments();
        let shape = self.long_shape();
        let tiles = self.tile_count(shape.tile());
        let lines = if self.lines.segments { tiles } else { self.lines.count };
        let tallies = self.scratch("tallies", 4 * u64::from(tiles));
        let mut selection = Selection {
            key_word: &words[0],
            known_mask: 0,
            has_verdicts: false,
            cuts: self.scratch("tables", u64::from(tiles) * u64::from(RADIX + 3)),
            verdicts: if words.len() > 1 { self.column("keys") } else { Place::Nowhere.into() },
            shape,
        };
        let counting = |file, judge: bool| shaped(file, shape).workgroup_array(RADIX).flag("JUDGE", judge);
        let choose = |label: String| {
            Step::new(label, counting("select/choose", false).workgroup_array(RADIX / 16), lines)
        };
        self.push_selecting(choose("start the selection".into()).params(digit_params(&(0..0))), selection);

        for (nth, key_word) in words.iter().enumerate().rev() {
            selection =
                Selection { key_word, known_mask: 0, has_verdicts: nth + 1 < words.len(), ..selection };
            for bits in key_word.word.digits().iter().rev() {
                let count = counting("select/count", false).flag("ATOMIC_CUTS", true);
                self.push_selecting(
                    Step::new(format!("count bits {bits:?}"), count, tiles).params(digit_params(bits)),
                    selection,
                );
                self.push_selecting(
                    choose(format!("cut at bits {bits:?}")).params(digit_params(bits)),
                    selection,
                );
                selection.known_mask |= mask_of(bits);
            }
            let judge = counting("select/count", true).switch("keeps_verdicts", nth > 0);
            self.push_selecting(
                Step::new("judge the items", judge, tiles).array("tallies", tallies),
                selection,
            );
        }

        let scanning =
            |file| -> Kernel { in_teams(file, shape, self.tuning).workgroup_array(shape.scan_words()) };
        let (scan, collect) = (scanning("select/scan"), scanning("select/collect"));
        self.push_selecting(Step::new("scan the tallies", scan, lines).array("tallies", tallies), selection);
        let survivors = self.lines.cut_to(self.sort.kept() as u32);
        let order = self.scratch(region, survivors.extent.into());
        self.push_selecting(
            Step::new("collect the survivors", collect, tiles)
                .array("tallies", tallies)
                .array("order", order),
            selection,
        );

        self.lines = survivors;
        self.segment_tiles = None;
        if !self.lines.segments {
            self.set_count();
        }
        order
    }

    fn push_selecting(&mut self, mut step: Step, selection: Selection<'_>) {
        step.workgroups = self.grid(step.workgroups);
        step.kernel = step.kernel.constant("RADIX", RADIX).switch("has_verdicts", selection.has_verdicts);
        let step = self
            .reading(selection.key_word, step)
            .params([("known_mask", selection.known_mask), ("top", self.sort.kept() as u32)])
            .array("cuts", selection.cuts)
            .array("verdicts", selection.verdicts);
        self.push_tiled(step, selection.shape.tile());
    }
}
