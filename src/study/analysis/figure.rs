//! A figure, and how it is written for people and for programs.

use std::fmt;

use serde_json::json;

pub struct Figure {
    /// Its key in JSON.
    pub key: &'static str,
    pub label: &'static str,
    pub value: Value,
    /// A unit or a remark, to follow the value.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Count(usize),
    Number(f64),
    Counts(Bounds<usize>),
    Numbers(Bounds<f64>),
    Flag(bool),
    Text(String),
    /// Some endpoint cannot reach another.
    Infinite,
    /// Neither proved nor refuted within the limit on work.
    Undecided,
    /// It has no meaning for this network.
    Absent,
}

/// Proved limits on a figure, which are equal if it is known exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<T> {
    pub min: T,
    pub max: T,
}

impl<T: Copy + PartialEq> Bounds<T> {
    pub fn exactly(value: T) -> Self {
        Self { min: value, max: value }
    }

    pub fn is_exact(self) -> bool {
        self.min == self.max
    }
}

impl Figure {
    pub fn new(key: &'static str, label: &'static str, value: Value) -> Self {
        Self { key, label, value, note: String::new() }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

impl Value {
    pub fn json(&self) -> serde_json::Value {
        match self {
            Self::Count(count) => json!(count),
            Self::Number(number) => json!(tidy(*number)),
            Self::Counts(Bounds { min, max }) => json!({"min": min, "max": max}),
            Self::Numbers(Bounds { min, max }) => json!({"min": min, "max": max}),
            Self::Flag(flag) => json!(flag),
            Self::Text(text) => json!(text),
            Self::Infinite | Self::Undecided | Self::Absent => json!(null),
        }
    }
}

/// Drops the noise that a long sum leaves in the last digits, so that 1 is not 0.9999999999999998.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.10e}").parse().unwrap_or(number)
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&match *self {
            Self::Count(count) => count.to_string(),
            Self::Counts(bounds) if bounds.is_exact() => bounds.min.to_string(),
            Self::Counts(Bounds { min, max }) => format!("between {min} and {max}"),
            Self::Number(number) => short(number, f64::round),
            Self::Numbers(bounds) if bounds.is_exact() => short(bounds.min, f64::round),
            Self::Numbers(Bounds { min, max }) => {
                format!("between {} and {}", short(min, f64::floor), short(max, f64::ceil))
            }
            Self::Flag(flag) => if flag { "yes" } else { "no" }.into(),
            Self::Text(ref text) => text.clone(),
            Self::Infinite => "infinite".into(),
            Self::Undecided => "undecided".into(),
            Self::Absent => "none".into(),
        })
    }
}

/// Three decimals, or as many as give three digits, without zeros at the end.
fn short(number: f64, round: fn(f64) -> f64) -> String {
    let scale = 10f64.powf((2.0 - number.log10().floor()).clamp(3.0, 9.0));
    (round(tidy(number * scale)) / scale).to_string()
}
