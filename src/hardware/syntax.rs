//! Small pieces of Verilog text, for the templates of testbenches, proofs and wrappers.

use std::fmt::{self, Display, Write};

use itertools::Itertools;

use super::graph::{Signal, Wire};

const COLUMNS: usize = 100;
const BATCH_BYTES: usize = 1 << 14;

impl Wire {
    /// `width` bits from `lowest` up.
    pub fn slice(&self, lowest: usize, width: usize) -> String {
        Signal::of(self.clone()).slice(lowest, width).to_string()
    }

    pub fn bit(&self, index: usize) -> String {
        self.slice(index, 1)
    }
}

/// `{a, b}`, highest first. A lone part stands bare.
pub fn concat(parts: impl IntoIterator<Item = impl Display>) -> String {
    match parts.into_iter().exactly_one() {
        Ok(only) => only.to_string(),
        Err(parts) => format!("{{{}}}", parts.format(", ")),
    }
}

/// A vector of `parts`, with the first at bit 0.
pub fn pack(
    parts: impl IntoIterator<Item = impl Display, IntoIter: DoubleEndedIterator>,
) -> String {
    concat(parts.into_iter().rev())
}

/// Breaks long lines at spaces. Code with a comment after it is left as it is.
pub fn wrap(text: &(impl Display + ?Sized)) -> String {
    let mut wrapper = Wrapper::default();
    write!(wrapper, "{text}").expect("a template's values all print");
    wrapper.flush();
    wrapper.wrapped
}

/// Takes a few lines at a time, so that a module of hundreds of megabytes is held only once.
#[derive(Default)]
struct Wrapper {
    wrapped: String,
    pending: String,
}

impl Write for Wrapper {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.pending.len() > BATCH_BYTES
            && let Some((end, rest)) = text.split_once('\n')
        {
            self.pending.extend([end, "\n"]);
            self.flush();
            return self.write_str(rest);
        }
        self.pending.push_str(text);
        Ok(())
    }
}

impl Wrapper {
    fn flush(&mut self) {
        self.pending.lines().for_each(|line| fill(line, &mut self.wrapped));
        self.pending.clear();
    }
}

/// Looks only at the bytes near each break. `textwrap` measures every word, which was a quarter of
/// the time to generate a large switch.
fn fill(line: &str, out: &mut String) {
    let code = line.trim_start();
    let (indent, is_comment) = (&line[..line.len() - code.len()], code.starts_with("//"));
    let (mut rest, mut lead) = (code, "");
    let mut room = COLUMNS.saturating_sub(indent.len());
    let has_spaced_string = || code.split('"').skip(1).step_by(2).any(|it| it.contains(' '));
    let may_break =
        rest.len() > room && (is_comment || !(code.contains("//") || has_spaced_string()));
    while may_break && rest.len() > room {
        let (fitting, over) = rest.split_at(rest.floor_char_boundary(room + 1));
        let space = fitting.rfind(' ').or_else(|| Some(fitting.len() + over.find(' ')?));
        let Some((first, others)) = space.map(|at| rest.split_at(at)) else { break };
        out.extend([indent, lead, first.trim_end(), "\n"]);
        (rest, lead) = (others.trim_start(), if is_comment { "// " } else { "    " });
        room = COLUMNS.saturating_sub(indent.len() + lead.len());
    }
    out.extend([indent, lead, rest, "\n"]);
}

#[test]
fn lines_break_where_textwrap_breaks_them() {
    for (start, lead) in [("  assign", "      "), ("  //", "  // ")] {
        let words = (0..4000).map(|at| "x".repeat(1 + at * at % 23 + at % 401 / 400 * COLUMNS));
        let line = format!("{start} {}", words.format(" "));
        let options = textwrap::Options::new(COLUMNS).subsequent_indent(lead).break_words(false);
        let filled = textwrap::fill(&line, options);
        assert_eq!(wrap(&format_args!("{line}\n\n{line}")), format!("{filled}\n\n{filled}\n"));
    }
    for whole in ["wire X; // why\n", "$display(\"X\");\n"] {
        let line = whole.replace('X', &"a, ".repeat(50));
        assert_eq!(wrap(&line), line);
    }
}
