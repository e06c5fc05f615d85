//! The conformance cases for `tests/conformance.js`, each in the package's own terms.

use std::cell::RefCell;

use serde_json::{Value, json};
use wgsort::__conformance::case::{Case, Count, Custom, Operation, Planner, SALT};
use wgsort::__conformance::image::Image;
use wgsort::__conformance::nth::Nth;
use wgsort::__conformance::reference::Order;
use wgsort::__conformance::sides::Answer;
use wgsort::__conformance::suite;
use wgsort::Cause;

use crate::{description, parse, reply};

thread_local! {
    static CASES: RefCell<Vec<(String, Case)>> = const { RefCell::new(Vec::new()) };
    static IMAGE: RefCell<Image> = RefCell::default();
}

struct Device(Value);

impl Planner for Device {
    fn explain(&self, case: &Case) -> Option<String> {
        let mut request = request(case);
        request["device"] = self.0.clone();
        description::answer(&request).ok()?["text"].as_str().map(String::from)
    }

    // What is safe only on NVIDIA's own drivers is never allowed here.
    fn is_software(&self) -> bool {
        false
    }
}

/// Lists the cases for a `device`: all, or the `quick` ones.
#[unsafe(no_mangle)]
extern "C" fn list_cases() -> usize {
    reply(|message| {
        let question = parse(message);
        CASES.set(suite::select(&Device(question["device"].clone()), question["quick"] == true));
        let listed = |(name, case): &(String, Case)| json!({ "name": name, "request": request(case), "counts": case.cpu_counts(), "salt": case.custom.map(|_| SALT) });
        CASES.with_borrow(|cases| Value::from_iter(cases.iter().map(listed))).to_string().into()
    })
}

/// Makes the buffers of the `nth` case, given its `scratchSize`. The answer is a line of JSON, and then their bytes.
#[unsafe(no_mangle)]
extern "C" fn start_case() -> usize {
    reply(|message| {
        let [nth, scratch] =
            ["nth", "scratchSize"].map(|name| parse(message)[name].as_u64().unwrap_or(0) as usize);
        let image = CASES.with_borrow(|cases| Image::of(&cases[nth].1, scratch));
        let operands =
            image.operands.iter().map(|it| json!([it.role, it.buffer, it.bytes.start, it.bytes.len()]));
        let mut faults = CASES.with_borrow(|cases| cases[nth].1.faults());
        faults.extend(image.has_too_many_runs.then_some(Cause::TooManyRuns));
        faults.extend(image.has_strays.then_some(Cause::IndexOutOfRange));
        let faults = Value::from_iter(faults.iter().map(|cause| format!("{cause:?}")));
        let layout = json!({ "faults": faults, "operands": Value::from_iter(operands), "sizes": Value::from_iter(image.before.iter().map(Vec::len)) });
        let answer = [format!("{layout}\n").into_bytes(), image.before.concat()].concat();
        IMAGE.set(image);
        answer
    })
}

/// Takes the buffers' bytes afterwards, and answers with what is wrong with them.
#[unsafe(no_mangle)]
extern "C" fn judge_case() -> usize {
    reply(|mut message| {
        IMAGE.with_borrow(|image| {
            let buffers = image
                .before
                .iter()
                .map(|before| message.split_off(..before.len()).unwrap_or_default().to_vec());
            image.compare(buffers.collect()).err().unwrap_or_default().into()
        })
    })
}

fn lowercase(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn counter(count: Count) -> Option<&'static str> {
    match count {
        Count::Fixed => None,
        Count::Cpu(_) => Some("cpu"),
        Count::Gpu(_) => Some("gpu"),
    }
}

/// Of all the parts, without the options that are null.
fn merged<const N: usize>(parts: [Value; N]) -> Value {
    let options = parts.iter().flat_map(Value::as_object).flatten();
    options.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name, value.clone())).collect()
}

fn order(order: &Order, case: &Case) -> Value {
    json!({
        "key": order.key.to_string(),
        "descending": order.descending,
        "floatOrder": lowercase(order.floats),
        "bits": order.bits.as_ref().map(|bits| [bits.start, bits.end]),
        "nans": order.nans.map(lowercase),
        "nulls": order.nulls.map(|(place, _)| lowercase(place)),
        "validityOffset": order.nulls.map(|(_, bit)| bit),
        "stringWidth": order.string_width.filter(|_| !order.has_offsets),
        "strings": order.string_bytes(case.layout.extent()),
    })
}

