//! Expressions over natural numbers, and their evaluation.

use std::ops;
use std::sync::Arc;

/// A natural number known to a switch. Comparisons give 0 or 1. Nothing overflows: in hardware
/// each expression is as wide as its largest value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(u32),
    /// A digit of the destination, by its index in the network's address.
    Dest(usize),
    /// One of the switch's own constants, such as a coordinate.
    Place(usize),
    /// The port by which the packet came in.
    InPort,
    /// The virtual channel on which it came.
    InChannel,
    /// A random number. Only hardware knows it, so a rule draws one by `Decision::Chance`.
    Random(RandomBits),
    Binary(Op, Arc<[Expr; 2]>),
    /// A condition, the value if it is not 0, and the value if it is.
    Select(Arc<[Expr; 3]>),
    Lookup(Arc<Lookup>, Arc<Expr>),
    /// Printed once, as a wire of this name. Within a rule, one name means one expression.
    Named(Arc<(String, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Mul,
    /// These two divide by a constant above 0.
    Div,
    Rem,
    /// `(a - b) mod m`, for `a` and `b` below `m`.
    SubMod(u32),
    And,
    Or,
    Xor,
    ShiftRight,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// A table of values. `None` marks an entry that no packet reads.
#[derive(Debug, PartialEq, Eq)]
pub struct Lookup {
    pub name: String,
    pub values: Vec<Option<u32>>,
    /// The largest value, kept because folding asks for it again and again.
    pub(super) max: u32,
}

/// Some bits of the random word that a switch draws in each cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomBits {
    pub lowest_bit: u32,
    pub bits: u32,
}

impl RandomBits {
    pub const WORD_BITS: u32 = 32;
    /// What comes before the first.
    pub const NONE: Self = Self { lowest_bit: 0, bits: 0 };

    /// The next bits, to pick one of `outcomes`: exactly for two, and otherwise with at least 16
    /// values for each. They overlap no others while the word lasts.
    pub fn next(self, outcomes: usize) -> Self {
        let bits = if outcomes <= 2 { 1 } else { outcomes.next_power_of_two().ilog2() + 4 };
        let after = self.lowest_bit + self.bits;
        Self { lowest_bit: if after + bits > Self::WORD_BITS { 0 } else { after }, bits }
    }

    pub fn values(self) -> u32 {
        1 << self.bits
    }

    /// How many values come nearest to a chance of `part` in `whole`.
    pub fn share(self, part: usize, whole: usize) -> u32 {
        ((self.values() as usize * part + whole / 2) / whole) as u32
    }
}

/// Everything that a routing decision may depend on.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub dest: &'a [u32],
    pub place: &'a [u32],
    pub in_port: u32,
    pub in_channel: u32,
}

