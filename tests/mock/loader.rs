//! A Vulkan loader that passes everything on to `WGSORT_REAL_LOADER`, but for one `WGSORT_FAULT`:
//!
//! - `submit` or `wait` loses the device in that call;
//! - `dispatch` drops every dispatch, and reports nothing;
//! - `backlog` loses the device if too many command buffers await their submit, as wgpu does on Metal;
//! - a number N refuses the Nth large buffer for want of memory.

#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

type Pointer = *const c_void;
type Lookup = unsafe extern "C" fn(Pointer, *const c_char) -> Pointer;
type Create = unsafe extern "C" fn(Pointer, *const u64, Pointer, Pointer) -> i32;
type Begin = unsafe extern "C" fn(Pointer, Pointer) -> i32;
type Submit = unsafe extern "C" fn(Pointer, u32, Pointer, u64) -> i32;

const OUT_OF_DEVICE_MEMORY: i32 = -2;
const DEVICE_LOST: i32 = -4;
/// wgpu's own buffers are smaller.
const LARGE: u64 = 1 << 20;
/// A sixteenth of what Metal allows.
const LONGEST_BACKLOG: u32 = 256;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Option<Lookup>;
}

fn real(name: &CStr) -> Lookup {
    let path = CString::new(std::env::var("WGSORT_REAL_LOADER").unwrap()).unwrap();
    unsafe { dlsym(dlopen(path.as_ptr(), 1), name.as_ptr()) }.unwrap()
}

fn fault() -> String {
    std::env::var("WGSORT_FAULT").unwrap()
}

/// The one function that wgpu takes from the library itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkGetInstanceProcAddr(instance: Pointer, name: *const c_char) -> Pointer {
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkGetDeviceProcAddr" => device_function as Pointer,
        _ => unsafe { real(c"vkGetInstanceProcAddr")(instance, name) },
    }
}

static CREATE_BUFFER: OnceLock<Create> = OnceLock::new();
static BEGIN: OnceLock<Begin> = OnceLock::new();
static SUBMIT: OnceLock<Submit> = OnceLock::new();
static BACKLOG: AtomicU32 = AtomicU32::new(0);

unsafe extern "C" fn device_function(device: Pointer, name: *const c_char) -> Pointer {
    let function = unsafe { real(c"vkGetDeviceProcAddr")(device, name) };
    match (unsafe { CStr::from_ptr(name) }.to_bytes(), fault().as_str()) {
        (b"vkQueueSubmit", "submit") | (b"vkWaitSemaphores" | b"vkWaitForFences", "wait") => lose as Pointer,
        (b"vkCmdDispatch", "dispatch") => skip as Pointer,
        (b"vkBeginCommandBuffer", "backlog") => {
            BEGIN.get_or_init(|| unsafe { std::mem::transmute::<Pointer, Begin>(function) });
            begin as Pointer
        }
        (b"vkQueueSubmit", "backlog") => {
            SUBMIT.get_or_init(|| unsafe { std::mem::transmute::<Pointer, Submit>(function) });
            submit as Pointer
        }
        (b"vkCreateBuffer", _) => {
            CREATE_BUFFER.get_or_init(|| unsafe { std::mem::transmute::<Pointer, Create>(function) });
            create_buffer as Pointer
        }
        _ => function,
    }
}

extern "C" fn skip() {}

extern "C" fn lose() -> i32 {
    DEVICE_LOST
}

unsafe extern "C" fn begin(commands: Pointer, info: Pointer) -> i32 {
    BACKLOG.fetch_add(1, Ordering::Relaxed);
    unsafe { BEGIN.get().unwrap()(commands, info) }
}

unsafe extern "C" fn submit(queue: Pointer, count: u32, submits: Pointer, fence: u64) -> i32 {
    if BACKLOG.swap(0, Ordering::Relaxed) > LONGEST_BACKLOG {
        return DEVICE_LOST;
    }
    unsafe { SUBMIT.get().unwrap()(queue, count, submits, fence) }
}

unsafe extern "C" fn create_buffer(
    device: Pointer,
    info: *const u64,
    allocator: Pointer,
    buffer: Pointer,
) -> i32 {
    static LARGE_BUFFERS: AtomicU32 = AtomicU32::new(1);
    // The size follows the type, the next pointer and the flags.
    let size = unsafe { *info.add(3) };
    if size >= LARGE && fault() == LARGE_BUFFERS.fetch_add(1, Ordering::Relaxed).to_string() {
        return OUT_OF_DEVICE_MEMORY;
    }
    unsafe { CREATE_BUFFER.get().unwrap()(device, info, allocator, buffer) }
}
