//! Work that the CPU's cores can share.

use crate::api::error::Result;

#[cfg(target_family = "wasm")]
pub(super) fn side_by_side<T>(jobs: Vec<T>, _: usize, work: impl Fn(T) -> Result<()>) -> Result<()> {
    jobs.into_iter().try_for_each(work)
}

/// Does all the jobs on at most so many threads, of which this is one. The others have ended when it returns.
#[cfg(not(target_family = "wasm"))]
pub(super) fn side_by_side<T: Send>(
    jobs: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    use std::sync::{Mutex, PoisonError};

    let others = 1..threads.min(jobs.len());
    let jobs = Mutex::new(jobs.into_iter());
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_jobs = || std::iter::from_fn(next).try_for_each(&work);
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().name("wgsort".into()).spawn_scoped(scope, take_jobs).ok();
        let others: Vec<_> = others.filter_map(spawn).collect();
        // A scope alone would not wait for the threads' destructors, the driver's among them.
        others.into_iter().fold(take_jobs(), |outcome, thread| {
            outcome.and(thread.join().unwrap_or_else(|_| Err(crate::Error::device("wgpu panicked"))))
        })
    })
}
