//! Parsing a leaf block's parameters and ports from its template, so they are written only once.

use std::collections::HashMap;
use std::iter::Peekable;

use super::{Interface, Port, Wire};

/// The operators in port widths, from the lowest precedence to the highest.
const OPERATORS: [&[&str]; 3] = [&["<<"], &["+", "-"], &["*"]];

type Values<'a> = HashMap<&'a str, usize>;

impl Interface {
    /// The header must have one parameter or port on each line.
    pub fn of_block(name: String, text: &str, parameters: &[(&'static str, usize)]) -> Self {
        let header = text.lines().skip_while(|line| !line.starts_with("module "));
        let (mut values, mut ports) = (Values::new(), Vec::new());
        for line in header.take_while(|&line| line != ");") {
            let code = line.split("//").next().unwrap_or(line).trim().trim_end_matches(',');
            match code.split_whitespace().collect::<Vec<_>>()[..] {
                ["parameter", name, "=", default] => {
                    let given = parameters.iter().find(|(given, _)| *given == name);
                    values
                        .extend(given.map(|it| it.1).or(default.parse().ok()).map(|it| (name, it)));
                }
                [direction @ ("input" | "output"), .., name] => {
                    let top = code.split_once('[').and_then(|(_, rest)| rest.split_once(":0]"));
                    let width = top.map_or(1, |(top, _)| evaluate(top, &values) + 1);
                    ports.push(Port {
                        wire: Wire::new(name, width),
                        is_input: direction == "input",
                    });
                }
                _ => {}
            }
        }
        let unknown = parameters.iter().find(|(given, _)| !values.contains_key(given));
        assert!(unknown.is_none(), "{name} has no parameter {unknown:?}");
        Self { name, parameters: parameters.into(), ports, crossings: Vec::new() }
    }
}

/// The names of a block's functions, and of their arguments and variables.
pub fn function_scopes(text: &str) -> impl Iterator<Item = &str> {
    let functions =
        text.split("\n  function ").skip(1).filter_map(|it| it.split("endfunction").next());
    let declarations = functions.flat_map(|function| {
        let mut lines = function.lines().map(str::trim_start);
        lines
            .next()
            .into_iter()
            .chain(lines.filter(|it| it.starts_with("integer ") || it.starts_with("reg ")))
    });
    let outside_ranges = declarations.flat_map(|line| line.split(['[', ']']).step_by(2));
    outside_ranges.flat_map(|code| code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
}

fn evaluate(expression: &str, values: &Values) -> usize {
    let symbols = OPERATORS.iter().copied().flatten().chain(&["(", ")"]);
    let spaced =
        symbols.fold(expression.to_owned(), |text, it| text.replace(it, &format!(" {it} ")));
    operation(&mut spaced.split_whitespace().peekable(), 0, values)
}

fn operation<'a>(
    words: &mut Peekable<impl Iterator<Item = &'a str>>,
    level: usize,
    values: &Values,
) -> usize {
    let Some(operators) = OPERATORS.get(level) else {
        return match words.next().expect("an operand") {
            "(" => (operation(words, 0, values), words.next()).0,
            word => word.parse().unwrap_or_else(|_| values[word]),
        };
    };
    let mut value = operation(words, level + 1, values);
    while let Some(operator) = words.next_if(|word| operators.contains(word)) {
        let operand = operation(words, level + 1, values);
        value = match operator {
            "<<" => value << operand,
            "+" => value + operand,
            "-" => value - operand,
            _ => value * operand,
        };
    }
    value
}
