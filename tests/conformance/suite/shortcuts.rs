//! The strategies that `Algorithm::Auto` adds to the plain radix sort and the network.

use super::*;

/// What a GPU does with long arrays, on short ones and on any device.
pub(super) const ONESWEEP: [(&str, u32); 5] =
    [SHORTCUTS, BY_ONESWEEP, SMALL_TILE, ("local_tile", 512), ("short_sort", 0)];

/// Sorts locally only if the top digit's buckets all fit.
pub(super) const SHORT_ONESWEEP: Tuning = &[SHORTCUTS, BY_ONESWEEP, ONESWEEP[2], ONESWEEP[3]];

pub(super) fn taking(strategy: &'static str, cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    cases.into_iter().map(|case| case.taking(strategy)).collect()
}

/// Onesweep with each number of digits that vary, and every way that arrays take through its passes.
pub fn sweeps(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (bits, data) in [
        (0..32, Data::And(3)),
        (0..32, Data::Uniform),
        (3..26, Data::Uniform),
        (0..16, Data::Uniform),
        (0..32, Data::Constant),
    ] {
        let order = Order { bits: Some(bits), ..Order::of(Key::U32) };
        cases.extend(payloads(&Case { order, data, scratch: true, tuning: &ONESWEEP, ..pairs(9001) }));
    }
    // Of three digits, one or two do not vary.
    for (mask, indices) in [(0xff_00ff, false), (0xff00, true)] {
        let order = Order { bits: Some(0..24), ..Order::of(Key::U32) };
        cases.push(Case {
            order,
            indices,
            data: Data::Bits(mask),
            tuning: &ONESWEEP,
            ..Case::new(Key::U32, 9001)
        });
    }
    for mask in [0xff, 0xff00_0000, 0x00ff_00ff, 0x00ff_ffff, 0x8000_0101] {
        cases.extend(payloads(&Case { data: Data::Bits(mask), tuning: &ONESWEEP, ..pairs(9001) }));
    }
    // Few values in the first digit leave whole tiles with no order to keep in the second.
    for (key, mask) in [(Key::U32, 0xffff_ff01), (Key::I32, 0x8000_ff03)] {
        let case = Case { data: Data::Bits(mask), tuning: &ONESWEEP, ..Case::new(key, 30_001) };
        cases.extend([Case { stable: false, values: vec![4], ..case.clone() }, case]);
    }
    for count in [0, 1, 400, 2048, 2049, 30_000] {
        let case = Case { count: Count::Gpu(count), data: Data::Uniform, ..pairs(20_000) };
        cases.extend([&ONESWEEP, SHORT_ONESWEEP].map(|tuning| Case { tuning, ..case.clone() }));
    }
    for (data, outputs) in [(Data::Uniform, false), (Data::Bits(0xff), false), (Data::Constant, true)] {
        cases.push(Case { data, outputs, tuning: &ONESWEEP, ..Case::new(Key::U16, 9001) });
    }
    let keys = KEYS.into_iter().filter(|key| key.size() > 1);
    cases.extend(keys.map(|key| Case { tuning: &ONESWEEP, values: vec![4], ..Case::new(key, 9001) }));
    taking("Onesweep", cases)
}

/// The look-back ends, and is exact, whichever tiles never publish.
pub fn stalled_tiles(_: &dyn Planner) -> Vec<Case> {
    macro_rules! stalling {
        ($($tiles:literal),+) => {
            [$(&[SHORTCUTS, BY_ONESWEEP, SMALL_TILE, ("threads", 256), ("items", 1), ("patience", 3), ("stalled_tiles", $tiles)][..]),+]
        };
    }
    let tunings: [Tuning; 4] = stalling![1, 0x5555_5555, 0x00ff_ff00, 0xffff_ffff];
    tunings
        .into_iter()
        .flat_map(|tuning| {
            [Case { tuning, ..pairs(9001) }, Case { tuning, data: Data::And(3), ..Case::new(Key::I32, 3000) }]
        })
        .map(|case| case.taking("Onesweep"))
        .collect()
}

