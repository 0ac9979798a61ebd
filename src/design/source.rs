//! A design's text and overrides, and messages that point into them.

use std::path::Path;

use annotate_snippets::{
    AnnotationKind, Element, Group, Level, Origin as Place, Renderer, Snippet,
};
use itertools::Itertools;

use super::node::Node;
use super::problem::{Detail, Origin, Problem, Problems};
use super::reader::{self, Kinds};
use super::{Design, name, yaml};
use crate::support::error::{Error, Result};
use crate::support::text::{self, MAX_MISTAKES_SHOWN};

const MAX_FILE_MIB: u64 = 4;
/// In bytes. Showing a part of a line takes memory for all of it.
const MAX_LINE_SHOWN: usize = 20_000;

/// A design that is yet to be checked, with the text that it came from, if any.
#[derive(Clone)]
pub struct Draft {
    pub design: Design,
    /// What the reader could not take.
    pub mistakes: Problems,
    /// Whether `name` was defaulted from the file's stem, so that it may be changed if it clashes.
    pub is_named_by_stem: bool,
    written: Option<(Source, Node)>,
}

impl From<Design> for Draft {
    fn from(design: Design) -> Self {
        Self { design, mistakes: Problems::default(), is_named_by_stem: false, written: None }
    }
}

impl Draft {
    pub fn error(&self, problems: impl Into<Problems>) -> Error {
        Error::Input(self.describe(problems))
    }

    /// The problems in file order, each with its position and its line of text, or with its key.
    pub fn describe(&self, problems: impl Into<Problems>) -> String {
        let Problems(problems) = problems.into();
        let shown = match &self.written {
            Some((source, root)) => source.show_all(root, problems),
            None => (problems.iter())
                .map(|it| render(Place::path(&it.key.0), &it.cause, it.help.as_deref()))
                .collect(),
        };
        let more = (shown.len() > MAX_MISTAKES_SHOWN).then(|| "more mistakes are not shown".into());
        shown.into_iter().take(MAX_MISTAKES_SHOWN).chain(more).join("\n\nerror: ")
    }
}

/// The text of a design, with `KEY=VALUE` overrides.
#[derive(Clone, Debug)]
pub struct Source {
    path: String,
    text: String,
    overrides: Vec<String>,
}

impl Source {
    pub fn read(path: &Path, overrides: &[String]) -> Result<Self> {
        Ok(Self::new(&path.to_string_lossy(), &text::read_file(path, MAX_FILE_MIB)?, overrides))
    }

    pub fn new(path: &str, text: &str, overrides: &[String]) -> Self {
        let (path, overrides) = (path.to_owned(), overrides.to_vec());
        Self { path, text: text.into(), overrides }
    }

    /// Reads all it can. A design without a `name` gets the file's stem.
    pub fn draft(self, kinds: Kinds) -> Result<Draft> {
        let (root, mut mistakes) = (self.parse()?, Problems::default());
        let design = reader::read(&root, kinds, &mut mistakes);
        let is_read = design.is_some();
        let mut design = design.unwrap_or_default();
        let stem = Path::new(&self.path).file_stem().and_then(|stem| stem.to_str());
        let is_named_by_stem = design.name.is_none();
        design.name.get_or_insert_with(|| name::from_stem(stem.unwrap_or_default()));
        let draft = Draft { design, mistakes, is_named_by_stem, written: Some((self, root)) };
        if is_read { Ok(draft) } else { Err(draft.error(draft.mistakes.clone())) }
    }

    /// The tree of the file, with the overrides applied.
    fn parse(&self) -> Result<Node> {
        let mut root = self.parse_file()?;
        for (index, setting) in self.overrides.iter().enumerate() {
            let origin = Origin::Override(index);
            let help = Some("for example `--set router.buffer_depth=4`");
            let refuse = |cause: String| Error::Input(self.show(origin, &cause, help));
            let Some((path, value)) = setting.split_once('=') else {
                return Err(refuse("an override must be KEY=VALUE".into()));
            };
            if value.trim().is_empty() {
                return Err(refuse("this override has no value; `null` gives the default".into()));
            }
            let path: Vec<&str> = path.splitn(16, '.').map(str::trim).collect();
            let node = yaml::parse(value, path[path.len() - 1], Some(origin));
            root.set(&path, node.map_err(|error| refuse(error.cause))?);
        }
        Ok(root)
    }

