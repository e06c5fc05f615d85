//! Keys of 8 and 16 bits in the radix passes.

use super::*;

const GUESS: (&str, u32) = ("guesses_ranks", 1);
const WRONG_GUESS: Tuning = &[BY_RADIX, SMALL_TILE, GUESS, ("reverses_rounds", 1)];
const LIKELY_GUESS: Tuning = &[BY_RADIX, SMALL_TILE, GUESS];
const NO_GUESS: Tuning = &[BY_RADIX, SMALL_TILE, ("guesses_ranks", 0)];

/// Bytes that are filled in, halves that are packed, and ranks that are guessed, at any place within a word.
pub fn narrow_keys(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    let argsort =
        |key, tuning| Case { tuning, indices: true, memory: Memory::Packed, ..Case::new(key, 9001) };
    for tuning in [LIKELY_GUESS, WRONG_GUESS, NO_GUESS, &ONESWEEP] {
        let sizes = if tuning == ONESWEEP {
            2..3
        } else if tuning == NO_GUESS {
            1..3
        } else {
            1..2
        };
        let keys = KEYS.into_iter().filter(|key| sizes.contains(&key.size()));
        for (nth, key) in keys.enumerate() {
            let case = argsort(key, tuning);
            let descending = Order { descending: true, ..Order::of(key) };
            let floats = if key.is_float() { FloatOrder::Numpy } else { descending.floats };
            cases.extend([
                Case { data: Data::ALL[nth].1, order: descending.clone(), ..case.clone() },
                Case { data: Data::Extremes, order: Order { floats, ..descending }, ..case.clone() },
                case,
            ]);
        }
    }
    for (key, tuning) in [(Key::I8, LIKELY_GUESS), (Key::I16, LIKELY_GUESS), (Key::I16, &ONESWEEP)] {
        let case = Case { scratch: true, ..argsort(key, tuning) };
        cases.extend(payloads(&case));
        cases.extend([0, 1, 2, 3, 2048, 4099].map(|count| Case { count: Count::Gpu(count), ..case.clone() }));
        cases.extend([Data::Constant, Data::Few, Data::Sorted].map(|data| Case { data, ..case.clone() }));
        let bits = Some(1..8 * key.size() as u32 - 2);
        cases.push(Case { order: Order { bits, ..Order::of(key) }, ..case.clone() });
        cases.push(Case { leave_keys: true, ..case.clone() });
        cases.push(Case { runs: Some(100), ..case });
    }
    for key in [Key::U8, Key::F16] {
        let rows = |row_gap| Layout { row_gap, ..Layout::tensor(&[3, 4501], 1) };
        let layouts = [rows(0), rows(2), Layout::segmented(20_001, Segments::UpTo(9000))];
        cases.extend(layouts.map(|layout| Case { layout, ..argsort(key, LIKELY_GUESS) }));
    }
    cases
}
