use std::fmt;

use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};
use crate::{Key, Sort};

/// The description of a step that turns [a count on the GPU](crate::Buffers::count) into
/// [the arguments](crate::Buffers::dispatch_args) of `dispatch_workgroups_indirect`.
///
/// Up to 65,535 workgroups, or the device's limit if that is less, they are (workgroups, 1, 1). More go into
/// further rows, a few of whose workgroups may be spare. So a kernel that may need so many numbers its
/// workgroup as `id.y * num_workgroups.x + id.x`. Either way it compares each item with the count.
///
/// ```
/// use wgsort::{Buffers, DispatchArgs, wgpu::BufferUsages};
/// # let gpu = wgsort::Gpu::new()?;
/// # let (sorter, device) = (gpu.sorter(), gpu.device());
/// # let buffer = |size, usage| device.create_buffer(&wgsort::wgpu::BufferDescriptor {
/// #     label: None, size, usage, mapped_at_creation: false });
///
/// let (alive, args) = (buffer(4, BufferUsages::STORAGE), buffer(12, BufferUsages::STORAGE | BufferUsages::INDIRECT));
/// let plan = sorter.plan_operation(DispatchArgs::new(1_000_000, 64))?;
/// let step = plan.bind(Buffers::new().count(alive.slice(..)).dispatch_args(args.slice(..)))?;
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct DispatchArgs {
    items: Sort,
    pub(crate) per_workgroup: usize,
}

impl DispatchArgs {
    /// For a kernel whose workgroups take `per_workgroup` items each. The count is clamped to `capacity`.
    pub fn new(capacity: usize, per_workgroup: usize) -> Self {
        Self { items: Sort::new(Key::U32, capacity).gpu_count(), per_workgroup }
    }

    pub(crate) fn items(&self) -> &Sort {
        &self.items
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.per_workgroup > 0, InvalidSort, "a workgroup cannot take 0 items: give it at least 1");
        Ok(())
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        [self.items.layout_needs(), vec![Need::new(Role::DispatchArgs, 3, 4, true)]].concat()
    }

    pub(crate) fn options_for(_: Role) -> Option<&'static str> {
        None
    }
}

impl fmt::Display for DispatchArgs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (capacity, each) = (self.items.length(), self.per_workgroup);
        write!(f, "dispatch arguments for up to {capacity} items, {each} a workgroup")
    }
}
