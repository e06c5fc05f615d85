//! Sorting on the application's own device: plan, bind, record.

use std::fmt;
use std::sync::Arc;

use super::bound::BoundSort;
use super::buffers::Buffers;
use super::engine::Engine;
use super::waiting::Wait;
use super::wgpu;
use crate::api::error::Result;
use crate::api::key::Key;
use crate::api::operands::{Need, Role};
use crate::api::operation::Operation;
use crate::api::sort::{Count, Sort};
use crate::policy::Policy;
use crate::schedule::Schedule;

/// Plans sorts for one device, and keeps the pipelines that they compile. Clones share those.
///
/// ```
/// use wgsort::{Buffers, Key, Sort, Sorter, wgpu};
/// # let gpu = wgsort::Gpu::new()?;
/// # let (device, queue) = (gpu.device(), gpu.queue());
/// # let buffer = |size| device.create_buffer(&wgpu::BufferDescriptor {
/// #     label: None, size, usage: wgpu::BufferUsages::STORAGE, mapped_at_creation: false });
/// # let (depths, order, draw_args, capacity) = (buffer(4000), buffer(4000), buffer(16), 1000);
///
/// let sorter = Sorter::new(&device);
/// let plan = sorter.plan(Sort::new(Key::F32, capacity).descending().leave_keys().indices().gpu_count())?;
/// let sort = plan.bind(
///     Buffers::keys(depths.slice(..)).indices(order.slice(..)).count(draw_args.slice(4..8)),
/// )?;
///
/// // Every frame:
/// let mut encoder = device.create_command_encoder(&Default::default());
/// sort.record(&mut encoder);
/// queue.submit([encoder.finish()]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sorter {
    pub(super) engine: Arc<Engine>,
    /// An error if a tuning name or value was refused.
    policy: Result<Policy>,
}

impl Sorter {
    /// A sorter for any device that runs compute shaders. It is faster on one that was requested
    /// with [`accelerate`](super::accelerate).
    ///
    /// This compiles nothing, runs nothing and never blocks.
    pub fn new(device: &wgpu::Device) -> Self {
        Self::with_engine(Engine::new(device, None))
    }

    /// As [`new`](Self::new), and its pipelines go through this cache. Save `cache.get_data()`, and the next run of
    /// your program can start from it. wgpu has such caches only on Vulkan, with `Features::PIPELINE_CACHE`.
    pub fn with_cache(device: &wgpu::Device, cache: &wgpu::PipelineCache) -> Self {
        Self::with_engine(Engine::new(device, Some(cache.clone())))
    }

    fn with_engine(engine: Engine) -> Self {
        let policy = Ok(Policy::new(engine.context.capabilities.clone()));
        #[allow(clippy::arc_with_non_send_sync, reason = "only on wasm")]
        Self { engine: Arc::new(engine), policy }
    }

    /// Works out the steps of a sort. This is cheap, and creates nothing on the GPU: it is
    /// [`bind`](Plan::bind) that compiles, unless you [do so ahead](Plan::compile).
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) for a mistake in the description, and
    /// [`Limit`](crate::ErrorKind::Limit) if the sort is too much for the device.
    pub fn plan(&self, sort: Sort) -> Result<Plan> {
        self.plan_operation(sort)
    }

    /// As [`plan`](Self::plan), for a sort or any of the steps around one.
    ///
    /// # Errors
    ///
    /// As for [`plan`](Self::plan).
    pub fn plan_operation<O: Operation>(&self, operation: O) -> Result<Plan<O>> {
        let policy = self.policy()?.clone();
        let schedule = Schedule::new(&operation, &policy)?;
        Ok(Plan { engine: self.engine.clone(), policy, operation, schedule })
    }

    /// The most keys of this type that one sort can take: what one binding holds, counting
    /// narrow keys as 4 bytes.
    pub fn max_capacity(&self, key: Key) -> usize {
        (self.engine.context.capabilities.max_binding().0 / key.size().max(4) as u64) as usize
    }

    /// Replaces one measured value of `src/policy/numbers.rs`, for benchmarks and tests. With a name that is
    /// not there, or a value that it cannot have, every plan is an error.
    ///
    /// Not part of the API: names come and go.
    #[doc(hidden)]
    pub fn __with_tuning(mut self, name: &str, value: u32) -> Self {
        self.policy = self.policy.and_then(|policy| policy.with(name, value));
        self
    }

    /// What that entry holds now: a value for each size, or none if it is unset. Not part of the API.
    #[doc(hidden)]
    pub fn __tuning(&self, name: &str) -> Vec<u32> {
        self.policy.iter().flat_map(|policy| policy.numbers.values_of(name)).collect()
    }

    /// The width of subgroup that the kernels need. Not part of the API.
    #[doc(hidden)]
    pub fn __lanes(&self) -> Result<u32> {
        self.policy().map(Policy::lanes)
    }

    /// Not part of the API.
    #[doc(hidden)]
    pub fn __is_software(&self) -> bool {
        self.engine.context.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(super) fn policy(&self) -> Result<&Policy> {
        self.policy.as_ref().map_err(Clone::clone)
    }
}

/// The steps of a sort, or of another [`Operation`], on one device. It can be bound to any number of sets of buffers.
///
/// Printing it with `{}` names its strategy, says why that is slow if it is, and lists the steps. The words
/// may change.
#[derive(Clone, Debug)]
pub struct Plan<O = Sort> {
    engine: Arc<Engine>,
    policy: Policy,
    operation: O,
    schedule: Schedule,
}

