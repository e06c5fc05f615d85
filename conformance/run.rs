//! Runs cases, and compares every word of every buffer with what it should hold.

use std::error::Error;

use bytemuck::{Pod, cast_slice};
use wgsort::wgpu::util::DeviceExt;
use wgsort::wgpu::{self, BufferUsages};
use wgsort::{Buffers, Gpu};

use super::case::{Case, Count, SALT};
use super::image::Image;

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// How many cases share a submit.
pub const BATCH: usize = 16;

/// Runs all the cases in one submit, so that each also proves it leaves the others alone.
pub fn check(gpu: &Gpu, cases: &[Case]) -> Vec<Outcome> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let recorded: Vec<_> = cases.iter().map(|case| record(gpu, case, &mut encoder)).collect();
    gpu.queue().submit([encoder.finish()]);
    let compare = |recorded: Outcome<_>| {
        let (image, buffers): (Image, Vec<_>) = recorded?;
        Ok(image.compare(buffers.iter().map(|buffer| download(gpu, buffer)).collect::<Outcome<_>>()?)?)
    };
    recorded.into_iter().map(compare).collect()
}

pub fn upload<T: Pod>(gpu: &Gpu, items: &[T]) -> wgpu::Buffer {
    let usage =
        BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let contents = cast_slice(items);
    gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

pub fn download<T: Pod + Send>(gpu: &Gpu, buffer: &wgpu::Buffer) -> Outcome<Vec<T>> {
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(gpu.device(), gpu.queue(), &buffer.slice(..), move |bytes| {
        _ = sender.send(bytes.map(|bytes| cast_slice(&bytes).to_vec()));
    });
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(receiver.recv()??)
}

fn record(gpu: &Gpu, case: &Case, encoder: &mut wgpu::CommandEncoder) -> Outcome<(Image, Vec<wgpu::Buffer>)> {
    let plan = case.tune(gpu.sorter()).plan(case.sort())?;
    let image = Image::of(case, plan.scratch_size() as usize);
    let uploaded: Vec<_> = image.before.iter().map(|bytes| upload(gpu, bytes)).collect();
    let slices = image.operands.iter().map(|operand| {
        (operand.role, uploaded[operand.buffer].slice(operand.bytes.start as u64..operand.bytes.end as u64))
    });
    let (keys, others): (Vec<_>, Vec<_>) = slices.partition(|(role, _)| *role == "keys");
    let mut buffers =
        others.into_iter().fold(Buffers::keys(keys[0].1), |buffers, (role, slice)| match role {
            "then_by" => buffers.then_by(slice),
            "keys_out" => buffers.keys_out(slice),
            "values" => buffers.values(slice),
            "values_out" => buffers.values_out(slice),
            "indices" => buffers.indices(slice),
            "offsets" => buffers.offsets(slice),
            "count" => buffers.count(slice),
            _ => buffers.scratch(slice),
        });
    let salt = case.custom.map(|_| upload(gpu, &[SALT]));
    if let Some(salt) = &salt {
        buffers = buffers.uniform(salt.slice(..));
    }
    let mut sort = plan.bind(buffers)?;
    if let Count::Cpu(count) = case.count {
        sort.set_count(count as usize)?;
    }
    sort.record(encoder);
    Ok((image, uploaded))
}
