//! Every measured number. None of them can change a result.
//!
//! They were measured on an NVIDIA H100 (Vulkan, driver 580), with and without its optional
//! features and limits. `wgsort bench --tune` tries other values.

use std::collections::BTreeMap;

use crate::capabilities::Capabilities;

pub(crate) const RADIX_BITS: u32 = 8;

/// How a kernel's workgroups are built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub threads: u32,
    /// Items a thread.
    pub items: u32,
    /// Threads a team: see `workgroup/team.wgsl`.
    pub lanes: u32,
}

impl Shape {
    pub fn tile(self) -> u32 {
        self.threads * self.items
    }

    pub fn teams(self) -> u32 {
        self.threads / self.lanes
    }
}

/// The policies for one device.
#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    pub device: Capabilities,
    pub overrides: BTreeMap<String, u32>,
}

impl Tuning {
    pub fn new(device: Capabilities) -> Self {
        let overrides = BTreeMap::new();
        Self { device, overrides }
    }

    fn pick(&self, name: &str, measured: u32) -> u32 {
        self.overrides.get(name).copied().unwrap_or(measured)
    }

    /// Unrolling keeps a thread's items in registers. Without it a sort takes twice as long.
    pub fn unroll(&self) -> bool {
        self.pick("unroll", (!self.device.slow_compiler).into()) != 0
    }

    /// The widest subgroup that the driver claims, if it has any.
    pub fn max_width(&self) -> Option<u32> {
        let claimed = self.device.subgroup_widths.as_ref()?;
        Some(self.pick("max_width", *claimed.end()))
    }

    /// Teams match subgroups up to a ballot word's 32 lanes. With no subgroups, 16 lanes rank in
    /// one turn.
    fn lanes(&self) -> u32 {
        self.pick("lanes", self.max_width().map_or(16, |width| width.min(32)))
    }

    /// The widest whole teams within `threads` that the device allows.
    fn shape(&self, threads: u32, items: u32) -> Shape {
        let lanes = self.lanes();
        let threads = (threads.min(self.device.max_threads()) / lanes).max(1) * lanes;
        Shape { threads, items, lanes }
    }

    /// The scatter's shape before it is cut down to the device's workgroup memory. Large tiles
    /// write long runs; small ones give every multiprocessor work.
    pub fn scatter(&self, len: u32, values: bool) -> Shape {
        let (teams, items) = match (len, values) {
            (..=0x4_0000, _) => (8, 8),
            (_, false) => (8, 16),
            (_, true) => (16, 16),
        };
        self.shape(self.pick("teams", teams) * self.lanes(), self.pick("items", items))
    }

    /// How many blocks to cut `tiles` into. Longer blocks spend less on the table; more of them
    /// share the work more evenly.
    pub fn blocks(&self, tiles: u32) -> u32 {
        // Mesa 22 silently ends an invocation after 65,535 loop iterations.
        const MAX_TILES_A_BLOCK: u32 = 32;
        self.pick("blocks", tiles.div_ceil(MAX_TILES_A_BLOCK).max(2048))
    }

    pub fn histogram(&self) -> Shape {
        self.shape(self.pick("histogram_threads", 256), self.pick("histogram_items", 8))
    }

    pub fn scan(&self) -> Shape {
        self.shape(self.pick("scan_teams", 8) * self.lanes(), self.pick("scan_items", 4))
    }

    /// The gather's threads, and the most workgroups that are worth starting.
    pub fn gather(&self) -> (u32, u32) {
        (self.shape(256, 1).threads, self.device.max_workgroups().min(16_384))
    }
}
