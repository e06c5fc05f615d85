//! One case's buffers, with the output that each run must leave in them.

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use wgsort::wgpu::{Buffer, CommandEncoder, ComputePass};
use wgsort::{Algorithm, BoundSort, Buffers, Plan};

use super::Overrides;
use super::cases::{Case, Payload};
use super::timer::Timer;
use crate::conformance::reference::expect_equal;
use crate::conformance::run::{download, upload};

pub struct Trial<'a> {
    case: &'a Case,
    timer: &'a Timer,
    pub keys: Vec<u32>,
    pub order: Vec<u32>,
    /// The keys, and then the payload if there is one.
    arrays: Vec<Array>,
    offsets: Option<Buffer>,
}

struct Array {
    name: &'static str,
    unsorted: Buffer,
    live: Buffer,
    expected: Vec<u32>,
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, timer: &'a Timer) -> Self {
        let len = case.layout.extent();
        let keys = case.data.keys(case.order.key, len, 1);
        let arrangement = case.order.arrange(&keys, case.layout.lines(len));
        let positions: Vec<_> = (0..len as u32).collect();
        let order = arrangement.items(&positions, &positions);
        let offsets = case.layout.offsets().map(|offsets| upload(&timer.gpu, &offsets));
        let array = |name, words: &[u32], expected| Array {
            name,
            unsorted: upload(&timer.gpu, words),
            live: upload(&timer.gpu, words),
            expected,
        };
        let mut arrays = vec![array("keys", &keys, arrangement.items(&keys, &keys))];
        match case.payload {
            Payload::None => {}
            Payload::Values => arrays.push(array("values", &positions, order.clone())),
            Payload::Indices => arrays.push(array("indices", &keys, arrangement.indices(&keys))),
        }
        Self { case, timer, keys, order, arrays, offsets }
    }

    /// A plan for each tuning. Binding them once, side by side, compiles their pipelines.
    pub fn compile(&self, tunings: &[Overrides], algorithm: Algorithm) -> Result<Vec<Plan>> {
        let compile = |overrides: &Overrides| {
            let sorter = self.timer.gpu.sorter().clone();
            let sorter =
                overrides.iter().fold(sorter, |sorter, (name, value)| sorter.with_tuning(name, *value));
            let plan = sorter.plan(self.case.sort().algorithm(algorithm))?;
            self.bind(&plan)?;
            Ok(plan)
        };
        tunings.par_iter().map(compile).collect()
    }

    /// The median microseconds of the whole sort.
    pub fn time(&self, plan: &Plan) -> Result<f64> {
        Ok(self.time_parts(&[self.bind(plan)?])?[0])
    }

    /// The median microseconds of each dispatch, in a pass of its own.
    pub fn profile(&self, plan: &Plan) -> Result<Vec<(String, f64)>> {
        let (labels, parts): (Vec<_>, Vec<_>) = self.bind(plan)?.split().unzip();
        Ok(labels.into_iter().zip(self.time_parts(&parts)?).collect())
    }

    fn bind(&self, plan: &Plan) -> Result<BoundSort> {
        let live = |nth: usize| self.arrays[nth].live.slice(..);
        let buffers = self
            .offsets
            .iter()
            .fold(Buffers::keys(live(0)), |buffers, offsets| buffers.offsets(offsets.slice(..)));
        Ok(plan.bind(match self.case.payload {
            Payload::None => buffers,
            Payload::Values => buffers.values(live(1)),
            Payload::Indices => buffers.indices(live(1)),
        })?)
    }

    fn time_parts(&self, parts: &[BoundSort]) -> Result<Vec<f64>> {
        let restore = |encoder: &mut CommandEncoder| {
            for array in &self.arrays {
                encoder.copy_buffer_to_buffer(&array.unsorted, 0, &array.live, 0, None);
            }
        };
        let passes: Vec<_> =
            parts.iter().map(|part| |pass: &mut ComputePass<'_>| part.record_in_pass(pass)).collect();
        let micros = self.timer.time(restore, &passes)?;
        for array in &self.arrays {
            let actual = download(&self.timer.gpu, &array.live).map_err(|error| anyhow!(error))?;
            expect_equal(array.name, &actual, &array.expected)
                .map_err(|wrong| anyhow!("wrong output in {wrong}"))?;
        }
        Ok(micros)
    }
}
