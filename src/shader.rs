//! Puts a kernel's WGSL together from the files in `shaders/`.
//!
//! Beyond plain WGSL, a file may hold these lines:
//!
//! - `#include common/key` pastes that file, unless it is already there.
//! - `#if NAME` or `#if !NAME`, `#else` and `#endif` test one of the kernel's flags.
//! - `#unroll` comes before `for (var k = 0u; k < BOUND; k++) {`, where `BOUND` is a constant of the
//!   kernel. The loop ends at the next line that is indented as far.
//!
//! A kernel with the flag `SPECIALIZE` is built for speed: its loops are unrolled and its switches
//! are constants. Without it, it is built to compile quickly and to serve many sorts.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

macro_rules! files {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("../shaders/", $name, ".wgsl")))),+]
    };
}

const FILES: &[(&str, &str)] = files![
    "common/count",
    "common/gather",
    "common/key",
    "common/lines",
    "common/math",
    "common/tiles",
    "common/transpose",
    "items/custom",
    "items/extract",
    "items/gather",
    "items/key_word",
    "items/places",
    "partition/bucket",
    "partition/pack",
    "partition/sample",
    "radix/digit",
    "radix/histogram",
    "radix/runs",
    "radix/scan",
    "radix/scatter",
    "radix/store",
    "radix/tables",
    "segments/bin",
    "segments/bins",
    "segments/locate",
    "segments/offsets",
    "select/choose",
    "select/collect",
    "select/count",
    "select/cut",
    "select/descend",
    "select/members",
    "select/minima",
    "select/scan",
    "sweep/choose",
    "sweep/histogram",
    "sweep/lists",
    "sweep/long_runs",
    "sweep/look_back",
    "sweep/loose",
    "sweep/outcome",
    "sweep/route",
    "sweep/runs",
    "sweep/split",
    "sweep/tables",
    "tile/merge",
    "tile/slots",
    "tile/sort",
    "tile/stretch",
    "workgroup/bitonic",
    "workgroup/counting",
    "workgroup/emulation",
    "workgroup/export",
    "workgroup/item",
    "workgroup/radix",
    "workgroup/rank",
    "workgroup/scan",
    "workgroup/stage",
    "workgroup/team",
];

/// The files that have an entry point.
#[cfg(test)]
pub(crate) fn kernel_files() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter(|(_, text)| text.contains("@compute")).map(|&(name, _)| name)
}

/// One variant of a shader file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    pub file: &'static str,
    pub constants: BTreeMap<&'static str, u32>,
    pub flags: BTreeMap<&'static str, bool>,
    /// Functions of no arguments that say yes or no. `None` reads the parameter of that name.
    pub switches: BTreeMap<&'static str, Option<bool>>,
    pub users_code: Option<Arc<str>>,
    /// No less than its workgroup variables take. A test holds this to naga's count.
    pub workgroup_bytes: u32,
}

impl Kernel {
    pub fn new(file: &'static str) -> Self {
        let (constants, flags, switches) = Default::default();
        Self { file, constants, flags, switches, users_code: None, workgroup_bytes: 0 }
    }

    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.constants.insert(name, value);
        self
    }

    pub fn flag(mut self, name: &'static str, on: bool) -> Self {
        self.flags.insert(name, on);
        self
    }

    pub fn switch(mut self, name: &'static str, on: bool) -> Self {
        self.switches.insert(name, Some(on));
        self
    }

    /// Counts a workgroup variable. WebGPU rounds each up to 16 bytes.
    pub fn workgroup_array(mut self, words: u32) -> Self {
        self.workgroup_bytes += (words * 4).next_multiple_of(16);
        self
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.get(flag) == Some(&true)
    }

    /// The constants and the code. The bindings are the engine's to declare.
    pub fn compose(&self) -> String {
        let mut source = String::new();
        for (name, value) in &self.constants {
            _ = writeln!(source, "const {name} = {value}u;");
        }
        for (name, on) in &self.flags {
            _ = writeln!(source, "const {name} = {on};");
        }
        for (name, on) in &self.switches {
            let answer = on.map_or_else(|| format!("params.{name} != 0u"), |on| on.to_string());
            _ = writeln!(source, "fn {name}() -> bool {{ return {answer}; }}");
        }
        let mut lines = Vec::new();
        self.gather(self.file, &mut Vec::new(), &mut lines);
        self.unroll(&lines, &mut source);
        source + self.users_code.as_deref().unwrap_or_default()
    }

    /// What must come first in the module. Browsers demand this line, and naga rejects it.
    pub fn directives(&self, browser: bool) -> &'static str {
        if browser && self.has("SUBGROUPS") && !self.has("EMULATED") { "enable subgroups;\n" } else { "" }
    }

    /// Follows includes and drops the lines of false conditions.
    fn gather<'a>(&self, file: &'a str, included: &mut Vec<&'a str>, lines: &mut Vec<&'static str>) {
        if included.contains(&file) {
            return;
        }
        included.push(file);
        let (_, text) = FILES.iter().find(|(name, _)| *name == file).expect("a listed shader file");
        let mut conditions = Vec::new();
        for line in text.lines() {
            let live = conditions.iter().all(|&holds| holds);
            match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
                ("#if", flag) => {
                    conditions.push(live && self.flags[flag.trim_start_matches('!')] != flag.starts_with('!'))
                }
                ("#else", _) => *conditions.last_mut().expect("an open #if") ^= true,
                ("#endif", _) => _ = conditions.pop(),
                ("#include", other) if live => self.gather(other, included, lines),
                _ if live => lines.push(line),
                _ => {}
            }
        }
    }

    fn unroll(&self, mut lines: &[&str], source: &mut String) {
        while let [line, rest @ ..] = lines {
            lines = rest;
            if line.trim() != "#unroll" {
                _ = writeln!(source, "{line}");
                continue;
            }
            let (indent, header) = lines[0].split_once("for (var ").expect("a loop after #unroll");
            let words: Vec<_> = header.split([' ', ';']).collect();
            let [counter, "=", "0u", "", _, "<", bound, ..] = words[..] else {
                panic!("cannot unroll `{header}`");
            };
            let rounds = self.constants[bound];
            if self.flags["SPECIALIZE"] {
                let closes = |line: &&str| line.strip_prefix(indent) == Some("}");
                let end = lines.iter().position(closes).expect("the loop's end");
                for round in 0..rounds {
                    _ = writeln!(source, "{indent}{{ const {counter} = {round}u;");
                    self.unroll(&lines[1..=end], source);
                }
                lines = &lines[end + 1..];
            } else if rounds > 4 {
                // Or the driver would unroll it itself, and lavapipe would compile five times as long.
                _ = writeln!(source, "{}", lines[0].replacen("< ", "< params.zero + ", 1));
                lines = &lines[1..];
            }
        }
    }
}
