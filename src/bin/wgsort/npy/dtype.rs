//! NumPy's element types, as far as a sort needs to know them.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use py_literal::Value;
use wgsort::Key;

use crate::conformance::case::KEYS;

/// Each element of an array counts.
const MOST_FIELDS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Dtype {
    /// As a header has it, and little-endian.
    pub descriptor: Value,
    pub size: usize,
    /// One, unless it is structured. Padding is left out.
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub kind: Kind,
    pub offset: usize,
    pub size: usize,
    /// The bytes of each of its numbers, if the file has those big-endian.
    pub reversed: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(Key),
    /// A datetime64 or a timedelta64, whose least value is NaT.
    Time,
    Text,
    /// What NumPy saves of a type that it does not know, such as bfloat16.
    Unnamed,
    /// It can only move with the keys.
    Unordered {
        remedy: &'static str,
    },
}

impl Dtype {
    pub fn parse(descriptor: &Value) -> Result<Self> {
        let mut dtype = Self { descriptor: Value::None, size: 0, fields: Vec::new() };
        dtype.descriptor = dtype.append(descriptor)?;
        ensure!(!dtype.fields.is_empty(), "its type, {descriptor}, has nothing to sort by");
        Ok(dtype)
    }

    /// None if it is structured.
    pub fn kind(&self) -> Option<Kind> {
        self.descriptor.is_string().then(|| self.fields[0].kind)
    }

    /// Adds the fields of this type, and returns its little-endian descriptor.
    fn append(&mut self, descriptor: &Value) -> Result<Value> {
        match descriptor {
            Value::String(code) => self.append_plain(code),
            Value::List(members) => members
                .iter()
                .map(|member| self.append_member(member))
                .collect::<Result<_>>()
                .map(Value::List),
            _ => bail!("its type, {descriptor}, is not one that NumPy writes"),
        }
    }

    /// A member is its name and its type, and then the shape of any array of that type.
    fn append_member(&mut self, member: &Value) -> Result<Value> {
        let unsound = || format!("{member} is not a field as NumPy writes it");
        let mut parts =
            member.as_tuple().filter(|parts| matches!(parts.len(), 2 | 3)).with_context(unsound)?.clone();
        let axis = |axis: &Value| usize::try_from(axis.as_integer()?).ok();
        let shape = parts.get(2).map_or(Some(&[][..]), |shape| Some(shape.as_tuple()?));
        let copies = shape
            .and_then(|shape| shape.iter().try_fold(1_usize, |copies, own| copies.checked_mul(axis(own)?)));

        let (start, first) = (self.size, self.fields.len());
        parts[1] = self.append(&parts[1])?;
        let (size, mut one) = (self.size - start, self.fields.split_off(first));
        // NumPy fills the gaps of an aligned type with raw bytes that have no name.
        let is_padding = parts[0].as_string().is_some_and(String::is_empty)
            && parts[1].as_string().is_some_and(|code| without_byte_order(code).starts_with('V'));
        one.retain(|_| !is_padding);
        let copies = copies.with_context(unsound)?;
        self.size =
            size.checked_mul(copies).and_then(|bytes| bytes.checked_add(start)).with_context(unsound)?;
        ensure!(
            one.len().saturating_mul(copies) <= MOST_FIELDS - first,
            "its type has more than {MOST_FIELDS} fields: view it as raw bytes"
        );
        for (copy, field) in (0..one.len() * copies).map(|nth| (nth / one.len(), one[nth % one.len()])) {
            self.fields.push(Field { offset: field.offset + copy * size, ..field });
        }
        Ok(Value::Tuple(parts))
    }

    fn append_plain(&mut self, code: &str) -> Result<Value> {
        let rest = without_byte_order(code);
        let letter = rest.chars().next().unwrap_or_default();
        let digits = rest.get(1..).and_then(|tail| tail.split('[').next());
        let length = digits.and_then(|digits| digits.parse::<u32>().ok()).unwrap_or(0) as usize;
        let (size, number_size) = match letter {
            'U' => (length.saturating_mul(4), 4),
            'c' => (length, length / 2),
            'S' => (length, 1),
            _ => (length, length),
        };
        let name =
            if (letter, size) == ('b', 1) { "bool".into() } else { format!("{letter}{}", 8 * size as u64) };
        let kind = match (KEYS.into_iter().find(|key| key.to_string() == name), letter, size) {
            (Some(key), ..) => Kind::Number(key),
            (_, 'M' | 'm', 8) => Kind::Time,
            (_, 'S', 1..) => Kind::Text,
            (_, 'V', 1..) | (_, 'f', 1) => Kind::Unnamed,
            (_, 'U', 1..) => {
                Kind::Unordered { remedy: "save numpy.char.encode of the Unicode text, which is bytes" }
            }
            (_, 'c', 8 | 16 | 24 | 32) => {
                Kind::Unordered { remedy: "view complex numbers as two fields of floats" }
            }
            (_, 'f', 12 | 16) => Kind::Unordered { remedy: "convert long doubles to float64" },
            (_, 'O', _) => bail!("its type, '{code}', is Python objects: convert them with astype"),
            _ => bail!("its type, '{code}', is not a bool, a number, a time or a string as NumPy writes it"),
        };
        let has_order = number_size > 1;
        self.fields.push(Field {
            kind,
            offset: self.size,
            size,
            reversed: (has_order && code.starts_with('>')).then_some(number_size),
        });
        self.size = self.size.saturating_add(size);
        let keeps_spelling = kind == Kind::Unnamed && !code.starts_with('>');
        Ok(Value::String(if keeps_spelling {
            code.into()
        } else {
            format!("{}{rest}", if has_order { '<' } else { '|' })
        }))
    }
}

fn without_byte_order(code: &str) -> &str {
    code.strip_prefix(['<', '>', '|', '=']).unwrap_or(code)
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Kind::Number(key)) = self.kind() else { return self.descriptor.fmt(f) };
        match key.to_string().split_at(1) {
            ("i", bits) => write!(f, "int{bits}"),
            ("u", bits) => write!(f, "uint{bits}"),
            ("f", bits) => write!(f, "float{bits}"),
            _ => key.fmt(f),
        }
    }
}
