//! The steps around a sort, on `u32`. A case is named `STEP/LENGTH`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use bytemuck::cast_slice;
use serde_json::{Value, json};
use wgsort::wgpu::{Buffer, CommandEncoder, ComputePass};
use wgsort::{BoundSort, Buffers, Compact, Error, Key, Reduce, Scan, Sort, Sorter};

use super::cases::parse_length;
use super::moves::Move;
use super::sides::Sides;
use super::timer::Timer;
use crate::conformance::reference::expect_equal;
use crate::conformance::run::{download, upload};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    ExclusiveSum,
    KeepHalf,
    Runs,
    SumByKey,
    SumSegments {
        is_uneven: bool,
    },
    /// Its indices are the keys.
    Move(Move),
    Sides(Sides),
}

/// `around` stands for so many of the first, which CUB is raced on.
const RACED_KINDS: usize = 4;
const KINDS: [(&str, Kind); 6] = [
    ("exclusive-sum", Kind::ExclusiveSum),
    ("keep-half", Kind::KeepHalf),
    ("runs", Kind::Runs),
    ("sum-by-key", Kind::SumByKey),
    ("sum-segments", Kind::SumSegments { is_uneven: false }),
    ("sum-uneven-segments", Kind::SumSegments { is_uneven: true }),
];

/// Runs have 1 to this many keys, evenly drawn.
const LONGEST_RUN: usize = 31;

pub struct Step {
    pub name: String,
    kind: Kind,
    pub len: usize,
}

impl Step {
    /// The words of its values.
    fn words(&self) -> usize {
        match self.kind {
            Kind::Move(kind) => self.len.saturating_mul(kind.words),
            Kind::Sides(kind) => self.len.saturating_mul(kind.key.size() / 4),
            _ => self.len,
        }
    }
}

/// The cases that `around` or a whole name stands for.
pub fn select(filter: &str) -> Vec<Step> {
    let parse = |name: &str| {
        let (kind, len) = name.split_once('/')?;
        let known = KINDS.iter().find(|(known, _)| *known == kind).map(|&(_, kind)| kind);
        let kind = known.or(Move::parse(kind).map(Kind::Move)).or(Sides::parse(kind).map(Kind::Sides))?;
        Some(Step { name: name.into(), kind, len: parse_length(len)? })
    };
    let all =
        KINDS[..RACED_KINDS].iter().flat_map(|(kind, _)| ["2^20", "2^24"].map(|len| format!("{kind}/{len}")));
    if filter == "around" {
        all.filter_map(|name| parse(&name)).collect()
    } else {
        Vec::from_iter(parse(filter))
    }
}

struct Inputs {
    keys: Vec<u32>,
    values: Vec<u32>,
    flags: Vec<u8>,
    /// Those of the keys' runs. Uneven ones give the first half of the items to one, and leave the others there empty.
    offsets: Vec<u32>,
}

impl Inputs {
    fn new(step @ &Step { kind, len, .. }: &Step) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        if let Kind::Sides(kind) = kind {
            let [keys, values] = kind.inputs(len, &mut rng);
            return Self { keys, values, flags: vec![0], offsets: (0..=len as u32).collect() };
        }
        if let Kind::Move(kind) = kind {
            let (keys, values) = (kind.indices(len, &mut rng), (0..step.words() as u32).collect());
            return Self { keys, values, flags: vec![0], offsets: vec![0] };
        }
        let keys: Vec<u32> =
            (0..).flat_map(|key| std::iter::repeat_n(key, rng.usize(1..=LONGEST_RUN))).take(len).collect();
        let (values, flags) = (0..len).map(|_| (rng.u32(..), u8::from(rng.bool()))).unzip();
        let merged = if kind == (Kind::SumSegments { is_uneven: true }) { len / 2 } else { 0 };
        let ends = keys.chunk_by(u32::eq).scan(0, |end, run| {
            *end += run.len();
            Some(merged.max(*end) as u32)
        });
        let offsets = [0].into_iter().chain(ends).collect();
        Self { keys, values, flags, offsets }
    }

    fn named(&self) -> [(&'static str, &[u8]); 3] {
        [("keys", cast_slice(&self.keys)), ("values", cast_slice(&self.values)), ("flags", &self.flags)]
    }

    /// What each output starts with.
    fn expected(&self, kind: Kind) -> Vec<(&'static str, Vec<u32>)> {
        let Self { keys, values, flags, offsets } = self;
        let sum = |ends: &[u32]| {
            values[ends[0] as usize..ends[1] as usize].iter().copied().fold(0, u32::wrapping_add)
        };
        let sums = || ("values_out", offsets.windows(2).map(sum).collect());
        match kind {
            Kind::ExclusiveSum => {
                let before = |sum: &mut u32, &value| Some(std::mem::replace(sum, sum.wrapping_add(value)));
                vec![("values_out", values.iter().scan(0, before).collect())]
            }
            Kind::KeepHalf => {
                let kept: Vec<_> = values
                    .iter()
                    .zip(flags)
                    .filter(|(_, flag)| **flag != 0)
                    .map(|(value, _)| *value)
                    .collect();
                vec![("count_out", vec![kept.len() as u32]), ("values_out", kept)]
            }
            Kind::Runs | Kind::SumByKey => {
                let distinct: Vec<_> = keys.chunk_by(u32::eq).map(|run| run[0]).collect();
                let of_each = if kind == Kind::Runs { ("run_offsets", offsets.clone()) } else { sums() };
                vec![("count_out", vec![distinct.len() as u32]), ("run_keys", distinct), of_each]
            }
            Kind::SumSegments { .. } => vec![sums()],
            Kind::Sides(kind) => kind.expected(keys, values),
            Kind::Move(kind) => vec![("values_out", kind.expected(keys, values))],
        }
    }
}

