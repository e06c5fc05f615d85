//! Seeded random queries, against DataFusion's own results. One binary, since each takes long to link.

#[cfg(feature = "ballista")]
mod cluster;
mod fallbacks;
mod harness;
mod orders;
mod plans;
mod table;
