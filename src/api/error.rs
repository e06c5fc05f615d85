use std::fmt;

use crate::api::fault::Fault;

/// Why something failed. Its message names the cause and, where there is one, the remedy.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    faults: Vec<Fault>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No GPU adapter was found, or none with the name asked for.
    NoAdapter,
    /// The [`Sort`](crate::Sort), or other [description](crate::Operation), contradicts itself or asks for something unsupported.
    InvalidSort,
    /// A buffer or slice is missing, not needed, too small, misaligned, lacks a usage or overlaps
    /// another.
    InvalidBuffer,
    /// The sort exceeds a limit of the device.
    Limit,
    /// The device ran out of memory.
    OutOfMemory,
    /// The device refused the work, or was lost.
    Device,
    /// The GPU found counts, offsets or runs that do not fit the operation: see [`Error::faults`].
    InvalidData,
}

impl Error {
    /// The kind of failure, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the GPU found, each cause at most once. It is empty unless the kind is
    /// [`InvalidData`](ErrorKind::InvalidData).
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub(crate) fn invalid_data(faults: Vec<Fault>) -> Self {
        let message = Vec::from_iter(faults.iter().map(Fault::to_string)).join("; ");
        Self { kind: ErrorKind::InvalidData, message, faults }
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self { kind, message, faults: Vec::new() }
    }

    pub(crate) fn device(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Device, format!("the GPU device failed: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// `?` in `main` and `unwrap` print this, so the message stays readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Returns an error of the given kind, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
