//! Puts a kernel's WGSL together from its files.
//!
//! A kernel with the flag `SPECIALIZE` is built for speed: its loops are unrolled and its switches
//! are constants. Without it, it is built to compile quickly and to serve many sorts.

use std::fmt::Write;

use super::arithmetic::Constants;
use super::files::{Reader, gather};
use super::interface::File;
use super::link::{Call, Kernel};

const PLAIN_SHARED: &str = "var<workgroup> NAME: array<u32, LENGTH>;
fn get_NAME(i: u32) -> u32 { return NAME[i]; }
fn set_NAME(i: u32, word: u32) { NAME[i] = word; }
";
const ATOMIC_SHARED: &str = "var<workgroup> NAME: array<atomic<u32>, LENGTH>;
fn get_NAME(i: u32) -> u32 { return atomicLoad(&NAME[i]); }
fn set_NAME(i: u32, word: u32) { atomicStore(&NAME[i], word); }
";

impl Reader for &Kernel {
    fn open(&mut self, file: &'static File) -> &'static str {
        file.text
    }

    fn holds(&self, name: &str) -> bool {
        self.has(name)
            || self.arrays.contains(&name)
            || self.uniforms.iter().any(|uniform| uniform.name == name)
    }
}

impl Kernel {
    /// The constants and the code, but neither `params` nor any binding.
    pub(super) fn compose(&self) -> String {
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
        let lines = gather(self.file, &mut &*self);
        for (name, length) in lines.iter().filter_map(|line| line.strip_prefix("#shared ")?.split_once(": "))
        {
            let is_atomic = self.has("ALL_ATOMIC") || self.atomic_arrays.contains(&name);
            let template = if is_atomic { ATOMIC_SHARED } else { PLAIN_SHARED };
            source += &template.replace("NAME", name).replace("LENGTH", length);
        }
        self.unroll(&lines, &Constants { given: &self.constants, lines: &lines }, &mut source);
        source.extend(self.wgsl.iter().map(|text| &**text));
        source
    }

    /// What must come first in the module.
    pub fn directives(&self, browser: bool) -> String {
        // Browsers demand the first, and naga rejects it.
        let wanted = [
            (browser && self.has("SUBGROUPS") && !self.has("EMULATED"), "subgroups"),
            (self.has("USES_F16"), "f16"),
        ];
        wanted
            .iter()
            .filter(|(is_wanted, _)| *is_wanted)
            .map(|(_, name)| format!("enable {name};\n"))
            .collect()
    }

    pub(super) fn param_members(&self) -> String {
        self.params.iter().map(|name| format!("{name}: u32, ")).collect()
    }

    /// `#unroll` comes before `for (var k = 0u; k < BOUND; k++) {`. The loop ends at the next line that is
    /// indented as far.
    fn unroll(&self, mut lines: &[&str], constants: &Constants<'_>, source: &mut String) {
        while let [line, rest @ ..] = lines {
            lines = rest;
            if line.trim() != "#unroll" {
                // Linking has dealt with the declarations.
                _ = writeln!(source, "{}", if line.starts_with('#') { "" } else { line });
                continue;
            }
            let (indent, header) = lines[0].split_once("for (var ").expect("a loop after #unroll");
            let words: Vec<_> = header.split([' ', ';']).collect();
            let [counter, "=", "0u", "", _, "<", bound, "", ..] = words[..] else {
                panic!("{} cannot unroll `{header}`", self.file);
            };
            let rounds = constants.value(bound);
            if self.has("SPECIALIZE") {
                let closes = |line: &&str| line.strip_prefix(indent) == Some("}");
                let end = lines.iter().position(closes).expect("the loop's end");
                for round in 0..rounds {
                    _ = writeln!(source, "{indent}{{ const {counter} = {round}u;");
                    self.unroll(&lines[1..=end], constants, source);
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

impl Call {
    /// WGSL with no bindings, for a kernel that has no arrays: its parameters are constants.
    pub fn standalone(&self) -> String {
        let values: String = self.params.iter().map(|value| format!("{value}u, ")).collect();
        let (members, code) = (self.kernel.param_members(), self.kernel.compose());
        format!("struct Params {{ {members}}}\nconst params = Params({values});\n{code}")
    }
}
