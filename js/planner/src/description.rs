//! From the options of `src/descriptions.ts` to wgsort's own descriptions.

use serde_json::Value;
use wgsort::__executor::{self, mistake};
use wgsort::{By, Compact, DispatchArgs, Gather, Key, Merge, Reduce, Scan, Scatter, Search, Sort};

use crate::options::{Counter, Fold, Options, Result, Setting};

pub fn answer(request: &Value) -> Result<Value> {
    let options = Options::read(&request["description"])
        .ok_or_else(|| mistake("the description must be an object".into()))?;
    match request["operation"].as_str() {
        Some("scan") => __executor::answer(&scan(options)?, request),
        Some("reduce") => __executor::answer(&reduce(options)?, request),
        Some("compact") => __executor::answer(&compact(options)?, request),
        Some("gather") => __executor::answer(&gather(options)?, request),
        Some("scatter") => __executor::answer(&scatter(options)?, request),
        Some("search") => __executor::answer(&search(options)?, request),
        Some("merge") => __executor::answer(&merge(options)?, request),
        Some("dispatchArgs") => __executor::answer(&dispatch_args(options)?, request),
        _ => __executor::answer(&sort(options)?, request),
    }
}

/// Each name stands for a method that takes the option's setting, or after `flags` for one that takes nothing.
macro_rules! apply {
    ($options:ident, $builder:expr, $($name:literal: $method:expr,)* $(flags $($flag:literal: $switch:ident,)+)?) => {{
        let builder = $builder;
        $(let builder = $options.apply(builder, $name, $method)?;)*
        $($(let builder = $options.apply(builder, $flag, |it, on: bool| if on { it.$switch() } else { it })?;)+)?
        builder
    }};
}

/// What a `Sort` and a `By` share.
macro_rules! order {
    ($options:ident, $kind:ident, $builder:expr) => {
        apply!($options, $builder,
            "bits": |it: $kind, [low, high]: [u32; 2]| it.bits(low..high),
            "floatOrder": $kind::float_order,
            "nans": $kind::nans,
            "nulls": $kind::nulls,
            "validityOffset": $kind::validity_offset,
            "stringWidth": $kind::string_width,
            "strings": $kind::strings,
            flags "descending": descending,
        )
    };
}

macro_rules! counted {
    ($kind:ident: $cpu:ident, $gpu:ident) => {
        |it: $kind, counter| match counter {
            Counter::Cpu => it.$cpu(),
            Counter::Gpu => it.$gpu(),
        }
    };
}

/// What a `Sort`, a `Scan` and a `Reduce` share.
macro_rules! lines {
    ($options:ident, $kind:ident, $builder:expr) => {
        apply!($options, $builder,
            "rowPitch": $kind::row_pitch,
            "segments": $kind::segments,
            "count": counted!($kind: cpu_count, gpu_count),
            "lineCount": counted!($kind: cpu_line_count, gpu_line_count),
        )
    };
}

fn shape(options: &mut Options) -> Result<Vec<usize>> {
    options.take("shape")?.map_or_else(|| Ok(vec![options.require("capacity")?]), Ok)
}

fn by_of(options: &mut Options) -> Result<By> {
    Ok(order!(options, By, By::new(options.require("key")?)))
}

fn sort(mut options: Options) -> Result<Sort> {
    options.exclude(["segments", "ranges"])?;
    options.exclude(["keyFunction", "comparison"])?;
    for pair in [["top", "nth"], ["top", "quantile"], ["nth", "quantile"]] {
        options.exclude(pair)?;
    }
    let first = order!(options, Sort, Sort::tensor(options.require("key")?, &shape(&mut options)?));
    let mut sort = apply!(options, lines!(options, Sort, first),
        "axis": Sort::axis,
        "ranges": Sort::ranges,
        "values": |sort, sizes: Vec<usize>| sizes.into_iter().fold(sort, Sort::values_of_size),
        "top": Sort::top,
        "nth": Sort::nth,
        // The JSON parser may read a number of 17 digits one step too low.
        "quantile": |sort: Sort, q: f64| sort.quantile(if q < 1.0 { q.next_up() } else { q }),
        "keyTable": Sort::key_table,
        "runs": Sort::runs,
        "runsBy": Sort::runs_by,
        "algorithm": Sort::algorithm,
        "keyFunction": |sort: Sort, wgsl: String| sort.key_function(&wgsl),
        "comparison": |sort: Sort, wgsl: String| sort.comparison(&wgsl),
        flags "indices": indices, "outputs": outputs, "denseOutputs": dense_outputs, "leaveKeys": leave_keys,
        "lengths": lengths, "runNumbers": run_numbers, "alreadySorted": already_sorted, "unstable": unstable, "skipShortLines": skip_short_lines,
        "cull": cull,
    );
    if let Some(mut records) = options.take::<Options>("records")? {
        sort = sort.records(records.require("size")?, records.take("offset")?.unwrap_or(0));
        records.finish(())?;
    }
    for mut further in options.take::<Vec<Options>>("thenBy")?.unwrap_or_default() {
        let by = apply!(further, by_of(&mut further)?, "field": By::field,);
        sort = sort.then_by(further.finish(by)?);
    }
    options.finish(sort)
}

