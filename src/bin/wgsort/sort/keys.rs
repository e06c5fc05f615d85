//! The keys that a file holds: one for a plain type, and one for each field of a structured one.

use anyhow::{Result, bail, ensure};
use wgsort::{Key, Place};

use super::options::Order;
use crate::conformance::reference::{float, integer};
use crate::npy::{Array, Field, Input, Kind, bits_of};

#[derive(Clone, Copy)]
pub struct KeyField {
    pub key: Key,
    pub field: Field,
}

/// Each takes a buffer, and a step or more of the sort.
const MOST_KEYS: usize = 256;

/// Those of each file. Where every type has a name, `--as` is for the first file's unsigned integers.
pub fn fields_of_each(inputs: &[Input], order: &Order) -> Result<Vec<Vec<KeyField>>> {
    let all_are_named =
        inputs.iter().flat_map(|input| &input.dtype.fields).all(|field| field.kind != Kind::Unnamed);
    let holds_bits =
        all_are_named && matches!(inputs[0].dtype.kind(), Some(Kind::Number(Key::U8 | Key::U16)));
    let named = order.named_type.map(Key::from);
    inputs.iter().enumerate().map(|(nth, input)| fields_of(input, named, holds_bits && nth == 0)).collect()
}

fn fields_of(input: &Input, named: Option<Key>, holds_bits: bool) -> Result<Vec<KeyField>> {
    let (name, dtype) = (input.path.display(), &input.dtype);
    ensure!(
        dtype.fields.len() <= MOST_KEYS,
        "{name} has more than {MOST_KEYS} fields: save those to sort by in a file of their own"
    );
    let key_field = |&field: &Field| {
        let key = match (field.kind, named) {
            (Kind::Unordered { remedy }, _) => bail!("{name} holds {dtype}, which cannot be a key: {remedy}"),
            (Kind::Unnamed, _) if field.size > 2 => bail!(
                "{name} holds {dtype}, whose raw bytes have no order: view them as a string or as numbers"
            ),
            (kind, Some(key)) if kind == Kind::Unnamed || holds_bits => key,
            (Kind::Unnamed, _) if field.size == 1 => bail!(
                "{name} holds {dtype}, and a header cannot tell the 8-bit floats apart: add --as f8e4m3 for \
                 float8_e4m3fn, or --as f8e5m2 for float8_e5m2. Those would misorder any other, such as the fnuz \
                 types: convert it to float32"
            ),
            (Kind::Unnamed, _) => {
                bail!("{name} holds {dtype}, which does not say how to sort it: for bfloat16, add --as bf16")
            }
            (Kind::Number(key), _) => key,
            (Kind::Time, _) => Key::I64,
            (Kind::Text, _) => return Ok(KeyField { key: Key::U8, field }),
        };
        ensure!(
            key.size() == field.size,
            "{name} holds {dtype}, of {} bytes, and {key} has {}",
            field.size,
            key.size()
        );
        Ok(KeyField { key, field })
    };
    dtype.fields.iter().map(key_field).collect()
}

impl KeyField {
    pub fn string_width(self) -> Option<usize> {
        (self.field.kind == Kind::Text).then_some(self.field.size)
    }

    /// This key of every element, as the sort takes it.
    pub fn column(self, array: &Array, order: &Order) -> Vec<u8> {
        let keys = array.bytes.chunks_exact(array.dtype.size).map(|element| self.bytes_in(element));
        // NaT is the least of all, and taking one from every time makes it the greatest.
        let is_nat_least =
            order.nans.is_some_and(|place| (Place::from(place) == Place::First) != order.descending);
        match self.field.kind {
            Kind::Time if !is_nat_least => {
                keys.flat_map(|key| bits_of(key).wrapping_sub(1).to_le_bytes()).collect()
            }
            _ => keys.flatten().copied().collect(),
        }
    }

    fn bytes_in(self, element: &[u8]) -> &[u8] {
        &element[self.field.offset..][..self.field.size]
    }

    fn show(self, element: &[u8]) -> String {
        let (bytes, key) = (self.bytes_in(element), self.key);
        let bits = bits_of(bytes);
        match (self.field.kind, key, float(key, bits)) {
            (Kind::Text, ..) => format!("{:?}", String::from_utf8_lossy(bytes).trim_end_matches('\0')),
            (Kind::Time, ..) if bits as i64 == i64::MIN => "NaT".into(),
            (_, Key::Bool, _) => (bits != 0).to_string(),
            (_, Key::F64, Some(value)) => format!("{value:?}"),
            (.., Some(value)) => format!("{:?}", value as f32),
            (.., None) => integer(key, bits).to_string(),
        }
    }
}

/// The first and last few elements.
pub fn preview(array: &Array, fields: &[KeyField]) -> String {
    const EDGE: usize = 5;
    let elements = array.bytes.chunks_exact(array.dtype.size);
    let show = |element: &[u8]| {
        let shown = Vec::from_iter(fields.iter().map(|field| field.show(element))).join(", ");
        if array.dtype.kind().is_some() { shown } else { format!("({shown})") }
    };
    let mut shown: Vec<_> = elements.clone().take(EDGE).map(show).collect();
    if elements.len() > 2 * EDGE {
        shown.push("...".into());
    }
    shown.extend(elements.clone().skip(elements.len().saturating_sub(EDGE).max(EDGE)).map(show));
    format!("[{}]", shown.join(", "))
}