impl Plan {
    /// The sort that was planned.
    pub fn sort(&self) -> &Sort {
        &self.operation
    }
}

impl<O: Operation> Plan<O> {
    /// What was planned.
    pub fn operation(&self) -> &O {
        &self.operation
    }

    /// The bytes of working memory that the sort needs, whether it allocates them or is
    /// [given them](Buffers::scratch).
    ///
    /// A full sort of 32-bit keys, with 4-byte values or indices or alone,
    /// takes at most one copy of each of those arrays, row gaps included. Narrower keys and keys that
    /// are [left](Sort::leave_keys) count as 8 bytes. Any other sort takes at most 12 bytes an item
    /// and its largest item, or 20 if that is more. On top come 10% or 1 MiB, whichever is larger,
    /// and 4 bytes a segment, or 32 with [`Sort::ranges`]. A key function of 64 bits adds 8 bytes an item, and one
    /// with nulls or a [cull](Sort::cull) 4. [`Sort::key_table`] and [`Sort::runs`] add at most 9 bytes an item.
    ///
    /// A scan or a reduction takes up to 16 KiB, and one [by key](crate::Reduce::by_key) at most a copy of its keys and
    /// numbers more, or with an order of its own 4 bytes a run and what a compaction takes.
    /// A compaction takes those 16 KiB, and a bit an item or 1 MiB, whichever is larger. In place it adds a copy
    /// of its largest array, and for values other than one array of 4 bytes, 4 bytes an item unless it has indices.
    ///
    /// Scans and reductions may also keep a small buffer that this does not count: 16 KiB, or under a hundredth of their
    /// numbers' bytes.
    ///
    /// Near the device's limits that is more than one buffer can hold; then leave the scratch to
    /// [`bind`](Self::bind), which splits it.
    pub fn scratch_size(&self) -> u64 {
        self.schedule.graph.scratch_size(&self.engine.context.capabilities)
    }

    /// Ties the plan to buffers. It allocates scratch unless some is given, and compiles the
    /// pipelines that the sorter does not have yet. No buffer changes.
    ///
    /// # Errors
    ///
    /// [`InvalidBuffer`](crate::ErrorKind::InvalidBuffer) if the buffers do not fit the sort or
    /// break a rule of [`Buffers`]. [`Limit`](crate::ErrorKind::Limit) if a range only fits a
    /// binding from an aligned offset. Natively, also [`OutOfMemory`](crate::ErrorKind::OutOfMemory),
    /// and [`Device`](crate::ErrorKind::Device) for a lost device, or a buffer that is destroyed or another device's;
    /// a browser reports those later, to the application's error scopes.
    pub fn bind(&self, buffers: Buffers<'_>) -> Result<BoundSort> {
        let task = self.operation.task();
        let mut needs = task.needs();
        if buffers.0.iter().any(|(role, _)| *role == Role::Scratch) {
            needs.push(Need::scratch(self.scratch_size()));
        }
        let (dispatches, status) = self.engine.bind(&self.schedule, &task.fill(&needs, buffers.0)?)?;
        let capacities = task.counts().map(|(_, most)| most);
        let cpu_counts = task.counts().map(|(count, most)| (count == Count::Cpu).then_some(most));
        Ok(BoundSort { engine: self.engine.clone(), dispatches, status, cpu_counts, capacities })
    }

    /// Compiles the plan's pipelines, with no buffers, so that a later [`bind`](Self::bind) does not wait for them.
    /// That holds for any plan with the same kernels on this sorter. Only slices that share a buffer may still
    /// take others.
    ///
    /// # Errors
    ///
    /// Natively, [`OutOfMemory`](crate::ErrorKind::OutOfMemory) and [`Device`](crate::ErrorKind::Device).
    pub fn compile(&self) -> Result<()> {
        self.engine.compile(&self.schedule, &self.operation.task().needs())
    }

    /// Whether [`compile`](Self::compile) has nothing left to do.
    pub fn is_compiled(&self) -> bool {
        self.engine.has_compiled(&self.schedule, &self.operation.task().needs())
    }

    /// As [`compile`](Self::compile), on another thread. A browser compiles
    /// in the background either way, and is not waited for.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile).
    pub async fn compile_async(&self) -> Result<()> {
        let (engine, schedule, needs) =
            (self.engine.clone(), self.schedule.clone(), self.operation.task().needs());
        Wait::OnAnother.for_work(move || engine.compile(&schedule, &needs)).await
    }

    /// Each step as a plan of its own, with its kernel's name and shape. Not part of the API.
    #[doc(hidden)]
    pub fn __split(&self) -> impl Iterator<Item = (String, Self)> {
        self.schedule.graph.steps.iter().map(|step| {
            let mut part = self.clone();
            part.schedule.graph.steps = vec![step.clone()];
            (step.call.kernel.to_string(), part)
        })
    }

    /// The steps in full, which are equal only for plans that do the same. Not part of the API.
    #[doc(hidden)]
    pub fn __steps(&self) -> String {
        format!("{:?}", self.schedule.graph)
    }
}

impl<O: Operation> fmt::Display for Plan<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let explanation = self.schedule.explain(self.operation.task(), &self.policy);
        write!(f, "{}; {} bytes of scratch{explanation}", self.operation, self.scratch_size())
    }
}