/// The local sort of buckets that fit a tile or crowd its bins, and the passes after a guess that has failed.
pub fn finishes(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for (tuning, len) in
        [(SHORT_ONESWEEP, 9001), (&ONESWEEP, 9001), (&ONESWEEP, 150_001), (&ONESWEEP, 30_001)]
    {
        for (nth, (_, data)) in Data::ALL.into_iter().enumerate() {
            let bare = |key, descending| Case {
                order: Order { descending, ..Order::of(key) },
                data,
                tuning,
                ..Case::new(key, len)
            };
            let forms = [
                bare(Key::I32, true),
                Case { outputs: true, ..bare(Key::U32, false) },
                Case { values: vec![4], ..bare(Key::I32, false) },
                Case { indices: true, ..bare(Key::U32, true) },
            ];
            // Long ones take turns. Uniform keys come first, and are the ones that need two passes.
            let taken = if len < 100_000 || nth == 0 { forms.len() } else { 2 };
            cases.extend(forms.into_iter().cycle().skip(2 * nth).take(taken));
        }
    }
    // Sixteen keys look like 256 buckets. Here the passes after the guess start with indices, outputs and a count too.
    let failing = Case { data: Data::Few, tuning: &ONESWEEP, scratch: true, ..pairs(30_001) };
    cases.extend(payloads(&failing));
    cases.push(Case { count: Count::Gpu(20_000), stable: false, ..failing });
    taking("Onesweep", cases)
}

/// Rows sorted by counting: even bins, bins that are cut again, and bins that stay crowded.
pub fn counting(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    for ((_, data), len) in Data::ALL.into_iter().flat_map(|data| [200, 1023, 1024].map(|len| (data, len))) {
        let case = Case { data, tuning: &[BY_COUNTING], ..laid_out(Layout::tensor(&[5, len], 1)) };
        let order = Order { bits: Some(5..30), descending: true, ..case.order.clone() };
        cases.extend([
            Case { indices: false, ..case.clone() },
            Case { order, values: vec![4], ..case.clone() },
            case,
        ]);
    }
    cases.extend([0, 1, 700].map(|count| Case {
        count: Count::Gpu(count),
        tuning: &[BY_COUNTING],
        ..pairs(1024)
    }));
    // Bins of one key each, and others that only look so.
    for (key, data) in [Key::U32, Key::F32]
        .into_iter()
        .flat_map(|key| [Data::Few, Data::Bits(0x8000_0003), Data::Bits(7)].map(|data| (key, data)))
    {
        cases.push(Case { order: Order::of(key), data, tuning: &[BY_COUNTING], ..pairs(1000) });
    }
    let ragged = Layout { is_ragged: true, ..Layout::tensor(&[30, 1000], 1) };
    cases.push(Case { tuning: &[BY_COUNTING], scratch: true, ..laid_out(ragged) });
    // Longer than the largest tile of a tile sort.
    cases.push(Case { tuning: &[SHORTCUTS, SMALL_TILE], ..laid_out(Layout::tensor(&[3, 384], 1)) });
    // A top-k that is too large for thresholds.
    cases.extend(with_each_option(&top(300, 5, 1000, &[SHORTCUTS]), [0, 1, 299, 300, 301, 512, 999, 1000]));
    taking("counting sort", cases)
}

pub fn random_shortcuts(_: &dyn Planner) -> Vec<Case> {
    let tunings: [Tuning; 2] =
        [&[SHORTCUTS, SMALL_TILE, SEED, ONESWEEP[3], ONESWEEP[4]], &[SHORTCUTS, SMALL_TILE]];
    let cases = (1000..).map(Case::random).filter(|case| case.layout.extent() > 1000);
    cases
        .zip(tunings.into_iter().cycle())
        .take(16)
        .map(|(case, tuning)| Case { algorithm: Algorithm::Auto, tuning, ..case })
        .collect()
}
