//! Draws a case from every combination of options that makes a valid sort.

use std::ops::Range;

use fastrand::Rng;

use super::case::{ALGORITHMS, CUSTOM_RECORD, Case, Count, Custom, KEYS, Memory};
use super::data::Data;
use super::layout::{Layout, Segments};
use super::nth::Nth;
use super::reference::Order;
use crate::{Algorithm, FloatOrder, Key, Place};

const DRAWS: u64 = 120;

impl Case {
    /// The same seed gives the same case, on 32-bit targets too.
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        // Plain sorts have kernels of their own, which a single high rate would seldom reach.
        let rate = [0.15, 0.45, 0.7][rng.u32(..3) as usize];
        Self { seed, ..Draw { rng, rate }.case() }
    }

    /// One array with a cull, and any other options.
    pub fn random_cull(seed: u64) -> Self {
        let mut draw = Draw { rng: Rng::with_seed(seed), rate: 0.3 };
        let (case, length) = (Self::random(seed), draw.up_to(6000));
        let mut case = Self {
            layout: Layout::tensor(&[length], 0),
            line_count: Count::Fixed,
            order: draw.order_of(&[&KEYS[..3], &KEYS[10..13]].concat()),
            custom: Some(Custom::KeyFunction),
            has_storage: draw.takes(),
            cull: Some(draw.up_to(256) as u32),
            // Only the image knows whether enough items survive.
            skips_short_lines: true,
            ..case
        };
        case.then_by.iter_mut().for_each(|(_, field)| *field = None);
        draw.make_records(&mut case);
        case
    }

    /// One or two of its keys are strings of any length.
    pub fn random_strings(seed: u64) -> Self {
        let mut draw = Draw { rng: Rng::with_seed(!seed), rate: 0.5 };
        let mut case = Self { leave_keys: true, indices: true, ..Self::random(seed) };
        let mut strings = |order: Order| Order {
            key: Key::U8,
            bits: None,
            string_width: Some(1 + draw.up_to(40)),
            has_offsets: true,
            ..order
        };
        if case.record.is_none() {
            case.order = strings(case.order);
        }
        if case.record.is_some() || seed.is_multiple_of(3) {
            case.then_by.insert(0, (strings(Self::random(!seed).order), None));
        }
        case
    }

    /// The draws that the suite runs: enough to take every compatible pair of options.
    pub fn draws() -> impl Iterator<Item = Self> {
        (0..DRAWS).map(Self::random)
    }
}

struct Draw {
    rng: Rng,
    /// The chance that an option is taken.
    rate: f64,
}

impl Draw {
    fn takes(&mut self) -> bool {
        self.rng.f64() < self.rate
    }

