//! What algorithms build: a list of steps, and handles to the memory between them.

use std::fmt;

use super::note::Note;
use crate::api::error::{Result, ensure};
use crate::array::{Array, Memory};
use crate::device::{Capabilities, Limits};
use crate::kernels::{Call, Interface, Offers};

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub steps: Vec<Step>,
    /// One for each cause that the steps can find.
    pub notes: Vec<Note>,
    /// The bytes of each handle.
    pub(super) scratch: Vec<u64>,
    pub(super) state: Vec<u64>,
}

impl Graph {
    /// Working memory, which starts as rubbish. It lives from the first step that names it to the last, and
    /// outside that time other handles use its bytes. One that no step names takes none.
    pub fn scratch(&mut self, words: impl Into<u64>) -> Array {
        self.scratch.push(4 * words.into().max(1));
        Array::words(Memory::Scratch(self.scratch.len() - 1))
    }

    /// A small buffer of the bound sort's own. Unlike scratch, it starts as zeros, keeps its contents from
    /// one run to the next, and can be a uniform.
    pub fn state(&mut self, words: u32) -> Array {
        self.state.push(4 * u64::from(words.next_multiple_of(4)));
        Array::words(Memory::State(self.state.len() - 1))
    }

    pub fn push(&mut self, draft: Draft) {
        self.steps.push(draft.link());
    }

    /// Adds a word to the status, unless an earlier step has looked for the same fault.
    pub fn note(&mut self, note: Note) {
        if self.notes.iter().all(|earlier| earlier.cause != note.cause) {
            self.notes.push(note);
        }
    }

    /// Whether the device can run every step, and bind all scratch.
    pub fn check(&self, device: &Capabilities) -> Result<()> {
        self.steps.iter().try_for_each(|step| step.check(&device.limits))?;
        let bytes_of =
            |array: &Array| if let Memory::Scratch(handle) = array.memory { self.scratch[handle] } else { 0 };
        let largest = self.steps.iter().flat_map(|step| &step.call.arrays).map(bytes_of).max().unwrap_or(0);
        let (max_bytes, limit) = device.max_binding();
        ensure!(
            largest <= max_bytes,
            Limit,
            "this needs {limit} to be {largest}, and the device has {max_bytes}: raise that limit"
        );
        Ok(())
    }
}

/// A step that is still being given the interfaces of its kernel's imports.
#[must_use]
pub(crate) struct Draft {
    label: String,
    workgroups: u32,
    offers: Offers,
}

impl Draft {
    pub fn new(label: impl Into<String>, kernel: impl Interface, workgroups: u32) -> Self {
        Self { label: label.into(), workgroups, offers: Offers::new() }.with(kernel)
    }

    pub fn with(mut self, interface: impl Interface) -> Self {
        interface.offer(&mut self.offers);
        self
    }

    pub fn link(self) -> Step {
        Step { label: self.label, workgroups: self.workgroups, call: Call::link(&self.offers) }
    }
}

/// One dispatch.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub label: String,
    pub workgroups: u32,
    pub call: Call,
}

impl Step {
    pub fn check(&self, limits: &Limits) -> Result<()> {
        let kernel = &self.call.kernel;
        let (arrays, storage) = (&self.call.arrays, kernel.users_storage() as usize);
        let is_first = |&nth: &usize| arrays[..nth].iter().all(|other| other.memory != arrays[nth].memory);
        let dynamic_offsets = kernel.uniforms.iter().filter(|uniform| uniform.has_dynamic_offset).count();
        macro_rules! within {
            ($($limit:ident: $needed:expr,)+) => {$(
                let (needed, allowed, limit) = ($needed as u32, limits.$limit, stringify!($limit));
                ensure!(
                    needed <= allowed,
                    Limit,
                    "this needs {limit} to be {needed}, and the device has {allowed}: raise that limit"
                );
            )+};
        }
        within! {
            max_storage_buffers_per_shader_stage: (0..arrays.len()).filter(is_first).count() + storage,
            max_uniform_buffers_per_shader_stage: 1 + kernel.uniforms.len() + kernel.users_variables.len() - storage,
            max_dynamic_uniform_buffers_per_pipeline_layout: dynamic_offsets,
            max_compute_invocations_per_workgroup: kernel.threads(),
            max_compute_workgroup_size_x: kernel.threads(),
            max_compute_workgroup_storage_size: kernel.workgroup_bytes,
            max_compute_workgroups_per_dimension: self.workgroups.max(1),
        }
        Ok(())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, workgroups, call: Call { kernel, .. }, .. } = self;
        let (threads, items) = (kernel.threads(), kernel.constant("ITEMS"));
        let subgroups = if kernel.has("SUBGROUPS") { ", with subgroups" } else { "" };
        write!(f, "{label:<34} {workgroups} workgroups of {threads} threads × {items} items{subgroups}")
    }
}
