//! The numbers of a device's class, with the limits that they must fit.

use super::allowed::Allowed;
use super::classes::CLASSES;
use super::numbers::{ENTRIES, Numbers, Workarounds};
use super::shape::Shape;
use super::tunable::Entry;
use crate::api::error::{Error, ErrorKind, Result, ensure};
use crate::device::Capabilities;
use crate::kernels::wgsl::{self, RADIX};

/// The words that a kernel's two scalar workgroup variables take, with their padding.
const SCALAR_WORDS: u32 = 8;
/// Those of the plain copy in `workgroup/broadcast.wgsl`.
const BROADCAST_COPY_WORDS: u32 = 4;
const LEAST_RANKING_THREADS: u32 = 192;

#[derive(Clone, Debug)]
pub(crate) struct Policy {
    pub device: Capabilities,
    pub numbers: Numbers,
}

/// All that can be set by name. The class replaces every number, and so comes first.
pub(crate) fn entries() -> impl Iterator<Item = Entry<Numbers>> {
    let class = Entry {
        name: "class",
        allowed: Allowed::Whole(0, CLASSES.len() as u32 - 1),
        set: Numbers::take_class,
    };
    [class].into_iter().chain(ENTRIES.iter().copied())
}

/// The function that replaces the number of this name, if it may have this value.
pub(crate) fn setter(name: &str, value: u32) -> Result<fn(&mut Numbers, u32)> {
    let Entry { allowed, set, .. } = entries().find(|entry| entry.name == name).ok_or_else(|| {
        let names: Vec<_> = entries().map(|entry| entry.name).collect();
        let message = format!("there is no tuning value `{name}`: choose among {}", names.join(", "));
        Error::new(ErrorKind::InvalidSort, message)
    })?;
    ensure!(
        allowed.contains(value),
        InvalidSort,
        "the tuning value `{name}` cannot be {value}: it must be {allowed}"
    );
    Ok(set)
}

impl Policy {
    pub fn new(device: Capabilities) -> Self {
        Self { numbers: Numbers::of(&device), device }
    }

    pub fn with(mut self, name: &str, value: u32) -> Result<Self> {
        setter(name, value)?(&mut self.numbers, value);
        Ok(self)
    }

    /// The widest subgroup that the driver claims, if it has any.
    pub(super) fn max_width(&self) -> Option<u32> {
        let claimed = self.device.subgroup_widths.as_ref().map(|widths| *widths.end());
        self.numbers.hooks.emulated_width.or(claimed.and(self.numbers.hooks.max_width)).or(claimed)
    }

    /// The narrowest subgroup that a kernel may get.
    fn least_width(&self) -> u32 {
        let claimed = self.device.subgroup_widths.as_ref().map(|widths| *widths.start());
        claimed.map_or(0, |claimed| claimed.max(self.numbers.least_width.unwrap_or(0)))
    }

    /// A subgroup holds one logical warp or several. They have at most a ballot word's 32 lanes, and
    /// that many where a range of widths says too little.
    pub fn lanes(&self) -> u32 {
        let Some(widest) = self.max_width() else { return self.numbers.hooks.lanes.unwrap_or(32) };
        let is_known = self.numbers.least_width.is_some() && self.numbers.hooks.emulated_width.is_none();
        let width =
            if is_known { self.least_width().min(widest).max(self.affordable_lanes()) } else { widest };
        self.numbers.hooks.lanes.unwrap_or(width.min(32))
    }

    /// With fewer lanes, the warps' counters would leave a scatter so few threads that their items spill.
    fn affordable_lanes(&self) -> u32 {
        (LEAST_RANKING_THREADS * RADIX).div_ceil(self.counter_words().max(1)).next_power_of_two()
    }

    fn counter_words(&self) -> u32 {
        self.workgroup_words() / 8 * 7
    }

    pub fn warps(&self, shape: Shape) -> wgsl::WorkgroupWarp {
        let expects_subgroups =
            self.numbers.hooks.expects_subgroups.unwrap_or(self.least_width() >= self.lanes());
        wgsl::WorkgroupWarp {
            lanes: shape.lanes,
            max_width: self.max_width().unwrap_or(0).max(shape.lanes),
            subgroups: self.max_width().is_some(),
            emulated: self.numbers.hooks.emulated_width.is_some(),
            rarely_portable: self.numbers.specialize && expects_subgroups,
        }
    }

