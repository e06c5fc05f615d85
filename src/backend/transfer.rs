//! One trip of slices to the GPU and back, in buffers that the next trip can use again.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use futures_intrusive::channel::shared::oneshot_channel;

use super::context::Context;
use super::threads::side_by_side;
use super::waiting::Wait;
use super::wgpu::{self, Buffer, BufferUsages, MapMode};
use crate::api::error::{Error, Result, ensure};
use crate::api::operands::Role;

const UPLOAD: BufferUsages = BufferUsages::MAP_WRITE.union(BufferUsages::COPY_SRC);
const READBACK: BufferUsages = BufferUsages::MAP_READ.union(BufferUsages::COPY_DST);
const ON_DEVICE: BufferUsages = BufferUsages::STORAGE
    .union(BufferUsages::UNIFORM)
    .union(BufferUsages::COPY_SRC)
    .union(BufferUsages::COPY_DST);

const MOST_SPARE_BYTES: u64 = 512 << 20;
/// Mappable memory takes ten times as long to allocate as to fill. So a long slice is staged in chunks, of which some can
/// be kept, and one can carry a whole upload.
const CHUNK: usize = 64 << 20;

/// One core cannot fill the bus, so several copy, this many bytes at a time.
const STRETCH: usize = 4 << 20;
const COPIERS: usize = 8;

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
    pub context: &'a Context,
    pub encoder: wgpu::CommandEncoder,
    queue: &'a wgpu::Queue,
    wait: Wait,
    spares: Vec<Buffer>,
    trip: Trip,
}

/// What a transfer leaves once it is submitted.
#[derive(Default)]
pub(super) struct Trip {
    used: Vec<Buffer>,
    /// Each with any role that it is for, and the bytes that are wanted of it. The last returns the `token`, if the
    /// submit has run.
    readbacks: Vec<(Option<Role>, Buffer, Range<usize>)>,
    token: [u8; 8],
}

impl<'a> Transfer<'a> {
    pub fn new(context: &'a Context, queue: &'a wgpu::Queue, spares: &Spares, wait: Wait) -> Self {
        let (encoder, spares) = (encoder(context), spares.replace(Vec::new()));
        Self { context, encoder, queue, wait, spares, trip: Trip::default() }
    }

    /// A buffer on the device with at least this many bytes, which hold rubbish.
    pub fn blank(&mut self, bytes: u64) -> Buffer {
        self.buffer("wgsort slice", bytes, ON_DEVICE)
    }

