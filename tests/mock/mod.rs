//! Runs programs on a Vulkan driver that fails: see `loader.rs`.

use std::process::Command;

use tempfile::TempDir;
use wgsort::wgpu::Backend;

pub struct FailingDriver {
    folder: TempDir,
    real_loader: String,
}

impl FailingDriver {
    /// None on another backend.
    pub fn build() -> Option<Self> {
        let gpu = wgsort::Gpu::new().unwrap();
        if gpu.device().adapter_info().backend != Backend::Vulkan {
            eprintln!("skipped: this test needs Vulkan");
            return None;
        }
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let real_loader = maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap().into();
        let folder = TempDir::new().unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args([
            "--edition=2024",
            "--crate-type=cdylib",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock/loader.rs"),
        ]);
        assert!(rustc.arg("-o").arg(folder.path().join("libvulkan.so.1")).status().unwrap().success());
        Some(Self { folder, real_loader })
    }

    pub fn inject<'a>(&self, fault: &str, command: &'a mut Command) -> &'a mut Command {
        let libraries = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
        command
            .env("LD_LIBRARY_PATH", format!("{}:{libraries}", self.folder.path().display()))
            .env("WGSORT_REAL_LOADER", &self.real_loader)
            .env("WGSORT_FAULT", fault)
    }
}
