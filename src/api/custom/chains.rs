//! naga recurses once for each operator, member and index of an expression, and each `else if` of a chain. It bounds
//! only the nesting of brackets, and a stack that overflows ends the process, so the rest is bounded here.

use super::Complaint;

/// naga cannot read back a third as many, unless they are spread over its levels of precedence.
const DEEPEST: usize = 600;

pub(super) const REMEDY: &str = "split it with `let`, or use `switch`";

/// An expression so far. Precedence is ignored, so its tree is at most this deep.
#[derive(Clone, Copy, Default)]
struct Expression {
    binary_operators: usize,
    deepest_operand: usize,
    /// The depth of the latest operand, with its prefixes, members, indices and brackets.
    operand: usize,
}

impl Expression {
    fn depth(self) -> usize {
        self.binary_operators + self.deepest_operand.max(self.operand)
    }

    fn add_binary_operator(&mut self) {
        self.binary_operators += 1;
        self.deepest_operand = self.deepest_operand.max(std::mem::take(&mut self.operand));
    }

    fn resume(&mut self, earlier: Self) {
        self.binary_operators = self.binary_operators.max(earlier.binary_operators);
        self.deepest_operand = self.deepest_operand.max(earlier.deepest_operand);
        self.operand = self.operand.max(earlier.operand);
    }
}

/// What lies within a pair of brackets, so far.
#[derive(Default)]
struct Level {
    deepest: usize,
    branches: usize,
    expression: Expression,
    /// As it was at each `<` that may open a template, since the comma of `array<u32, 2>` ends no expression.
    before_templates: Vec<Expression>,
}

/// Refuses WGSL whose syntax tree may be too deep.
pub(super) fn check(wgsl: &str) -> Result<(), Complaint> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut rest, mut previous) = (wgsl, "");
    while let Some(token) = next_token(&mut rest) {
        let expression = &mut level.expression;
        match token {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut level)),
            ")" | "]" | "}" => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.expression.operand += inner.deepest + 1;
            }
            "else" => level.branches += 1,
            "if" if previous != "else" => level.branches = 0,
            "," => *expression = Expression::default(),
            "." => expression.operand += 1,
            _ if token.starts_with(is_in_word) => {}
            _ if previous.starts_with(is_in_word) || matches!(previous, ")" | "]" | ".") => {
                if token == "<" && !rest.starts_with(['<', '=']) {
                    level.before_templates.push(*expression);
                }
                expression.add_binary_operator();
            }
            _ => expression.operand += 1,
        }
        level.deepest = level.deepest.max(level.branches + level.expression.depth());
        if level.deepest > DEEPEST {
            return Err(format!("an expression or a chain of `else if` is too long: {REMEDY}"));
        }
        match token {
            ">" => level.expression.resume(level.before_templates.pop().unwrap_or_default()),
            ";" | "}" => (level.expression, level.before_templates) = Default::default(),
            _ => {}
        }
        previous = token;
    }
    Ok(())
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}')
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !(letter.is_ascii() || is_blank(letter))
}

/// Takes a word or one sign, past any blanks and comments.
fn next_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut open_comments = 0_usize;
    loop {
        let first = rest.chars().next()?;
        let skipped = if rest.starts_with("/*") {
            open_comments += 1;
            2
        } else if open_comments > 0 && rest.starts_with("*/") {
            open_comments -= 1;
            2
        } else if open_comments > 0 || is_blank(first) {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(|letter| matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}'))?
        } else {
            let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
            let token;
            (token, *rest) = rest.split_at(word.max(1));
            return Some(token);
        };
        *rest = &rest[skipped..];
    }
}
