//! Gathers and scatters, which are timed as steps. A kind is `gather`, `scatter` or `scatter-last-wins`, then perhaps
//! a size such as `-16B`, and then perhaps a pattern of indices.

use wgsort::{BoundSort, Buffers, Error, Gather, Scatter, Sorter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move {
    way: Way,
    /// Of an item.
    pub words: usize,
    pattern: Pattern,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Gather,
    /// By indices that are known to differ, as its rivals assume.
    Scatter,
    ScatterLastWins,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Permutation,
    Sorted,
    /// Sixteen indices, over and over.
    Few,
}

impl Move {
    pub fn parse(kind: &str) -> Option<Self> {
        let ways =
            [("gather", Way::Gather), ("scatter-last-wins", Way::ScatterLastWins), ("scatter", Way::Scatter)];
        let patterns = [("-sorted", Pattern::Sorted), ("-few", Pattern::Few), ("", Pattern::Permutation)];
        let (rest, way) = ways.into_iter().find_map(|(name, way)| Some((kind.strip_prefix(name)?, way)))?;
        let (size, pattern) =
            patterns.into_iter().find_map(|(name, it)| Some((rest.strip_suffix(name)?, it)))?;
        let bytes: u16 =
            if size.is_empty() { 4 } else { size.strip_prefix('-')?.strip_suffix('B')?.parse().ok()? };
        let is_sound = bytes > 0 && bytes.is_multiple_of(4) && (way, pattern) != (Way::Scatter, Pattern::Few);
        is_sound.then_some(Self { way, words: usize::from(bytes / 4), pattern })
    }

    pub fn indices(self, len: usize, rng: &mut fastrand::Rng) -> Vec<u32> {
        let mut indices = Vec::from_iter(0..len as u32);
        if self.pattern != Pattern::Sorted {
            rng.shuffle(&mut indices);
        }
        match self.pattern {
            Pattern::Few => (0..len).map(|_| indices[rng.usize(..len.min(16))]).collect(),
            _ => indices,
        }
    }

    /// For an output that starts with all bits set.
    pub fn expected(self, indices: &[u32], values: &[u32]) -> Vec<u32> {
        let (mut moved, words) = (vec![u32::MAX; values.len()], self.words);
        for (nth, &index) in indices.iter().enumerate() {
            let (from, to) =
                if self.way == Way::Gather { (index as usize, nth) } else { (nth, index as usize) };
            moved[to * words..][..words].copy_from_slice(&values[from * words..][..words]);
        }
        moved
    }

    pub fn bind(self, sorter: &Sorter, len: usize, buffers: Buffers<'_>) -> Result<BoundSort, Error> {
        let (size, scatter) = (4 * self.words, Scatter::new(len, len).values_of_size(4 * self.words));
        match self.way {
            Way::Gather => sorter.plan_operation(Gather::new(len, len).values_of_size(size))?.bind(buffers),
            Way::Scatter => sorter.plan_operation(scatter.unique_indices())?.bind(buffers),
            Way::ScatterLastWins => sorter.plan_operation(scatter)?.bind(buffers),
        }
    }
}
