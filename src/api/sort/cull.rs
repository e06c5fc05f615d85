//! The option that drops items before they are sorted.

use super::{Count, Sort};
use crate::api::error::{Result, ensure};

impl Sort {
    /// Sorts only the items for which the WGSL of the [key function](Self::key_function) has `fn keep(record: T) -> bool`
    /// return true, and writes [their number](crate::Buffers::survivors) where a draw or a later step can read it.
    /// A dropped item is read once, and never moves.
    ///
    /// It implies [`outputs`](Self::outputs), so the dropped items are not lost. The survivors fill the front of each
    /// output, and the rest is untouched. [Indices](Self::indices) are their positions in the input. With a
    /// [`top`](Self::top), the number is of those that the outputs have. The sort is of one array.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (live, positions) = ([3, 1, 0_u32], [[0.0, 2.0], [0.0, -1.0], [0.0, 9.0], [0.0, 5.0_f32]]);
    /// let in_front = Sort::new(Key::F32, live.len()).cull().key_function("
    ///     @group(0) @binding(0) var<storage> positions: array<vec2f>;
    ///     fn keep(particle: u32) -> bool { return positions[particle].y > 0.0; }
    ///     fn key(particle: u32) -> f32 { return positions[particle].y; }");
    /// let (mut sorted, mut visible) = ([0_u32; 3], 0);
    /// let slices = Slices::read_keys(&live).storage(&positions).keys_out(&mut sorted);
    /// gpu.sort_with(in_front, slices.survivors(&mut visible))?;
    /// assert_eq!(sorted[..visible as usize], [0, 3]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn cull(mut self) -> Self {
        self.culls = true;
        self.outputs()
    }

    /// The same sort once it has culled, when only the GPU knows its count.
    pub(crate) fn of_survivors(&self) -> Self {
        Self { count: if self.culls { Count::Gpu } else { self.count }, ..self.clone() }
    }

    pub(super) fn check_cull(&self) -> Result<()> {
        ensure!(
            !self.culls || self.custom().is_some_and(|custom| custom.can_cull),
            InvalidSort,
            "Sort::cull needs a key function whose WGSL also defines `fn keep(record: YourRecord) -> bool`, and \
             no Sort::comparison"
        );
        ensure!(
            !self.culls || (self.is_one_array() && !self.is_sorted),
            InvalidSort,
            "Sort::cull needs one array to sort, with no rows, segments or Sort::already_sorted"
        );
        Ok(())
    }
}
