//! Lets scratch handles whose lives do not overlap share a region.

use std::cmp::Reverse;
use std::ops::Range;

use super::steps::Graph;
use crate::array::Memory;
use crate::device::Capabilities;

pub(crate) struct Region {
    pub bytes: u64,
    /// Each handle in it, with the steps through which it lives.
    pub handles: Vec<(usize, Range<usize>)>,
}

impl Graph {
    /// The largest first.
    pub fn regions(&self) -> Vec<Region> {
        let mut lives = vec![None; self.scratch.len()];
        for (nth, step) in self.steps.iter().enumerate() {
            for array in &step.call.arrays {
                if let Memory::Scratch(handle) = array.memory {
                    lives[handle].get_or_insert(nth..nth).end = nth + 1;
                }
            }
        }
        // The standard sorts would add 2 KB to the npm package.
        let key = |(handle, life): &(usize, Range<usize>)| (Reverse(self.scratch[*handle]), life.start);
        let mut sorted = Vec::new();
        for life in lives.into_iter().enumerate().filter_map(|(handle, life)| Some((handle, life?))) {
            sorted.insert(sorted.partition_point(|other| key(other) <= key(&life)), life);
        }

        let mut regions: Vec<Region> = Vec::new();
        for (handle, life) in sorted {
            let is_apart = |(_, other): &(_, Range<_>)| other.end <= life.start || life.end <= other.start;
            match regions.iter_mut().find(|region| region.handles.iter().all(is_apart)) {
                Some(region) => region.handles.push((handle, life)),
                None => regions.push(Region { bytes: self.scratch[handle], handles: vec![(handle, life)] }),
            }
        }
        regions
    }

    /// The bytes that hold the regions, wherever they start.
    pub fn scratch_size(&self, device: &Capabilities) -> u64 {
        self.regions().iter().map(|region| region.bytes + device.storage_alignment() - 4).sum()
    }
}
