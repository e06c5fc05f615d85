//! The sorts within a workgroup, as WGSL for the user's own kernel.

use crate::api::custom::compiler;
use crate::api::error::{Error, ErrorKind, Result, ensure};
use crate::api::sort::Sort;
use crate::job::{Job, Word};
use crate::kernels::wgsl;
use crate::policy::{Policy, Shape};

pub(crate) fn workgroup_wgsl(sort: &Sort, policy: &Policy, threads: u32, prefix: &str) -> Result<String> {
    sort.check()?;
    let is_name = prefix.starts_with(|c: char| c.is_ascii_alphabetic())
        && prefix.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    ensure!(
        is_name && !prefix.contains("__"),
        InvalidSort,
        "`{prefix}` cannot start a WGSL name: use letters, digits and single underscores"
    );
    let most = policy.device.max_threads();
    ensure!(
        threads <= most,
        Limit,
        "{threads} threads are more than the device's max_compute_invocations_per_workgroup, {most}"
    );
    let (by, keys) = (&sort.keys[0], sort.length());
    let mut plain = Sort::new(by.key, keys);
    plain.keys[0] = by.clone();
    ensure!(
        *sort == plain && by.key.size() == 4 && by.is_plain_number(),
        InvalidSort,
        "a workgroup cannot sort {sort}: it takes one array of u32, i32 or f32 keys and their order"
    );
    ensure!(
        threads.is_power_of_two() && keys.is_power_of_two() && (1..=64).contains(&(keys / threads as usize)),
        InvalidSort,
        "{threads} threads cannot share {keys} keys: both must be powers of two, with 1 to 64 keys a thread"
    );

    let shape =
        Shape { threads, items: (keys / threads as usize) as u32, lanes: policy.lanes().min(threads) };
    let kernel = wgsl::WorkgroupExport { key_alias: format!("alias Key = {};", by.key).into() };
    let step = Job::new(sort, policy)
        .step("", kernel, shape, 1)
        .with(Word::of(by)[0])
        .with(wgsl::WorkgroupItem { words: 2, comparison: false })
        .link();
    step.check(&policy.device.limits)?;
    let wgsl = compiler::export(&step.call.standalone(), prefix)
        .map_err(|cause| Error::new(ErrorKind::InvalidSort, cause))?;
    Ok(step.call.kernel.directives(policy.device.is_browser()) + &wgsl)
}
