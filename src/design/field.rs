//! A part of a design together with its key, so that a check of it can say where it is wrong.

use std::ops::{Deref, Range, RangeInclusive};

use serde::Serialize;
use serde_yaml::Value;

use super::problem::{Detail, Key, Problem};
use super::reader::NO_NUMBER;
use super::{Id, MAX_ENDPOINTS, Size, to_value};
use crate::support::text::{excerpt, fold, suggest};

pub struct Field<'a, T> {
    pub key: Key,
    pub value: &'a T,
}

/// A field of a [`Field`], as in `field!(design, router.buffer_depth)`.
macro_rules! field {
    ($parent:expr, $($name:ident).+) => {
        $crate::design::Field {
            key: $parent.key$(.join(&stringify!($name).into()))+,
            value: &$parent.value$(.$name)+,
        }
    };
}
pub(crate) use field;

impl<T> Deref for Field<'_, T> {
    type Target = Key;

    fn deref(&self) -> &Key {
        &self.key
    }
}

impl<'a, T: Serialize> Field<'a, T> {
    pub fn root(value: &'a T) -> Self {
        Self { key: Key::default(), value }
    }

    /// Another value under the same key.
    pub fn with<'b, U>(&self, value: &'b U) -> Field<'b, U> {
        Field { key: self.key.clone(), value }
    }

    /// "`key` must be ..., not ...".
    pub fn must_be(&self, wanted: &str) -> Problem {
        let found = match to_value(self.value) {
            Value::Sequence(items) => format!("a list of {}", items.len()),
            Value::String(text) => format!("`{}`", excerpt(&text)),
            Value::Number(number) => format!("`{number}`"),
            _ => "this".into(),
        };
        let mut problem = self.problem(format!("`{}` must be {wanted}, not {found}", self.name()));
        problem.detail = Detail::MustBe(wanted.into());
        problem
    }

    fn within(&self, number: usize, range: RangeInclusive<usize>) -> Result<usize, Problem> {
        if range.contains(&number) {
            return Ok(number);
        }
        let (low, high) = range.into_inner();
        let nearest = if number == NO_NUMBER { low } else { number.clamp(low, high) };
        let problem = self.must_be(&format!("a whole number from {low} to {high}"));
        Err(problem.help(format!("write a number in that range, such as {nearest}")))
    }
}

impl<'a, T> Field<'a, Option<T>> {
    pub fn get(&self) -> Option<Field<'a, T>> {
        self.value.as_ref().map(|value| Field { key: self.key.clone(), value })
    }

    /// `example` is a value to show if the key is missing.
    pub fn require(&self, example: &str) -> Result<Field<'a, T>, Problem> {
        self.get().ok_or_else(|| self.missing(example))
    }
}

impl<'a, T> Field<'a, Vec<T>> {
    pub fn items(&self) -> impl Iterator<Item = Field<'a, T>> + use<'a, T> {
        let key = self.key.clone();
        self.value.iter().enumerate().map(move |(at, value)| Field { key: key.item(at), value })
    }
}

impl Field<'_, usize> {
    pub fn integer(&self, range: RangeInclusive<usize>) -> Result<usize, Problem> {
        self.within(*self.value, range)
    }
}

impl Field<'_, Option<usize>> {
    pub fn optional(&self, range: RangeInclusive<usize>) -> Result<Option<usize>, Problem> {
        self.get().map(|number| number.integer(range)).transpose()
    }

    pub fn integer_or(&self, range: RangeInclusive<usize>, usual: usize) -> Result<usize, Problem> {
        Ok(self.optional(range)?.unwrap_or(usual))
    }
}

impl Field<'_, String> {
    /// The one of `words` that this is, however it is spelt.
    pub fn word<'a>(&self, words: &[&'a str]) -> Result<&'a str, Problem> {
        words.iter().copied().find(|word| fold(word) == fold(self.value)).ok_or_else(|| {
            let cause = format!("unknown value `{}` for `{}`", excerpt(self.value), self.name());
            self.problem(cause).help(suggest(self.value, words))
        })
    }
}

impl Field<'_, Size> {
    pub fn sides(&self) -> Result<Vec<usize>, Problem> {
        if self.value.0.is_empty() {
            return Err(self.must_be("a number or a list of numbers").help("for example `[4, 4]`"));
        }
        self.with(&self.value.0).items().map(|side| side.integer(1..=MAX_ENDPOINTS)).collect()
    }
}

impl Field<'_, Id> {
    pub fn integer(&self, range: RangeInclusive<usize>) -> Result<usize, Problem> {
        self.within(self.value.number().unwrap_or(NO_NUMBER), range)
    }

    /// Some of `count` things: `3`, `2..5` with both ends, or `all`.
    pub fn indices(&self, count: usize) -> Result<Range<usize>, Problem> {
        if self.value.is("all") {
            return Ok(0..count);
        }
        let text = self.value.0.as_str();
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let end = |part: &str, least: usize| {
            // The message shows this part, and not all that the file has here.
            let as_part = |problem| Problem { detail: Detail::Plain, ..problem };
            self.with(&Id::from(part)).integer(least..=count - 1).map_err(as_part)
        };
        let first = end(first, 0)?;
        Ok(first..end(last, first)? + 1)
    }
}
