//! The sorts that our kernels call, as WGSL for the user's own.

use super::Sorter;
use crate::custom::compiler;
use crate::error::{Result, ensure};
use crate::plan::{self, Word};
use crate::tuning::Shape;
use crate::{Error, ErrorKind, Key, Sort};

impl Sorter {
    /// WGSL that sorts within one workgroup of `threads` invocations. Put it at the start of your shader.
    ///
    /// `sort` gives the type (`u32`, `i32` or `f32`), the order and the number of keys in a workgroup,
    /// and no other option. That number and `threads` are powers of two, and each thread holds
    /// `N = keys / threads` consecutive keys. Every name starts with `prefix`; with `wgsort_`, these
    /// are yours to use:
    ///
    /// ```wgsl
    /// // An argument of your entry point, in place of local_invocation_index.
    /// struct wgsort_Invocation { thread: u32 }
    /// // `sources` says where in its group each key came from.
    /// struct wgsort_Sorted { keys: array<K, N>, sources: array<u32, N> }
    ///
    /// fn wgsort_sort_workgroup(keys: array<K, N>, count: u32, invocation: wgsort_Invocation) -> wgsort_Sorted
    /// // Sorts the keys of each 32 consecutive threads, by shuffles as far as the subgroups reach.
    /// fn wgsort_sort_subgroup(keys: array<K, N>, count: u32, invocation: wgsort_Invocation) -> wgsort_Sorted
    /// ```
    ///
    /// Both sort the first `count` keys of each group, stably, and leave the rest where they are.
    /// Call them in uniform control flow, from a one-dimensional workgroup. They take 4 bytes of
    /// workgroup memory a key, and 16 more. In a browser the text may start with `enable subgroups;`,
    /// which must be cut from any second one in a shader.
    ///
    /// ```
    /// use wgsort::{Key, Sort, wgpu};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let sorts = gpu.sorter().workgroup_wgsl(&Sort::new(Key::F32, 128).descending(), 64, "wgsort_")?;
    /// let shader = sorts + "
    ///     @group(0) @binding(0) var<storage, read_write> depths: array<array<f32, 2>>;
    ///
    ///     @compute @workgroup_size(64)
    ///     fn main(@builtin(global_invocation_id) id: vec3u, invocation: wgsort_Invocation) {
    ///         depths[id.x] = wgsort_sort_workgroup(depths[id.x], 128u, invocation).keys;
    ///     }";
    /// let source = wgpu::ShaderSource::Wgsl(shader.into());
    /// gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) if the sort is not as described above, or on wasm
    /// without the feature `wasm-wgsl`, and
    /// [`Limit`](crate::ErrorKind::Limit) if the device has no workgroup that large.
    pub fn workgroup_wgsl(&self, sort: &Sort, threads: u32, prefix: &str) -> Result<String> {
        sort.check()?;
        let is_name = prefix.starts_with(|c: char| c.is_ascii_alphabetic())
            && prefix.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        ensure!(
            is_name && !prefix.contains("__"),
            InvalidSort,
            "`{prefix}` cannot start a WGSL name: use letters, digits and single underscores"
        );
        let most = self.tuning.device.max_threads();
        ensure!(
            threads <= most,
            Limit,
            "{threads} threads are more than the device's max_compute_invocations_per_workgroup, {most}"
        );
        let (by, keys) = (&sort.keys[0], sort.length());
        let mut plain = Sort::new(by.key, keys);
        plain.keys[0] = by.clone();
        ensure!(
            *sort == plain && by.key.size() == 4,
            InvalidSort,
            "a workgroup cannot sort {sort}: it takes one array of u32, i32 or f32 keys and their order"
        );
        ensure!(
            threads.is_power_of_two()
                && keys.is_power_of_two()
                && (1..=64).contains(&(keys / threads as usize)),
            InvalidSort,
            "{threads} threads cannot share {keys} keys: both must be powers of two, with 1 to 64 keys a thread"
        );
        let shape = Shape {
            threads,
            items: (keys / threads as usize) as u32,
            lanes: self.tuning.lanes().min(threads),
        };
        let kernel = plan::exported(&self.tuning, shape, &Word::of(by)[0])?;
        let kernel = [("U32", Key::U32), ("I32", Key::I32), ("F32", Key::F32)]
            .into_iter()
            .fold(kernel, |kernel, (flag, key)| kernel.flag(flag, by.key == key));
        let wgsl = compiler::export(&kernel.compose(), prefix)
            .map_err(|cause| Error::new(ErrorKind::InvalidSort, cause))?;
        Ok(kernel.directives(self.tuning.device.browser).to_owned() + &wgsl)
    }
}
