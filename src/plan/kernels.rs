//! The constants, flags and parameters that the shared shader files ask of a kernel.

use super::{Step, Word};
use crate::error::Result;
use crate::shader::Kernel;
use crate::tuning::{RADIX, RADIX_BITS, Shape, Tuning};

pub(super) fn shaped(file: &'static str, shape: Shape) -> Kernel {
    Kernel::new(file)
        .constant("THREADS", shape.threads)
        .constant("ITEMS", shape.items)
        .workgroup_array(Shape::SMALL_VARIABLES)
}

/// For `workgroup/rank.wgsl`.
pub(super) fn ranking(kernel: Kernel, shape: Shape) -> Kernel {
    kernel
        .constant("RADIX", RADIX)
        .constant("RADIX_BITS", RADIX_BITS)
        .constant("DIGITS_EACH", RADIX.div_ceil(shape.threads))
        .constant("COUNTERS_EACH", RADIX / shape.lanes)
        .constant("BATCH", shape.ranking_batch())
        .constant("TURNS", shape.lanes.div_ceil(16))
        .workgroup_array(shape.scan_words())
}

/// For `workgroup/stage.wgsl`.
pub(super) fn staged(kernel: Kernel, words: u32) -> Kernel {
    kernel.constant("STAGE_WORDS", words).workgroup_array(words)
}

/// For `workgroup/team.wgsl`.
pub(super) fn in_teams(file: &'static str, shape: Shape, tuning: &Tuning) -> Kernel {
    let (max_width, emulated) = (tuning.max_width(), tuning.emulated_width().is_some());
    shaped(file, shape)
        .constant("LANES", shape.lanes)
        .constant("LANE_BITS", shape.lanes.ilog2())
        .constant("TEAMS", shape.teams())
        .constant("MAX_WIDTH", max_width.unwrap_or(0).max(shape.lanes))
        .flag("SUBGROUPS", max_width.is_some())
        .flag("RARELY_PORTABLE", tuning.specialize() && tuning.expects_subgroups())
        .flag("EMULATED", emulated)
        .workgroup_array(if emulated { shape.threads } else { 0 })
}

/// For `workgroup/export.wgsl`, but for the key's type.
pub(crate) fn exported(tuning: &Tuning, shape: Shape, word: &Word) -> Result<Kernel> {
    let kernel = staged(in_teams("workgroup/export", shape, tuning), shape.tile())
        .constant("ITEM_BITS", shape.items.ilog2())
        .constant("WORDS", 2)
        .constant("FLIP", word.flip)
        .constant("INFINITY", word.infinity.unwrap_or(0))
        .constant("KEY_MASK", word.mask())
        .flag("COMPARISON", false)
        .flag("SPECIALIZE", tuning.specialize());
    let step = word.give_to(Step::new("", kernel, 1));
    step.check(&tuning.device.limits)?;
    Ok(step.kernel)
}
