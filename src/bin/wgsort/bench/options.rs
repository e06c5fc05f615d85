//! Argsorts of one array with one option each, which show what that option costs.

use fastrand::Rng;
use rayon::prelude::*;
use wgsort::{By, Key, Place, Sort};

use crate::conformance::data::normal;

const DEPTH_FUNCTION: &str = "
    @group(0) @binding(0) var<uniform> view: vec4f;
    fn key(position: vec4f) -> f32 { return dot(view, position); }";
/// Along an axis, so that a depth is the same however a GPU rounds the products.
const VIEW: [f32; 4] = [0.0, 0.0, 1.0, 0.0];
const COMPARISON: &str = "fn less(a: f32, b: f32) -> bool { return a < b; }";

/// How many values a part of a key has, where it has few.
const FEW: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    DepthFunction,
    WithValues,
    Nulls(Key),
    TwoKeys,
    Strings(usize),
    Comparison,
}

/// Which bytes of a long key differ from item to item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ties {
    Rare,
    /// The first 8 bytes have few values.
    FewStarts,
    /// All but the last 8 bytes are equal.
    SharedPrefix,
    FewKeys,
}

#[derive(Clone, Copy)]
pub struct WithOption {
    kind: Kind,
    ties: Ties,
    /// Whether strings come as those of any length do.
    has_offsets: bool,
    pub moves_keys: bool,
}

/// The items of one buffer, which move with the keys.
pub struct Array {
    /// The method of `Buffers` that takes it.
    pub role: &'static str,
    pub item: usize,
    pub bytes: Vec<u8>,
}

/// What a case sorts.
pub struct Table {
    pub arrays: Vec<Array>,
    /// For each item, whether it is not null.
    pub validity: Option<Vec<bool>>,
    pub uniform: Option<[f32; 4]>,
    /// The position that each sorted item comes from.
    pub order: Vec<u32>,
}

impl WithOption {
    pub fn parse(kind: &str, data: Option<&str>) -> Option<Self> {
        let (kind, is_moved) = kind.strip_suffix("-moved").map_or((kind, false), |kind| (kind, true));
        let (kind, has_offsets) = kind.strip_suffix("-by-offsets").map_or((kind, false), |kind| (kind, true));
        let kind = match kind {
            "depth-function" => Kind::DepthFunction,
            "argsort-with-values" => Kind::WithValues,
            "nulls-f32" => Kind::Nulls(Key::F32),
            "nulls-i64" => Kind::Nulls(Key::I64),
            "i64-then-f64" => Kind::TwoKeys,
            "comparison" => Kind::Comparison,
            _ => Kind::Strings(kind.strip_prefix("strings-")?.parse().ok().filter(|&width| width >= 8)?),
        };
        let ties = match (kind, data) {
            (_, None) => Ties::Rare,
            (Kind::TwoKeys | Kind::Strings(_), Some("few-starts")) => Ties::FewStarts,
            (Kind::TwoKeys | Kind::Strings(_), Some("shared-prefix")) => Ties::SharedPrefix,
            (Kind::TwoKeys | Kind::Strings(_), Some("few-keys")) => Ties::FewKeys,
            _ => return None,
        };
        let is_valid = !has_offsets || (matches!(kind, Kind::Strings(_)) && !is_moved);
        is_valid.then_some(Self { kind, ties, has_offsets, moves_keys: is_moved || kind == Kind::WithValues })
    }

    /// The type of the first key.
    pub fn key(self) -> Key {
        match self.kind {
            Kind::Nulls(key) => key,
            Kind::TwoKeys => Key::I64,
            Kind::Strings(_) => Key::U8,
            _ => Key::F32,
        }
    }

    pub fn sort(self, len: usize) -> Sort {
        let sort = Sort::new(self.key(), len).indices();
        let sort = if self.moves_keys { sort } else { sort.leave_keys() };
        match self.kind {
            Kind::DepthFunction => sort.key_function(DEPTH_FUNCTION),
            Kind::WithValues => sort.values_of_size(4),
            Kind::Nulls(_) => sort.nulls(Place::Last),
            Kind::TwoKeys => sort.then_by(By::new(Key::F64)),
            Kind::Strings(width) if self.has_offsets => sort.strings(width.saturating_mul(len)),
            Kind::Strings(width) => sort.string_width(width),
            Kind::Comparison => sort.comparison(COMPARISON),
        }
    }

