//! Routing expressions as sized Verilog.
//!
//! The operands of each operator are padded to one width, which holds its result. So nothing is
//! cut off, and no value depends on Verilog's rules for context.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::syntax::{Wire, literal, mask, pack};
use crate::plan::{Header, Route, RouterClass};
use crate::route::{Die, Expr, Lookup, Op, width_of};

/// Prints the routes of one module.
pub struct Printer<'a> {
    class: &'a RouterClass,
    header: &'a Header,
    /// The top module's name.
    top: &'a str,
    /// The names of the wires that the printed text reads.
    pub read: BTreeSet<String>,
    pub tables: BTreeMap<String, Table>,
    port: &'a str,
    lane: &'a str,
    definitions: Vec<Definition>,
}

/// `wire <wire> = <value>;`
pub struct Definition {
    pub wire: Wire,
    pub value: String,
}

/// A function that is one `case`.
pub struct Table {
    pub result: Wire,
    pub index: Wire,
    /// Each value, after the indices that give it.
    pub rows: Vec<(String, String)>,
    pub default: String,
}

/// Text, its width, and whether it can be an operand without brackets.
struct Term {
    text: String,
    width: usize,
    is_primary: bool,
}

impl Term {
    fn primary(text: String, width: usize) -> Self {
        Self { text, width, is_primary: true }
    }

    fn compound(text: String, width: usize) -> Self {
        Self { text, width, is_primary: false }
    }

    fn operand(self) -> String {
        if self.is_primary { self.text } else { format!("({})", self.text) }
    }
}

impl<'a> Printer<'a> {
    pub fn new(class: &'a RouterClass, header: &'a Header, top: &'a str) -> Self {
        let (read, tables) = Default::default();
        Self { class, header, top, read, tables, port: "", lane: "", definitions: Vec::new() }
    }

    /// The wires of an input lane's route. The last is `<lane>_route`, which its queue keeps.
    pub fn route(&mut self, lane: usize) -> Vec<Definition> {
        let lane = &self.class.input_lanes[lane];
        (self.port, self.lane) = (&self.class.inputs[lane.port].name, &lane.name);
        let width = lane.route_width();
        let value = self.one_hot(&lane.route, width).text;
        let wire = Wire::new(format!("{}_route", lane.name), width);
        self.definitions.push(Definition { wire, value });
        std::mem::take(&mut self.definitions)
    }

    /// One of the class's constant inputs.
    pub fn constant(&mut self, index: usize) -> Wire {
        let wire = constant_port(self.class, index);
        self.read.insert(wire.name.clone());
        wire
    }

    fn one_hot(&mut self, route: &Route, targets: usize) -> Term {
        match route {
            Route::To(target) => {
                Term::primary(mask((0..targets).map(|bit| bit == *target)), targets)
            }
            Route::Among(conditions) | Route::AnyOf { conditions, .. } => {
                let bits: Vec<String> =
                    conditions.iter().map(|test| self.test(test).text).collect();
                Term::primary(pack(bits), targets)
            }
            Route::If { condition, then, otherwise } => {
                let (condition, then) = (self.test(condition), self.one_hot(then, targets));
                let otherwise = self.one_hot(otherwise, targets).text;
                Term::compound(
                    format!("{} ? {} : {otherwise}", condition.operand(), then.operand()),
                    targets,
                )
            }
        }
    }

    /// One bit: whether the value is not 0.
    fn test(&mut self, expr: &Expr) -> Term {
        match self.term(expr) {
            term if term.width == 1 => term,
            term => Term::compound(format!("|{}", term.operand()), 1),
        }
    }

    /// Both expressions as operands of one width, which is at least `width`.
    fn operands(&mut self, pair: [&Expr; 2], width: usize) -> ([String; 2], usize) {
        let terms = pair.map(|expr| (expr, self.term(expr)));
        let width = terms.iter().map(|(_, term)| term.width).fold(width, usize::max);
        (terms.map(|(expr, term)| pad(expr, term, width)), width)
    }

