//! Operations on slices: upload, run, read back.

use std::sync::Arc;

use super::adapter::{accelerate, find_adapter};
use super::buffers::Buffers;
use super::pieces::Pieces;
use super::sorter::{Plan, Sorter};
use super::status::Status;
use super::transfer::{Download, Spares, Transfer, deliver};
use super::waiting::Wait;
use super::wgpu::{self, DeviceDescriptor, Features};
use crate::api::error::Result;
use crate::api::operands::{Need, Role};
use crate::api::slices::Bytes;
use crate::{Error, Operation, Slices, Sort, Sortable};

/// A device that sorts slices. Each call uploads, sorts and reads back, so for data that already
/// lives on the GPU use a [`Sorter`].
///
/// A call that fails, or a future that is dropped, leaves its slices as they were. Browsers cannot
/// block, so only the `_async` methods exist there.
///
/// It keeps up to 512 MiB of the buffers of its last call for the next, until
/// [`release_memory`](Self::release_memory).
///
/// One array that is longer than [a binding](Sorter::max_capacity) is sorted in up to 256 pieces, which are
/// then merged. It may have up to 2^32 − 1 items, and all must fit the device's memory.
/// That is not for tensors, segments, nulls, strings of any length, runs, a cull or the steps around a sort.
///
/// ```
/// let gpu = wgsort::Gpu::new()?;
/// let mut numbers = [2.5, -1.0, 0.0_f32];
/// gpu.sort(&mut numbers)?;
/// assert_eq!(numbers, [-1.0, 0.0, 2.5]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gpu {
    sorter: Sorter,
    queue: wgpu::Queue,
    spares: Arc<Spares>,
}

#[cfg(not(target_family = "wasm"))]
impl Gpu {
    /// Opens the fastest adapter, [accelerated](accelerate). wgpu's `WGPU_BACKEND` and
    /// `WGPU_ADAPTER_NAME` choose another.
    ///
    /// # Errors
    ///
    /// [`NoAdapter`](crate::ErrorKind::NoAdapter) if there is none: wgsort never sorts on the CPU instead.
    /// [`Device`](crate::ErrorKind::Device) if the adapter refuses to open.
    pub fn new() -> Result<Self> {
        pollster::block_on(Self::new_async())
    }

    /// As [`new`](Self::new), but `configure` has the last word on the device's features and limits.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn new_with(configure: impl FnOnce(&wgpu::Adapter, &mut DeviceDescriptor<'_>)) -> Result<Self> {
        pollster::block_on(Self::new_with_async(configure))
    }

    /// Sorts keys in ascending order.
    ///
    /// # Errors
    ///
    /// As for [`sort_with`](Self::sort_with).
    pub fn sort<K: Sortable>(&self, keys: &mut [K]) -> Result<()> {
        pollster::block_on(self.sort_keys(keys, Wait::OnThisThread))
    }

    /// The positions of the keys in ascending order, and of equal keys in their own.
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.argsort(&[0.5, -1.0, 0.5])?, [1, 0, 2]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`sort_with`](Self::sort_with).
    pub fn argsort<K: Sortable>(&self, keys: &[K]) -> Result<Vec<u32>> {
        pollster::block_on(self.order_of(keys, Wait::OnThisThread))
    }

    /// Runs any sort on slices.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut scores, mut order) = ([7, 9, 7, 1], [0; 4]);
    /// let sort = Sort::of(&scores).descending().indices();
    /// gpu.sort_with(sort, Slices::keys(&mut scores).indices(&mut order))?;
    /// assert_eq!((scores, order), ([9, 7, 7, 1], [1, 0, 2, 3]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Sorter::plan`]; [`InvalidBuffer`](crate::ErrorKind::InvalidBuffer) if the slices do not
    /// match the sort; [`InvalidData`](crate::ErrorKind::InvalidData) if there are more runs than they have room for;
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) and [`Device`](crate::ErrorKind::Device).
    pub fn sort_with(&self, sort: Sort, slices: Slices<'_>) -> Result<()> {
        self.run(sort, slices)
    }

    /// As [`sort_with`](Self::sort_with), for a sort or any of the steps around one.
    ///
    /// # Errors
    ///
    /// As for [`sort_with`](Self::sort_with).
    pub fn run(&self, operation: impl Operation, slices: Slices<'_>) -> Result<()> {
        pollster::block_on(self.run_on_slices(operation, slices, Wait::OnThisThread))
    }
}

