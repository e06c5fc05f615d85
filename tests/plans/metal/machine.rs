//! Compiles kernels and runs them on the CPU, with what `scripts/matrix/metal` has built.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

/// One dispatch.
pub struct Launch {
    pub kernel: PathBuf,
    pub workgroups: u32,
    /// Each is the number of a buffer, and bytes of it.
    pub bindings: Vec<(usize, Range<u64>)>,
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run `scripts/test metal`"))
}

fn folder() -> PathBuf {
    Path::new(&variable("WGSORT_METAL_DIR")).canonicalize().unwrap()
}

/// Returns the path of the compiled kernel. Each source is compiled once.
pub fn compile(name: &str, cpp: &str) -> PathBuf {
    static COMPILED: Mutex<BTreeMap<PathBuf, Arc<OnceLock<()>>>> = Mutex::new(BTreeMap::new());
    let mut hasher = DefaultHasher::new();
    cpp.hash(&mut hasher);
    let source = folder().join(format!("{name}-{:016x}.metal", hasher.finish()));
    let kernel = source.with_extension("so");
    let once = COMPILED.lock().unwrap().entry(kernel.clone()).or_default().clone();
    once.get_or_init(|| {
        std::fs::write(&source, cpp).unwrap();
        let compiler = variable("WGSORT_METAL_CXX");
        let words: Vec<_> = compiler.split(' ').collect();
        let mut command = Command::new(words[0]);
        command.current_dir(folder()).args(&words[1..]).args(["-shared", "-fmax-errors=3", "-x", "c++"]);
        let output = command.arg(&source).arg("-o").arg(&kernel).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    });
    kernel
}

/// Returns the buffers as they are afterwards. `scripts/lib/metal/main.cpp` has the form of a job.
pub fn run(buffers: &[Vec<u8>], launches: &[Launch]) -> Result<Vec<Vec<u8>>, String> {
    let number = |number: u64| u32::try_from(number).unwrap().to_ne_bytes();
    let list = |bytes: &[u8]| [&number(bytes.len() as u64), bytes].concat();
    let mut job = Vec::from(number(buffers.len() as u64));
    job.extend(buffers.iter().flat_map(|buffer| list(buffer)));
    job.extend(number(launches.len() as u64));
    for Launch { kernel, workgroups, bindings } in launches {
        job.extend(list(kernel.as_os_str().as_encoded_bytes()));
        let spans =
            bindings.iter().flat_map(|(nth, bytes)| [*nth as u64, bytes.start, bytes.end - bytes.start]);
        job.extend([(*workgroups).into(), bindings.len() as u64].into_iter().chain(spans).flat_map(number));
    }

    let mut command = Command::new(folder().join("runner"));
    let mut runner =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A runner that fails stops reading, and its status says why.
    _ = runner.stdin.take().unwrap().write_all(&job);
    let output = runner.wait_with_output().unwrap();
    if !output.status.success() {
        return Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)));
    }
    let mut rest = &output.stdout[..];
    Ok(buffers.iter().map(|buffer| rest.split_off(..buffer.len()).unwrap().to_vec()).collect())
}
