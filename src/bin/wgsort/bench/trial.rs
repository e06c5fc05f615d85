//! One case's buffers, with the output that each run must leave in them.

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use wgsort::wgpu::{Backend, Buffer, CommandEncoder, ComputePass};
use wgsort::{Algorithm, BoundSort, Error, Gpu, Plan};

use super::cases::{Case, Payload};
use super::options::{Array, Table, WithOption};
use super::timer::Timer;
use crate::conformance::case::Count;
use crate::conformance::data::pack;
use crate::conformance::reference::{Arrangement, Columns, expect_equal};
use crate::conformance::run::{download, named_buffers, upload};
use crate::tuning::Tuning;

pub struct Trial<'a> {
    pub case: &'a Case,
    pub timer: &'a Timer,
    pub keys: Vec<u8>,
    pub arrangement: Arrangement,
    pub output_items: usize,
    outputs: Vec<Output>,
    /// What the sort only reads, each with its name in `Buffers`.
    inputs: Vec<(&'static str, Buffer)>,
}

struct Output {
    /// Its name in `Buffers`.
    role: &'static str,
    item: usize,
    before: Buffer,
    live: Buffer,
    expected: Vec<u8>,
}

impl Output {
    fn new(gpu: &Gpu, role: &'static str, item: usize, before: &[u8], expected: Vec<u8>) -> Self {
        Self { role, item, before: upload(gpu, before), live: upload(gpu, before), expected }
    }
}

/// Names the first item that differs from the CPU's sort.
#[derive(Debug)]
pub struct WrongOutput(String);

impl std::fmt::Display for WrongOutput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "wrong output in {}", self.0)
    }
}

/// The bytes of items of so many words, which count up from the item's own position.
pub fn positions(len: usize, words: usize) -> Vec<u8> {
    (0..len as u32)
        .flat_map(|position| position..position + words as u32)
        .flat_map(u32::to_le_bytes)
        .collect()
}

