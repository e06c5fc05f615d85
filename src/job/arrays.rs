//! Where a sort's items come from, go to, and lie in between.

use crate::array::Array;
use crate::kernels::{Interface, Offers, wgsl};

/// One array's way from its source to its destination, back and forth through an alternate buffer.
#[derive(Clone, Copy)]
pub(crate) struct DoubleBuffer {
    /// [`Array::NOTHING`] for indices and for a long key's prefix, which the first kernel generates.
    pub source: Array,
    pub destination: Array,
    /// As large as the array. It takes no memory unless a step uses it.
    pub alternate: Array,
}

impl DoubleBuffer {
    pub fn new(source: Array, destination: Array, alternate: Array) -> Self {
        Self { source, destination, alternate }
    }

    /// The ways of the low and the high words of 64-bit items.
    pub fn halves(self) -> [Self; 2] {
        let [source, destination, alternate] =
            [self.source, self.destination, self.alternate].map(Array::halves);
        [0, 1].map(|half| Self::new(source[half], destination[half], alternate[half]))
    }

    pub fn in_place(self) -> bool {
        self.source.memory == self.destination.memory
    }

    /// Where the array lies once `done` of `passes` passes have each moved it.
    pub fn after(self, done: u32, passes: u32) -> Array {
        // Counting back from the end lands on the destination. In place, the first pass must leave
        // it, so an odd number of passes ends in the alternate buffer.
        let away = if self.in_place() { done } else { passes - done };
        match (done, away % 2) {
            (0, _) => self.source,
            (_, 0) => self.destination,
            _ => self.alternate,
        }
    }
}

/// The keys, a word each, and the words that follow them.
#[derive(Clone, Copy)]
pub(crate) struct Arrays {
    pub keys: DoubleBuffer,
    /// The other word of 64-bit keys.
    pub halves: Option<DoubleBuffer>,
    pub values: Option<DoubleBuffer>,
    /// Of each value. They lie side by side, and the array's items are those words.
    pub value_words: u32,
    /// Whether they rise along each line, as indices do.
    pub values_rise: bool,
    pub indices: Option<DoubleBuffer>,
}

impl Arrays {
    pub fn new(keys: DoubleBuffer, values: Option<DoubleBuffer>) -> Self {
        Self { keys, halves: None, values, value_words: 1, values_rise: false, indices: None }
    }

    pub fn payload_size(self) -> wgsl::Payload {
        wgsl::Payload { value_words: self.value_words, long_values: self.value_words > 1 }
    }

    pub fn has_long_values_in_place(self) -> bool {
        self.value_words > 1 && self.values.is_some_and(DoubleBuffer::in_place)
    }

    /// What a kernel moves if it has room for only one array beside the keys.
    pub fn payload(self) -> Option<DoubleBuffer> {
        self.indices.or(self.values)
    }

    pub fn named(self) -> impl Iterator<Item = (&'static str, DoubleBuffer)> {
        let Self { keys, halves, values, indices, .. } = self;
        let all = [("keys", Some(keys)), ("halves", halves), ("values", values), ("indices", indices)];
        all.into_iter().filter_map(|(name, array)| Some((name, array?)))
    }

    pub fn map(self, mut change: impl FnMut(DoubleBuffer) -> DoubleBuffer) -> Self {
        let [halves, values, indices] =
            [self.halves, self.values, self.indices].map(|array| array.map(&mut change));
        Self { keys: change(self.keys), halves, values, indices, ..self }
    }

    /// The way of items that are already in their destinations.
    pub fn within_destinations(self) -> Self {
        self.map(|array| DoubleBuffer { source: array.destination, ..array })
    }

    /// The way on from the alternate buffers, for the keys and the payload. By then any indices are values like others.
    pub fn back_from_alternates(self) -> Self {
        Self { values: self.payload(), indices: None, ..self }
            .map(|array| DoubleBuffer { source: array.alternate, ..array })
    }
}

impl Interface for Arrays {
    fn offer(self, offers: &mut Offers) {
        self.payload_size().offer(offers);
        wgsl::Arrays {
            keys_in: self.keys.source,
            keys_out: self.keys.destination,
            halves_in: self.halves.map(|halves| halves.source),
            halves_out: self.halves.map(|halves| halves.destination),
            values_in: self.values.map(|values| values.source),
            values_out: self.values.map(|values| values.destination),
            indices: self.indices.map(|indices| indices.destination),
        }
        .offer(offers);
    }
}
