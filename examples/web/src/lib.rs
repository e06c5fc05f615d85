//! The demo's work on the GPU. The page, the camera and the scenes are JavaScript, under `site/`.

mod bench;
mod cases;
#[path = "../../../conformance/mod.rs"]
mod conformance;
mod gpu;
mod readback;
mod renderer;
mod timer;
