//! Follows a shader file's `#import` and `#if` lines.

use super::interface::File;
use super::wgsl::FILES;

/// Every kernel has this with no import.
const PRELUDE: &str = "lib/shape";

pub(super) trait Reader {
    /// It is called once for each file, and returns the part of it to follow.
    fn open(&mut self, file: &'static File) -> &'static str;
    fn holds(&self, condition: &str) -> bool;
}

#[derive(Default)]
struct Gathered {
    files: Vec<&'static File>,
    lines: Vec<&'static str>,
}

/// The lines of a file and all that it imports, without the imports, the conditions, and the lines under false ones.
pub(super) fn gather(root: &str, reader: &mut dyn Reader) -> Vec<&'static str> {
    let mut gathered = Gathered::default();
    for name in [PRELUDE, root] {
        let nth = FILES.binary_search_by_key(&name, |file| file.name).expect("a file of shaders/");
        gathered.import(&FILES[nth], reader);
    }
    gathered.lines
}

/// Where a line stands among the branches of one `#if`.
#[derive(PartialEq)]
enum Branch {
    Sought,
    Taken,
    Past,
}

impl Gathered {
    fn import(&mut self, file: &'static File, reader: &mut dyn Reader) {
        if self.files.iter().any(|&known| std::ptr::eq(known, file)) {
            return;
        }
        self.files.push(file);
        let mut branches = Vec::new();
        for line in reader.open(file).lines() {
            let is_live = branches.last().is_none_or(|branch| *branch == Branch::Taken);
            if !line.starts_with('#') {
                self.lines.extend(is_live.then_some(line));
                continue;
            }
            let (directive, rest) = line.split_once(' ').unwrap_or((line, ""));
            let test = || match reader.holds(rest.trim_start_matches('!')) != rest.starts_with('!') {
                true => Branch::Taken,
                false => Branch::Sought,
            };
            match (directive, branches.last_mut()) {
                ("#if", _) => branches.push(if is_live { test() } else { Branch::Past }),
                ("#elif", Some(branch @ Branch::Sought)) => *branch = test(),
                ("#else", Some(branch @ Branch::Sought)) => *branch = Branch::Taken,
                ("#elif" | "#else", Some(branch)) => *branch = Branch::Past,
                ("#endif", Some(_)) => _ = branches.pop(),
                ("#import", _) if is_live => {
                    self.import(&FILES[rest.parse::<usize>().expect("resolved")], reader)
                }
                _ if is_live => self.lines.push(line.strip_prefix("#export ").unwrap_or(line)),
                _ => {}
            }
        }
    }
}