    /// A number from 0 to `most`.
    fn up_to(&mut self, most: usize) -> usize {
        self.rng.u32(..=most as u32) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.up_to(choices.len() - 1)]
    }

    /// None to three.
    fn several<T>(&mut self, draw: fn(&mut Self) -> T) -> Vec<T> {
        let count = if self.takes() { 1 + self.up_to(2) } else { 0 };
        (0..count).map(|_| draw(self)).collect()
    }

    fn case(mut self) -> Case {
        let layout = self.layout();
        let length = layout.length();
        let count = self.up_to(length * 5 / 4 + 1) as u32;
        // A top-k's output has a row for each segment, however short.
        let longest_top = (length + 1).min((1 << 16) / layout.offsets().map_or(1, |offsets| offsets.len()));
        let mut case = Case {
            order: self.order(),
            layout,
            algorithm: self.pick(&ALGORITHMS),
            stable: !self.takes(),
            then_by: self.several(|draw| (draw.order(), None)),
            top: self.takes().then(|| self.up_to(longest_top).div_ceil(1 << self.up_to(7))),
            values: self.values(),
            indices: self.rng.bool(),
            outputs: self.rng.bool(),
            count: self.pick(&[Count::Fixed, Count::Cpu(count), Count::Gpu(count)]),
            data: self.data(),
            memory: self.pick(&[Memory::Apart, Memory::Packed]),
            scratch: self.rng.bool(),
            ..Case::new(Key::U32, 0)
        };
        let layout = &mut case.layout;
        let is_along_rows = layout.axis == -1 || layout.axis + 1 >= layout.shape.len() as isize;
        layout.is_ragged = is_along_rows && self.takes();
        if is_along_rows && self.takes() {
            let lines = self.up_to(layout.lines(0).len() * 5 / 4 + 1) as u32;
            case.line_count = self.pick(&[Count::Cpu(lines), Count::Gpu(lines)]);
        }
        case.dense_outputs = layout.segments.is_none() && self.takes();
        case.leave_keys = (case.indices || !case.values.is_empty()) && self.takes();
        if self.takes() && self.rng.bool() {
            self.make_custom(&mut case);
        }
        if case.custom.is_some() || self.takes() {
            self.make_records(&mut case);
        }
        case.has_storage = case.custom.is_some() && self.rng.bool();
        if case.top.is_some() && length > 0 && self.up_to(2) == 0 {
            let (place, parts) = (self.up_to(length - 1) >> self.up_to(7), 1 + self.up_to(99));
            let quantile = Nth::Quantile(self.up_to(parts) as u32, parts as u32);
            (case.nth, case.skips_short_lines) =
                (Some(self.pick(&[Nth::Place(place), quantile])), self.takes());
        }
        case
    }

    fn order(&mut self) -> Order {
        let keys = if self.rng.f64() < 0.5 + self.rate { &KEYS } else { &KEYS[..3] };
        let order = self.order_of(keys);
        match self.takes() && self.up_to(3) == 0 {
            true => Order { key: Key::U8, bits: None, string_width: Some(1 + self.up_to(12)), ..order },
            false => order,
        }
    }

    fn order_of(&mut self, keys: &[Key]) -> Order {
        let key = self.pick(keys);
        let mut ends = [(); 2].map(|()| self.up_to(key.size() * 8) as u32);
        ends.sort_unstable();
        Order {
            key,
            descending: self.rng.bool(),
            floats: self.pick(&[FloatOrder::Total, FloatOrder::Numpy]),
            bits: self.takes().then_some(ends[0]..ends[1]),
            nans: self.rng.bool().then(|| self.pick(&[Place::First, Place::Last])),
            nulls: (self.takes() && self.rng.bool())
                .then(|| (self.pick(&[Place::First, Place::Last]), self.up_to(70))),
            string_width: None,
            has_offsets: false,
        }
    }

    /// One array of 4-byte values travels with the keys, so it is drawn more often than other sizes.
    fn values(&mut self) -> Vec<usize> {
        let mut sizes = self.several(|draw| {
            let most = draw.pick(&[4, 16, 64]);
            1 + draw.up_to(most - 1)
        });
        if self.up_to(2) == 0 {
            sizes.insert(self.up_to(sizes.len()), 4);
        }
        sizes
    }

    fn data(&mut self) -> Data {
        let mask = self.rng.u64(..) & self.rng.u64(..);
        Data::ALL.get(self.up_to(Data::ALL.len())).map_or(Data::Bits(mask), |&(_, data)| data)
    }

    fn make_custom(&mut self, case: &mut Case) {
        if case.algorithm == Algorithm::Radix || self.up_to(2) == 0 {
            (case.custom, case.order) =
                (Some(Custom::KeyFunction), self.order_of(&[&KEYS[..3], &KEYS[10..13]].concat()));
        } else {
            let order = Order { descending: self.rng.bool(), ..Order::of(Key::U32) };
            (case.custom, case.order) = (Some(Custom::Comparison), order);
        }
    }

    /// Puts the first key and some of the others in records, at any bytes where they do not overlap.
    fn make_records(&mut self, case: &mut Case) {
        let offset = if case.custom.is_some() { CUSTOM_RECORD.1 } else { self.up_to(20) };
        let mut used: Range<usize> = offset..offset + case.order.size();
        for (order, field) in &mut case.then_by {
            let (size, gap) = (order.size(), self.up_to(3));
            if self.rng.bool() {
                continue;
            } else if let Some(start) = used.start.checked_sub(size + gap) {
                (*field, used.start) = (Some(start), start);
            } else {
                (*field, used.end) = (Some(used.end + gap), used.end + gap + size);
            }
        }
        let size = used.end + self.up_to(12);
        let size = if case.custom.is_some() { size.next_multiple_of(4).max(CUSTOM_RECORD.0) } else { size };
        case.record = Some((size, offset));
    }

    /// Up to about 2^15 items, in one array, in segments or in a tensor of rank 0 to 5.
    fn layout(&mut self) -> Layout {
        let mut room = 15;
        let mut length = |draw: &mut Self| {
            let magnitude = draw.up_to(room).max(draw.up_to(room));
            room -= magnitude;
            let least = 1 << magnitude >> 1;
            least + draw.up_to((1 << magnitude) - least)
        };
        let sorted = length(self);
        let layout = match self.up_to(3) {
            0 => Layout::tensor(&[sorted], 0),
            1 => Layout::segmented(sorted, self.segments()),
            _ if self.up_to(30) == 0 => Layout::tensor(&[], 0),
            _ => {
                let others = self.pick(&[1, 1, 2, 2, 3, 4]);
                // An empty axis leaves nothing to sort, so it is rare.
                let mut shape: Vec<_> =
                    (0..others).map(|_| length(self) + usize::from(self.up_to(9) > 0)).collect();
                let axis = self.up_to(others);
                shape.insert(axis, sorted);
                Layout::tensor(&shape, axis as isize)
            }
        };
        let from_end = if self.rng.bool() { layout.shape.len().max(1) as isize } else { 0 };
        let row_gap = if self.takes() { 1 + self.up_to(6) } else { 0 };
        Layout { axis: layout.axis - from_end, row_gap, ..layout }
    }

    fn segments(&mut self) -> Segments {
        let longest = 1 << self.up_to(15);
        // No segment, empty ones, offsets past the end, and offsets that fall.
        let given = self.pick::<&[u32]>(&[&[7], &[2, 2, 3, 900, 900, u32::MAX], &[0, 900, 800, 2000]]);
        let (even, skewed) = (Segments::UpTo(longest), Segments::PowerLaw(longest));
        self.pick(&[even, even, skewed, skewed, Segments::Given(given)])
    }
}
