//! Opens the GPU that the command line asks for.

use wgsort::Gpu;
use wgsort::wgpu::{Features, Limits};

#[derive(clap::Args, Clone, Copy)]
#[group(id = "device")]
#[command(next_help_heading = "Device")]
pub struct Options {
    /// Do without subgroup operations
    #[arg(long, global = true)]
    pub no_subgroups: bool,
    /// Keep to WebGPU's default limits
    #[arg(long, global = true)]
    pub default_limits: bool,
}

impl Options {
    pub const PORTABLE: Self = Self { no_subgroups: true, default_limits: true };

    /// As they are typed, each after a space.
    pub fn flags(self) -> String {
        let flags = [(self.no_subgroups, " --no-subgroups"), (self.default_limits, " --default-limits")];
        flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)).collect()
    }

    pub fn open(self) -> Result<Gpu, wgsort::Error> {
        Gpu::new_with(|adapter, descriptor| {
            descriptor.required_features |= adapter.features() & Features::TIMESTAMP_QUERY;
            if self.no_subgroups {
                descriptor.required_features.remove(Features::SUBGROUP);
            }
            if self.default_limits {
                descriptor.required_limits = Limits::default().or_worse_values_from(&adapter.limits());
            }
        })
    }
}
