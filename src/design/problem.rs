//! Mistakes in a design, each tied to the key that caused it.

use crate::support::text::{excerpt, suggest};

/// The most mistakes collected from one list, since each costs a search for a suggestion.
const MOST_IN_A_LIST: usize = 20;

/// Where a key or value was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// At this byte of the file.
    File(usize),
    /// In the n-th `--set`.
    Override(usize),
}

/// A path into a design, such as `endpoints[2].at`. The empty one is the whole design.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key(pub(super) String);

impl From<&str> for Key {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl Key {
    pub fn join(&self, rest: &Self) -> Self {
        let has_dot = !(self.0.is_empty() || rest.0.is_empty() || rest.0.starts_with('['));
        Self([self.0.as_str(), if has_dot { "." } else { "" }, &rest.0].concat())
    }

    pub fn item(&self, index: usize) -> Self {
        Self(format!("{}[{index}]", self.0))
    }

    /// Its keys and indices.
    pub(super) fn steps(&self) -> impl Iterator<Item = &str> {
        self.0.split(['.', '[', ']']).filter(|step| !step.is_empty())
    }

    /// The last of its keys.
    pub fn name(&self) -> &str {
        self.steps().filter(|step| step.parse::<usize>().is_err()).last().unwrap_or("design")
    }

    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        let (key, cause) = (self.clone(), cause.into());
        Problem { key, cause, help: None, detail: Detail::Plain, others: Vec::new() }
    }

    /// This key is needed and not given. `example` is a value for it.
    pub fn missing(&self, example: &str) -> Problem {
        let (parent, name) = self.0.rsplit_once('.').unwrap_or(("", &self.0));
        let problem = self.problem(format!("`{}` has no `{name}`", Self::from(parent).name()));
        problem.help(format!("add one, such as `{name}: {example}`"))
    }
}

/// The cause and the help for a key that is not among those `known` in its section.
pub fn unknown_key(key: &str, section: &str, known: &[&str]) -> (String, String) {
    let help =
        if key.contains(':') { "put a space after the colon".into() } else { suggest(key, known) };
    (format!("unknown key `{}` in `{section}`", excerpt(key)), help)
}

/// One mistake: its cause, and what to do about it.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) key: Key,
    pub(super) cause: String,
    pub(super) help: Option<String>,
    pub(super) detail: Detail,
    /// Further mistakes that are independent of this one, and have no others themselves.
    pub(super) others: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub enum Detail {
    Plain,
    /// What the value must be, so that the message can show it as it was written.
    MustBe(Box<str>),
    /// The reader could not take what is written here, and left it out.
    Misread(Origin),
    /// This is not a number. A later range check of the same value replaces this vaguer message.
    NoNumber(Origin),
}

impl Problem {
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Both values, or the mistakes in either.
    pub fn both<A, B>(a: Result<A, Self>, b: Result<B, Self>) -> Result<(A, B), Self> {
        let mut problems = Problems::default();
        problems.note(a).zip(problems.note(b)).ok_or_else(|| problems.into_one())
    }

    /// All the values, or the mistakes among them.
    pub fn all<T>(results: impl Iterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let mut problems = Problems::default();
        problems.note_all(results).ok_or_else(|| problems.into_one())
    }
}

/// Collects independent mistakes, so that one run reports them all.
#[derive(Clone, Debug, Default)]
pub struct Problems(pub(super) Vec<Problem>);

impl Problems {
    pub fn push(&mut self, mut problem: Problem) {
        let others = std::mem::take(&mut problem.others);
        self.0.push(problem);
        self.0.extend(others);
    }

    /// The value, or `None` with the mistake noted.
    pub fn note<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.push(problem)).ok()
    }

    /// The first problem, with the rest in its `others`. Panics if there is none.
    pub fn into_one(mut self) -> Problem {
        let first = self.0.remove(0);
        Problem { others: self.0, ..first }
    }

    /// All the values, or `None` with the mistakes noted.
    pub fn note_all<T>(
        &mut self,
        results: impl Iterator<Item = Result<T, Problem>>,
    ) -> Option<Vec<T>> {
        let before = self.0.len();
        let mut values = Vec::new();
        for result in results {
            values.extend(self.note(result));
            if self.0.len() - before >= MOST_IN_A_LIST {
                break;
            }
        }
        (self.0.len() == before).then_some(values)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there are more than will be shown, so that a long list need not be read on.
    pub fn are_many(&self) -> bool {
        self.0.len() >= MOST_IN_A_LIST
    }

    /// Whether the reader left out some of what is at this key, so that checks of it would mislead.
    pub fn is_misread(&self, key: &Key) -> bool {
        let overlaps = |other: &Key| key.steps().zip(other.steps()).all(|(a, b)| a == b);
        self.0.iter().any(|it| matches!(it.detail, Detail::Misread(_)) && overlaps(&it.key))
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        let mut problems = Self::default();
        problems.push(problem);
        problems
    }
}
