//! The demo's work on the GPU. The page, the camera and the scenes are JavaScript, under `site/`.

mod bench;
mod cases;
#[allow(dead_code, reason = "the tests and the harness use the rest")]
#[path = "../../../conformance/mod.rs"]
mod conformance;
mod gpu;
mod readback;
mod renderer;
mod timer;
