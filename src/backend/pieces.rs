//! Sorts one array that is longer than a binding. Pieces that fit are sorted, and then all are merged at once.
//!
//! The merge is by forecasting. The pieces are cut into blocks, which enter a window in the order of
//! their first items. Once the window is sorted, at most one block of each piece can be later than an item that is still to
//! come. So its front is final, and makes room for the next blocks. Each item is sorted about three times, however many
//! pieces there are, and always by one plan, so this serves any order.

use std::fmt;

use super::bound::BoundSort;
use super::buffers::Buffers;
use super::sorter::{Plan, Sorter};
use super::transfer::Transfer;
use super::wgpu::Buffer;
use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};
use crate::api::operation::Task;
use crate::api::slices::Bytes;
use crate::api::sort::{Count, Sort};
use crate::{By, Key};

const MOST_PIECES: usize = 256;
/// So many items make whole words at any size, and a copy takes no less.
const QUAD: usize = 4;

pub(super) struct Pieces<'a> {
    whole: &'a Sort,
    cut: Cut,
    /// In place, with indices. Where ties matter, each item's position is its last key.
    window: Plan,
}

/// A piece is as long as the window.
#[derive(Clone, Copy)]
struct Cut {
    pieces: usize,
    /// Of a piece.
    blocks: usize,
    /// Its items.
    block: usize,
}

impl Cut {
    /// Half the window is then final after each sort. None if it cannot hold a quad of every block.
    fn new(pieces: usize, most_items: usize) -> Option<Self> {
        let blocks = 2 * pieces + 2;
        let block = most_items / blocks / QUAD * QUAD;
        (block >= pieces * QUAD).then_some(Self { pieces, blocks, block })
    }

    fn piece(self) -> usize {
        self.blocks * self.block
    }
}

/// The buffers of a sort that is under way.
struct Merge {
    cut: Cut,
    lanes: Vec<Lane>,
    sort: BoundSort,
}

/// One of the arrays that move.
struct Lane {
    size: usize,
    output: Option<Role>,
    pieces: Vec<Buffer>,
    window: Buffer,
}

impl<'a> Pieces<'a> {
    /// None unless it is a sort that needs them, and can have them.
    pub fn plan(sorter: &Sorter, task: Task<'a>) -> Result<Option<Self>> {
        let Task::Sort(whole) = task else { return Ok(None) };
        whole.check()?;
        let sizes = whole.columns().into_iter().map(|column| column.size).chain([4, whole.keys[0].size()]);
        let most = sorter.engine.context.capabilities.max_binding().0 as usize / sizes.max().unwrap_or(4);
        let (items, cuts) = (whole.length(), (2..=MOST_PIECES).map_while(|pieces| Cut::new(pieces, most)));
        let room = |cut: &Cut| cut.piece().saturating_mul(cut.pieces).min(u32::MAX as usize);
        let has_more =
            whole.culls || whole.has_strings() || whole.finds_runs() || !whole.bitmaps().is_empty();
        let needs_pieces = items > most && whole.is_one_array() && !whole.is_empty() && !has_more;
        let Some(longest) = cuts.clone().map(|cut| room(&cut)).max().filter(|_| needs_pieces) else {
            return Ok(None);
        };
        ensure!(
            items <= longest,
            Limit,
            "{items} items are more than the {longest} that this device sorts in pieces: sort fewer"
        );
        let cut = cuts.into_iter().find(|cut| items <= room(cut)).expect("one has room");

        let by = &whole.keys[0];
        let ties_are_alike = whole.is_bare() && by.takes_all_bits() && by.place_of_nans().is_none();
        let mut window =
            if ties_are_alike { whole.clone() } else { whole.clone().then_by(By::new(Key::U32)) };
        (window.shape, window.count, window.top, window.nth, window.only_dense) =
            (vec![cut.piece()], Count::Cpu, None, None, false);
        (window.moves_keys, window.indices, window.outputs) = (true, true, false);
        Ok(Some(Self { whole, cut, window: sorter.plan(window)? }))
    }

