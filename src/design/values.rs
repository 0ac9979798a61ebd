//! Values that may be written in several ways.
//!
//! An error reads "what it must be; what to do", which the reader makes into a message.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_yaml::Value;

use super::{MAX_CHANNELS, MAX_ENDPOINTS};
use crate::support::text::fold;

pub const AUTO_HELP: &str = "write a number in that range, or `auto` for the fewest that are safe";
pub const BYTES_HELP: &str = "write it as in `4096`, `0x8000_0000`, `64KiB`, `16MiB` or `2GiB`";

/// A switch or an endpoint, by name or by index. In a flow also a range such as `0..3`, or `all`.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(extend("type" = ["string", "integer"]))]
pub struct Id(pub(crate) String);

impl Id {
    pub(crate) fn number(&self) -> Option<usize> {
        parse_integer(&self.0)
    }

    /// Whether this is `word`, however it is spelt.
    pub(crate) fn is(&self, word: &str) -> bool {
        fold(&self.0) == word
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl From<&str> for Id {
    fn from(name: &str) -> Self {
        Self(name.trim().into())
    }
}

impl From<usize> for Id {
    fn from(index: usize) -> Self {
        Self(index.to_string())
    }
}

impl From<RangeInclusive<usize>> for Id {
    fn from(range: RangeInclusive<usize>) -> Self {
        Self(format!("{}..{}", range.start(), range.end()))
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.number().filter(|number| number.to_string() == self.0) {
            Some(number) => number.serialize(to),
            None => self.0.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Value::deserialize(from)? {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err(Error::custom("a name or a number; give one at a time")),
        }
    }
}

/// The switches at the two ends of a link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Pair(pub Id, pub Id);

impl<'de> Deserialize<'de> for Pair {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let wanted = "a list of pairs of switches; \
            give each link its own brackets: `links: [[a, b], [b, c]]`";
        let ends = Vec::deserialize(from)?.into_iter().collect_tuple();
        ends.map(|(a, b)| Self(a, b)).ok_or_else(|| Error::custom(wanted))
    }
}

/// A size in one or more dimensions: `8`, `[4, 4]` or `4x4`.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "Either<Id, Vec<usize>>")]
pub struct Size(pub Vec<usize>);

impl From<usize> for Size {
    fn from(count: usize) -> Self {
        Self(vec![count])
    }
}

impl<const N: usize> From<[usize; N]> for Size {
    fn from(sides: [usize; N]) -> Self {
        Self(sides.into())
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0[..] {
            [count] => count.serialize(to),
            // `0x4` would be read as hexadecimal.
            [] | [0, ..] => self.0.serialize(to),
            _ => self.0.iter().join("x").serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let sides = match Either::deserialize(from)? {
            Either::List(sides) => Some(sides),
            Either::One(Id(text)) => parse_integer(&text)
                .map(|count| vec![count])
                .or_else(|| text.split(['x', 'X', '×']).map(parse_integer).collect()),
        };
        let help = "write a number in that range, such as 1";
        let wanted = || format!("a whole number from 1 to {MAX_ENDPOINTS}; {help}");
        sides.map(Self).ok_or_else(|| Error::custom(wanted()))
    }
}

/// What is read as one type from a list, and as another from anything else.
///
/// An untagged enum would read a copy of the value, which has no positions. So this asks for a
/// newtype, which our reader answers with `visit_seq` or `visit_some`. Other readers make the copy.
#[derive(JsonSchema)]
#[schemars(untagged, description = "")]
pub enum Either<One, List> {
    One(One),
    List(List),
}

impl<'de, A: DeserializeOwned, B: DeserializeOwned> Deserialize<'de> for Either<A, B> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_newtype_struct("Either", ByShape(PhantomData))
    }
}

struct ByShape<A, B>(PhantomData<(A, B)>);

impl<'de, A: DeserializeOwned, B: DeserializeOwned> Visitor<'de> for ByShape<A, B> {
    type Value = Either<A, B>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value or a list")
    }

    fn visit_some<D: Deserializer<'de>>(self, one: D) -> Result<Self::Value, D::Error> {
        A::deserialize(one).map(Either::One)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<Self::Value, S::Error> {
        B::deserialize(SeqAccessDeserializer::new(items)).map(Either::List)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        let read = match Value::deserialize(from)? {
            list @ Value::Sequence(_) => B::deserialize(list).map(Either::List),
            one => A::deserialize(one).map(Either::One),
        };
        read.map_err(Error::custom)
    }
}

/// A list of one may be written without brackets.
pub fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(match Either::deserialize(from)? {
        Either::One(item) => vec![item],
        Either::List(items) => items,
    })
}

/// Like `list`, but refuses `[]`, which would be mistaken for the key's default.
pub fn one_or_more<'de, D, T>(from: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let items = Some(list(from)?).filter(|items| !items.is_empty());
    items.ok_or_else(|| Error::custom("a list of one or more; add one, or leave this key out"))
}

pub fn channels<'de, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    let wrong = || Error::custom(format!("a whole number from 1 to {MAX_CHANNELS}; {AUTO_HELP}"));
    let given = Option::<Id>::deserialize(from)?.filter(|word| !word.is("auto"));
    given.map(|word| word.number().ok_or_else(wrong)).transpose()
}

/// `true`, `false`, or `auto`, which is `None`.
pub fn switch<'de, D: Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(None),
        Value::Bool(given) => Ok(Some(given)),
        Value::String(word) if fold(&word) == "auto" => Ok(None),
        other => other.as_str().and_then(parse_boolean).map(Some).ok_or_else(|| {
            Error::custom("`auto`, true or false; write `auto` for the safe default")
        }),
    }
}

pub fn parse_boolean(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// An address or a size: `4096`, `0x8000_0000` or `64KiB`.
pub mod bytes {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &Option<u128>, to: S) -> Result<S::Ok, S::Error> {
        bytes.map(|bytes| format!("{bytes:#x}")).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u128>, D::Error> {
        let wrong = || Error::custom(format!("a number of bytes; {BYTES_HELP}"));
        Option::deserialize(from)?.map(|Id(text)| parse(&text).ok_or_else(wrong)).transpose()
    }

    fn parse(text: &str) -> Option<u128> {
        let text = text.replace(['_', ' '], "").to_ascii_lowercase();
        let units = ["kib", "mib", "gib", "tib"].into_iter().zip([10, 20, 30, 40]);
        let mut scaled = units.filter_map(|(unit, shift)| Some((text.strip_suffix(unit)?, shift)));
        let (digits, shift) = scaled.next().unwrap_or((&text, 0));
        parse_whole(digits)?.checked_mul(1 << shift)
    }
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn parse_integer(text: &str) -> Option<usize> {
    parse_whole(text)?.try_into().ok()
}

/// Programs that write YAML may give a whole number as `32.0`.
fn parse_whole(text: &str) -> Option<u128> {
    let digits = text.trim().replace('_', "").to_ascii_lowercase();
    match digits.split_at_checked(2) {
        Some(("0x", digits)) => u128::from_str_radix(digits, 16).ok(),
        Some(("0o", digits)) => u128::from_str_radix(digits, 8).ok(),
        Some(("0b", digits)) => u128::from_str_radix(digits, 2).ok(),
        _ => digits.strip_suffix(".0").unwrap_or(&digits).parse().ok(),
    }
}
