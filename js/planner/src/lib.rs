//! The planner's side of `src/planner.ts`: bytes go in, and bytes come out.

#![allow(unsafe_code, reason = "only to export functions by name")]

#[cfg(feature = "cases")]
mod cases;
mod description;
mod options;

use std::cell::RefCell;

use serde_json::Value;
use wgsort::__executor::refusal;

thread_local! {
    /// A question, and then its answer.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the message this long, and says where it lies.
#[unsafe(no_mangle)]
extern "C" fn message(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        message.resize(length, 0);
        message.as_mut_ptr()
    })
}

/// Replaces the message by its answer, and returns that one's length.
fn reply(answer: impl FnOnce(&[u8]) -> Vec<u8>) -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = answer(message);
        message.len()
    })
}

fn parse(message: &[u8]) -> Value {
    serde_json::from_slice(message).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn plan() -> usize {
    reply(|message| description::answer(&parse(message)).unwrap_or_else(refusal).to_string().into())
}
