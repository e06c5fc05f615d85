//! Holds wgsort to Rust's stable sort. It uses the public API alone.
//!
//! The tests, the harness, the demo and the npm package share it as the library's module `__conformance`, which the
//! feature of that name adds. It is not part of the API.

pub mod around;
pub mod case;
#[cfg(test)]
mod coverage;
pub mod data;
pub mod gather;
pub mod image;
pub mod layout;
pub mod nth;
mod random;
pub mod reference;
pub mod sides;
pub mod suite;
mod turns;

#[cfg(feature = "wgpu31")]
pub use self::wgpu31::run;

// Only `run` touches wgpu, so it alone is compiled once for each major.

#[cfg(feature = "wgpu30")]
#[path = "."]
pub mod wgpu30 {
    use crate::wgpu30 as major;
    pub mod run;
}

#[cfg(feature = "wgpu31")]
#[path = "."]
#[allow(clippy::duplicate_mod, reason = "once for each major")]
pub mod wgpu31 {
    use crate::wgpu31 as major;
    pub mod run;
}
