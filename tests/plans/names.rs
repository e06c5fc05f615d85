//! A shader file says where each of its names comes from, and which arrays it writes.
//!
//! naga sees only whole kernels, so it accepts a file that leans on a name which its importer happens to have.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Names = BTreeSet<String>;

/// What a file's text says, whichever of its conditions hold.
#[derive(Default)]
struct File {
    imports: Vec<String>,
    defined: Names,
    used: Names,
    expected: Names,
    written: Names,
}

impl File {
    fn parse(text: &str) -> Self {
        let mut file = Self::default();
        // The tokens of each declaration of the module.
        let mut items = vec![Vec::new()];
        for line in text.lines().map(|line| line.split("//").next().unwrap().trim_start_matches("#export ")) {
            if let Some(directive) = line.trim().strip_prefix('#') {
                file.add_directive(directive);
                continue;
            }
            let tokens = tokens(line);
            if ["fn ", "const ", "var", "struct ", "alias "].iter().any(|start| line.starts_with(start)) {
                file.defined.insert(tokens[if tokens[1] == "<" { 4 } else { 1 }].into());
                items.push(Vec::new());
            }
            items.last_mut().unwrap().extend(tokens);
        }
        file.used.extend(items.iter().flat_map(|item| free_names(item)));
        file
    }

    fn add_directive(&mut self, directive: &str) {
        let (kind, rest) = directive.split_once(' ').unwrap_or((directive, ""));
        let (names, after_colon) = rest.split_once(':').unwrap_or((rest, ""));
        let names = names.split(',').map(|name| name.trim_matches([' ', '?', '!']).to_owned());
        let prefixes: &[&str] = match kind {
            "import" => return self.imports.push(format!("lib/{rest}")),
            "expects" => return self.expected.extend(names),
            "writes" => return self.written.extend(names),
            "if" | "elif" => return self.used.extend(names),
            "const" | "flag" | "switch" | "uniform" => &[""],
            "param" => &["params."],
            "array" => &["", "read_", "write_", "add_", "replace_"],
            "shared" => &["", "get_", "set_"],
            _ => &[],
        };
        self.defined
            .extend(names.flat_map(|name| prefixes.iter().map(move |prefix| format!("{prefix}{name}"))));
        self.used.extend(free_names(&tokens(after_colon)));
    }
}

/// Words, and each other character by itself.
fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let word = line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len());
        let (token, rest) = line.split_at(word.max(first.len_utf8()));
        tokens.extend((token != " ").then_some(token));
        line = rest;
    }
    tokens
}

/// All but the item's own variables, arguments and members.
fn free_names(item: &[&str]) -> Vec<String> {
    let at = |nth: usize| item.get(nth).copied().unwrap_or("");
    let before = |nth: usize, steps| at(nth.wrapping_sub(steps));
    let declares = |&nth: &usize| ["let", "var", "const"].contains(&before(nth, 1)) || at(nth + 1) == ":";
    let locals: Vec<_> = (0..item.len()).filter(declares).map(at).collect();
    let name = |nth| match (before(nth, 2), before(nth, 1)) {
        ("params", ".") => Some(format!("params.{}", at(nth))),
        (_, "." | "@") => None,
        _ => (!locals.contains(&at(nth))).then(|| at(nth).to_owned()),
    };
    (0..item.len()).filter_map(name).collect()
}

fn read_files(folder: &Path, prefix: &str, files: &mut BTreeMap<String, File>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = format!("{prefix}{}", path.file_stem().unwrap().to_string_lossy());
        if path.is_dir() {
            read_files(&path, &format!("{name}/"), files);
        } else {
            files.insert(name, File::parse(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The file and all that it imports, directly or not.
fn closure<'a>(files: &'a BTreeMap<String, File>, name: &'a str) -> Vec<&'a File> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![name, "lib/shape"]);
    while let Some(name) = waiting.pop() {
        if found.insert(name) {
            waiting.extend(files[name].imports.iter().map(String::as_str));
        }
    }
    found.into_iter().map(|name| &files[name]).collect()
}

fn faults(files: &BTreeMap<String, File>) -> Vec<String> {
    let ours: Names = files.values().flat_map(|file| file.defined.clone()).collect();
    let mut faults = Vec::new();
    for (path, file) in files {
        let closure = closure(files, path);
        let defined: Names = closure.iter().flat_map(|file| file.defined.clone()).collect();
        let foreign = &(&file.used & &ours) - &defined;
        let array = |name: &String| name.strip_prefix("write_").map(String::from);
        let is_array = |name: &String| ours.contains(name) && ours.contains(&format!("read_{name}"));
        let written: Names = file.used.iter().filter_map(array).filter(is_array).collect();
        let mut report = |what: &str, names: Names| {
            if !names.is_empty() {
                faults.push(format!("{path} {what}: {}", Vec::from_iter(names).join(", ")));
            }
        };
        report("must import or list under #expects", &foreign - &file.expected);
        report("need not list under #expects", &file.expected - &foreign);
        report("must list under #writes", &written - &file.written);
        report("need not list under #writes", &file.written - &written);
    }
    faults
}

#[test]
fn every_file_declares_what_it_uses_and_writes() {
    let mut files = BTreeMap::new();
    read_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders"), "", &mut files);
    let faults = faults(&files);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_borrowed_name_and_a_silent_write_are_found() {
    let texts = [
        ("lib/shape", "#array sink\n"),
        ("lib/part", "#expects other\nfn part(own: u32) {\n    write_sink(own, hook() + params.step);\n}\n"),
        ("kernels/whole", "#import part\n#param step\nfn own() {}\nfn hook() {}\n#writes sink\n"),
    ];
    let files = texts.into_iter().map(|(name, text)| (name.to_owned(), File::parse(text))).collect();
    let expected = [
        "kernels/whole need not list under #writes: sink",
        "lib/part must import or list under #expects: hook, params.step",
        "lib/part need not list under #expects: other",
        "lib/part must list under #writes: sink",
    ];
    assert_eq!(faults(&files), expected);
}
