//! Counts calls to wgpu, from its log.

use std::sync::Mutex;

use burn::tensor::Device;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calls {
    pub pipelines: usize,
    /// burn's own do not count: it makes a small uniform for each kernel and shape, until its cache of those is full.
    pub wgsort_buffers: usize,
    pub readbacks: usize,
}

struct Counter(Mutex<Option<Calls>>);

static COUNTER: Counter = Counter(Mutex::new(None));

/// What `work` asks of wgpu, on any thread, up to a sync.
pub fn calls_of<T>(device: &Device, work: impl FnOnce() -> T) -> (T, Calls) {
    _ = log::set_logger(&COUNTER);
    device.sync().unwrap();
    *COUNTER.0.lock().unwrap() = Some(Calls::default());
    log::set_max_level(log::LevelFilter::Trace);
    let result = work();
    device.sync().unwrap();
    log::set_max_level(log::LevelFilter::Off);
    (result, COUNTER.0.lock().unwrap().take().unwrap())
}

impl log::Log for Counter {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("wgpu_core")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata())
            && let message = record.args().to_string()
            && let Some(calls) = &mut *self.0.lock().unwrap()
        {
            calls.pipelines += usize::from(message.starts_with("Device::create_compute_pipeline"));
            calls.wgsort_buffers += usize::from(message.starts_with("Device::create_buffer(\"wgsort"));
            calls.readbacks +=
                usize::from(message.starts_with("Buffer::map_async") && message.contains("Read"));
        }
    }

    fn flush(&self) {}
}
