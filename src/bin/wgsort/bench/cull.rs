//! Orders the visible third of a scene's splats, back to front, in each of three ways. A case is named `WAY/LENGTH`.

use anyhow::{Result, anyhow, ensure};
use bytemuck::cast_slice;
use rayon::prelude::*;
use wgsort::wgpu::{self, Buffer, CommandEncoder, ComputePass};
use wgsort::{BoundSort, Buffers, Compact, Key, Sort, Sorter};

use super::cases::parse_length;
use super::timer::Timer;
use crate::conformance::reference::expect_equal;
use crate::conformance::run::{download, upload};
use crate::kernel::Kernel;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// `Sort::cull`.
    InTheSort,
    /// A kernel that writes flags and depths, a compaction, and a sort.
    ByCompaction,
    /// A kernel that appends by an atomic counter, and a sort. The order of equal depths then differs from run to run.
    ByAppending,
}

const WAYS: [(&str, Way); 3] = [
    ("cull", Way::InTheSort),
    ("cull-by-compaction", Way::ByCompaction),
    ("cull-by-appending", Way::ByAppending),
];

/// A splat is a position and a radius. The camera looks along z.
const VIEW: &str = "
    fn keep(splat: vec4f) -> bool { return abs(splat.x) < 1.0 / 3.0 + splat.w; }
    fn key(splat: vec4f) -> f32 { return splat.z; }";

pub struct Case {
    pub name: String,
    way: Way,
    pub len: usize,
}

pub fn parse(name: &str) -> Option<Case> {
    let (way, len) = name.split_once('/')?;
    let &(_, way) = WAYS.iter().find(|(known, _)| *known == way)?;
    Some(Case { name: name.into(), way, len: parse_length(len)? })
}

type Pass = (String, Box<dyn Fn(&mut ComputePass<'_>)>);

pub struct Trial<'a> {
    case: &'a Case,
    timer: &'a Timer,
    splats: Buffer,
    order: Buffer,
    visible: Buffer,
    depths: Vec<f32>,
    expected: Vec<u32>,
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, timer: &'a Timer, scene: &[f32]) -> Result<Self> {
        let (gpu, mut rng) = (&timer.gpu, fastrand::Rng::with_seed(1));
        ensure!(case.len <= gpu.sorter().max_capacity(Key::U32) / 4, "it is too large for this device");
        // No splat lies so near the edge of the view that rounding could matter.
        let mut splat = |_| {
            let depth = scene[rng.usize(..scene.len())] + rng.f32() / 100.0;
            [[-0.8, 0.0, 0.8][rng.usize(..3)] + rng.f32() / 8.0, rng.f32(), depth, 0.01]
        };
        let splats: Vec<[f32; 4]> = (0..case.len).map(&mut splat).collect();
        let depths: Vec<f32> = splats.iter().map(|splat| splat[2]).collect();
        let mut expected: Vec<u32> =
            (0..case.len as u32).filter(|&nth| splats[nth as usize][0].abs() < 0.5).collect();
        expected.par_sort_by(|&a, &b| depths[b as usize].total_cmp(&depths[a as usize]));
        let [order, visible] = [case.len, 1].map(|words| upload(gpu, &vec![0_u32; words]));
        Ok(Self { case, timer, splats: upload(gpu, &splats), order, visible, depths, expected })
    }

    /// Each dispatch, with its label.
    pub fn passes(&self, sorter: &Sorter) -> Result<Vec<Pass>> {
        let (gpu, len) = (&self.timer.gpu, self.case.len);
        let (order, visible) = (self.order.slice(..), self.visible.slice(..));
        let back_to_front = Sort::new(Key::F32, len).descending();
        if self.case.way == Way::InTheSort {
            let plan = sorter.plan(back_to_front.key_function(VIEW).cull().leave_keys().indices())?;
            return Ok(split(
                plan.bind(Buffers::keys(self.splats.slice(..)).indices(order).survivors(visible))?,
            ));
        }

        let [flags, depths, packed] = [(); 3].map(|()| upload(gpu, &vec![0_u32; len]));
        let (own, buffers) = match self.case.way {
            Way::ByCompaction => (include_str!("cull_flags.wgsl"), vec![&self.splats, &depths, &flags]),
            _ => (include_str!("cull_append.wgsl"), vec![&self.splats, &packed, &self.order, &self.visible]),
        };
        let source = wgpu::ShaderSource::Wgsl([VIEW, own].concat().into());
        let kernel =
            Kernel::new(gpu.device(), wgpu::ShaderModuleDescriptor { label: None, source }, &buffers);
        let mut passes: Vec<Pass> =
            vec![("cull".into(), Box::new(move |pass| kernel.dispatch(pass, len.div_ceil(1024) as u32)))];
        if self.case.way == Way::ByCompaction {
            let plan =
                sorter.plan_operation(Compact::new(Key::U32, len).values::<f32>().outputs().indices())?;
            let buffers = Buffers::new().flags(flags.slice(..)).values(depths.slice(..));
            passes.extend(split(
                plan.bind(buffers.values_out(packed.slice(..)).indices(order).count_out(visible))?,
            ));
        }
        let plan = sorter.plan(back_to_front.values::<u32>().gpu_count())?;
        passes.extend(split(plan.bind(Buffers::keys(packed.slice(..)).values(order).count(visible))?));
        Ok(passes)
    }

    /// The median microseconds of each group of dispatches, in a pass of its own.
    pub fn time(&self, groups: &[&[Pass]]) -> Result<Vec<f64>> {
        let restore = |encoder: &mut CommandEncoder| {
            [&self.order, &self.visible].iter().for_each(|output| encoder.clear_buffer(output, 0, None));
        };
        let record =
            |&group| move |pass: &mut ComputePass<'_>| <[Pass]>::iter(group).for_each(|(_, step)| step(pass));
        let micros = self.timer.time(restore, &Vec::from_iter(groups.iter().map(record)))?;

        let read = |buffer| download::<u32>(&self.timer.gpu, buffer).map_err(|error| anyhow!(error));
        let mut order = read(&self.order)?;
        order.truncate(read(&self.visible)?[0] as usize);
        if self.case.way == Way::ByAppending {
            let depth = |&nth: &u32| self.depths.get(nth as usize);
            order.chunk_by_mut(|a, b| depth(a) == depth(b)).for_each(<[u32]>::sort_unstable);
        }
        expect_equal("the order", 4, cast_slice(&order), cast_slice(&self.expected))
            .map_err(|wrong| anyhow!("wrong output in {wrong}"))?;
        Ok(micros)
    }
}

fn split(sort: BoundSort) -> Vec<Pass> {
    let pass = |(label, step): (String, BoundSort)| -> Pass {
        (label, Box::new(move |pass| step.record_in_pass(pass)))
    };
    sort.__split().map(pass).collect()
}
