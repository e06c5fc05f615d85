//! naga's MSL as a C++ file that `scripts/lib/metal/` can run.

use crate::plans::shader::{SIZES_SLOT, Shader};

/// The MSL keeps its lines, and gains the `entry` that calls its kernel.
pub fn cpp(shader: &Shader, msl: &str) -> String {
    let (_, signature) = msl.rsplit_once("kernel void ").expect("a kernel");
    let (name, rest) = signature.split_once('(').expect("its parameters");
    let (mut arguments, mut members) = (Vec::new(), String::new());
    // Each parameter has a line.
    for parameter in rest.lines().skip(1).take_while(|line| !line.starts_with(')')) {
        let parameter = parameter.trim_start_matches([',', ' ']);
        let referent = parameter.split('&').next().unwrap_or_default();
        let attribute = parameter.split_once("[[").map(|(_, it)| it.trim_end_matches("]]"));
        let slot = attribute.and_then(|it| it.strip_prefix("buffer(")?.strip_suffix(')')?.parse::<u8>().ok());
        arguments.push(match (slot, attribute) {
            _ if parameter.starts_with("threadgroup ") => {
                members += &format!("{referent} m{}; ", arguments.len());
                format!("static_cast<Shared *>(it.shared)->m{}", arguments.len())
            }
            (Some(SIZES_SLOT), _) => {
                let sizes: String =
                    shader.sized_bindings().map(|slot| format!("it.sizes[{slot}], ")).collect();
                format!("{{{sizes}}}")
            }
            (Some(slot), _) => format!("*reinterpret_cast<{referent} *>(it.buffers[{slot}])"),
            (None, Some(builtin)) => format!("it.{builtin}"),
            (None, None) => panic!("nothing is known to give `{parameter}`"),
        });
    }
    // With no address spaces, naga's two overloads of this function would be one.
    let overload = "naga_atomic_compare_exchange_weak_explicit(\n    threadgroup";
    let msl = with_swizzles(&msl.replace(overload, &format!("unused_{overload}")));
    let (threads, arguments) = (shader.threads(), arguments.join(", "));
    format!(
        "{msl}
namespace glue {{
struct Shared {{ {members}}};
static void run(const cpu::Thread &it) {{ {name}({arguments}); }}
extern \"C\" const cpu::Kernel entry = {{{threads}, sizeof(Shared), run}};
}}
"
    )
}

fn with_swizzles(msl: &str) -> String {
    let rewrite = |(nth, piece): (usize, &str)| {
        let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
        let (member, rest) = piece.split_at(end);
        let is_swizzle = nth > 0 && (2..=4).contains(&end) && member.chars().all(|c| "xyzw".contains(c));
        if is_swizzle { format!("swizzle(\"{member}\"){rest}") } else { piece.into() }
    };
    msl.split('.').enumerate().map(rewrite).collect::<Vec<_>>().join(".")
}
