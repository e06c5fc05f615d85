//! Joins the user's WGSL and ours. The user's is checked by itself, so that errors name the user's
//! lines. Either is then renamed, so that it fits into any kernel.

use std::fmt::Write;

use naga::common::wgsl::TypeContext;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, ArraySize, Handle, Module, ScalarKind, StorageAccess, Type, TypeInner};

use super::chains::{self, REMEDY};
use super::{Complaint, Custom, OptionalTypes};
use crate::api::operands::Role;

/// Kernels hold a whole record in registers.
const MAX_RECORD: u32 = 1024;
/// Planning refuses those of these that the device lacks.
const OPTIONAL: Capabilities = Capabilities::SHADER_FLOAT16.union(Capabilities::SHADER_INT64);

pub(super) fn adapt(wgsl: &str, name: &str, signature: &str) -> Result<Custom, Complaint> {
    chains::check(wgsl)?;
    let module = validate(wgsl, OPTIONAL)?;
    let variables = variables(&module)?;
    let expected = || format!("it must define `{signature}`");
    let (arguments, returns) = signature_of(&module, name).ok_or_else(expected)?;
    // Kernels take a key as its high word and its low.
    let (record, as_words) = match (name, &arguments[..], returns.as_deref()) {
        ("key", &[record], Some("f32" | "i32" | "u32")) => (record, Some("vec2(bitcast<u32>(k), 0u)")),
        ("key", &[record], Some("i64" | "u64")) => {
            (record, Some("vec2(u32(bitcast<u64>(k) >> 32u), u32(bitcast<u64>(k) & 0xfffffffflu))"))
        }
        ("key", &[record], Some("vec2<u32>")) => (record, Some("k.yx")),
        ("less", &[a, b], Some("bool")) if a == b => (a, None),
        _ => return Err(expected()),
    };
    let size = module.types[record].inner.size(module.to_ctx());
    if size > MAX_RECORD {
        return Err(format!("its record has {size} bytes: declare at most the first {MAX_RECORD}"));
    }

    let mut layouter = naga::proc::Layouter::default();
    layouter.update(module.to_ctx()).map_err(|error| error.to_string())?;
    let record_stride = layouter[record].to_stride() as usize;

    let (record_type, words) =
        (module.to_ctx().type_to_string(record), format!("array<u32, {}>", size.div_ceil(4)));
    let mut glued = format!("{wgsl}\nfn wgsort_unpack(wgsort_words: {words}) -> {record_type} {{\n");
    _ = writeln!(glued, "var wgsort_record: {record_type};");
    unpack(&module, record, "wgsort_record", 0, &mut glued)?;
    glued += "return wgsort_record;\n}\n";
    glued += &match as_words {
        Some(both) => {
            let both = both.replace('k', "wgsort_k");
            format!(
                "fn wgsort_key(a: {words}) -> vec2u {{ let wgsort_k = key(wgsort_unpack(a)); return {both}; }}"
            )
        }
        None => format!(
            "fn wgsort_less(a: {words}, b: {words}) -> bool {{ return less(wgsort_unpack(a), wgsort_unpack(b)); }}"
        ),
    };
    // An entry point makes naga refuse what a compute shader cannot do.
    let mut calls = String::from(if as_words.is_some() { "wgsort_key(w)" } else { "wgsort_less(w, w)" });
    let can_cull =
        as_words.is_some() && signature_of(&module, "keep") == Some((arguments, Some("bool".into())));
    if can_cull {
        _ = write!(glued, "\nfn wgsort_keep(a: {words}) -> bool {{ return keep(wgsort_unpack(a)); }}");
        calls += "; _ = wgsort_keep(w)";
    }
    let entry = format!("\n@compute @workgroup_size(1) fn wgsort_main() {{ var w: {words}; _ = {calls}; }}");
    let mut module = validate(&(glued + &entry), OPTIONAL)?;
    let needs =
        |capability| Validator::new(ValidationFlags::all(), OPTIONAL - capability).validate(&module).is_err();
    let types =
        OptionalTypes { f16: needs(Capabilities::SHADER_FLOAT16), int64: needs(Capabilities::SHADER_INT64) };
    module.entry_points.clear();
    for ((_, variable), binding) in module.global_variables.iter_mut().zip(1..) {
        // The engine binds them right after `params`.
        variable.binding = Some(naga::ResourceBinding { group: 0, binding });
    }
    let source = prefix_names(module, "user_")?;
    // naga writes each operator within brackets, and each `else if` within braces.
    naga::front::wgsl::parse_str(&source)
        .map_err(|error| format!("an expression or a chain of `else if` is too long ({error}): {REMEDY}"))?;
    Ok(Custom {
        // The kernel puts this first, where it must be.
        source: source.replace("enable f16;", "").into(),
        key: returns.filter(|_| as_words.is_some()),
        types,
        record_size: size as usize,
        record_stride,
        variables,
        can_cull,
    })
}