    /// Records it all. That takes a wait for the GPU, since the blocks' order decides which buffers to copy from.
    pub async fn record(&self, transfer: &mut Transfer<'_>, slices: &[(Need, Bytes<'_>)]) -> Result<()> {
        let (context, blocks) = (transfer.context, self.whole.length() / self.cut.block);
        let (merge, indices) = context.catch(|| self.sort_each(transfer, slices)).await?;
        let quads = transfer.read_words(&indices, blocks * QUAD).await?;
        let heads = quads.into_iter().map(|at| at as usize).filter(|at| at % QUAD == 0);
        let forecast: Vec<_> = heads.map(|at| at / QUAD).collect();
        context.catch(|| self.merge(transfer, merge, &forecast)).await
    }

    /// Sorts each piece, and then the first quads of all whole blocks. It returns the indices of that sort too.
    fn sort_each(
        &self,
        transfer: &mut Transfer<'_>,
        slices: &[(Need, Bytes<'_>)],
    ) -> Result<(Merge, Buffer)> {
        let (items, cut) = (self.whole.length(), self.cut);
        let given = |role| {
            let (need, slice) = slices.iter().find(|(need, _)| need.role == role)?;
            Some(&slice[..need.bytes as usize])
        };
        let indices = transfer.blank(4 * cut.piece() as u64);
        let (mut lanes, mut bound) = (Vec::new(), vec![(Role::Indices, indices.clone())]);
        for column in self.window.sort().columns() {
            let own = self.whole.columns().into_iter().find(|own| own.input == column.input);
            let output = own.map_or(self.whole.indices.then_some(Role::Indices), |own| own.output);
            let positions: Vec<u32> = (0..if own.is_none() { items as u32 } else { 0 }).collect();
            let bytes = given(column.input).unwrap_or(bytemuck::cast_slice(&positions));
            let pieces = bytes.chunks(cut.piece() * column.size).map(|piece| transfer.upload(piece));
            let pieces = pieces.collect::<Result<_>>()?;
            let window = transfer.blank((cut.piece() * column.size) as u64);
            bound.push((column.input, window.clone()));
            lanes.push(Lane { size: column.size, output, pieces, window });
        }
        for Need { role, .. } in self.whole.variable_needs() {
            bound.push((role, transfer.upload(given(role).unwrap_or_default())?));
        }
        let mut merge = Merge { cut, lanes, sort: self.window.bind(Buffers::of_slices(&bound, slices))? };

        for (nth, first) in (0..items).step_by(cut.piece()).enumerate() {
            let length = cut.piece().min(items - first);
            merge.load(transfer, first, 0, length);
            merge.sort(transfer, length)?;
            for Lane { size, pieces, window, .. } in &merge.lanes {
                transfer.copy((window, 0), (&pieces[nth], 0), (length * size) as u64);
            }
        }
        let blocks = items / cut.block;
        (0..blocks).for_each(|block| merge.load(transfer, block * cut.block, block * QUAD, QUAD));
        merge.sort(transfer, blocks * QUAD)?;
        Ok((merge, indices))
    }

    fn merge(&self, transfer: &mut Transfer<'_>, mut merge: Merge, forecast: &[usize]) -> Result<()> {
        let (Cut { pieces, blocks, block }, items) = (self.cut, self.whole.length());
        // The last few items make no whole block, and so start at the window's end.
        let (tail, (first, later)) = (items % block, forecast.split_at(blocks - 1));
        let held = first.len() * block + tail;
        if tail > 0 {
            merge.load(transfer, items - tail, held - tail, tail);
        }
        let (mut entering, mut later) = (first, later.chunks(first.len() - pieces));
        let mut wanted = self.whole.nth.map_or(self.whole.kept(), |nth| nth.place_in(items) + 1);
        while wanted > 0 {
            for (slot, number) in entering.iter().enumerate() {
                merge.load(transfer, number * block, slot * block, block);
            }
            merge.sort(transfer, held)?;
            entering = later.next().unwrap_or_default();
            let leaving = wanted.min(if entering.is_empty() { held } else { entering.len() * block });
            for Lane { size, output, window, .. } in merge.lanes.iter().filter(|lane| lane.output.is_some()) {
                if self.whole.nth.is_none() {
                    transfer.download(*output, window, (leaving * size) as u64);
                } else if leaving == wanted {
                    transfer.download_range(
                        *output,
                        window,
                        ((wanted - 1) * size) as u64..(wanted * size) as u64,
                    );
                }
            }
            wanted -= leaving;
        }
        Ok(())
    }
}

impl Merge {
    /// Copies items that lie in one piece to the window.
    fn load(&self, transfer: &mut Transfer<'_>, from: usize, to: usize, items: usize) {
        let (nth, from) = (from / self.cut.piece(), from % self.cut.piece());
        for Lane { size, pieces, window, .. } in &self.lanes {
            let [from, to, bytes] = [from, to, items].map(|items| (items * size) as u64);
            transfer.copy((&pieces[nth], from), (window, to), bytes);
        }
    }

    /// Each sort is submitted at once. On Metal, wgpu loses the device if too many command buffers await their submit.
    fn sort(&mut self, transfer: &mut Transfer<'_>, items: usize) -> Result<()> {
        self.sort.set_count(items)?;
        self.sort.record(&mut transfer.encoder);
        transfer.flush();
        Ok(())
    }
}

impl fmt::Display for Pieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { whole, cut, window } = self;
        write!(f, "{whole}; in {} pieces, which are sorted and then merged by\n{window}", cut.pieces)
    }
}