    /// wgpu's own staging would lose the device if memory ran out.
    pub fn upload(&mut self, contents: &[u8]) -> Result<Buffer> {
        let buffer = self.blank(contents.len() as u64);
        for (chunk, start) in contents.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
            let staging = self.staging(chunk.len())?;
            let write = |(stretch, at): (&[u8], u64)| {
                let range = at..at + stretch.len().next_multiple_of(4) as u64;
                let mut view = staging.get_mapped_range_mut(range).map_err(Error::device)?;
                view.slice(..stretch.len()).copy_from_slice(stretch);
                Ok(())
            };
            side_by_side(chunk.chunks(STRETCH).zip((0..).step_by(STRETCH)).collect(), COPIERS, write)?;
            staging.unmap();
            self.copy((&staging, 0), (&buffer, start), chunk.len() as u64);
        }
        Ok(buffer)
    }

    /// A mapped buffer for an upload. A call that may block waits for a whole chunk's buffer to come free.
    fn staging(&mut self, bytes: usize) -> Result<Buffer> {
        let may_wait = self.wait != Wait::OnAnother && bytes > STRETCH;
        let is_chunk = |used: &&Buffer| may_wait && used.usage() == UPLOAD && used.size() >= CHUNK as u64;
        let Some(chunk) = self.trip.used.iter().find(is_chunk).cloned() else {
            return Ok(self.buffer("wgsort upload", bytes as u64, UPLOAD));
        };
        self.flush();
        let mapped = map(&chunk, MapMode::Write);
        poll(&self.context.device)?;
        pollster::block_on(mapped).map(|()| chunk)
    }

    /// Asks for the buffer's first bytes, as they are after all that is recorded so far. They arrive in chunks.
    pub fn download(&mut self, role: Option<Role>, buffer: &Buffer, bytes: u64) {
        self.download_range(role, buffer, 0..bytes);
    }

    /// The same, from any byte on.
    pub fn download_range(&mut self, role: Option<Role>, buffer: &Buffer, bytes: Range<u64>) {
        for start in (bytes.start / 4 * 4..bytes.end).step_by(CHUNK) {
            let length = (bytes.end - start).min(CHUNK as u64);
            let readback = self.buffer("wgsort readback", length, READBACK);
            self.copy((buffer, start), (&readback, 0), length);
            self.trip.readbacks.push((
                role,
                readback,
                bytes.start.saturating_sub(start) as usize..length as usize,
            ));
        }
    }

    /// Waits for the first words of a buffer, as they are after all that is flushed, in a trip of their own.
    pub async fn read_words(&self, buffer: &Buffer, words: usize) -> Result<Vec<u32>> {
        let (spares, mut all) = (Spares::default(), Vec::new());
        let trip = self.context.catch(|| {
            let mut transfer = Transfer::new(self.context, self.queue, &spares, self.wait);
            transfer.download(None, buffer, 4 * words as u64);
            transfer.submit()
        });
        let receive = |downloads: &[Download<'_>]| {
            let words = downloads.iter().flat_map(|(_, bytes)| bytes.chunks(4));
            all.extend(words.map(bytemuck::pod_read_unaligned::<u32>));
            Ok(())
        };
        trip.await?.land(self.context, &spares, self.wait, receive).await.map(|()| all)
    }

    /// In whole words.
    pub fn copy(&mut self, (source, from): (&Buffer, u64), (sink, to): (&Buffer, u64), bytes: u64) {
        self.encoder.copy_buffer_to_buffer(source, from, sink, to, bytes.next_multiple_of(4));
    }

    /// Submits what is recorded so far.
    pub fn flush(&mut self) {
        self.queue.submit([std::mem::replace(&mut self.encoder, encoder(self.context)).finish()]);
    }

    pub fn submit(mut self) -> Result<Trip> {
        // Its small buffers also keep wgpu's last blocks of memory in use, which are slow to allocate again.
        self.trip.token = TRIPS.fetch_add(1, Ordering::Relaxed).to_le_bytes();
        let token = self.upload(&self.trip.token.clone())?;
        self.download(None, &token, 8);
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
                // The trip may have another shape, and need the memory.
                self.spares.retain(|spare| spare.usage() != usage);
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

pub(super) type Download<'a> = (Option<Role>, &'a [u8]);

impl Trip {
    /// Gives `receive` the downloads in their order, and only once all have arrived.
    pub async fn land(
        mut self,
        context: &Context,
        spares: &Spares,
        wait: Wait,
        receive: impl FnOnce(&[Download<'_>]) -> Result<()>,
    ) -> Result<()> {
        // Mappable buffers are the dearest, and so are kept first.
        let (mappable, others): (Vec<_>, Vec<_>) =
            self.used.drain(..).partition(|it| it.usage() != ON_DEVICE);
        let mut room = MOST_SPARE_BYTES;
        let fits = |buffer: &Buffer| room.checked_sub(buffer.size()).map(|left| room = left).is_some();
        let kept: Vec<_> = mappable.into_iter().chain(others).filter(fits).collect();

        let to_read = self.readbacks.iter().map(|(_, buffer, _)| map(buffer, MapMode::Read));
        let uploads = kept.iter().filter(|it| it.usage() == UPLOAD).map(|it| map(it, MapMode::Write));
        let mapping = context.catch(|| Ok(Vec::from_iter(to_read.chain(uploads)))).await?;
        let device = context.device.clone();
        wait.for_work(move || poll(&device)).await?;
        for mapped in mapping {
            mapped.await?;
        }

        let view = |(_, buffer, _): &(_, Buffer, _)| buffer.get_mapped_range(..).map_err(Error::device);
        let views = self.readbacks.iter().map(view).collect::<Result<Vec<_>>>()?;
        let mut downloads: Vec<_> = views
            .iter()
            .zip(&self.readbacks)
            .map(|(view, (role, _, bytes))| (*role, &view[bytes.clone()]))
            .collect();
        let has_run = downloads.pop().is_some_and(|(_, token)| token == self.token);
        ensure!(has_run, Device, "the sort did not run: give Gpu::from_device the device's own queue");
        receive(&downloads)?;
        drop(views);
        self.readbacks.iter().for_each(|(_, buffer, _)| buffer.unmap());
        spares.replace(kept);
        Ok(())
    }
}

/// The future is done once the device has been polled.
fn map(buffer: &Buffer, mode: MapMode) -> impl Future<Output = Result<()>> + use<> {
    let (sender, receiver) = oneshot_channel();
    buffer.map_async(mode, .., move |outcome| _ = sender.send(outcome.map_err(Error::device)));
    async move { receiver.receive().await.unwrap_or_else(|| Err(Error::device("it was lost"))) }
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
