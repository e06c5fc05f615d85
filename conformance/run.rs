//! Runs cases, and compares every word of every buffer with what it should hold.

use std::error::Error;
use std::ops::Range;

use bytemuck::cast_slice;
use fastrand::Rng;
use wgsort::wgpu::util::DeviceExt;
use wgsort::wgpu::{self, BufferSlice, BufferUsages};
use wgsort::{Buffers, Gpu};

use super::case::{Case, Count, Memory};
use super::reference::{expect_equal, gather};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// Checks all the cases in one submit, so that each also proves it leaves the others alone.
pub fn check(gpu: &Gpu, cases: &[Case]) -> Outcome {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let blame = |case: &Case, error| format!("{error}\nin {case:?}");
    let mut recorded = Vec::new();
    for case in cases {
        recorded.push(record(gpu, case, &mut encoder).map_err(|error| blame(case, error))?);
    }
    gpu.queue().submit([encoder.finish()]);
    for (case, images) in cases.iter().zip(recorded) {
        for (image, buffer) in images {
            image.compare(download(gpu, &buffer)?).map_err(|error| blame(case, error.into()))?;
        }
    }
    Ok(())
}

pub fn upload(gpu: &Gpu, words: &[u32]) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let contents = cast_slice(words);
    gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

pub fn download(gpu: &Gpu, buffer: &wgpu::Buffer) -> Outcome<Vec<u32>> {
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(gpu.device(), gpu.queue(), &buffer.slice(..), move |bytes| {
        _ = sender.send(bytes.map(|bytes| cast_slice(&bytes).to_vec()));
    });
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(receiver.recv()??)
}

/// One buffer's words, before and after the sort.
#[derive(Default)]
struct Image {
    before: Vec<u32>,
    after: Vec<u32>,
    ranges: Vec<(&'static str, Range<usize>)>,
}

impl Image {
    fn guard(&mut self, words: usize, rng: &mut Rng) {
        let guard = rubbish(words, rng);
        self.before.extend(&guard);
        self.after.extend(&guard);
    }

    /// Adds a range whose first words must become `sorted`.
    fn add(&mut self, name: &'static str, before: &[u32], sorted: &[u32]) {
        self.ranges.push((name, self.before.len()..self.before.len() + before.len()));
        self.before.extend(before);
        self.after.extend(sorted.iter().chain(&before[sorted.len()..]));
    }

    fn compare(&self, mut actual: Vec<u32>) -> Result<(), String> {
        for (name, range) in self.ranges.iter().cloned() {
            if name == "scratch" {
                actual[range.clone()].copy_from_slice(&self.after[range]);
            } else {
                expect_equal(name, &actual[range.clone()], &self.after[range])?;
            }
        }
        expect_equal("outside the sort's ranges", &actual, &self.after)
    }
}

fn rubbish(words: usize, rng: &mut Rng) -> Vec<u32> {
    (0..words).map(|_| rng.u32(..)).collect()
}

fn images(case: &Case, scratch_words: usize) -> Vec<Image> {
    let rng = &mut Rng::with_seed(!case.seed);
    let keys = case.data.keys(case.order.key, case.capacity, case.seed);
    let (values, stale) = (rubbish(case.capacity, rng), rubbish(case.capacity, rng));
    let scratch = rubbish(if case.scratch { scratch_words } else { 0 }, rng);
    let order = case.order.argsort(&keys[..case.live()]);
    let (sorted_keys, sorted_values) = (gather(&keys, &order), gather(&values, &order));
    let count = match case.count {
        Count::Gpu(count) => vec![count],
        _ => vec![],
    };
    let in_place = |sorted| if case.outputs { &[][..] } else { sorted };
    let ranges = [
        (!count.is_empty(), "count", &count, &[][..]),
        (true, "keys", &keys, in_place(&sorted_keys)),
        (case.outputs, "keys_out", &stale, &sorted_keys),
        (case.values, "values", &values, in_place(&sorted_values)),
        (case.values && case.outputs, "values_out", &stale, &sorted_values),
        (case.indices, "indices", &stale, &order),
        (case.scratch, "scratch", &scratch, &[]),
    ];

    let mut images: Vec<Image> = Vec::new();
    for (_, name, before, sorted) in ranges.into_iter().filter(|(used, ..)| *used) {
        if case.memory == Memory::Apart || images.is_empty() {
            let mut image = Image::default();
            image.guard(rng.usize(..100), rng);
            images.push(image);
        }
        let image = images.last_mut().expect("just pushed");
        image.add(name, before, sorted);
        image.guard(if case.memory == Memory::Apart { 70 } else { rng.usize(..3) }, rng);
    }
    images.last_mut().expect("there are keys").guard(1, rng);
    images
}

fn record(
    gpu: &Gpu,
    case: &Case,
    encoder: &mut wgpu::CommandEncoder,
) -> Outcome<Vec<(Image, wgpu::Buffer)>> {
    let plan = case.tune(gpu.sorter()).plan(case.sort())?;
    let images = images(case, plan.scratch_size() as usize / 4);
    let uploaded: Vec<_> = images.iter().map(|image| upload(gpu, &image.before)).collect();
    let slice = |wanted: &str| -> Option<BufferSlice<'_>> {
        images.iter().zip(&uploaded).find_map(|(image, buffer)| {
            let (_, words) = image.ranges.iter().find(|(name, _)| *name == wanted)?;
            Some(buffer.slice(words.start as u64 * 4..words.end as u64 * 4))
        })
    };
    let mut buffers = Buffers::keys(slice("keys").expect("there are keys"));
    for (name, give) in [
        ("keys_out", Buffers::keys_out as fn(_, _) -> _),
        ("values", Buffers::values),
        ("values_out", Buffers::values_out),
        ("indices", Buffers::indices),
        ("count", Buffers::count),
        ("scratch", Buffers::scratch),
    ] {
        if let Some(slice) = slice(name) {
            buffers = give(buffers, slice);
        }
    }
    let mut sort = plan.bind(buffers)?;
    if let Count::Cpu(count) = case.count {
        sort.set_count(count as usize)?;
    }
    sort.record(encoder);
    Ok(images.into_iter().zip(uploaded).collect())
}
