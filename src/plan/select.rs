//! Top-k of long lines: radix select finds each line's survivors, and only those are sorted.

use super::indirect::KeyWord;
use super::kernels::{in_teams, shaped};
use super::word::{digit_params, mask_of};
use super::{Place, Planner, Step, View};
use crate::shader::Kernel;
use crate::tuning::{RADIX, Shape};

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
        if !self.select_by_groups(words) {
            self.select_into("order", words);
        }
    }

    pub(super) fn select_into(&mut self, region: &'static str, words: &[KeyWord]) -> Place {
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
