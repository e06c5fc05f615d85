//! What the binning of segments leaves for later steps: see `segments/bins.wgsl`.

use crate::array::Array;
use crate::kernels::{Interface, Offers, wgsl};

#[derive(Clone, Copy)]
pub(crate) struct Bins {
    /// The items from one tile number to the next: see `segments_locate.wgsl`.
    pub spacing: u32,
    pub long_bin: u32,
    pub sizes: Array,
    pub tile_lines: Array,
    pub short_lines: Array,
}

impl Interface for Bins {
    fn offer(self, offers: &mut Offers) {
        wgsl::SegmentsBins { long_bin: self.long_bin, tile_spacing: self.spacing }.offer(offers);
        wgsl::SegmentsBinned { bins: self.sizes.memory }.offer(offers);
    }
}
