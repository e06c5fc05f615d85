//! One trip of slices to the GPU and back, in buffers that the next trip can use again.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use futures_intrusive::channel::shared::oneshot_channel;

use super::context::Context;
use super::threads::side_by_side;
use super::waiting::Wait;
use super::wgpu::{self, Buffer, BufferUsages, MapMode};
use crate::api::error::{Error, Result, ensure};

const UPLOAD: BufferUsages = BufferUsages::MAP_WRITE.union(BufferUsages::COPY_SRC);
const READBACK: BufferUsages = BufferUsages::MAP_READ.union(BufferUsages::COPY_DST);
const ON_DEVICE: BufferUsages = BufferUsages::STORAGE
    .union(BufferUsages::UNIFORM)
    .union(BufferUsages::COPY_SRC)
    .union(BufferUsages::COPY_DST);

/// A trip that takes more keeps nothing.
const MOST_SPARE_BYTES: u64 = 512 << 20;

/// One core cannot fill the bus, so several copy, this many bytes at a time.
const STRETCH: usize = 4 << 20;
const COPIERS: usize = 8;

/// On Metal, wgpu loses the device once 4,096 command buffers await their submit. A sort takes two, and the copies
/// after it a third.
const SORTS_A_SUBMIT: u32 = 32;

/// A new buffer holds zero, and a spare one an earlier trip's number.
static TRIPS: AtomicU64 = AtomicU64::new(1);

/// The buffers of the last trip. Those for uploads are mapped.
#[derive(Debug, Default)]
pub(super) struct Spares(Mutex<Vec<Buffer>>);

impl Spares {
    pub fn replace(&self, buffers: Vec<Buffer>) -> Vec<Buffer> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), buffers)
    }
}

pub(super) struct Transfer<'a> {
    context: &'a Context,
    queue: &'a wgpu::Queue,
    encoder: wgpu::CommandEncoder,
    /// Those in the encoder.
    sorts: u32,
    spares: Vec<Buffer>,
    trip: Trip,
}

/// What a transfer leaves once it is submitted.
#[derive(Default)]
pub(super) struct Trip {
    used: Vec<Buffer>,
    /// Each with the bytes that are wanted of it. The last returns the `token`, if the submit has run.
    readbacks: Vec<(Buffer, usize)>,
    token: [u8; 8],
}

impl<'a> Transfer<'a> {
    pub fn new(context: &'a Context, queue: &'a wgpu::Queue, spares: &Spares) -> Self {
        let (encoder, spares) = (encoder(context), spares.replace(Vec::new()));
        Self { context, queue, encoder, sorts: 0, spares, trip: Trip::default() }
    }

    /// A buffer on the device with at least this many bytes, which hold rubbish.
    pub fn blank(&mut self, bytes: u64) -> Buffer {
        self.buffer("wgsort slice", bytes, ON_DEVICE)
    }

    /// wgpu's own staging would lose the device if memory ran out.
    pub fn upload(&mut self, contents: &[u8]) -> Result<Buffer> {
        let bytes = contents.len() as u64;
        let (staging, buffer) = (self.buffer("wgsort upload", bytes, UPLOAD), self.blank(bytes));
        let write = |(stretch, at): (&[u8], u64)| {
            let range = at..at + stretch.len().next_multiple_of(4) as u64;
            let mut view = staging.get_mapped_range_mut(range).map_err(Error::device)?;
            view.slice(..stretch.len()).copy_from_slice(stretch);
            Ok(())
        };
        side_by_side(contents.chunks(STRETCH).zip((0..).step_by(STRETCH)).collect(), COPIERS, write)?;
        staging.unmap();
        self.copy((&staging, 0), (&buffer, 0), bytes);
        Ok(buffer)
    }

    /// Asks for the buffer's first bytes, as they are after all that is recorded so far.
    pub fn download(&mut self, buffer: &Buffer, bytes: u64) {
        let readback = self.buffer("wgsort readback", bytes, READBACK);
        self.copy((buffer, 0), (&readback, 0), bytes);
        self.trip.readbacks.push((readback, bytes as usize));
    }

    /// In whole words.
    pub fn copy(&mut self, (source, from): (&Buffer, u64), (sink, to): (&Buffer, u64), bytes: u64) {
        self.encoder.copy_buffer_to_buffer(source, from, sink, to, bytes.next_multiple_of(4));
    }

    /// Where to record one more sort. It may first submit what is recorded so far.
    pub fn encoder_for_a_sort(&mut self) -> &mut wgpu::CommandEncoder {
        if self.sorts == SORTS_A_SUBMIT {
            self.queue.submit([std::mem::replace(&mut self.encoder, encoder(self.context)).finish()]);
            self.sorts = 0;
        }
        self.sorts += 1;
        &mut self.encoder
    }