pub struct Trial<'a> {
    step: &'a Step,
    timer: &'a Timer,
    inputs: Inputs,
    buffers: HashMap<&'static str, Buffer>,
    expected: Vec<(&'static str, Vec<u32>)>,
    /// Every output is reset to this before each run.
    blank: Buffer,
}

impl<'a> Trial<'a> {
    pub fn new(step: &'a Step, timer: &'a Timer) -> Result<Self> {
        let gpu = &timer.gpu;
        // The runs' offsets are one more.
        ensure!(step.words() < gpu.sorter().max_capacity(Key::U32), "it is too large for this device");
        let (inputs, blank) = (Inputs::new(step), || upload(gpu, &vec![u32::MAX; step.words() + 1]));
        let expected = inputs.expected(step.kind);
        let given = inputs.named().map(|(name, bytes)| (name, upload(gpu, bytes)));
        let given = given.into_iter().chain([("offsets", upload(gpu, &inputs.offsets))]);
        let buffers = given.chain(expected.iter().map(|&(name, _)| (name, blank()))).collect();
        Ok(Self { step, timer, inputs, buffers, expected, blank: blank() })
    }

    /// Writes the inputs into the folder, and returns the case's row of JSON, which names their files.
    pub fn describe(&self, folder: Option<&Path>, number: usize) -> Result<Value> {
        let mut row = json!({ "name": self.step.name });
        for (folder, (name, bytes)) in folder.into_iter().cycle().zip(self.inputs.named()) {
            row[format!("{name}_file")] =
                super::export(folder, &format!("step-{number}.{name}"), bytes)?.into();
        }
        Ok(row)
    }

    pub fn bind(&'a self, sorter: &Sorter) -> Result<BoundSort, Error> {
        let (len, whole) = (self.step.len, |name| self.buffers[name].slice(..));
        let with_values =
            |buffers: Buffers<'a>| buffers.values(whole("values")).values_out(whole("values_out"));
        let runs = || Buffers::keys(whole("keys")).run_keys(whole("run_keys")).count_out(whole("count_out"));
        match self.step.kind {
            Kind::ExclusiveSum => {
                sorter.plan_operation(Scan::new(Key::U32, len).outputs())?.bind(with_values(Buffers::new()))
            }
            Kind::Sides(kind) => kind.bind(sorter, len, |name| &self.buffers[name]),
            Kind::Move(kind) => kind.bind(sorter, len, with_values(Buffers::new().indices(whole("keys")))),
            Kind::KeepHalf => {
                let plan = sorter.plan_operation(Compact::new(Key::Bool, len).values::<u32>().outputs())?;
                plan.bind(with_values(Buffers::new().flags(whole("flags")).count_out(whole("count_out"))))
            }
            Kind::Runs => {
                let plan = sorter.plan(Sort::new(Key::U32, len).already_sorted().runs(len))?;
                plan.bind(runs().run_offsets(whole("run_offsets")))
            }
            Kind::SumByKey => sorter
                .plan_operation(Reduce::new(Key::U32, len).by_key(Key::U32, len))?
                .bind(with_values(runs())),
            Kind::SumSegments { .. } => sorter
                .plan_operation(Reduce::new(Key::U32, len).segments(self.inputs.offsets.len() - 1))?
                .bind(with_values(Buffers::new().offsets(whole("offsets")))),
        }
    }

    /// The median microseconds of each step, in a pass of its own.
    pub fn time(&self, steps: &[BoundSort]) -> Result<Vec<f64>> {
        let restore = |encoder: &mut CommandEncoder| {
            for (name, words) in &self.expected {
                encoder.copy_buffer_to_buffer(&self.blank, 0, &self.buffers[name], 0, 4 * words.len() as u64);
            }
        };
        let passes: Vec<_> =
            steps.iter().map(|step| |pass: &mut ComputePass<'_>| step.record_in_pass(pass)).collect();
        let micros = self.timer.time(restore, &passes)?;
        for (name, words) in &self.expected {
            let actual =
                download::<u32>(&self.timer.gpu, &self.buffers[name]).map_err(|error| anyhow!(error))?;
            expect_equal(name, 4, cast_slice(&actual[..words.len()]), cast_slice(words))
                .map_err(|wrong| anyhow!("wrong output in {wrong}"))?;
        }
        Ok(micros)
    }
}