fn bitmap(bits: &[bool]) -> Vec<u8> {
    bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, timer: &'a Timer, scene: &[f32]) -> Result<Self> {
        if let Some(option) = case.option {
            return Ok(Self::with_option(case, option, timer));
        }
        let (gpu, key, len) = (&timer.gpu, case.order.key, case.layout.extent());
        let columns = Columns(vec![(case.order.clone(), case.keys(scene)?)]);
        let keys = pack(key, columns.0[0].1.iter().copied());
        let lines = case.layout.first_lines(case.count.most(), case.line_count.most());
        let (output_lines, output_items) = case.layout.outputs(&lines, case.top);
        let arrangement = columns.arrange(lines, output_lines, case.nth);

        let blank = |item: usize| vec![0xff; output_items * item];
        let output = |role, item, before: &[u8], expected| Output::new(gpu, role, item, before, expected);
        let sorted = |role, item, input: &[u8]| {
            // A top-k has k places for each segment, however short.
            let mut before = input.to_vec();
            before.resize(output_items * item, 0);
            output(role, item, &before, arrangement.items(item, input, before.clone()))
        };
        let (part, parts) = case.parts();
        let part_of_each =
            |later: usize| pack(part, columns.0[0].1.iter().map(|key| key >> (8 * part.size() * later)));
        let (sorted_keys, payload): (Vec<_>, _) = rayon::join(
            || match parts {
                1 => vec![sorted(if case.top.is_some() { "keys_out" } else { "keys" }, key.size(), &keys)],
                _ => (0..parts)
                    .rev()
                    .zip(["keys", "then_by", "then_by", "then_by"])
                    .map(|(later, role)| sorted(role, part.size(), &part_of_each(later)))
                    .collect(),
            },
            || match case.payload {
                Payload::None => None,
                Payload::Values(words) => Some(sorted("values", 4 * words, &positions(len, words))),
                Payload::Indices => Some(output("indices", 4, &blank(4), arrangement.indices(blank(4)))),
            },
        );
        let outputs = sorted_keys.into_iter().chain(payload).collect();
        let input = case.top.map(|_| ("keys", upload(gpu, &keys)));
        let counts = [("count", case.count), ("line_count", case.line_count)];
        let counts = counts.into_iter().filter_map(|(role, count)| Some((role, vec![count.on_gpu()?])));
        let words = case.layout.bounds().into_iter().chain(counts);
        let inputs = words.map(|(role, words)| (role, upload(gpu, &words))).chain(input).collect();
        Ok(Self { case, timer, keys, arrangement, output_items, outputs, inputs })
    }

    fn with_option(case: &'a Case, option: WithOption, timer: &'a Timer) -> Self {
        let (gpu, len) = (&timer.gpu, case.layout.extent());
        let Table { arrays, validity, uniform, order } = option.table(len);
        let indices = bytemuck::pod_collect_to_vec(&order);
        let mut outputs = vec![Output::new(gpu, "indices", 4, &vec![0xff; 4 * len], indices)];
        let mut inputs = Vec::from_iter(uniform.map(|uniform| ("uniform", upload(gpu, &uniform))));
        let mut add = |role, item, before: &[u8], sorted: &dyn Fn() -> Vec<u8>| match option.moves_keys {
            true => outputs.push(Output::new(gpu, role, item, before, sorted())),
            false => inputs.push((role, upload(gpu, before))),
        };
        for &Array { role, item, ref bytes } in &arrays {
            let sorted = || {
                let mut sorted = vec![0; bytes.len()];
                let moves = sorted.par_chunks_mut(item).zip(&order);
                moves.for_each(|(to, &from)| to.copy_from_slice(&bytes[from as usize * item..][..item]));
                sorted
            };
            add(role, item, bytes, &sorted);
        }
        if let Some(validity) = validity {
            let sorted = || bitmap(&Vec::from_iter(order.iter().map(|&from| validity[from as usize])));
            add("validity", 1, &bitmap(&validity), &sorted);
        }
        let keys = arrays.into_iter().next().map(|array| array.bytes).unwrap_or_default();
        Self {
            case,
            timer,
            keys,
            arrangement: Arrangement::of_one_array(order),
            output_items: len,
            outputs,
            inputs,
        }
    }

    /// A plan for each tuning. Binding them once, side by side, compiles their pipelines.
    pub fn compile(&self, tunings: &[Tuning], algorithm: Algorithm) -> Vec<Result<Plan, Error>> {
        let compile = |tuning: &Tuning| {
            let plan = tuning.apply(self.timer.gpu.sorter()).plan(self.case.sort().algorithm(algorithm))?;
            self.bind(&plan)?;
            Ok(plan)
        };
        match self.timer.gpu.device().adapter_info().backend {
            // It compiles one shader at a time, and a thread that waits long for its turn panics.
            Backend::Gl => tunings.iter().map(compile).collect(),
            _ => tunings.par_iter().map(compile).collect(),
        }
    }

    /// The median microseconds of the whole sort.
    pub fn time(&self, plan: &Plan) -> Result<f64> {
        Ok(self.time_parts(&[self.bind(plan)?])?[0])
    }

    /// The median microseconds of each dispatch, in a pass of its own.
    pub fn profile(&self, plan: &Plan) -> Result<Vec<(String, f64)>> {
        let (labels, parts): (Vec<_>, Vec<_>) = self.bind(plan)?.__split().unzip();
        Ok(labels.into_iter().zip(self.time_parts(&parts)?).collect())
    }

    fn bind(&self, plan: &Plan) -> Result<BoundSort, Error> {
        let outputs = self.outputs.iter().map(|output| (output.role, output.live.slice(..)));
        let inputs = self.inputs.iter().map(|(role, input)| (*role, input.slice(..)));
        let mut bound = plan.bind(named_buffers(outputs.chain(inputs)))?;
        if let Count::Cpu(count) = self.case.count {
            bound.set_count(count as usize)?;
        }
        Ok(bound)
    }

    fn time_parts(&self, parts: &[BoundSort]) -> Result<Vec<f64>> {
        let restore = |encoder: &mut CommandEncoder| {
            for array in &self.outputs {
                encoder.copy_buffer_to_buffer(&array.before, 0, &array.live, 0, None);
            }
        };
        let passes: Vec<_> =
            parts.iter().map(|part| |pass: &mut ComputePass<'_>| part.record_in_pass(pass)).collect();
        let micros = self.timer.time(restore, &passes)?;
        for array in &self.outputs {
            let actual = download(&self.timer.gpu, &array.live).map_err(|error| anyhow!(error))?;
            expect_equal(array.role, array.item, &actual[..array.expected.len()], &array.expected)
                .map_err(|wrong| anyhow!(WrongOutput(wrong)))?;
        }
        Ok(micros)
    }
}
