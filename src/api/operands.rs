//! What an operation reads and writes: the caller's buffers or slices, each in a role.

use std::fmt;

use crate::api::sort::Count;
use crate::{By, Key, Sort};

/// Keys and values are numbered in the order in which they were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Keys(usize),
    KeysOut(usize),
    Values(usize),
    ValuesOut(usize),
    Indices,
    Offsets,
    Count,
    Uniform,
    Scratch,
    Flags,
    Totals,
    CountOut,
    LineCount,
    KeyTable,
    RunKeys(usize),
    RunOffsets,
    RunNumbers,
    DispatchArgs,
    Lengths,
    Begins,
    Ends,
    Queries(usize),
    QueryOffsets,
    OtherKeys(usize),
    OtherValues(usize),
    OtherValidity(usize),
    OtherCount,
    /// Numbered among the keys that have nulls.
    Validity(usize),
    ValidityOut(usize),
    /// Numbered as the user's WGSL declares them.
    Storage(usize),
    Survivors,
    /// Numbered among the keys that are strings of any length.
    StringBytes(usize),
}

impl Role {
    /// The first role of this kind that is not among those given.
    pub fn next<T>(kind: fn(usize) -> Self, given: &[(Self, T)]) -> Self {
        let is_free = |role: &Self| given.iter().all(|(taken, _)| taken != role);
        (0..).map(kind).find(is_free).expect("a free number")
    }

    /// The nth of those that this method of `Buffers` takes.
    #[cfg(feature = "__executor")]
    pub fn named(name: &str, nth: usize) -> Option<Self> {
        use Role::*;
        let numbered =
            [Keys, |nth| Keys(nth + 1), KeysOut, Values, ValuesOut, RunKeys, Validity, ValidityOut];
        let single =
            [Indices, Offsets, Count, Uniform, Scratch, Flags, Totals, CountOut, LineCount, KeyTable];
        let all = single.into_iter().chain([RunOffsets, RunNumbers, DispatchArgs, Lengths, Begins, Ends]);
        let all = all.chain([Storage(nth), Survivors, StringBytes(nth)]);
        let all = all.chain([Queries(nth), OtherKeys(nth), OtherValues(nth), OtherValidity(nth)]);
        let all = all.chain([QueryOffsets, OtherCount]);
        all.chain(numbered.map(|kind| kind(nth))).find(|role| role.name() == (name, nth))
    }

    pub fn name(self) -> (&'static str, usize) {
        match self {
            Self::Keys(0) => ("keys", 0),
            Self::Keys(nth) => ("then_by", nth - 1),
            Self::KeysOut(nth) => ("keys_out", nth),
            Self::Values(nth) => ("values", nth),
            Self::ValuesOut(nth) => ("values_out", nth),
            Self::Indices => ("indices", 0),
            Self::Offsets => ("offsets", 0),
            Self::Count => ("count", 0),
            Self::Uniform => ("uniform", 0),
            Self::Storage(nth) => ("storage", nth),
            Self::StringBytes(nth) => ("string_bytes", nth),
            Self::Survivors => ("survivors", 0),
            Self::Scratch => ("scratch", 0),
            Self::Flags => ("flags", 0),
            Self::Totals => ("totals", 0),
            Self::CountOut => ("count_out", 0),
            Self::LineCount => ("line_count", 0),
            Self::KeyTable => ("key_table", 0),
            Self::RunKeys(nth) => ("run_keys", nth),
            Self::RunOffsets => ("run_offsets", 0),
            Self::RunNumbers => ("run_numbers", 0),
            Self::DispatchArgs => ("dispatch_args", 0),
            Self::Lengths => ("lengths", 0),
            Self::Begins => ("begins", 0),
            Self::Ends => ("ends", 0),
            Self::Queries(nth) => ("queries", nth),
            Self::QueryOffsets => ("query_offsets", 0),
            Self::OtherKeys(nth) => ("other_keys", nth),
            Self::OtherValues(nth) => ("other_values", nth),
            Self::OtherValidity(nth) => ("other_validity", nth),
            Self::OtherCount => ("other_count", 0),
            Self::Validity(nth) => ("validity", nth),
            Self::ValidityOut(nth) => ("validity_out", nth),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, nth) = self.name();
        if nth == 0 { write!(f, "`{name}`") } else { write!(f, "`{name}` number {}", nth + 1) }
    }
}

/// The largest of 1, 2 and 4 that divides an item's size. An array starts at a multiple of it, so
/// a gather can move items in parts of that size and never straddle a word.
pub(crate) fn item_alignment(size: usize) -> u32 {
    1 << size.trailing_zeros().min(2)
}

