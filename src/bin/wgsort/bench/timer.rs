//! Times work with GPU timestamps, on a card that is kept busy, or else with the CPU's clock.

use std::sync::mpsc::{self, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use wgsort::wgpu::{self, BufferUsages, CommandEncoder, ComputePass, DeviceType, Features};
use wgsort::{BoundSort, Buffers, Gpu, Key, Sort};

use crate::conformance::run::{download, upload, wait};
use crate::kernel::Kernel;

pub const RUNS: u32 = 9;
/// Under a light load a card lowers its clock, and the same sort reads several times slower.
const WARM_UP: Duration = Duration::from_millis(400);
/// The length of the warm-up sort and of the copy.
pub const LARGE: usize = 1 << 24;

pub fn random_words(len: usize) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..len).map(|_| rng.u32(..)).collect()
}

pub fn median(mut micros: Vec<f64>) -> f64 {
    micros.sort_by(f64::total_cmp);
    micros[micros.len() / 2]
}

pub struct Timer {
    pub gpu: Gpu,
    /// Without them, a time is that from a submit until the CPU learns of its end.
    pub uses_timestamps: bool,
    load: Option<BoundSort>,
}

impl Timer {
    /// With timestamps, and a load that fills the largest card.
    pub fn new(gpu: Gpu) -> Result<Self> {
        let mut timer = Self::idle(gpu);
        ensure!(
            timer.uses_timestamps,
            "this adapter has no timestamp queries, so nothing can be timed on it"
        );
        timer.set_load(LARGE)?;
        Ok(timer)
    }

    /// With timestamps if the device has them, and no load yet.
    pub fn idle(gpu: Gpu) -> Self {
        Self { uses_timestamps: gpu.device().features().contains(Features::TIMESTAMP_QUERY), gpu, load: None }
    }

    /// Has [`while_busy`](Self::while_busy) sort up to so many keys. A software driver has no clock to hold, and
    /// gets no load.
    pub fn set_load(&mut self, keys: usize) -> Result<()> {
        let (gpu, len) = (&self.gpu, keys.min(LARGE));
        if gpu.device().adapter_info().device_type != DeviceType::Cpu {
            let keys = upload(gpu, &random_words(len));
            self.load =
                Some(gpu.sorter().plan(Sort::new(Key::U32, len))?.bind(Buffers::keys(keys.slice(..)))?);
        }
        Ok(())
    }

    /// The median microseconds of each of `passes`, which run in order after an untimed `restore`.
    pub fn time(
        &self,
        restore: impl Fn(&mut CommandEncoder),
        passes: &[impl Fn(&mut ComputePass<'_>)],
    ) -> Result<Vec<f64>> {
        let micros =
            if self.uses_timestamps { self.on_gpu(restore, passes) } else { self.on_cpu(restore, passes) }?;
        let runs_of = |pass| micros.iter().copied().skip(pass).step_by(passes.len()).collect();
        Ok((0..passes.len()).map(runs_of).map(median).collect())
    }

    /// The microseconds of each pass of each run.
    fn on_cpu(
        &self,
        restore: impl Fn(&mut CommandEncoder),
        passes: &[impl Fn(&mut ComputePass<'_>)],
    ) -> Result<Vec<f64>> {
        let run = |record: &dyn Fn(&mut CommandEncoder)| -> Result<f64> {
            let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
            record(&mut encoder);
            let (commands, start) = (encoder.finish(), Instant::now());
            self.gpu.queue().submit([commands]);
            wait(&self.gpu, None).map_err(|error| anyhow!(error))?;
            Ok(start.elapsed().as_secs_f64() * 1e6)
        };
        let mut micros = Vec::new();
        for _ in 0..RUNS {
            run(&restore)?;
            for record in passes {
                micros.push(run(&|encoder| record(&mut encoder.begin_compute_pass(&Default::default())))?);
            }
        }
        Ok(micros)
    }

    /// The same from timestamps, in one submit.
    fn on_gpu(
        &self,
        restore: impl Fn(&mut CommandEncoder),
        passes: &[impl Fn(&mut ComputePass<'_>)],
    ) -> Result<Vec<f64>> {
        let device = self.gpu.device();
        let count = 2 * RUNS * passes.len() as u32;
        let query_set = &device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count,
        });
        let resolved = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(count) * 8,
            usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut queries = 0..;
        for _ in 0..RUNS {
            restore(&mut encoder);
            for record in passes {
                let (beginning_of_pass_write_index, end_of_pass_write_index) =
                    (queries.next(), queries.next());
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                });
                record(
                    &mut encoder
                        .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes }),
                );
            }
        }
        encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
        self.gpu.queue().submit([encoder.finish()]);

        let words = download::<u32>(&self.gpu, &resolved).map_err(|error| anyhow!(error))?;
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&words);
        let micros_a_tick = f64::from(self.gpu.queue().get_timestamp_period()) / 1000.0;
        Ok(ticks.iter().map(|[start, end]| end.saturating_sub(*start) as f64 * micros_a_tick).collect())
    }

    /// Runs `measure` while another thread feeds the card, from [`WARM_UP`] before it starts.
    /// Submits take turns on the queue, so the load never runs inside a timed one. The CPU's clock would
    /// count the wait for that turn, so it does without.
    pub fn while_busy<T>(&self, measure: impl FnOnce() -> T) -> T {
        let Some(load) = self.load.as_ref().filter(|_| self.uses_timestamps) else { return measure() };
        // Or gigabytes of pending uploads would take the time of the warm-up. A lost device fails the measuring too.
        self.gpu.queue().submit([]);
        _ = wait(&self.gpu, None);
        std::thread::scope(|scope| {
            let (_measuring, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                let mut previous = None;
                while done.try_recv() == Err(TryRecvError::Empty) {
                    let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
                    (0..4).for_each(|_| load.record(&mut encoder));
                    let submitted = self.gpu.queue().submit([encoder.finish()]);
                    let submission_index = std::mem::replace(&mut previous, submitted);
                    _ = self.gpu.device().poll(wgpu::PollType::Wait { submission_index, timeout: None });
                }
            });
            std::thread::sleep(WARM_UP);
            measure()
        })
    }

    /// The bytes that a large copy reads and writes, and its microseconds.
    pub fn time_copy(&self) -> Result<(usize, f64)> {
        let words = random_words(LARGE);
        let buffers = [upload(&self.gpu, &words), upload(&self.gpu, &vec![0; LARGE])];
        let kernel = Kernel::new(self.gpu.device(), wgpu::include_wgsl!("copy.wgsl"), &buffers.each_ref());
        let copy = |pass: &mut ComputePass<'_>| kernel.dispatch(pass, LARGE as u32 / 1024);
        let micros = self.while_busy(|| self.time(|_| {}, &[copy]))?[0];
        ensure!(
            download::<u32>(&self.gpu, &buffers[1]).map_err(|error| anyhow!(error))? == words,
            "the copy is wrong"
        );
        Ok((LARGE * 8, micros))
    }
}