    fn term(&mut self, expr: &Expr) -> Term {
        match expr {
            Expr::Const(value) => Term::primary(literal(width_of(*value), value), width_of(*value)),
            Expr::Dest(digit) => {
                let field =
                    self.header.field_of_digit(*digit).expect("a digit of 0 is folded away");
                let field = &self.header.fields[field];
                let name = format!("{}_{}", self.port, field.name);
                self.read.insert(name.clone());
                Term::primary(name, field.width)
            }
            Expr::Place(index) => {
                let wire = self.constant(*index);
                Term::primary(wire.name, wire.width)
            }
            Expr::Throw(die) => {
                let bits = die.bits as usize;
                Term::primary(dice().slice(die.lowest_bit as usize, bits), bits)
            }
            Expr::InPort | Expr::InChannel => unreachable!("a lane's route has these filled in"),
            Expr::Binary(op, pair) => {
                self.binary(*op, [&pair[0], &pair[1]], self.class.bounds.max(expr))
            }
            Expr::Select(parts) => {
                let condition = self.test(&parts[0]).operand();
                let ([then, otherwise], width) = self.operands([&parts[1], &parts[2]], 1);
                Term::compound(format!("{condition} ? {then} : {otherwise}"), width)
            }
            Expr::Lookup(table, index) => self.look_up(table, index, self.class.bounds.max(expr)),
            Expr::Named(named) => {
                let name = format!("{}_{}", self.lane, named.0);
                if let Some(known) = self.definitions.iter().find(|known| known.wire.name == name) {
                    return Term::primary(name, known.wire.width);
                }
                let Term { text, width, .. } = self.term(&named.1);
                self.definitions.push(Definition { wire: Wire::new(&name, width), value: text });
                Term::primary(name, width)
            }
        }
    }

    fn binary(&mut self, op: Op, pair: [&Expr; 2], max: u32) -> Term {
        let symbol = match op {
            Op::ShiftRight => {
                let [value, distance] = pair.map(|expr| self.term(expr));
                let width = value.width;
                return Term::compound(
                    format!("{} >> {}", value.operand(), distance.operand()),
                    width,
                );
            }
            Op::SubMod(modulus) => return self.difference(pair, modulus),
            Op::Add => "+",
            Op::Mul => "*",
            Op::Div => "/",
            Op::Rem => "%",
            Op::And => "&",
            Op::Or => "|",
            Op::Xor => "^",
            Op::Eq => "==",
            Op::Ne => "!=",
            Op::Lt => "<",
            Op::Le => "<=",
            Op::Gt => ">",
            Op::Ge => ">=",
        };
        let ([a, b], width) = self.operands(pair, width_of(max));
        Term::compound(format!("{a} {symbol} {b}"), if op.is_comparison() { 1 } else { width })
    }

    fn difference(&mut self, pair: [&Expr; 2], modulus: u32) -> Term {
        let ([a, b], width) = self.operands(pair, width_of(modulus - 1));
        if modulus == 1 << width {
            return Term::compound(format!("{a} - {b}"), width);
        }
        let wraps = self.test(&self.class.bounds.simplify(&pair[0].below(pair[1]))).operand();
        let (modulus, zero) = (literal(width, modulus), literal(width, 0));
        Term::compound(format!("{a} - {b} + ({wraps} ? {modulus} : {zero})"), width)
    }

    fn look_up(&mut self, table: &Arc<Lookup>, index: &Expr, max: u32) -> Term {
        let term = self.term(index);
        let index_width = term.width.max(width_of(table.values.len() as u32 - 1));
        // To Verilator, a function or its argument would hide a top module of the same name.
        let free = |name: &str| if name == self.top { format!("the_{name}") } else { name.into() };
        let name = free(&format!("{}_table{index_width}", table.name));
        let result = Wire::new(&name, width_of(max));
        let argument = Wire::new(free("index"), index_width);
        self.tables.entry(name.clone()).or_insert_with(|| Table::new(result, argument, table));
        Term::primary(format!("{name}({})", pad(index, term, index_width)), width_of(max))
    }
}

fn pad(expr: &Expr, term: Term, width: usize) -> String {
    match expr {
        Expr::Const(value) => literal(width, value),
        _ if term.width == width => term.operand(),
        _ => format!("{{{}, {}}}", literal(width - term.width, 0), term.text),
    }
}

/// The random word of a router that throws dice.
pub fn dice() -> Wire {
    Wire::new("dice", Die::WORD_BITS as usize)
}

pub fn constant_port(class: &RouterClass, index: usize) -> Wire {
    Wire::new(format!("{}_i", class.constants[index]), width_of(class.bounds.place[index]))
}

impl Table {
    /// The commonest value is the default, which also stands for the entries that nobody reads.
    fn new(result: Wire, argument: Wire, table: &Lookup) -> Self {
        let mut indices: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for (index, value) in table.values.iter().enumerate() {
            value.inspect(|&value| {
                indices.entry(value).or_default().push(literal(argument.width, index))
            });
        }
        let commonest =
            indices.iter().max_by_key(|(_, list)| list.len()).map_or(0, |(&value, _)| value);
        indices.remove(&commonest);
        let row =
            |(value, list): (u32, Vec<String>)| (list.join(", "), literal(result.width, value));
        let (rows, default) =
            (indices.into_iter().map(row).collect(), literal(result.width, commonest));
        Self { result, index: argument, rows, default }
    }
}
