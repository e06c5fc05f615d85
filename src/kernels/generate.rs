//! The build script. For each file of `shaders/` it makes a struct with a field for each name that the
//! file declares, so that a step which disagrees with its kernel does not compile.
//!
//! `shaders/kernels/radix_scan.wgsl` becomes `wgsl::RadixScan`, and `shaders/lib/radix/tables.wgsl`
//! becomes `wgsl::RadixTables`. `docs/architecture.md` describes the declarations.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let variable = |name| PathBuf::from(env::var_os(name).expect("a variable that Cargo sets"));
    let is_downloaded = env::var_os("CARGO_FEATURE___EXECUTOR").is_some();
    let (mut items, mut table) = (String::new(), String::new());
    let files = find_files(&variable("CARGO_MANIFEST_DIR").join("shaders"), "")?;
    for (name, path) in &files {
        let text: String =
            fs::read_to_string(path)?.lines().map(|line| resolved(name, line, &files) + "\n").collect();
        let fields: Vec<_> = text.lines().flat_map(|line| fields_of(name, line)).collect();
        if !fields.is_empty() || name.starts_with("kernels/") {
            items += &interface(name, &fields);
        }
        items.extend(text.lines().filter_map(exported_constant));
        let code = without_comments(&text);
        let outline: Vec<_> = code.lines().filter(|line| bears_on_linking(line)).collect();
        // An outline only saves time, and would add to the download.
        let (text, outline) = if is_downloaded { (&code, &code) } else { (&text, &outline.join("\n")) };
        let declared: String = fields.iter().flat_map(|field| [&field.name, " "]).collect();
        _ = writeln!(
            table,
            "File {{ name: {name:?}, text: {text:?}, outline: {outline:?}, declared: {declared:?} }},"
        );
    }
    let module = format!("{items}pub(crate) static FILES: &[File] = &[\n{table}];");
    fs::write(variable("OUT_DIR").join("wgsl.rs"), module)
}

/// An import names its file by its place in the table, which planning then need not search.
fn resolved(file: &str, line: &str, files: &[(String, PathBuf)]) -> String {
    let Some(wanted) = line.strip_prefix("#import ") else { return line.into() };
    match files.iter().position(|(name, _)| name.strip_prefix("lib/") == Some(wanted)) {
        Some(nth) => format!("#import {nth}"),
        None => panic!("shaders/{file}.wgsl: there is no shaders/lib/{wanted}.wgsl"),
    }
}

/// They and the spaces would be a tenth of the npm package.
fn without_comments(text: &str) -> String {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim_end());
    code.filter(|line| !line.is_empty() && !line.starts_with("#expects"))
        .map(|line| squeezed(line) + "\n")
        .collect()
}

/// Only words or operators need a space between them. But planning parses some lines, and ends a loop by its indent.
fn squeezed(line: &str) -> String {
    if ["#", "const ", "var<", "for (var", "}"].iter().any(|start| line.trim_start().starts_with(start)) {
        return line.replace("    ", " ");
    }
    let kinds: [fn(char) -> bool; 2] = [|c| c.is_alphanumeric() || c == '_', |c| "+-*/%&|^<>=!".contains(c)];
    line.split_whitespace().fold(String::new(), |code, next| {
        let would_merge = kinds.iter().any(|kind| code.ends_with(kind) && next.starts_with(kind));
        code + if would_merge { " " } else { "" } + next
    })
}

/// Each `.wgsl` file in the folder or below, with its name.
fn find_files(folder: &Path, prefix: &str) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            files.extend(find_files(&path, &format!("{name}/"))?);
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            files.push((name, path));
        }
    }
    files.sort();
    Ok(files)
}

/// A field of the struct, and the entry that it makes in a list of arguments.
struct Field {
    name: String,
    declaration: String,
    argument: String,
}

fn fields_of(file: &str, line: &str) -> Vec<Field> {
    let code = line.split("//").next().unwrap_or_default().trim();
    let (directive, rest) = code.split_once(' ').unwrap_or((code, ""));
    let (names, wgsl_type) = rest.split_once(": ").unwrap_or((rest, ""));
    let (rust_type, argument) = match directive {
        "#const" => ("u32", "Const(VALUE)"),
        "#flag" => ("bool", "Flag(VALUE)"),
        "#switch" => ("bool", "Switch(VALUE)"),
        "#param" => ("u32", "Param(VALUE)"),
        "#array" => ("Array", "Array(VALUE.into())"),
        "#uniform" => ("Memory", &*format!("Uniform({wgsl_type:?}, VALUE.into())")),
        "#wgsl" => ("Arc<str>", "Wgsl(VALUE)"),
        "#bindings" => ("Vec<Role>", "Bindings(VALUE)"),
        "#import" | "#if" | "#elif" | "#else" | "#endif" | "#unroll" | "#export" => return vec![],
        "#atomic" | "#pairs" | "#shared" | "#writes" | "#expects" => return vec![],
        _ if directive.starts_with('#') => panic!("shaders/{file}.wgsl: there is no directive {directive}"),
        _ => return vec![],
    };
    let field = |name: &str| {
        let rust_type = if name.ends_with('?') { &format!("Option<{rust_type}>") } else { rust_type };
        let name = name.trim().trim_end_matches('?');
        let field = name.to_lowercase();
        Field {
            name: name.into(),
            declaration: format!("pub {field}: {rust_type},"),
            argument: format!("Argument::{},", argument.replace("VALUE", &format!("self.{field}"))),
        }
    };
    names.split(',').map(field).collect()
}

fn interface(file: &str, fields: &[Field]) -> String {
    let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
    let name: String = file.split(['/', '_']).skip(1).map(capitalized).collect();
    let declarations: String = fields.iter().map(|field| &*field.declaration).collect();
    let arguments: String = fields.iter().map(|field| &*field.argument).collect();
    format!(
        "#[derive(Clone)]
        pub(crate) struct {name} {{ {declarations} }}
        impl Interface for {name} {{
            fn offer(self, offers: &mut Offers) {{ offers.push(({file:?}, vec![{arguments}])); }}
        }}\n"
    )
}

fn exported_constant(line: &str) -> Option<String> {
    let (name, rest) = line.strip_prefix("#export const ")?.split_once(" = ")?;
    Some(format!("pub(crate) const {name}: u32 = {};\n", rest.split('u').next()?))
}

/// Planning reads only these lines.
fn bears_on_linking(line: &str) -> bool {
    let starts = ["#", "const ", "var<workgroup>"];
    starts.iter().any(|start| line.trim().starts_with(start)) && line.trim() != "#unroll"
}