/// One of the caller's arrays that hold the items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub input: Role,
    /// The input itself in place, and none if the column is only read.
    pub output: Option<Role>,
    /// The bytes of one item.
    pub size: usize,
}

impl Column {
    pub fn needs(self, items_in: u64, items_out: u64) -> impl Iterator<Item = Need> {
        let Self { input, output, size } = self;
        let apart =
            output.filter(|&output| output != input).map(|output| Need::new(output, items_out, size, true));
        [Need::new(input, items_in, size, output == Some(input))].into_iter().chain(apart)
    }
}

/// The validity bitmap of one key. Each side has its role and the bit of its first item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bitmap {
    pub key: usize,
    pub input: (Role, usize),
    /// As for a column.
    pub output: Option<(Role, usize)>,
}

/// What an operation asks of one role.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub role: Role,
    pub bytes: u64,
    /// The bytes of one item.
    pub item: usize,
    pub written: bool,
}

impl Need {
    pub fn new(role: Role, items: u64, item: usize, written: bool) -> Self {
        Self { role, bytes: items.saturating_mul(item as u64), item, written }
    }

    pub fn scratch(bytes: u64) -> Self {
        Self { role: Role::Scratch, bytes, item: 4, written: true }
    }

    /// The user's WGSL sees all of the storage that it is given, however little it needs.
    pub fn given(self, size: u64) -> Self {
        if matches!(self.role, Role::Storage(_)) { Self { bytes: size, ..self } } else { self }
    }

    /// One more than there are lines.
    fn offsets(role: Role, lines: usize, written: bool) -> Self {
        Self::new(role, (lines as u64).saturating_add(1), 4, written)
    }
}

