//! Reads back the words that an operation's steps note.

use super::transfer::{Download, Transfer};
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
            transfer.download(None, buffer, 4 * u64::from(note.word + note.words));
        }
    }

    /// Among the `downloads`, those with no role are the ones that `download` asked for.
    pub fn check(&self, downloads: &[Download<'_>]) -> Result<()> {
        let own = downloads.iter().filter_map(|&(role, bytes)| role.is_none().then_some(bytes));
        let fault = |(&(Note { cause, word, words, limit, .. }, _), bytes): (&(Note, _), &[u8])| {
            let noted = bytes.chunks(4).skip(word as usize).take(words as usize);
            let found = noted.map(bytemuck::pod_read_unaligned::<u32>).max()?;
            (found > limit).then_some(Fault { cause, found, limit })
        };
        let faults: Vec<_> = self.0.iter().zip(own).filter_map(fault).collect();
        if faults.is_empty() { Ok(()) } else { Err(Error::invalid_data(faults)) }
    }
}
