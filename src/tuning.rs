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
        let (threads, items) = match (len, values) {
            (..=0x4_0000, _) => (256, 8),
            _ if self.max_width().is_none() => (192, 18),
            (..=0x20_0000, _) => (256, 16),
            _ => (256, 20),
        };
        // Each team has its counters where the tile will lie. Narrow teams take more items each,
        // so that the counters still fit there.
        let teams = self.pick("teams", (threads / self.lanes()).min((threads * items) >> RADIX_BITS));
        let shape = self.shape(teams * self.lanes(), items);
        Shape { items: self.pick("items", threads * items / shape.threads), ..shape }
    }

    /// Tiles a block. Longer blocks shorten the scan, while enough remain to fill the device. A
    /// block's counts before its last tile must fit 16 bits.
    pub fn block_tiles(&self, tiles: u32, scatter: Shape) -> u32 {
        tiles.div_ceil(self.pick("blocks", 512)).min(1 + 0xffff / scatter.tile())
    }

    pub fn scan(&self, blocks: u32) -> Shape {
        let items = if blocks <= 512 { 2 } else { 8 };
        self.shape(self.pick("scan_teams", 8) * self.lanes(), self.pick("scan_items", items))
    }

    pub fn gather(&self) -> Shape {
        self.shape(256, 4)
    }

    /// The largest grid. Where the count varies it stays small, since idle workgroups cost time too.
    pub fn max_workgroups(&self, count_varies: bool) -> u32 {
        self.pick("workgroups", if count_varies { 4096 } else { u32::MAX }).min(self.device.max_workgroups())
    }
}
