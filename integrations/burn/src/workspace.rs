//! The buffers that all sorts on a device share, and the latest sorts that were bound to them.

use wgsort::wgpu30::{BoundSort, Buffers, Sorter, wgpu};

use crate::job::Class;

const MOST_SORTS: usize = 64;

pub(crate) struct Workspace {
    device: wgpu::Device,
    pub keys: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    scratch: wgpu::Buffer,
    /// The most recently used is last.
    sorts: Vec<(Class, BoundSort)>,
}

impl Workspace {
    pub fn new(device: &wgpu::Device) -> Self {
        let [keys, indices, scratch] = [0; 3].map(|size| storage(device, size));
        Self { device: device.clone(), keys, indices, scratch, sorts: Vec::new() }
    }

    /// The sort of this class, from `keys` to `indices`. It may replace those buffers.
    pub fn sort_of(&mut self, class: Class, sorter: &Sorter) -> Result<BoundSort, wgsort::Error> {
        let sort = match self.sorts.iter().position(|(known, _)| *known == class) {
            Some(place) => self.sorts.remove(place).1,
            None => self.bind(class, sorter)?,
        };
        if self.sorts.len() == MOST_SORTS {
            self.sorts.remove(0);
        }
        self.sorts.push((class, sort.clone()));
        Ok(sort)
    }

    fn bind(&mut self, class: Class, sorter: &Sorter) -> Result<BoundSort, wgsort::Error> {
        let plan = sorter.plan(class.sort())?;
        let [key_bytes, index_bytes] = [class.pitch * class.key.size(), class.order.kept_of(class.pitch) * 4]
            .map(|row| row as u64 * class.rows as u64);
        // Scratch that outgrows a buffer is left to the sort, and only one such sort is kept.
        let shares_scratch = plan.scratch_size() <= self.device.limits().max_buffer_size;
        if !shares_scratch {
            self.sorts.clear();
        }
        let scratch_bytes = if shares_scratch { plan.scratch_size() } else { 0 };

        for (buffer, size) in [
            (&mut self.keys, key_bytes),
            (&mut self.indices, index_bytes),
            (&mut self.scratch, scratch_bytes),
        ] {
            if buffer.size() < size {
                // They would keep the old buffer alive.
                self.sorts.clear();
                *buffer = storage(&self.device, size);
            }
        }
        let buffers = Buffers::keys(self.keys.slice(..key_bytes)).indices(self.indices.slice(..index_bytes));
        plan.bind(if scratch_bytes > 0 { buffers.scratch(self.scratch.slice(..)) } else { buffers })
    }
}

fn storage(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("wgsort-burn workspace"),
        size,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    })
}