    pub fn submit(mut self) -> Result<Trip> {
        // Its small buffers also keep wgpu's last blocks of memory in use, which are slow to allocate again.
        self.trip.token = TRIPS.fetch_add(1, Ordering::Relaxed).to_le_bytes();
        let token = self.upload(&self.trip.token.clone())?;
        self.download(&token, 8);
        self.queue.submit([self.encoder.finish()]);
        Ok(self.trip)
    }

    fn buffer(&mut self, label: &str, bytes: u64, usage: BufferUsages) -> Buffer {
        // wgpu cannot map an empty buffer.
        let size = bytes.max(1).next_multiple_of(4);
        let suits = |spare: &Buffer| spare.usage() == usage && (size..=2 * size).contains(&spare.size());
        let buffer = match self.spares.iter().position(suits) {
            Some(nth) => self.spares.remove(nth),
            None => {
                // The trip has another shape, and may need the memory.
                self.spares.clear();
                let descriptor = wgpu::BufferDescriptor {
                    label: Some(label),
                    size,
                    usage,
                    mapped_at_creation: usage == UPLOAD,
                };
                self.context.device.create_buffer(&descriptor)
            }
        };
        self.trip.used.push(buffer.clone());
        buffer
    }
}

impl Trip {
    /// Gives `receive` the downloads in their order, and only once all have arrived.
    pub async fn land(
        self,
        context: &Context,
        spares: &Spares,
        wait: Wait,
        receive: impl FnOnce(Vec<&[u8]>) -> Result<()>,
    ) -> Result<()> {
        let is_kept = self.used.iter().map(Buffer::size).sum::<u64>() <= MOST_SPARE_BYTES;
        let uploads = self.used.iter().filter(|buffer| is_kept && buffer.usage() == UPLOAD);
        let to_read = self.readbacks.iter().map(|(buffer, _)| (buffer, MapMode::Read));
        let map = |(buffer, mode): (&Buffer, _)| {
            let (sender, receiver) = oneshot_channel();
            buffer.map_async(mode, .., move |outcome| _ = sender.send(outcome.map_err(Error::device)));
            receiver
        };
        let mapping = context
            .catch(|| Ok(Vec::from_iter(to_read.chain(uploads.map(|it| (it, MapMode::Write))).map(map))));
        let mapping = mapping.await?;
        let device = context.device.clone();
        wait.for_work(move || poll(&device)).await?;
        for mapped in mapping {
            mapped.receive().await.unwrap_or_else(|| Err(Error::device("it was lost")))?;
        }

        let view = |(buffer, _): &(Buffer, _)| buffer.get_mapped_range(..).map_err(Error::device);
        let views = self.readbacks.iter().map(view).collect::<Result<Vec<_>>>()?;
        let mut downloads: Vec<_> =
            views.iter().zip(&self.readbacks).map(|(view, (_, bytes))| &view[..*bytes]).collect();
        let has_run = downloads.pop().is_some_and(|token| token == self.token);
        ensure!(has_run, Device, "the sort did not run: give Gpu::from_device the device's own queue");
        receive(downloads)?;
        drop(views);
        if is_kept {
            self.readbacks.iter().for_each(|(buffer, _)| buffer.unmap());
            spares.replace(self.used);
        }
        Ok(())
    }
}

fn encoder(context: &Context) -> wgpu::CommandEncoder {
    context.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("wgsort") })
}

/// Copies a download to where the caller wants it.
pub(super) fn deliver(download: &[u8], slice: &mut [u8]) -> Result<()> {
    let stretches = download.chunks(STRETCH).zip(slice[..download.len()].chunks_mut(STRETCH));
    side_by_side(stretches.collect(), COPIERS, |(from, to)| {
        to.copy_from_slice(from);
        Ok(())
    })
}

/// A browser runs the callbacks itself.
#[cfg(target_family = "wasm")]
fn poll(_: &wgpu::Device) -> Result<()> {
    Ok(())
}

/// Natively, callbacks only run while someone polls. wgpu panics if the device is lost meanwhile.
#[cfg(not(target_family = "wasm"))]
fn poll(device: &wgpu::Device) -> Result<()> {
    let wait = std::panic::AssertUnwindSafe(|| device.poll(wgpu::PollType::wait_indefinitely()));
    std::panic::catch_unwind(wait).map_err(|_| Error::device("it was lost"))?.map(drop).map_err(Error::device)
}
