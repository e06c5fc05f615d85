//! A strategy in words, and why it is slow where it is.

use std::fmt;

use super::choice::{Strategy, Way, WordSort};
use super::items::SEVERAL_KEYS_BUFFERS;
use crate::algorithms::{Arrangement, FAST_KERNELS_BUFFERS, Method};
use crate::api::sort::{Algorithm, Sort};
use crate::job::Lines;
use crate::policy::{Item, Policy};

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<_> = self.words.iter().map(|word| name(word.arrangement)).collect();
        names.dedup();
        f.write_str(&names.join(", then "))?;
        match (self.way, &self.words[..]) {
            (Way::Selected(selection), _) => f.write_str(selection.name()),
            (Way::Nth, _) => f.write_str("selection of the n-th item"),
            (Way::Direct, words) => f.write_str(match words[0].item {
                Item::WideKey if self.fields[0].key > 0 => ", by both keys at once",
                Item::WideKey => ", on both halves at once",
                Item::LongValue => ", with long values",
                _ => "",
            }),
            (Way::Joined, _) => write!(f, ", by all keys at once"),
            _ if self.has_long_key() => write!(f, ", on addresses by a long key"),
            (_, [_]) => write!(f, ", on addresses"),
            (_, words) => write!(f, ", on addresses by {} words", words.len()),
        }
    }
}

fn name(arrangement: Arrangement) -> String {
    match arrangement {
        Arrangement::AsTheyLie(method) | Arrangement::Segmented { short: method, long: None } => {
            method.name().into()
        }
        Arrangement::Transposed(method) => format!("{} between transposes", method.name()),
        Arrangement::Segmented { short, long: Some(long) } => {
            format!("{} of short segments and {} of long ones", short.name(), long.name())
        }
    }
}

impl Strategy {
    /// What keeps the sort from a faster way, with the remedy where there is one.
    pub fn slowdowns(&self, sort: &Sort, policy: &Policy) -> Vec<String> {
        let mut reasons = Vec::new();
        if self.words.len() > 1 {
            reasons.push("addresses are sorted one word at a time, and then every array is gathered".into());
        }

        // The device is to blame only where a better one would choose otherwise.
        let (mut policy, mut strategy) = (policy.clone(), self.clone());
        let mut blame = |reason: &str, improve: &dyn Fn(&mut Policy)| {
            improve(&mut policy);
            let better = Self::new(sort, &policy);
            reasons.extend((better.to_string() != strategy.to_string()).then(|| reason.into()));
            strategy = better;
        };
        blame("this device's compiler would take too long over the faster kernels", &|policy| {
            policy.numbers.shortcuts = true
        });
        for (kernels, buffers) in
            [("the faster kernels", FAST_KERNELS_BUFFERS), ("several keys at once", SEVERAL_KEYS_BUFFERS)]
        {
            let needed = buffers + u32::from(self.lines.ragged || self.lines.segments);
            let reason = format!(
                "{kernels} need max_storage_buffers_per_shader_stage to be {needed}: raise that limit"
            );
            blame(&reason, &|policy| {
                let buffers = &mut policy.device.limits.max_storage_buffers_per_shader_stage;
                *buffers = needed.max(*buffers);
            });
        }
        reasons.extend(
            strategy.words.iter().filter_map(|word| slowdown(word, sort, strategy.lines)).map(String::from),
        );

        if policy.device.subgroup_widths.is_none() {
            reasons.push(
                "the device has no subgroups: wgsort::accelerate asks for them, if the adapter has any"
                    .into(),
            );
        }
        reasons.dedup();
        reasons
    }
}

/// What the sort itself does to slow one word's algorithm.
fn slowdown(
    &WordSort { word, arrangement, .. }: &WordSort,
    sort: &Sort,
    lines: Lines,
) -> Option<&'static str> {
    let method = arrangement.of_longest_lines()?;
    Some(match (method, word.digit_count()) {
        (Method::Merge, _) if !sort.has_comparison() => {
            "strings that are no part of a long key need a merge sort"
        }
        (Method::Merge, _) => "a comparison needs a merge sort: Sort::key_function is faster",
        (Method::Bitonic | Method::Radix, _) if sort.algorithm != Algorithm::Auto => {
            "Sort::algorithm forces this algorithm: Algorithm::Auto may choose a faster one"
        }
        _ if arrangement == Arrangement::Transposed(method) => {
            "long lines off the last axis are transposed and transposed back: the last axis is faster"
        }
        (Method::Radix, 2..) if lines.segments => {
            "any segment longer than a tile takes three dispatches for every 8 bits"
        }
        (Method::Radix, 2) if lines.number == 1 && lines.number_varies => "Onesweep takes no count of lines",
        (Method::Radix, 2..) if !lines.are_rows() => {
            "the row pitch puts gaps within the lines: dense ones are faster"
        }
        (Method::Radix, 2) if lines.number == 1 => "Onesweep's tables cannot cover so many items",
        (Method::Radix, 3..) => {
            "these lines are too long for the sample sort, and take three dispatches for every 8 bits"
        }
        _ => return None,
    })
}