    pub fn build(&self, Shape { threads, items, .. }: Shape) -> wgsl::Shape {
        let (specialize, Workarounds { all_atomic, interlocked, uniform_atomics, .. }) =
            (self.numbers.specialize, self.numbers.workarounds);
        wgsl::Shape { threads, items, specialize, all_atomic, interlocked, uniform_atomics, zero: 0 }
    }

    pub fn ranking(&self, batch: u32) -> wgsl::WorkgroupRank {
        wgsl::WorkgroupRank { batch, in_step: self.numbers.trust.in_step }
    }

    pub(super) fn max_threads(&self) -> u32 {
        self.device.max_threads().min(self.numbers.most_threads)
    }

    /// A power of two, and at least a warp. It gives way where the device has no room for so many warps' counters.
    pub(super) fn least_threads(&self) -> u32 {
        let most = self.max_threads().min(self.counter_words() / RADIX * self.lanes());
        self.numbers.workarounds.least_threads.min(1 << most.max(1).ilog2()).max(self.lanes())
    }

    /// A workgroup grows by so many threads: a warp, or a subgroup if tuning has made warps narrower than any.
    /// In lavapipe 22 a partial subgroup's missing lanes may take branches of their own, and meet barriers there.
    pub(super) fn thread_step(&self) -> u32 {
        let narrowest = self.device.subgroup_widths.as_ref().map_or(0, |widths| *widths.start());
        self.lanes().max(narrowest.min(32))
    }

    /// The most whole warps within `threads` that the device allows, and no fewer than it needs.
    pub fn shape(&self, threads: u32, items: u32) -> Shape {
        let (lanes, threads) = (self.lanes(), threads.min(self.max_threads()));
        let step = if threads < self.thread_step() { lanes } else { self.thread_step() };
        Shape { threads: (threads / step * step).max(self.least_threads()), items, lanes }
    }

    /// The same, down to a power of two.
    pub(super) fn of_whole_bits(&self, threads: u32, items: u32) -> Shape {
        self.shape(1 << self.shape(threads, 1).threads.ilog2(), items)
    }

    /// For kernels that take each item or segment by itself.
    pub fn elementwise(&self) -> Shape {
        self.shape(256, 4)
    }

    /// A short one ends sooner with a word a thread.
    pub fn gather(&self, items: u64) -> Shape {
        let shape = self.elementwise();
        Shape { items: if items <= 1 << 18 { 1 } else { shape.items }, ..shape }
    }

    /// The workgroup words left for a kernel's arrays.
    pub(super) fn workgroup_words(&self) -> u32 {
        let emulation = self.numbers.hooks.emulated_width.map_or(0, |_| self.max_threads());
        let copy = if self.numbers.workarounds.all_atomic && !self.numbers.workarounds.uniform_atomics {
            BROADCAST_COPY_WORDS
        } else {
            0
        };
        let bytes = self.device.limits.max_compute_workgroup_storage_size.min(self.numbers.most_kib << 10);
        (bytes / 16 * 4).saturating_sub(SCALAR_WORDS + copy + emulation)
    }

    /// A tile to rank. Each warp has its counters where the tile will lie. Narrow warps are more, so they
    /// take further memory for theirs, and where that ends their threads take more items.
    pub(super) fn ranking_shape(&self, threads: u32, tile: u32) -> Shape {
        let counters = (tile * (32 / self.lanes())).min(self.counter_words()).max(tile);
        let shape = self.shape(threads.min(counters / RADIX * self.lanes()), 1);
        Shape { items: (tile / shape.threads).max(1), ..shape }
    }

    pub fn binds(&self, arrays: u32) -> bool {
        arrays <= self.device.limits.max_storage_buffers_per_shader_stage
    }

    /// Browsers forbid overlapping bindings, and a tight limit may leave too few.
    pub fn shares_bindings(&self, arrays: u32) -> bool {
        self.device.is_browser() || !self.binds(arrays) || self.numbers.trust.share_bindings
    }

    pub fn max_workgroups(&self, count_varies: bool) -> u32 {
        let most = self.numbers.hooks.workgroups.or(count_varies.then_some(self.numbers.varying_workgroups));
        most.unwrap_or(u32::MAX).min(self.device.max_workgroups())
    }
}