/// The types of a function's arguments, and the name of what it returns.
fn signature_of(module: &Module, name: &str) -> Option<(Vec<Handle<Type>>, Option<String>)> {
    let (_, function) =
        module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))?;
    let returns = function.result.as_ref().map(|result| module.to_ctx().type_to_string(result.ty));
    Some((function.arguments.iter().map(|argument| argument.ty).collect(), returns))
}

fn variables(module: &Module) -> Result<Vec<(Role, u64)>, Complaint> {
    if !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err("it may have no entry point and no override".into());
    }
    let mut found = Vec::new();
    for (_, variable) in module.global_variables.iter() {
        let role = match variable.space {
            AddressSpace::Uniform if found.iter().all(|&(role, _)| role != Role::Uniform) => Role::Uniform,
            AddressSpace::Storage { access: StorageAccess::LOAD } => Role::next(Role::Storage, &found),
            // Even a private variable could make the two sides of a comparator disagree, and lose an item.
            _ => {
                return Err("it may declare one `var<uniform>` and any `var<storage, read>`, \
                            and no other variable outside its functions"
                    .into());
            }
        };
        // An array of no fixed length counts as one element.
        found.push((role, module.types[variable.ty].inner.size(module.to_ctx()).into()));
    }
    Ok(found)
}

/// Writes the assignments that fill `path`, which starts at this byte of the record.
fn unpack(
    module: &Module,
    ty: Handle<Type>,
    path: &str,
    byte: u32,
    code: &mut String,
) -> Result<(), Complaint> {
    let mut assign = |path: String, scalar: naga::Scalar, byte: u32| {
        let letter = match scalar.kind {
            ScalarKind::Float => 'f',
            ScalarKind::Sint => 'i',
            ScalarKind::Uint => 'u',
            _ => return Err("its record holds a bool, which no buffer can".to_owned()),
        };
        let [word, next] = [0, 1].map(|later| format!("wgsort_words[{}]", byte / 4 + later));
        let number = match scalar.width {
            2 => format!("f16(unpack2x16float({word})[{}])", byte % 4 / 2),
            4 => format!("bitcast<{letter}32>({word})"),
            _ => format!("bitcast<{letter}64>(u64({word}) | (u64({next}) << 32u))"),
        };
        _ = writeln!(code, "{path} = {number};");
        Ok(())
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) => assign(path.into(), scalar, byte),
        TypeInner::Vector { size, scalar } => (0..size as u32)
            .try_for_each(|i| assign(format!("{path}[{i}]"), scalar, byte + u32::from(scalar.width) * i)),
        TypeInner::Matrix { columns, rows, scalar } => {
            let width = u32::from(scalar.width);
            let stride = width * (rows as u32).next_power_of_two();
            let mut cells =
                (0..columns as u32).flat_map(|column| (0..rows as u32).map(move |row| (column, row)));
            cells.try_for_each(|(column, row)| {
                assign(format!("{path}[{column}][{row}]"), scalar, byte + column * stride + width * row)
            })
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => (0..length.get())
            .try_for_each(|i| unpack(module, base, &format!("{path}[{i}]"), byte + i * stride, code)),
        TypeInner::Struct { ref members, .. } => members.iter().try_for_each(|member| {
            let path = format!("{path}.{}", member.name.as_deref().unwrap_or_default());
            unpack(module, member.ty, &path, byte + member.offset, code)
        }),
        _ => Err("its record must be made of numbers, vectors, matrices, arrays and structs".into()),
    }
}

/// Our WGSL for the user's kernel.
pub(crate) fn export(wgsl: &str, prefix: &str) -> Result<String, Complaint> {
    prefix_names(validate(wgsl, Capabilities::SUBGROUP)?, prefix)
}

/// Parses and validates WGSL. The error is naga's, with the lines that it points at.
fn validate(wgsl: &str, capabilities: Capabilities) -> Result<naga::Module, String> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .map_err(|error| error.emit_to_string(wgsl))?;
    Ok(module)
}

/// Writes a module as WGSL, with a prefix on every name of its top level.
fn prefix_names(mut module: naga::Module, prefix: &str) -> Result<String, String> {
    let functions = module.functions.iter_mut().map(|(_, function)| &mut function.name);
    let variables = module.global_variables.iter_mut().map(|(_, variable)| &mut variable.name);
    let constants = module.constants.iter_mut().map(|(_, constant)| &mut constant.name);
    functions.chain(variables).chain(constants).flatten().for_each(|name| name.insert_str(0, prefix));
    let mut types: Vec<_> = module.types.iter().map(|(handle, ty)| (handle, ty.clone())).collect();
    // The longest first, so that no new name meets an old one.
    types.sort_by_key(|(_, ty)| std::cmp::Reverse(ty.name.as_ref().map(String::len)));
    for (handle, naga::Type { name, inner }) in types {
        if let Some(name) = name {
            module.types.replace(handle, naga::Type { name: Some(format!("{prefix}{name}")), inner });
        }
    }
    let info = Validator::new(ValidationFlags::all(), OPTIONAL | Capabilities::SUBGROUP)
        .validate(&module)
        .map_err(|error| error.to_string())?;
    naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
        .map_err(|error| error.to_string())
}