impl Gpu {
    /// Sorts slices on a device that the application already has. `queue` must be that device's:
    /// with another, sorts fail, and cause a validation error on the queue's own device.
    pub fn from_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::from_sorter(Sorter::new(device), queue)
    }

    /// As [`from_device`](Self::from_device), with the pipelines and any [cache](Sorter::with_cache) of this sorter.
    pub fn from_sorter(sorter: Sorter, queue: &wgpu::Queue) -> Self {
        Self { sorter, queue: queue.clone(), spares: Arc::default() }
    }

    /// Opens the fastest adapter, [accelerated](accelerate), without blocking.
    ///
    /// # Errors
    ///
    /// [`NoAdapter`](crate::ErrorKind::NoAdapter) if there is none, and
    /// [`Device`](crate::ErrorKind::Device) if it refuses to open.
    pub async fn new_async() -> Result<Self> {
        Self::new_with_async(|_, _| {}).await
    }

    /// As [`new_async`](Self::new_async), but `configure` has the last word on features and limits.
    ///
    /// # Errors
    ///
    /// As for [`new_async`](Self::new_async).
    pub async fn new_with_async(
        configure: impl FnOnce(&wgpu::Adapter, &mut DeviceDescriptor<'_>),
    ) -> Result<Self> {
        let adapter = find_adapter().await?;
        let mut descriptor = DeviceDescriptor { label: Some("wgsort"), ..Default::default() };
        descriptor.required_limits = descriptor.required_limits.or_worse_values_from(&adapter.limits());
        accelerate(&adapter, &mut descriptor);
        // For the WGSL of custom orders.
        descriptor.required_features |= adapter.features() & (Features::SHADER_F16 | Features::SHADER_INT64);
        configure(&adapter, &mut descriptor);
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(Error::device)?;
        Ok(Self::from_device(&device, &queue))
    }

    /// Sorts keys in ascending order, without blocking.
    ///
    /// # Errors
    ///
    /// As for [`sort_with_async`](Self::sort_with_async).
    pub async fn sort_async<K: Sortable>(&self, keys: &mut [K]) -> Result<()> {
        self.sort_keys(keys, Wait::OnAnother).await
    }

    /// The positions of the keys in ascending order, without blocking.
    ///
    /// # Errors
    ///
    /// As for [`sort_with_async`](Self::sort_with_async).
    pub async fn argsort_async<K: Sortable>(&self, keys: &[K]) -> Result<Vec<u32>> {
        self.order_of(keys, Wait::OnAnother).await
    }

    /// Runs any sort on slices, without blocking on the GPU. New pipelines still compile in the call, unless
    /// they were [compiled ahead](Plan::compile_async).
    ///
    /// # Errors
    ///
    /// Those of [`Sorter::plan`]; [`InvalidBuffer`](crate::ErrorKind::InvalidBuffer) if the slices do
    /// not match the sort; [`InvalidData`](crate::ErrorKind::InvalidData) if there are more runs than they have
    /// room for; [`OutOfMemory`](crate::ErrorKind::OutOfMemory) and
    /// [`Device`](crate::ErrorKind::Device).
    pub async fn sort_with_async(&self, sort: Sort, slices: Slices<'_>) -> Result<()> {
        self.run_async(sort, slices).await
    }

    /// As [`sort_with_async`](Self::sort_with_async), for a sort or any of the steps around one.
    ///
    /// # Errors
    ///
    /// As for [`sort_with_async`](Self::sort_with_async).
    pub async fn run_async(&self, operation: impl Operation, slices: Slices<'_>) -> Result<()> {
        self.run_on_slices(operation, slices, Wait::OnAnother).await
    }

    /// How it would run this on slices, in the words of a printed [`Plan`]. Nothing is compiled or run.
    ///
    /// # Errors
    ///
    /// Those of [`Sorter::plan`], except for an array that is sorted in pieces.
    pub fn explain(&self, operation: &impl Operation) -> Result<String> {
        Ok(match self.plan(operation)? {
            Planned::Whole(plan) => plan.to_string(),
            Planned::Pieces(pieces) => pieces.to_string(),
        })
    }

    /// Drops the buffers that it has kept from its last call.
    pub fn release_memory(&self) {
        self.spares.replace(Vec::new());
    }

    /// The sorter behind this GPU, to plan sorts of buffers with.
    pub fn sorter(&self) -> &Sorter {
        &self.sorter
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.sorter.engine.context.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    async fn sort_keys<K: Sortable>(&self, keys: &mut [K], wait: Wait) -> Result<()> {
        let sort = Sort::of(keys);
        if let Some(bytes) = K::as_bytes(keys) {
            return self.run_on_slices(sort, Slices::keys(bytes), wait).await;
        }
        let mut bytes = bytemuck::cast_slice::<K, u8>(keys).to_vec();
        self.run_on_slices(sort, Slices::keys(&mut bytes), wait).await?;
        K::copy_from_bytes(keys, &bytes);
        Ok(())
    }

    async fn order_of<K: Sortable>(&self, keys: &[K], wait: Wait) -> Result<Vec<u32>> {
        let (sort, mut order) = (Sort::of(keys).leave_keys().indices(), vec![0; keys.len()]);
        self.run_on_slices(sort, Slices::read_keys(keys).indices(&mut order), wait).await?;
        Ok(order)
    }

    fn plan<'a, O: Operation>(&self, operation: &'a O) -> Result<Planned<'a, O>> {
        Ok(match Pieces::plan(&self.sorter, operation.task())? {
            Some(pieces) => Planned::Pieces(pieces),
            None => Planned::Whole(self.sorter.plan_operation(operation.clone())?),
        })
    }

    async fn run_on_slices(&self, operation: impl Operation, slices: Slices<'_>, wait: Wait) -> Result<()> {
        let operation = operation.on_slices();
        let (context, task) = (&self.sorter.engine.context, operation.task());
        let plan = self.plan(&operation)?;
        let mut slices = slices.check(task)?;
        // Only now is the length of the WGSL's storage known.
        let mut storage = slices.iter().filter(|(need, _)| matches!(need.role, Role::Storage(_)));
        storage.try_for_each(|(need, _)| context.capabilities.check_binding(need.role, need.bytes))?;
        if task.sides().is_none() && slices.iter().all(|(need, _)| !need.written || need.bytes == 0) {
            return Ok(());
        }
        let mut transfer =
            context.catch(|| Ok(Transfer::new(context, &self.queue, &self.spares, wait))).await?;
        let status = match &plan {
            Planned::Whole(plan) => context.catch(|| self.record(plan, &mut transfer, &slices)).await?,
            Planned::Pieces(pieces) => {
                pieces.record(&mut transfer, &slices).await.map(|()| Status::default())?
            }
        };
        let submit = || {
            status.download(&mut transfer);
            transfer.submit()
        };
        let trip = context.catch(submit).await?;
        let receive = |downloads: &[Download<'_>]| {
            status.check(downloads)?;
            for (need, slice) in &mut slices {
                let (Bytes::Mutable(slice), mut at) = (slice, 0) else { continue };
                for (_, bytes) in downloads.iter().filter(|(role, _)| *role == Some(need.role)) {
                    deliver(bytes, &mut slice[at..])?;
                    at += bytes.len();
                }
            }
            Ok(())
        };
        trip.land(context, &self.spares, wait, receive).await
    }

    fn record(
        &self,
        plan: &Plan<impl Operation>,
        transfer: &mut Transfer<'_>,
        slices: &[(Need, Bytes<'_>)],
    ) -> Result<Status> {
        let send = |(need, slice): &(Need, Bytes<'_>)| match plan.operation().task().overwrites(need.role) {
            true => Ok((need.role, transfer.blank(need.bytes))),
            false => Ok((need.role, transfer.upload(&slice[..need.bytes as usize])?)),
        };
        let mut buffers = slices.iter().map(send).collect::<Result<Vec<_>>>()?;
        // Scratch that fits no one buffer is left to the plan.
        let (scratch, most) = (plan.scratch_size(), self.sorter.engine.context.capabilities.max_binding().0);
        buffers.extend((scratch <= most).then(|| (Role::Scratch, transfer.blank(scratch))));
        let bound = plan.bind(Buffers::of_slices(&buffers, slices))?;
        bound.record(&mut transfer.encoder);

        for ((need, _), (role, buffer)) in slices.iter().zip(&buffers).filter(|((need, _), _)| need.written) {
            transfer.download(Some(*role), buffer, need.bytes);
        }
        Ok(bound.status)
    }
}

#[allow(clippy::large_enum_variant, reason = "there is one, for the length of a call")]
enum Planned<'a, O> {
    Whole(Plan<O>),
    Pieces(Pieces<'a>),
}