/// What a `Scan` and a `Reduce` share.
macro_rules! numbers {
    ($options:ident, $kind:ident) => {{
        let number: Key = $options.require("type")?;
        let builder = match shape(&mut $options)?[..] {
            [capacity] => $kind::new(number, capacity),
            [rows, length] => $kind::rows(number, rows, length),
            _ => return Err(mistake("`shape` must be [rows, length]".into())),
        };
        lines!($options, $kind, builder)
    }};
}

fn scan(mut options: Options) -> Result<Scan> {
    let scan = apply!(options, numbers!(options, Scan), flags "inclusive": inclusive, "totals": totals, "outputs": outputs,);
    options.finish(scan)
}

fn reduce(mut options: Options) -> Result<Reduce> {
    let find = |reduce: Reduce, fold| match fold {
        Fold::Sum => reduce,
        Fold::Minimum => reduce.minimum(),
        Fold::Maximum => reduce.maximum(),
    };
    let reduce = apply!(options, numbers!(options, Reduce), "find": find, flags "skipNans": skip_nans,);
    let Some(mut by) = options.take::<Options>("byKey")? else { return options.finish(reduce) };
    let reduce = reduce.by_key(by_of(&mut by)?, by.require("runs")?);
    options.finish(by.finish(reduce)?)
}

fn compact(mut options: Options) -> Result<Compact> {
    let compact = apply!(options, Compact::new(options.require("flag")?, options.require("capacity")?),
        "values": |compact, sizes: Vec<usize>| sizes.into_iter().fold(compact, Compact::values_of_size),
        "atMost": Compact::at_most,
        "count": counted!(Compact: cpu_count, gpu_count),
        flags "indices": indices, "outputs": outputs, "totals": totals,
    );
    options.finish(compact)
}

/// What a `Gather` and a `Scatter` share.
macro_rules! indexing {
    ($options:ident, $kind:ident) => {
        apply!($options, $kind::new($options.require("capacity")?, $options.require("length")?),
            "rows": $kind::rows,
            "values": |it, sizes: Vec<usize>| sizes.into_iter().fold(it, $kind::values_of_size),
            "count": counted!($kind: cpu_count, gpu_count),
        )
    };
}

fn gather(mut options: Options) -> Result<Gather> {
    let gather = indexing!(options, Gather);
    options.finish(gather)
}

fn scatter(mut options: Options) -> Result<Scatter> {
    let scatter = apply!(options, indexing!(options, Scatter), flags "uniqueIndices": unique_indices,);
    options.finish(scatter)
}

fn dispatch_args(mut options: Options) -> Result<DispatchArgs> {
    let args = DispatchArgs::new(options.require("capacity")?, options.require("perWorkgroup")?);
    options.finish(args)
}

/// What a `Search` and a `Merge` share. The other options are those of the first side's sort.
macro_rules! sides {
    ($options:ident, $kind:ident, $length:literal, $($flag:literal: $switch:ident),+) => {{
        let mut own = $options.split_off(&[$length, "otherCount", "checkOrder", $($flag),+]);
        let described = $kind::new(sort($options)?, own.require($length)?);
        Ok(apply!(own, described,
            "otherCount": counted!($kind: cpu_other_count, gpu_other_count),
            flags "checkOrder": check_order, $($flag: $switch,)+
        ))
    }};
}

fn search(mut options: Options) -> Result<Search> {
    options.exclude(["upperBound", "matches"])?;
    sides!(options, Search, "queries", "upperBound": upper_bound, "matches": matches)
}

fn merge(mut options: Options) -> Result<Merge> {
    sides!(options, Merge, "otherCapacity", "countOut": count_out)
}
