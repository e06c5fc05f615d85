//! Reads an object of options, and names the one that is wrong.

use serde_json::Value;
use wgsort::__executor::mistake;
use wgsort::{Algorithm, Error, FloatOrder, Key, Place};

pub type Result<T> = std::result::Result<T, Error>;

/// Those that have not been taken yet. A map's `remove` would add to the download.
pub struct Options(Vec<(String, Value)>);

/// What an option can hold.
pub trait Setting: Sized {
    /// Completes "it must be".
    fn expected() -> String;
    fn read(value: &Value) -> Option<Self>;
}

impl Options {
    pub fn take<T: Setting>(&mut self, name: &str) -> Result<Option<T>> {
        let read = |value| {
            T::read(&value)
                .ok_or_else(|| mistake(format!("`{name}` cannot be {value}: it must be {}", T::expected())))
        };
        let nth = self.0.iter().position(|(known, _)| known == name);
        nth.map(|nth| self.0.remove(nth).1).map(read).transpose()
    }

    pub fn require<T: Setting>(&mut self, name: &str) -> Result<T> {
        self.take(name)?.ok_or_else(|| mistake(format!("`{name}` is missing: it must be {}", T::expected())))
    }

    /// Takes those with these names.
    pub fn split_off(&mut self, names: &[&str]) -> Self {
        let (taken, rest) = self.0.drain(..).partition(|(name, _)| names.contains(&name.as_str()));
        self.0 = rest;
        Self(taken)
    }

    /// Of two methods the later would win, and an object's members have no order.
    pub fn exclude(&self, [one, other]: [&str; 2]) -> Result<()> {
        match self.0.iter().filter(|(name, _)| name == one || name == other).count() {
            2 => Err(mistake(format!("`{one}` and `{other}` do not go together: leave one out"))),
            _ => Ok(()),
        }
    }

    /// Calls the builder's method if the option is there.
    pub fn apply<B, T: Setting>(
        &mut self,
        builder: B,
        name: &str,
        method: impl FnOnce(B, T) -> B,
    ) -> Result<B> {
        Ok(match self.take(name)? {
            Some(setting) => method(builder, setting),
            None => builder,
        })
    }

    pub fn finish<B>(self, builder: B) -> Result<B> {
        match self.0.first() {
            Some((name, _)) => Err(mistake(format!(
                "`{name}` is not an option here: check its spelling, and what it goes with"
            ))),
            None => Ok(builder),
        }
    }
}

macro_rules! settings {
    ($($type:ty: $expected:expr, |$value:ident| $read:expr;)+) => {$(
        impl Setting for $type {
            fn expected() -> String { $expected.into() }
            fn read($value: &Value) -> Option<Self> { $read }
        }
    )+};
}

settings! {
    bool: "true or false", |value| value.as_bool();
    String: "a string", |value| value.as_str().map(String::from);
    // Any greater one is past every limit too.
    usize: "a whole number, 0 or more", |value| value.as_u64().map(|number| number.try_into().unwrap_or(usize::MAX));
    isize: "a whole number", |value| value.as_i64().and_then(|number| number.try_into().ok());
    f64: "a number", |value| value.as_f64();
    Options: "an object", |value| Some(Options(value.as_object()?.clone().into_iter().collect()));
    [u32; 2]: "[low, high]", |value| match Vec::<usize>::read(value)?[..] {
        [low, high] => Some([low as u32, high as u32]),
        _ => None,
    };
}

/// One stands for a list of one.
impl<T: Setting> Setting for Vec<T> {
    fn expected() -> String {
        format!("{}, or an array of those", T::expected())
    }

    fn read(value: &Value) -> Option<Self> {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(T::read).collect()
    }
}

#[derive(Clone, Copy)]
pub enum Counter {
    Cpu,
    Gpu,
}

#[derive(Clone, Copy)]
pub enum Fold {
    Sum,
    Minimum,
    Maximum,
}

macro_rules! names {
    ($($type:ident: $($variant:ident)+;)+) => {
        settings! {$(
            $type: format!("one of{}", concat!($(" ", stringify!($variant)),+).to_ascii_lowercase()), |value| {
                let is_named = |(name, _): &(&str, _)| *value == name.to_ascii_lowercase();
                [$((stringify!($variant), $type::$variant)),+].into_iter().find(is_named).map(|(_, variant)| variant)
            };
        )+}
    };
}

names! {
    Key: Bool U8 I8 U16 I16 F16 Bf16 U32 I32 F32 U64 I64 F64 F8E4M3 F8E5M2;
    FloatOrder: Total Numpy;
    Place: First Last;
    Algorithm: Auto Radix Bitonic;
    Counter: Cpu Gpu;
    Fold: Sum Minimum Maximum;
}
