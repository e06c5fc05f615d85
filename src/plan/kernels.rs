//! The constants, flags and parameters that the shared shader files ask of a kernel.

use super::Planner;
use crate::FloatOrder;
use crate::key::Encoding;
use crate::shader::Kernel;
use crate::tuning::{RADIX, RADIX_BITS, Shape};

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
        .constant("TURNS", shape.lanes.div_ceil(16))
        .workgroup_array(shape.scan_words())
}

/// For `workgroup/stage.wgsl`.
pub(super) fn staged(kernel: Kernel, words: u32) -> Kernel {
    kernel.constant("STAGE_WORDS", words).workgroup_array(words)
}

impl Planner<'_> {
    /// For `workgroup/team.wgsl`.
    pub(super) fn in_teams(&self, file: &'static str, shape: Shape) -> Kernel {
        let max_width = self.tuning.max_width();
        shaped(file, shape)
            .constant("LANES", shape.lanes)
            .constant("LANE_BITS", shape.lanes.ilog2())
            .constant("TEAMS", shape.teams())
            .constant("MAX_WIDTH", max_width.unwrap_or(0).max(shape.lanes))
            .flag("SUBGROUPS", max_width.is_some())
    }

    /// For `common/key.wgsl`.
    pub(super) fn keyed(&self, kernel: Kernel) -> Kernel {
        kernel
            .switch("is_float", self.sort.key.encoding() == Encoding::Float)
            .switch("in_numpy_order", self.numpy_order())
    }

    pub(super) fn numpy_order(&self) -> bool {
        self.sort.key.encoding() == Encoding::Float && self.sort.float_order == FloatOrder::Numpy
    }

    /// The parameter of `common/key.wgsl`.
    pub(super) fn flip(&self) -> (&'static str, u32) {
        let sign = u32::from(self.sort.key.encoding() == Encoding::Signed) << 31;
        ("flip", if self.sort.descending { !sign } else { sign })
    }

    /// How many digits the bit range has.
    pub(super) fn passes(&self) -> u32 {
        (self.sort.bits.len() as u32).div_ceil(RADIX_BITS)
    }
}