    fn parse_file(&self) -> Result<Node> {
        yaml::parse(&self.text, "design", None).map_err(|error| {
            let before = self.text.get(..error.offset).unwrap_or_default();
            let line = self.text.lines().nth(before.matches('\n').count()).unwrap_or_default();
            let help = match line.trim_start_matches(' ').chars().next() {
                Some('\t') => Some("indent with spaces: YAML forbids tabs"),
                Some('`') => Some("delete the lines of backticks, which are Markdown"),
                _ => None,
            };
            Error::Input(self.at_offset(error.offset, &error.cause, help))
        })
    }

    fn show_all(&self, root: &Node, problems: Vec<Problem>) -> Vec<String> {
        let place = |Problem { key, cause, help, detail, .. }| {
            let (origin, cause) = match (&detail, root.find(&key)) {
                (Detail::Misread(origin) | Detail::NoNumber(origin), _) => (*origin, cause),
                (Detail::MustBe(wanted), Ok(node)) => (node.origin, node.must_be(wanted)),
                (_, Ok(node) | Err(node)) => (node.origin, cause),
            };
            (origin, matches!(detail, Detail::NoNumber(_)), cause, help)
        };
        let placed = problems.into_iter().map(place).sorted_by_key(|it| (it.0, it.1));
        let placed = placed.dedup_by(|kept, (origin, is_vague, ..)| kept.0 == *origin && *is_vague);
        placed.map(|(origin, _, cause, help)| self.show(origin, &cause, help.as_deref())).collect()
    }

    fn show(&self, origin: Origin, cause: &str, help: Option<&str>) -> String {
        match origin {
            Origin::File(offset) => self.at_offset(offset, cause, help),
            Origin::Override(index) => {
                let setting = &self.overrides[index];
                let mark = AnnotationKind::Primary.span(0..setting.len());
                render(Snippet::source(setting).path("--set").annotation(mark), cause, help)
            }
        }
    }

    fn at_offset(&self, offset: usize, cause: &str, help: Option<&str>) -> String {
        let (before, rest) = self.text.split_at(self.text.floor_char_boundary(offset));
        let number = before.matches('\n').count() + 1;
        let head = before.rsplit('\n').next().unwrap_or_default();
        let tail = rest.lines().next().unwrap_or_default();
        if head.len() + tail.len() > MAX_LINE_SHOWN {
            let place = Place::path(&self.path).line(number);
            return render(place.char_column(head.chars().count() + 1), cause, help);
        }
        let mark = AnnotationKind::Primary.span(head.len()..head.len() + token_length(tail));
        let line = Snippet::source([head, tail].concat()).line_start(number);
        render(line.path(&self.path).annotation(mark), cause, help)
    }
}

/// How much of a line to underline: a word, or a bracketed value.
fn token_length(line: &str) -> usize {
    let mut depth = 0;
    for (index, character) in line.char_indices() {
        match character {
            '[' | '{' => depth += 1,
            ']' | '}' if depth == 1 => return index + 1,
            ']' | '}' if depth > 1 => depth -= 1,
            ']' | '}' | ',' | ':' | '#' if depth == 0 => return line[..index].trim_end().len(),
            _ => {}
        }
    }
    line.trim_end().len()
}

/// Like every other message, this one leaves the leading `error: ` to whoever prints it.
fn render<'a>(snippet: impl Into<Element<'a>>, cause: &'a str, help: Option<&'a str>) -> String {
    let (title, details) = cause.split_once('\n').map_or((cause, None), |(a, b)| (a, Some(b)));
    let group = Group::with_title(Level::ERROR.no_name().primary_title(title))
        .element(snippet)
        .elements(details.map(|details| Level::NOTE.message(details)))
        .elements(help.map(|help| Level::HELP.message(help)));
    Renderer::plain().render(&[group])
}
