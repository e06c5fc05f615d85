//! Sorts one array that is longer than a binding, in pieces of half a binding.
//!
//! Each round sorts every other pair of neighbouring pieces together, and as many rounds as there are pieces sort them
//! all. Every step is a stable sort of neighbours, so the whole is stable, in whatever order the caller has described.

use std::fmt;

use super::buffers::Buffers;
use super::sorter::{Plan, Sorter};
use super::transfer::Transfer;
use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};
use crate::api::operation::Task;
use crate::api::slices::Bytes;
use crate::api::sort::{Count, Sort};

/// The time grows with the square of their number.
const MOST_PIECES: usize = 256;

pub(super) struct Pieces<'a> {
    whole: &'a Sort,
    /// The items in a piece, which make whole words at any size.
    length: usize,
    /// Of two pieces in place, with any indices as the last values.
    pair: Plan,
}

impl<'a> Pieces<'a> {
    /// None unless it is a sort that needs them, and can have them.
    pub fn plan(sorter: &Sorter, task: Task<'a>) -> Result<Option<Self>> {
        let Task::Sort(whole) = task else { return Ok(None) };
        whole.check()?;
        let sizes = whole.columns().into_iter().map(|column| column.size).chain([4, whole.keys[0].size()]);
        let most = sorter.engine.context.capabilities.max_binding().0 as usize / sizes.max().unwrap_or(4);
        let (items, length) = (whole.length(), most / 8 * 4);
        let is_plain = whole.is_one_array() && !whole.finds_runs() && whole.bitmaps().is_empty();
        if items <= most || length == 0 || !is_plain {
            return Ok(None);
        }
        let longest = length.saturating_mul(MOST_PIECES).min(u32::MAX as usize);
        ensure!(
            items <= longest,
            Limit,
            "{items} items are more than the {longest} that this device sorts in pieces: sort fewer"
        );

        let mut pair = if whole.indices { whole.clone().values::<u32>() } else { whole.clone() };
        (pair.shape, pair.count, pair.top, pair.only_dense) = (vec![2 * length], Count::Cpu, None, false);
        (pair.moves_keys, pair.indices, pair.outputs) = (true, false, false);
        Ok(Some(Self { whole, length, pair: sorter.plan(pair)? }))
    }

    /// Returns the role that each download belongs to. Those of one role lie end to end.
    pub fn record(&self, transfer: &mut Transfer<'_>, slices: &[(Need, Bytes<'_>)]) -> Result<Vec<Role>> {
        let (items, columns) = (self.whole.length(), self.pair.sort().columns());
        let given = |role| {
            slices
                .iter()
                .find(|(need, _)| need.role == role)
                .map(|(need, slice)| &slice[..need.bytes as usize])
        };
        let positions: Vec<u32> = (0..if self.whole.indices { items as u32 } else { 0 }).collect();
        let (mut pieces, mut bound) = (Vec::new(), Vec::new());
        for column in &columns {
            let bytes = given(column.input).unwrap_or(bytemuck::cast_slice(&positions));
            let uploads = bytes.chunks(self.length * column.size).map(|piece| transfer.upload(piece));
            pieces.push(uploads.collect::<Result<Vec<_>>>()?);
            bound.push((column.input, transfer.blank((2 * self.length * column.size) as u64)));
        }
        bound.extend(
            given(Role::Uniform)
                .map(|bytes| transfer.upload(bytes))
                .transpose()?
                .map(|it| (Role::Uniform, it)),
        );
        let mut sort = self
            .pair
            .bind(Buffers(bound.iter().map(|(role, buffer)| (*role, buffer.slice(..))).collect()))?;

        let count = items.div_ceil(self.length);
        // How many of the first `end` items lie in this piece.
        let within = |piece: usize, end: usize| end.saturating_sub(piece * self.length).min(self.length);
        for first in (0..count).flat_map(|round| (round % 2..count - 1).step_by(2)) {
            let copy = |transfer: &mut Transfer<'_>, is_back: bool| {
                for ((column, own), (_, pair)) in columns.iter().zip(&pieces).zip(&bound) {
                    for half in 0..2 {
                        let mut ends =
                            [(&own[first + half], 0), (pair, (half * self.length * column.size) as u64)];
                        ends.rotate_left(is_back.into());
                        transfer.copy(ends[0], ends[1], (within(first + half, items) * column.size) as u64);
                    }
                }
            };
            copy(transfer, false);
            sort.set_count(self.length + within(first + 1, items))?;
            sort.record(transfer.encoder_for_a_sort());
            copy(transfer, true);
        }

        let outputs =
            self.whole.columns().into_iter().map(|column| column.output).chain([Some(Role::Indices)]);
        let (kept, mut roles) = (self.whole.kept(), Vec::new());
        for ((column, own), output) in columns.iter().zip(&pieces).zip(outputs) {
            for (role, piece) in output.into_iter().cycle().zip(0..kept.div_ceil(self.length)) {
                transfer.download(&own[piece], (within(piece, kept) * column.size) as u64);
                roles.push(role);
            }
        }
        Ok(roles)
    }
}

impl fmt::Display for Pieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { whole, length, pair } = self;
        write!(
            f,
            "{whole}; in {} pieces, of which two at a time are sorted as\n{pair}",
            whole.length().div_ceil(*length)
        )
    }
}
