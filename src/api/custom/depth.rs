//! naga recurses once for each operator of an expression and each `else if` of a chain. A stack that overflows ends the
//! process, so such chains are bounded, and naga gets a stack that holds them.

use super::Complaint;

/// naga cannot read back a third as many, unless they are spread over its levels of precedence.
const LONGEST_CHAIN: usize = 600;

pub(super) const REMEDY: &str = "split it with `let`, or use `switch`";

/// Refuses WGSL in which the chains that lead to some place have too many links in all.
pub(super) fn check(wgsl: &str) -> Result<(), Complaint> {
    let code = wgsl.lines().flat_map(|line| line.split("//").next());
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let tokens = code.flat_map(|line| line.split_inclusive(move |letter| !is_word(letter)));
    // The links up to each bracket that is open.
    let (mut links, mut open, mut follows_else, mut follows_operator) = (0, Vec::new(), false, false);
    for token in tokens.filter(|token| !token.trim().is_empty()) {
        let word = token.trim_end_matches(|letter| !is_word(letter));
        let (sign, outer) = (&token[word.len()..], open.last().copied().unwrap_or(0));
        match word {
            "else" => links += 1,
            "if" if !follows_else => links = outer,
            _ => {}
        }
        let is_operator = !sign.is_empty() && "+-*/%&|^<>".contains(sign);
        match sign {
            "(" | "[" | "{" => open.push(links),
            ")" | "]" | "}" => links = open.pop().unwrap_or(0),
            "," | ";" => links = outer,
            _ => links += usize::from(is_operator && !(follows_operator && word.is_empty())),
        }
        (follows_else, follows_operator) = (word == "else", is_operator);
        if links > LONGEST_CHAIN {
            return Err(format!("an expression or a chain of `else if` is too long: {REMEDY}"));
        }
    }
    Ok(())
}

#[cfg(target_family = "wasm")]
pub(crate) fn on_deep_stack<T>(work: impl FnOnce() -> T) -> std::io::Result<T> {
    Ok(work())
}

/// The thread has ended when this returns. Only the part of its stack that it uses takes memory.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("wgsort".into()).stack_size(128 << 20);
        thread
            .spawn_scoped(scope, work)?
            .join()
            .map_err(|_| std::io::Error::other("the shader compiler panicked"))
    })
}
