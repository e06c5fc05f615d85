//! Top-k by the minima of groups of neighbours, which reads the keys only once: see `select/minima.wgsl`.

use super::indirect::KeyWord;
use super::kernels::{in_teams, shaped};
use super::{Planner, Step, View};
use crate::tuning::{RADIX, RADIX_BITS, Shape};

impl Planner<'_> {
    /// Does the work of `select`, if the sort suits.
    pub(super) fn select_by_groups(&mut self, words: &[KeyWord]) -> bool {
        let (lines, shape, top) = (self.lines, self.tuning.minima(), self.sort.kept() as u32);
        let has_groups =
            lines.are_stretches() && words.len() == 1 && !self.count_varies() && self.sort.custom().is_none();
        if has_groups && self.tuning.descent_wins(top) {
            self.descend(&words[0], shape, 0);
            self.lines = lines.cut_to(top);
        } else if has_groups && self.tuning.groups_win(top, lines.length) {
            self.select_groups(words, shape);
        } else {
            return false;
        }
        true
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

    /// Radix select among the minima. Every member of the chosen groups survives.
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
}
