//! What the caller describes: a sort or a step around one, its keys and its operands. It knows no device and no algorithm.

mod bounds;
pub mod by;
pub mod compact;
pub mod custom;
pub mod dispatch_args;
pub mod error;
pub mod fault;
pub mod gather;
pub mod key;
pub mod merge;
pub mod operands;
pub mod operation;
pub mod search;
pub mod slices;
pub mod sort;
pub mod sums;