impl Sort {
    /// The keys' columns and then the values'.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let column = |input, output, size, moves: bool| Column {
            input,
            output: moves.then_some(if self.outputs { output } else { input }),
            size,
        };
        let further = self.keys[1..].iter().filter(|by| by.field.is_none()).map(By::size);
        let keys = [self.record_size()].into_iter().chain(further).enumerate();
        let keys = keys.map(|(nth, size)| column(Role::Keys(nth), Role::KeysOut(nth), size, self.moves_keys));
        let values = self
            .value_sizes
            .iter()
            .enumerate()
            .map(|(nth, &size)| column(Role::Values(nth), Role::ValuesOut(nth), size, true));
        keys.chain(values).collect()
    }

    pub(crate) fn bitmaps(&self) -> Vec<Bitmap> {
        let bitmap = |(nth, (key, by)): (usize, (usize, &By))| {
            let input = (Role::Validity(nth), by.validity_offset);
            let output = if self.outputs { (Role::ValidityOut(nth), 0) } else { input };
            Bitmap { key, input, output: self.moves_keys.then_some(output) }
        };
        self.keys.iter().enumerate().filter(|(_, by)| by.nulls.is_some()).enumerate().map(bitmap).collect()
    }

    /// Each key that is strings of any length, with the role and the number of its bytes.
    pub(crate) fn string_keys(&self) -> impl Iterator<Item = (usize, Role, usize)> {
        let strings = self.keys.iter().enumerate().filter_map(|(key, by)| Some((key, by.string_bytes?)));
        strings.enumerate().map(|(nth, (key, bytes))| (key, Role::StringBytes(nth), bytes))
    }

    /// The column that holds the nth key.
    pub(crate) fn column_of_key(&self, nth: usize) -> Column {
        let with_own_array = self.keys[1..=nth].iter().filter(|by| by.field.is_none()).count();
        self.columns()[if self.keys[nth].field.is_some() { 0 } else { with_own_array }]
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        let columns = self.columns().into_iter();
        let mut needs: Vec<_> =
            columns.flat_map(|column| column.needs(self.extent(), self.output_extent())).collect();
        for (key, role, bytes) in self.string_keys() {
            let offsets = self.column_of_key(key).input;
            needs
                .iter_mut()
                .filter(|need| need.role == offsets)
                .for_each(|need| need.bytes = need.bytes.saturating_add(4));
            needs.push(Need::new(role, bytes as u64, 1, false));
        }
        needs.extend(self.indices.then(|| Need::new(Role::Indices, self.output_extent(), 4, true)));
        for Bitmap { input, output, .. } in self.bitmaps() {
            let bytes = |first: usize, items: u64| items.saturating_add(first as u64).div_ceil(8);
            let column = Column { input: input.0, output: output.map(|(role, _)| role), size: 1 };
            needs.extend(column.needs(bytes(input.1, self.extent()), bytes(0, self.output_extent())));
        }
        needs.extend(self.layout_needs());
        needs.extend(self.variable_needs());
        needs.extend(self.culls.then(|| Need::new(Role::Survivors, 1, 4, true)));
        needs.extend(self.key_table.map(|bound| Need::offsets(Role::KeyTable, bound, true)));
        if let Some(most) = self.runs {
            let keys = self.keys_of_runs().iter().enumerate();
            needs.extend(self.numbers_runs.then(|| Need::new(Role::RunNumbers, self.extent(), 4, true)));
            needs.extend(keys.map(|(nth, by)| Need::new(Role::RunKeys(nth), most as u64, by.size(), true)));
            needs
                .extend([Need::offsets(Role::RunOffsets, most, true), Need::new(Role::CountOut, 1, 4, true)]);
        }
        needs
    }

    /// The variables of a custom order. Its storage may be empty if there is nothing to look up.
    pub(crate) fn variable_needs(&self) -> impl Iterator<Item = Need> {
        let need = |&(role, bytes): &(Role, u64)| {
            let is_idle = role != Role::Uniform && self.extent() == 0;
            Need::new(role, if is_idle { 0 } else { bytes.div_ceil(4) }, 4, false)
        };
        self.custom().into_iter().flat_map(|custom| &custom.variables).map(need)
    }

    /// The roles that say which items take part.
    pub(crate) fn layout_needs(&self) -> Vec<Need> {
        let words = |role, words| Need::new(role, words, 4, false);
        let needs = [
            (
                self.segments.is_some() && !self.has_ranges,
                Need::offsets(Role::Offsets, self.segments.unwrap_or(0), false),
            ),
            (self.has_ranges, words(Role::Begins, self.line_count())),
            (self.has_ranges, words(Role::Ends, self.line_count())),
            (self.has_lengths, words(Role::Lengths, self.line_count())),
            (self.count == Count::Gpu, words(Role::Count, 1)),
            (self.lines_counted == Count::Gpu, words(Role::LineCount, 1)),
        ];
        needs.into_iter().filter_map(|(is_wanted, need)| is_wanted.then_some(need)).collect()
    }

    /// Records may be of any type, and the offsets of strings signed or not.
    pub(crate) fn type_of(&self, role: Role) -> Option<Key> {
        let by = match role {
            Role::Keys(0) | Role::KeysOut(0) => self.keys.first().filter(|_| !self.has_records()),
            Role::Keys(nth) | Role::KeysOut(nth) => {
                self.keys[1..].iter().filter(|by| by.field.is_none()).nth(nth - 1)
            }
            Role::RunKeys(nth) => self.keys.get(nth),
            _ => None,
        };
        by.filter(|by| !by.has_offsets()).map(|by| by.key)
    }

    pub(crate) fn options_for(role: Role) -> Option<&'static str> {
        Some(match role {
            Role::Keys(0) => return None,
            Role::Keys(_) => "Sort::then_by",
            Role::KeysOut(_) => "Sort::outputs, Sort::top or Sort::cull, without Sort::leave_keys",
            Role::Values(_) => "Sort::values",
            Role::ValuesOut(_) => "Sort::values, and Sort::outputs, Sort::top or Sort::cull",
            Role::Indices => "Sort::indices",
            Role::Offsets => "Sort::segments",
            Role::Begins | Role::Ends => "Sort::ranges",
            Role::Lengths => "Sort::lengths",
            Role::LineCount => "Sort::gpu_line_count",
            Role::Validity(_) => "Sort::nulls or By::nulls",
            Role::ValidityOut(_) => {
                "nulls, and Sort::outputs, Sort::top or Sort::cull, without Sort::leave_keys"
            }
            Role::Count => "Sort::gpu_count",
            Role::Uniform => "a `var<uniform>` in its WGSL",
            Role::Storage(_) => "a `var<storage>` in its WGSL",
            Role::Survivors => "Sort::cull",
            Role::StringBytes(_) => "Sort::strings or By::strings",
            Role::KeyTable => "Sort::key_table",
            Role::RunKeys(0) | Role::RunOffsets | Role::CountOut => "Sort::runs",
            Role::RunKeys(_) => "Sort::runs and Sort::then_by, within any Sort::runs_by",
            Role::RunNumbers => "Sort::run_numbers",
            _ => return None,
        })
    }
}
