//! Times another wgpu sort on one array of `u32` keys from `wgsort bench`.
//!
//! Prints the median in microseconds, `wrong` or `refuses`. The files hold raw 32-bit words. Values
//! are the input positions, so the sorted values must equal the order file, and the sorted keys
//! must be the input gathered by it.

mod measure;
mod with_lampshade;
mod with_wgpu_sort;

use anyhow::{Context, Result, bail};
use measure::{Library, Outcome, Payload};
use with_lampshade::Lampshade;
use with_wgpu_sort::WgpuSort;

const USAGE: &str = "usage: rivals lampshade|wgpu_sort keys|pairs KEYS_FILE ORDER_FILE";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [library, payload, keys_file, order_file] = args.as_slice() else {
        bail!(USAGE);
    };
    let payload = match payload.as_str() {
        "keys" => Payload::None,
        "pairs" => Payload::Values,
        _ => bail!(USAGE),
    };
    let adapter = choose_adapter()?;
    let library: Box<dyn Library> = match library.as_str() {
        "lampshade" => Box::new(Lampshade::open(&adapter)?),
        "wgpu_sort" => Box::new(WgpuSort::open(&adapter.get_info())?),
        _ => bail!(USAGE),
    };
    let is_gpu = adapter.get_info().device_type != wgpu30::DeviceType::Cpu;
    match measure::fastest(&*library, is_gpu, payload, keys_file, order_file)? {
        Outcome::Micros(micros) => println!("{micros:.2}"),
        Outcome::Wrong => println!("wrong"),
        Outcome::Refuses => println!("refuses"),
    }
    Ok(())
}

/// The fastest adapter, unless `WGPU_BACKEND` or `WGPU_ADAPTER_NAME` names another.
fn choose_adapter() -> Result<wgpu30::Adapter> {
    let descriptor = wgpu30::InstanceDescriptor {
        backends: wgpu30::Backends::PRIMARY,
        // Spares lampshade wgpu's validation pass before each indirect dispatch.
        flags: wgpu30::InstanceFlags::empty(),
        ..wgpu30::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu30::Instance::new(descriptor.with_env());
    pollster::block_on(wgpu30::util::initialize_adapter_from_env(&instance, None))
        .or_else(|_| {
            pollster::block_on(instance.request_adapter(&wgpu30::RequestAdapterOptions {
                power_preference: wgpu30::PowerPreference::HighPerformance,
                ..Default::default()
            }))
        })
        .context("no adapter")
}
