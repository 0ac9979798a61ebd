//! Small pieces of Verilog text, for the templates of testbenches, proofs and wrappers.

use std::fmt::{self, Display, Write};

use itertools::Itertools;

use super::graph::{Signal, Wire};

const COLUMNS: usize = 100;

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
    if !wrapper.line.is_empty() {
        wrapper.end_line();
    }
    wrapper.wrapped
}

/// Takes a line at a time, so that a module of hundreds of megabytes is held only once.
#[derive(Default)]
struct Wrapper {
    wrapped: String,
    line: String,
}

impl Write for Wrapper {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for piece in text.split_inclusive('\n') {
            self.line.push_str(piece);
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
        Ok(())
    }
}

impl Wrapper {
    fn end_line(&mut self) {
        let (wrapped, line) = (&mut self.wrapped, self.line.trim_end_matches(['\r', '\n']));
        let code = line.trim_start();
        let is_comment = code.starts_with("//");
        if line.len() <= COLUMNS || (!is_comment && code.contains("//")) {
            wrapped.push_str(line);
        } else {
            let indent = &line[..line.len() - code.len()];
            let continued = format!("{indent}{}", if is_comment { "// " } else { "    " });
            let options = textwrap::Options::new(COLUMNS)
                .subsequent_indent(&continued)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .break_words(false);
            wrapped.push_str(&textwrap::fill(line, options));
        }
        wrapped.push('\n');
        self.line.clear();
    }
}
