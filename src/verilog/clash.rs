//! Finds where a user's name meets a generated one, by reading the Verilog that is emitted.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::Module;

const DECLARING: [&str; 8] =
    ["input", "output", "wire", "reg", "integer", "genvar", "localparam", "function"];

pub enum Clash {
    /// The top module declares this twice.
    Twice(String),
    /// Verilator gives the top module's name to its instance, which its own signals and every
    /// function and variable of a function would hide.
    HidesTop(String),
}

impl Display for Clash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Twice(name) => write!(formatter, "two signals would have the name `{name}`"),
            Self::HidesTop(name) => write!(
                formatter,
                "`{name}` is also the name of one of the signals or functions in the Verilog"
            ),
        }
    }
}

pub fn clash(top: &str, modules: &[Module]) -> Option<Clash> {
    let mut signals = HashSet::new();
    for module in modules {
        for (name, is_local) in declarations(&module.text) {
            let is_of_top = module.name == top && !is_local;
            if name == top && (is_of_top || is_local) {
                return Some(Clash::HidesTop(name.into()));
            }
            if is_of_top && !signals.insert(name) {
                return Some(Clash::Twice(name.into()));
            }
        }
    }
    None
}

/// Each name that a module declares, and whether it belongs to a function.
fn declarations(text: &str) -> Vec<(&str, bool)> {
    let (mut found, mut depth, mut is_local) = (Vec::new(), 0, false);
    // The depth in brackets of the declaration at hand, and whether its next word is a name.
    let (mut declaring, mut is_due) = (None, false);
    for token in tokens(text) {
        is_local = token == "function" || is_local && token != "endfunction";
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            ";" => declaring = None,
            _ if DECLARING.contains(&token) => (declaring, is_due) = (Some(depth), true),
            _ if declaring != Some(depth) => {}
            "," => is_due = true,
            _ if std::mem::take(&mut is_due) => found.push((token, is_local)),
            _ => {}
        }
    }
    found
}

/// Words and marks, without comments and directives.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let lines = text.lines().filter(|line| !line.starts_with('`'));
    let code = lines.map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let pieces = code.flat_map(move |code| code.split_inclusive(is_mark));
    let tokens = pieces.flat_map(move |piece| {
        <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(is_mark).len()))
    });
    tokens.filter(|token| !token.trim().is_empty())
}

#[test]
fn a_signal_that_the_top_module_declares_twice_is_found() {
    let found = |name: &str, body: &str| {
        let text =
            format!("module {name} (input wire [N-1:0] a_b, // wire c;\n output d);\n{body}");
        clash("noc", &[Module { name: name.into(), text }]).map(|clash| clash.to_string())
    };
    assert_eq!(found("noc", "wire c = &{d, a_b}, e; inner f (.g(c), .h(c));"), None);
    assert_eq!(found("noc_inner", "wire a_b, noc;"), None);
    assert!(found("noc", "wire [1:0] c, a_b;").unwrap().ends_with("have the name `a_b`"));
}
