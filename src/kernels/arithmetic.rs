//! Works out a kernel's `u32` constants, for the bounds of its loops and the sizes of its workgroup arrays.
//!
//! It knows numbers, names, parentheses, `+ - * / % <<`, `min`, `max` and `firstLeadingBit`.

pub(super) struct Constants<'a> {
    /// Those that the step gives.
    pub given: &'a [(&'static str, u32)],
    /// The kernel's lines, in which the others are defined.
    pub lines: &'a [&'static str],
}

type Operator = (&'static str, fn(u32, u32) -> u32);

/// Those that bind least come first.
const OPERATORS: [&[Operator]; 3] = [
    &[("<<", |a, b| a << b)],
    &[("+", |a, b| a + b), ("-", |a, b| a - b)],
    &[("*", |a, b| a * b), ("/", |a, b| a / b), ("%", |a, b| a % b)],
];

impl Constants<'_> {
    /// The value of the expression with which `text` starts.
    pub fn value(&self, mut text: &str) -> u32 {
        self.expression(&mut text, 0)
    }

    fn expression(&self, text: &mut &str, level: usize) -> u32 {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(text) };
        let mut value = self.expression(text, level + 1);
        while let Some((_, apply)) = operators.iter().find(|(sign, _)| take(text, sign)) {
            value = apply(value, self.expression(text, level + 1));
        }
        value
    }

    fn operand(&self, text: &mut &str) -> u32 {
        let rest = text.trim_start();
        let word;
        // Unicode's tables would add 2 KB to the npm package.
        (word, *text) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()));
        let mut arguments = Vec::new();
        if take(text, "(") {
            while arguments.is_empty() || take(text, ",") {
                arguments.push(self.expression(text, 0));
            }
            take(text, ")");
        }
        match (word, &arguments[..]) {
            ("", &[value]) => value,
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b]) => a.max(b),
            ("firstLeadingBit", &[value]) => value.ilog2(),
            _ => word.trim_end_matches('u').parse().unwrap_or_else(|_| self.named(word)),
        }
    }

    pub fn named(&self, name: &str) -> u32 {
        let definition =
            |line: &&'static str| line.strip_prefix("const ")?.strip_prefix(name)?.strip_prefix(" =");
        let defined = || self.lines.iter().find_map(definition).map(|text| self.value(text));
        let given = self.given.iter().find_map(|&(known, value)| (known == name).then_some(value));
        given.or_else(defined).unwrap_or_else(|| panic!("cannot work out `{name}`"))
    }
}

fn take(text: &mut &str, sign: &str) -> bool {
    text.trim_start().strip_prefix(sign).map(|rest| *text = rest).is_some()
}