impl Op {
    #[inline]
    pub fn apply(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Mul => a.saturating_mul(b),
            Self::SubMod(modulus) => {
                a.wrapping_sub(b).wrapping_add(if a < b { modulus } else { 0 })
            }
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftRight => a.checked_shr(b).unwrap_or(0),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

macro_rules! comparisons {
    ($($method:ident: $op:ident),*) => {$(
        pub fn $method(&self, other: impl Into<Expr>) -> Expr {
            Expr::binary(Op::$op, self.clone(), other.into())
        }
    )*};
}

impl Expr {
    comparisons!(equals: Eq, differs: Ne, below: Lt, at_most: Le, above: Gt, at_least: Ge);

    pub(super) fn binary(op: Op, a: Expr, b: Expr) -> Expr {
        Expr::Binary(op, Arc::new([a, b]))
    }

    /// `(self - other) mod modulus`. Both must be below `modulus`.
    pub fn minus_mod(&self, other: impl Into<Expr>, modulus: usize) -> Expr {
        Expr::binary(Op::SubMod(modulus as u32), self.clone(), other.into())
    }

    /// 1 if this is 0, and 0 if it is not.
    pub fn negated(&self) -> Expr {
        use Op::{Eq, Ge, Gt, Le, Lt, Ne};
        let Self::Binary(op, operands) = self else { return self.equals(0) };
        let opposites = [(Eq, Ne), (Ne, Eq), (Lt, Ge), (Ge, Lt), (Gt, Le), (Le, Gt)];
        match opposites.iter().find(|(one, _)| one == op) {
            Some(&(_, opposite)) => Self::Binary(opposite, operands.clone()),
            None => self.equals(0),
        }
    }

    /// The value, if it depends on nothing.
    pub fn constant(&self) -> Option<u32> {
        let mut is_constant = true;
        self.for_each_leaf(&mut |leaf| is_constant &= matches!(leaf, Self::Const(_)));
        let nowhere = Situation { dest: &[], place: &[], in_port: 0, in_channel: 0 };
        is_constant.then(|| self.evaluate(&nowhere))
    }

    /// `then` if this is not 0, else `otherwise`.
    pub fn select(&self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
        Expr::Select(Arc::new([self.clone(), then.into(), otherwise.into()]))
    }

    /// The entry of a table at this index.
    pub fn look_up(&self, name: &str, values: Vec<Option<u32>>) -> Expr {
        let max = values.iter().flatten().copied().max().unwrap_or(0);
        let table = Lookup { name: name.to_owned(), values, max };
        Expr::Lookup(Arc::new(table), Arc::new(self.clone()))
    }

    pub fn named(self, name: impl Into<String>) -> Expr {
        Expr::Named(Arc::new((name.into(), self)))
    }

    /// The value. An empty table entry gives `u32::MAX`, which is no port.
    #[inline]
    pub fn evaluate(&self, situation: &Situation) -> u32 {
        // Leaves are most of the work, and handling them here saves a call for each.
        match self {
            Self::Const(value) => *value,
            Self::Dest(digit) => situation.dest[*digit],
            Self::Place(index) => situation.place[*index],
            _ => self.evaluate_inner(situation),
        }
    }

    fn evaluate_inner(&self, situation: &Situation) -> u32 {
        match self {
            Self::Const(_) | Self::Dest(_) | Self::Place(_) => self.evaluate(situation),
            Self::InPort => situation.in_port,
            Self::InChannel => situation.in_channel,
            Self::Random(_) => unreachable!("the proof follows every outcome, and reads none"),
            Self::Binary(op, operands) => {
                op.apply(operands[0].evaluate(situation), operands[1].evaluate(situation))
            }
            Self::Select(parts) => {
                let chosen = if parts[0].evaluate(situation) != 0 { 1 } else { 2 };
                parts[chosen].evaluate(situation)
            }
            Self::Lookup(table, index) => table.get(index.evaluate(situation)).unwrap_or(u32::MAX),
            Self::Named(named) => named.1.evaluate(situation),
        }
    }

    fn children(&self) -> &[Expr] {
        match self {
            Self::Binary(_, operands) => &operands[..],
            Self::Select(parts) => &parts[..],
            Self::Lookup(_, index) => std::slice::from_ref(index),
            Self::Named(named) => std::slice::from_ref(&named.1),
            _ => &[],
        }
    }

    /// Calls `visit` on each leaf.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&Expr)) {
        match self.children() {
            [] => visit(self),
            children => children.iter().for_each(|child| child.for_each_leaf(visit)),
        }
    }

    /// A copy with each leaf put through `replace`.
    pub fn substitute(&self, replace: &impl Fn(&Expr) -> Expr) -> Expr {
        let child = |index: usize| self.children()[index].substitute(replace);
        match self {
            Self::Binary(op, _) => Expr::binary(*op, child(0), child(1)),
            Self::Select(_) => child(0).select(child(1), child(2)),
            Self::Lookup(table, _) => Self::Lookup(table.clone(), Arc::new(child(0))),
            Self::Named(named) => child(0).named(&named.0),
            leaf => replace(leaf),
        }
    }
}

impl Lookup {
    pub fn get(&self, index: u32) -> Option<u32> {
        self.values.get(index as usize).copied().flatten()
    }
}

impl From<usize> for Expr {
    fn from(value: usize) -> Self {
        Self::Const(value as u32)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident: $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$trait<T> for Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                Expr::binary(Op::$op, self, other.into())
            }
        }
        impl<T: Into<Expr>> ops::$trait<T> for &Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                Expr::binary(Op::$op, self.clone(), other.into())
            }
        }
    )*};
}

operators!(Add add: Add, Mul mul: Mul, Div div: Div, Rem rem: Rem, BitAnd bitand: And, BitOr bitor: Or, BitXor bitxor: Xor,
    Shr shr: ShiftRight);
