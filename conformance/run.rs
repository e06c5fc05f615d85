//! Runs cases, and compares every word of every buffer with what it should hold.

use std::error::Error;

use bytemuck::cast_slice;
use wgsort::wgpu::util::DeviceExt;
use wgsort::wgpu::{self, BufferSlice, BufferUsages};
use wgsort::{Buffers, Gpu};

use super::case::{Case, Count};
use super::image::{self, Image};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// How many cases share a submit.
pub const BATCH: usize = 16;

/// Runs all the cases in one submit, so that each also proves it leaves the others alone.
pub fn check(gpu: &Gpu, cases: &[Case]) -> Vec<Outcome> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let recorded: Vec<_> = cases.iter().map(|case| record(gpu, case, &mut encoder)).collect();
    gpu.queue().submit([encoder.finish()]);
    let compare = |(case, recorded): (&Case, Outcome<Vec<_>>)| {
        let (images, buffers): (Vec<_>, Vec<_>) = recorded?.into_iter().unzip();
        let actual = buffers.iter().map(|buffer| download(gpu, buffer)).collect::<Outcome<_>>()?;
        Ok(image::compare(case, images, actual)?)
    };
    cases.iter().zip(recorded).map(compare).collect()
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

fn record(gpu: &Gpu, case: &Case, encoder: &mut wgpu::CommandEncoder) -> Outcome<Vec<(Image, wgpu::Buffer)>> {
    let plan = case.tune(gpu.sorter()).plan(case.sort())?;
    let images = image::of(case, plan.scratch_size() as usize / 4);
    let uploaded: Vec<_> = images.iter().map(|image| upload(gpu, &image.before)).collect();
    let slice = |wanted: &str| -> Option<BufferSlice<'_>> {
        images.iter().zip(&uploaded).find_map(|(image, buffer)| {
            let words = image.range(wanted)?;
            Some(buffer.slice(words.start as u64 * 4..words.end as u64 * 4))
        })
    };
    let mut buffers = Buffers::keys(slice("keys").expect("there are keys"));
    for (name, give) in [
        ("keys_out", Buffers::keys_out as fn(_, _) -> _),
        ("values", Buffers::values),
        ("values_out", Buffers::values_out),
        ("indices", Buffers::indices),
        ("offsets", Buffers::offsets),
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