    pub fn table(self, len: usize) -> Table {
        let width = match self.kind {
            Kind::DepthFunction | Kind::TwoKeys => 16,
            Kind::Strings(width) => width,
            _ => self.key().size(),
        };
        let rows = self.rows(len, width);
        let mut rng = Rng::with_seed(1);
        let validity: Option<Vec<bool>> =
            matches!(self.kind, Kind::Nulls(_)).then(|| (0..len).map(|_| rng.bool()).collect());

        let is_null = |at: usize| validity.as_ref().is_some_and(|validity| !validity[at]);
        let row = |at: usize| &rows[at * width..][..width];
        let float = |at, offset| place_of(f32::from_le_bytes(field(row(at), offset)).into());
        let integer = |at| i64::from_le_bytes(field(row(at), 0));
        let order = match self.kind {
            Kind::DepthFunction => argsort(len, |at| float(at, 8)),
            Kind::WithValues | Kind::Comparison => argsort(len, |at| float(at, 0)),
            Kind::Nulls(Key::F32) => argsort(len, |at| if is_null(at) { Err(()) } else { Ok(float(at, 0)) }),
            Kind::Nulls(_) => argsort(len, |at| if is_null(at) { Err(()) } else { Ok(integer(at)) }),
            Kind::TwoKeys => {
                argsort(len, |at| (integer(at), place_of(f64::from_le_bytes(field(row(at), 8)))))
            }
            // The number only spares most comparisons a look at the string.
            Kind::Strings(_) => argsort(len, |at| (u64::from_be_bytes(field(row(at), 0)), row(at))),
        };

        let half = |role, offset: usize| {
            let bytes = rows.chunks(16).flat_map(|row| field::<8>(row, offset)).collect();
            Array { role, item: 8, bytes }
        };
        let mut arrays = match self.kind {
            Kind::TwoKeys => vec![half("keys", 0), half("then_by", 8)],
            _ if self.has_offsets => {
                let offsets = (0..=len).flat_map(|nth| ((nth * width) as u32).to_le_bytes()).collect();
                vec![
                    Array { role: "keys", item: 4, bytes: offsets },
                    Array { role: "string_bytes", item: 1, bytes: rows },
                ]
            }
            _ => vec![Array { role: "keys", item: width, bytes: rows }],
        };
        if self.kind == Kind::WithValues {
            arrays.push(Array { role: "values", item: 4, bytes: float_bytes(4 * len, 2) });
        }
        Table { arrays, validity, uniform: (self.kind == Kind::DepthFunction).then_some(VIEW), order }
    }

    /// The bytes of each item's keys, side by side.
    fn rows(self, len: usize, width: usize) -> Vec<u8> {
        let mut rows = float_bytes(len * width, 0);
        let (choices, start) = match self.ties {
            Ties::Rare => return rows,
            Ties::FewStarts => (FEW, 8),
            Ties::SharedPrefix => (1, width - 8),
            Ties::FewKeys => (FEW, width),
        };
        let (starts, mut rng) = (float_bytes(choices * start, 1), Rng::with_seed(0));
        for row in rows.chunks_mut(width) {
            row[..start].copy_from_slice(&starts[rng.usize(..choices) * start..][..start]);
        }
        rows
    }
}

/// The bytes of f32 from a bell curve.
pub fn float_bytes(len: usize, seed: u64) -> Vec<u8> {
    let mut floats = vec![0.0_f32; len.div_ceil(4)];
    floats.par_chunks_mut(1 << 16).enumerate().for_each(|(nth, chunk)| {
        let mut rng = Rng::with_seed(seed << 32 | nth as u64).fork();
        chunk.fill_with(|| normal(&mut rng) as f32);
    });
    bytemuck::cast_slice(&floats)[..len].to_vec()
}

fn field<const BYTES: usize>(row: &[u8], offset: usize) -> [u8; BYTES] {
    std::array::from_fn(|byte| row[offset + byte])
}

/// An integer that orders as `total_cmp` does.
fn place_of(float: f64) -> i64 {
    let bits = float.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

fn argsort<K: Ord + Send>(len: usize, key: impl Fn(usize) -> K + Sync) -> Vec<u32> {
    let mut items: Vec<_> = (0..len).into_par_iter().map(|at| (key(at), at as u32)).collect();
    items.par_sort_unstable();
    items.into_par_iter().map(|(_, at)| at).collect()
}
