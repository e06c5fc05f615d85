//! Reads back the words that an operation's steps note.

use super::transfer::Transfer;
use super::wgpu;
use crate::api::error::{Error, Result};
use crate::api::fault::Fault;
use crate::graph::Note;

/// Each note, with the buffer that holds its word.
#[derive(Clone, Debug, Default)]
pub(super) struct Status(pub Vec<(Note, wgpu::Buffer)>);

impl Status {
    pub fn download(&self, transfer: &mut Transfer<'_>) {
        for (note, buffer) in &self.0 {
            transfer.download(buffer, 4 * u64::from(note.word + 1));
        }
    }

    /// `downloads` are those that `download` asked for.
    pub fn check(&self, downloads: &[&[u8]]) -> Result<()> {
        let fault = |(&(Note { cause, word, limit, .. }, _), bytes): (&(Note, _), &&[u8])| {
            let found = bytemuck::pod_read_unaligned(&bytes[4 * word as usize..]);
            (found > limit).then_some(Fault { cause, found, limit })
        };
        let faults: Vec<_> = self.0.iter().zip(downloads).filter_map(fault).collect();
        if faults.is_empty() { Ok(()) } else { Err(Error::invalid_data(faults)) }
    }
}
