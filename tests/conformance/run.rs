//! Runs cases, and compares every word of every buffer with what it should hold.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::{Pod, cast_slice};
use futures_intrusive::channel::shared::oneshot_channel;

use super::major::wgpu::{self, Buffer, BufferUsages, ErrorFilter};
use super::major::{BoundSort, Buffers, Gpu, Plan, Sorter};
use crate::__conformance::around::with_description;
use crate::__conformance::case::{Case, Planner, SALT};
use crate::__conformance::image::Image;
use crate::{Cause, ErrorKind, Fault, Operation};

pub type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// How many cases share a submit.
pub const BATCH: usize = 16;

/// A case that is ready to run.
struct Bound {
    image: Image,
    buffers: Vec<Buffer>,
    sort: BoundSort,
    faults: Vec<Cause>,
}

/// Runs all the cases in one submit, so that each also proves it leaves the others alone.
pub async fn check(gpu: &Gpu, cases: &[Case]) -> Vec<Outcome> {
    repeat(gpu, cases, 1, || {}).await
}

/// As [`check`], this many times over with the same bindings. A case stops at its first failure.
pub async fn repeat(gpu: &Gpu, cases: &[Case], times: u32, on_each: impl Fn()) -> Vec<Outcome> {
    let mut trials = Vec::new();
    for case in cases {
        trials.push(catch(gpu, || bind(gpu, case)).await);
    }
    for _ in 0..times {
        let buffers: Vec<_> = trials.iter().flatten().flat_map(|bound| bound.buffers.clone()).collect();
        let run = async {
            catch(gpu, || submit(gpu, trials.iter().flatten())).await?;
            read_back(gpu, &buffers).await
        };
        let mut contents = run.await.map(Vec::into_iter);
        for trial in &mut trials {
            let Ok(Bound { image, buffers, sort, faults }) = trial else { continue };
            let own = contents.as_mut().map(|contents| contents.take(buffers.len()).collect());
            let outcome = own.map_err(|error| error.to_string()).and_then(|own| image.compare(own));
            if let Err(error) = outcome.and(expect_faults(sort.status_async(gpu.queue()).await, faults)) {
                *trial = Err(error.into());
            }
        }
        on_each();
    }
    trials.into_iter().map(|trial| trial.map(drop)).collect()
}

fn expect_faults(status: Result<(), crate::Error>, expected: &[Cause]) -> Result<(), String> {
    let mut found = match status {
        Err(error) if error.kind() != ErrorKind::InvalidData => return Err(error.to_string()),
        Err(error) => error.faults().iter().map(Fault::cause).collect(),
        Ok(()) => Vec::new(),
    };
    found.sort_by_key(|&cause| cause as u8);
    if found == expected {
        Ok(())
    } else {
        Err(format!("the status has {found:?}, and should have {expected:?}"))
    }
}

fn submit<'a>(gpu: &Gpu, trials: impl Iterator<Item = &'a Bound>) -> Outcome {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    for Bound { image, buffers, sort, .. } in trials {
        buffers
            .iter()
            .zip(&image.before)
            .for_each(|(buffer, bytes)| gpu.queue().write_buffer(buffer, 0, bytes));
        sort.record(&mut encoder);
    }
    gpu.queue().submit([encoder.finish()]);
    Ok(())
}

/// Runs `work`, and makes an error of any that it causes in wgpu, which would otherwise panic.
pub async fn catch<T>(gpu: &Gpu, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let [outer, middle, inner] = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
        .map(|filter| gpu.device().push_error_scope(filter));
    let outcome = work();
    for caught in [inner, middle, outer].map(wgpu::ErrorScopeGuard::pop) {
        if let Some(error) = caught.await {
            return Err(error.to_string().into());
        }
    }
    outcome
}

fn create_buffer(gpu: &Gpu, size: u64, usage: BufferUsages) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn blank(gpu: &Gpu, bytes: usize) -> Buffer {
    create_buffer(gpu, bytes as u64, BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC)
}

pub fn upload<T: Pod>(gpu: &Gpu, items: &[T]) -> Buffer {
    let buffer = blank(gpu, size_of_val(items).next_multiple_of(4));
    let (words, rest) = cast_slice::<T, u8>(items).split_at(size_of_val(items) / 4 * 4);
    gpu.queue().write_buffer(&buffer, 0, words);
    if !rest.is_empty() {
        gpu.queue().write_buffer(&buffer, words.len() as u64, &[rest, &[0; 3]].concat()[..4]);
    }
    buffer
}

/// The contents of each buffer.
pub async fn read_back<T: Pod>(gpu: &Gpu, buffers: &[Buffer]) -> Outcome<Vec<Vec<T>>> {
    let request = || {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let copy = |buffer: &Buffer| {
            let copy = create_buffer(gpu, buffer.size(), BufferUsages::MAP_READ);
            encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
            copy
        };
        let copies: Vec<_> = buffers.iter().map(copy).collect();
        gpu.queue().submit([encoder.finish()]);
        let map = |copy: Buffer| {
            let (sender, mapped) = oneshot_channel();
            copy.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
            (copy, mapped)
        };
        Ok(copies.into_iter().map(map).collect::<Vec<_>>())
    };
    let copies = catch(gpu, request).await?;
    #[cfg(not(target_family = "wasm"))]
    wait(gpu, None)?;
    let mut contents = Vec::new();
    for (copy, mapped) in copies {
        mapped.receive().await.ok_or("the device was lost")??;
        contents.push(cast_slice(&copy.get_mapped_range(..)?).to_vec());
    }
    Ok(contents)
}

