//! The library's own tests of planning, for devices that are not at hand. They need no GPU and no wgpu.

mod apple;
mod bounds;
mod classes;
mod devices;
mod layers;
mod lowering;
mod metal;
mod names;
mod sampling;
mod shader;
mod shapes;
mod strategies;
mod tuning;
mod variants;