fn request(case: &Case) -> Value {
    use Operation::*;
    let (layout, key, capacity) = (&case.layout, case.order.key.to_string(), case.layout.length());
    let segments = layout.ranges().map(|ranges| ranges.len());
    let lines = json!({
        "shape": layout.shape,
        "rowPitch": (layout.row_gap > 0).then(|| layout.shape.last().unwrap_or(&1) + layout.row_gap),
        "segments": segments.filter(|_| !layout.is_ragged),
        "count": counter(case.count),
        "lineCount": counter(case.line_count),
    });
    let payload = json!({ "values": case.values, "indices": case.indices, "outputs": case.outputs });
    let (operation, description) = match case.operation {
        Sort => ("sort", merged([order(&case.order, case), lines, payload, sort_options(case, segments)])),
        ExclusiveSum | InclusiveSum => {
            let inclusive = case.operation == InclusiveSum;
            (
                "scan",
                merged([
                    lines,
                    json!({ "type": key, "inclusive": inclusive, "totals": case.totals, "outputs": case.outputs }),
                ]),
            )
        }
        Sum | Minimum | Maximum => {
            let by_key = case
                .by_key()
                .map(|(_, runs)| merged([order(&case.then_by[0].0, case), json!({ "runs": runs })]));
            (
                "reduce",
                merged([
                    lines,
                    json!({ "type": key, "find": lowercase(case.operation), "skipNans": case.skips_nans, "byKey": by_key }),
                ]),
            )
        }
        Compact => {
            let own = json!({ "flag": key, "capacity": capacity, "atMost": case.top, "totals": case.totals, "count": counter(case.count) });
            ("compact", merged([payload, own]))
        }
        Search(other) | Merge(other) => {
            let shared = json!({ "otherCount": counter(other.count), "checkOrder": other.checks_order });
            let is = |answer| (other.answer == answer).then_some(true);
            let (operation, own) = match case.operation {
                Search(_) => (
                    "search",
                    json!({ "queries": other.length, "upperBound": is(Answer::Upper), "matches": is(Answer::Matches) }),
                ),
                _ => ("merge", json!({ "otherCapacity": other.length, "countOut": case.totals })),
            };
            (
                operation,
                merged([order(&case.order, case), lines, payload, sort_options(case, segments), shared, own]),
            )
        }
        Gather(indices) | Scatter(indices) => {
            let (rows, count) = ((layout.shape.len() > 1).then(|| layout.shape[0]), counter(case.count));
            let own = json!({ "capacity": capacity, "length": indices.length, "rows": rows, "values": case.values, "count": count });
            match case.operation {
                Gather(_) => ("gather", merged([own])),
                _ => ("scatter", merged([own, json!({ "uniqueIndices": indices.are_unique })])),
            }
        }
        DispatchArgs { per_workgroup } => {
            ("dispatchArgs", json!({ "capacity": capacity, "perWorkgroup": per_workgroup }))
        }
    };
    json!({ "operation": operation, "description": description, "tuning": case.tuning })
}

fn sort_options(case: &Case, segments: Option<usize>) -> Value {
    let further = case.then_by.iter().map(|(by, field)| merged([order(by, case), json!({ "field": field })]));
    let is_ragged = case.layout.is_ragged;
    json!({
        "axis": case.layout.axis,
        "ranges": segments.filter(|_| is_ragged),
        "lengths": is_ragged && segments.is_none(),
        "algorithm": lowercase(case.algorithm),
        "unstable": !case.stable,
        "records": case.record.map(|(size, offset)| json!({ "size": size, "offset": if case.custom.is_some() { 0 } else { offset } })),
        "thenBy": Value::from_iter(further),
        "keyFunction": case.wgsl().filter(|_| matches!(case.custom, Some(Custom::KeyFunction))),
        "comparison": case.wgsl().filter(|_| matches!(case.custom, Some(Custom::Comparison))),
        "cull": case.cull.is_some(),
        "leaveKeys": case.leave_keys,
        "top": case.top.filter(|_| case.nth.is_none()),
        "nth": if let Some(Nth::Place(place)) = case.nth { Some(place) } else { None },
        "quantile": case.nth.and_then(Nth::quantile),
        "skipShortLines": case.skips_short_lines,
        "denseOutputs": case.dense_outputs,
        "keyTable": case.key_table,
        "runs": case.runs,
        "runsBy": case.runs_by,
        "runNumbers": case.run_numbers,
        "alreadySorted": case.already_sorted,
    })
}
