//! The draw from each row's sorted weights and their running sums, in three searches.

use wgsort::wgpu::{Buffer, ComputePass, Device};
use wgsort::{BoundSort, Buffers, Key, Search, Sort, Sorter};

use crate::common::{self, Kernel};

pub struct Draw {
    rows: usize,
    count_allowed: BoundSort,
    /// The first finds the last rank of the top p, and the second a rank up to that.
    stages: [(Kernel, BoundSort); 2],
    look_up: Kernel,
    /// A token for each row.
    pub drawn: Buffer,
}

impl Draw {
    /// The weights fall along each row, and the first is above zero. A row has one `top_p`, and one `luck` below 1.
    pub fn new(
        device: &Device,
        sorter: &Sorter,
        [rows, vocabulary]: [usize; 2],
        [weights, sums, tokens, top_p, luck]: [&Buffer; 5],
    ) -> common::Result<Self> {
        let [zeros, allowed, goals, ranks, drawn] = ["zeros", "allowed", "goals", "ranks", "drawn"]
            .map(|label| common::zeros::<u32>(device, label, rows));
        let search = |order, keys: &Buffer, queries: &Buffer, bounds: &Buffer| {
            let buffers = Buffers::keys(keys.slice(..)).queries(queries.slice(..)).indices(bounds.slice(..));
            sorter.plan_operation(Search::new(order, 1))?.bind(buffers)
        };
        let kernel = |wgsl, buffers: &[&Buffer]| {
            Kernel::new(device, &format!("const VOCABULARY = {vocabulary}; {wgsl}"), buffers)
        };
        let rising = || Sort::tensor(Key::F32, &[rows, vocabulary]);
        let aim = |up_to, share| kernel(include_str!("aim.wgsl"), &[sums, &allowed, up_to, share, &goals]);
        Ok(Self {
            rows,
            count_allowed: search(rising().descending(), weights, &zeros, &allowed)?,
            stages: [
                (aim(&allowed, top_p), search(rising(), sums, &goals, &ranks)?),
                (aim(&ranks, luck), search(rising(), sums, &goals, &ranks)?),
            ],
            look_up: kernel(include_str!("draw.wgsl"), &[tokens, &allowed, &ranks, &drawn]),
            drawn,
        })
    }

    pub fn record_in_pass(&self, pass: &mut ComputePass<'_>) {
        self.count_allowed.record_in_pass(pass);
        for (aim, search) in &self.stages {
            aim.set(pass).dispatch_workgroups(self.rows as u32, 1, 1);
            search.record_in_pass(pass);
        }
        self.look_up.set(pass).dispatch_workgroups(self.rows as u32, 1, 1);
    }
}