/// Waits for a submit, or for all. wgpu panics if the device is lost meanwhile.
pub fn wait(gpu: &Gpu, submission_index: Option<wgpu::SubmissionIndex>) -> Outcome {
    let poll = || gpu.device().poll(wgpu::PollType::Wait { submission_index, timeout: None });
    catch_unwind(AssertUnwindSafe(poll)).map_err(|_| "the device was lost")??;
    Ok(())
}

#[cfg(not(target_family = "wasm"))]
pub fn download<T: Pod>(gpu: &Gpu, buffer: &Buffer) -> Outcome<Vec<T>> {
    Ok(pollster::block_on(read_back(gpu, std::slice::from_ref(buffer)))?.remove(0))
}

/// Plans the case's sort with its own tuning.
pub fn plan(sorter: &Sorter, case: &Case) -> Result<Plan, crate::Error> {
    tuned(sorter, case).plan(case.sort())
}

fn tuned(sorter: &Sorter, case: &Case) -> Sorter {
    case.tuning.iter().fold(sorter.clone(), |sorter, &(name, value)| sorter.__with_tuning(name, value))
}

impl Planner for Sorter {
    fn explain(&self, case: &Case) -> Option<String> {
        with_description!(case, |described| Some(
            tuned(self, case).plan_operation(described).ok()?.to_string()
        ))
    }

    fn is_software(&self) -> bool {
        self.__is_software()
    }
}

fn bind(gpu: &Gpu, case: &Case) -> Outcome<Bound> {
    with_description!(case, |described| bind_plan(
        gpu,
        case,
        &tuned(gpu.sorter(), case).plan_operation(described)?
    ))
}

pub fn named_buffers<'a>(slices: impl Iterator<Item = (&'static str, wgpu::BufferSlice<'a>)>) -> Buffers<'a> {
    let (keys, others): (Vec<_>, Vec<_>) = slices.partition(|(role, _)| *role == "keys");
    let (ranges, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|(role, _)| ["begins", "ends"].contains(role));
    let first = keys.first().map_or_else(Buffers::new, |&(_, keys)| Buffers::keys(keys));
    let mut buffers = others.into_iter().fold(first, |buffers, (role, slice)| match role {
        "then_by" => buffers.then_by(slice),
        "uniform" => buffers.uniform(slice),
        "storage" => buffers.storage(slice),
        "string_bytes" => buffers.string_bytes(slice),
        "survivors" => buffers.survivors(slice),
        "keys_out" => buffers.keys_out(slice),
        "values" => buffers.values(slice),
        "values_out" => buffers.values_out(slice),
        "indices" => buffers.indices(slice),
        "offsets" => buffers.offsets(slice),
        "count" => buffers.count(slice),
        "line_count" => buffers.line_count(slice),
        "flags" => buffers.flags(slice),
        "totals" => buffers.totals(slice),
        "count_out" => buffers.count_out(slice),
        "key_table" => buffers.key_table(slice),
        "run_keys" => buffers.run_keys(slice),
        "run_offsets" => buffers.run_offsets(slice),
        "run_numbers" => buffers.run_numbers(slice),
        "dispatch_args" => buffers.dispatch_args(slice),
        "queries" => buffers.queries(slice),
        "query_offsets" => buffers.query_offsets(slice),
        "other_keys" => buffers.other_keys(slice),
        "other_values" => buffers.other_values(slice),
        "other_validity" => buffers.other_validity(slice),
        "other_count" => buffers.other_count(slice),
        "lengths" => buffers.lengths(slice),
        "validity" => buffers.validity(slice),
        "validity_out" => buffers.validity_out(slice),
        _ => buffers.scratch(slice),
    });
    if let [(_, begins), (_, ends)] = ranges[..] {
        buffers = buffers.ranges(begins, ends);
    }
    buffers
}

fn bind_plan(gpu: &Gpu, case: &Case, plan: &Plan<impl Operation>) -> Outcome<Bound> {
    let image = Image::of(case, plan.scratch_size() as usize);
    let uploaded: Vec<_> = image.before.iter().map(|bytes| blank(gpu, bytes.len())).collect();
    let slices = image.operands.iter().map(|operand| {
        (operand.role, uploaded[operand.buffer].slice(operand.bytes.start as u64..operand.bytes.end as u64))
    });
    let mut buffers = named_buffers(slices);
    let salt = case.custom.map(|_| upload(gpu, &[SALT]));
    if let Some(salt) = &salt {
        buffers = buffers.uniform(salt.slice(..));
    }
    let mut sort = plan.bind(buffers)?;
    let [count, lines, others] = case.cpu_counts();
    if let Some(count) = count {
        sort.set_count(count as usize)?;
    }
    if let Some(lines) = lines {
        sort.set_line_count(lines as usize)?;
    }
    if let Some(others) = others {
        sort.set_other_count(others as usize)?;
    }
    // A plan with no steps notes nothing.
    let mut faults = plan.__split().next().map(|_| case.faults()).unwrap_or_default();
    faults.extend(image.has_too_many_runs.then_some(Cause::TooManyRuns));
    faults.extend(image.has_strays.then_some(Cause::IndexOutOfRange));
    Ok(Bound { image, buffers: uploaded, sort, faults })
}
