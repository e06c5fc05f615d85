//! Finds the lengths at which a plan changes, by reading the steps that it prints.

use wgsort::Sorter;

use super::case::Case;

/// The plan's steps, a line each: "3. scatter of bits 0..8   12 workgroups of 256 threads".
fn steps(sorter: &Sorter, case: &Case) -> Vec<String> {
    let plan = case.tune(sorter).plan(case.sort());
    plan.map_or(Vec::new(), |plan| plan.to_string().lines().skip(1).map(String::from).collect())
}

/// The lengths in `1..=most` at which the planner takes other kernels or other shapes.
pub fn of_strategy(sorter: &Sorter, most: usize, case: impl Fn(usize) -> Case) -> Vec<usize> {
    let without_grid = |step: &String| {
        let (before, after) = step.split_once(" workgroups").unwrap_or_default();
        format!("{}{after}", before.trim_end_matches(char::is_numeric))
    };
    changes(most, usize::MAX, |len| steps(sorter, &case(len)).iter().map(without_grid).collect::<Vec<_>>())
}

/// The first few lengths above `least` at which some kernel needs one more workgroup.
pub fn of_grid(sorter: &Sorter, least: usize, case: impl Fn(usize) -> Case) -> Vec<usize> {
    changes(1 << 16, 3, |more| steps(sorter, &case(least + more))).iter().map(|more| least + more).collect()
}

fn changes<T: PartialEq>(most: usize, wanted: usize, of: impl Fn(usize) -> T) -> Vec<usize> {
    let (mut found, mut same) = (Vec::new(), 1);
    while same < most && found.len() < wanted {
        let (current, mut other) = (of(same), (same + same.div_ceil(4)).min(most));
        if of(other) != current {
            while other - same > 1 {
                let middle = same.midpoint(other);
                if of(middle) == current { same = middle } else { other = middle }
            }
            found.push(other);
        }
        same = other;
    }
    found
}
