//! A stack for naga that holds the longest chains that the user's WGSL may have.

#[cfg(target_family = "wasm")]
pub(crate) fn on_deep_stack<T>(work: impl FnOnce() -> T) -> std::io::Result<T> {
    Ok(work())
}

/// The thread has ended when this returns. Only the part of its stack that it uses takes memory.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("wgsort".into()).stack_size(128 << 20);
        thread
            .spawn_scoped(scope, work)?
            .join()
            .map_err(|_| std::io::Error::other("the shader compiler panicked"))
    })
}
