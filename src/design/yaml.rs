//! YAML text to a tree of nodes, within limits. The only user of the YAML parser.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::node::{Node, Value};
use super::problem::Origin;
use crate::support::text::{excerpt, fold};

/// These two bound what aliases can expand to.
const MAX_NODES: usize = 500_000;
const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 64;
/// Keys are looked up one by one, and each wrong word is compared with many right ones.
const MAX_KEYS: usize = 256;
const MAX_SCALAR_BYTES: usize = 1024;

/// Text that is no YAML, or too much of it.
pub struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

type Result<T> = std::result::Result<T, SyntaxError>;

/// Parses one document, named `key` in messages. Its nodes come from the file, unless `origin`
/// says otherwise.
pub fn parse(text: &str, key: &str, origin: Option<Origin>) -> Result<Node> {
    let events = Parser::new_from_str(text);
    let mut tree = Tree { events, origin, offset: 0, anchors: HashMap::new(), nodes: 0, bytes: 0 };
    let mut root = Node { origin: tree.origin(), key: key.into(), value: Value::Null };
    // Empty documents are what a stray `---` leaves.
    while let Some(document) = tree.next(&root.key, 0)? {
        match (&root.value, &document.value) {
            (_, Value::Null) => {}
            (Value::Null, _) => root = document,
            _ => {
                return Err(tree.refuse(&document, "a file holds one design, and this is a second"));
            }
        }
    }
    Ok(root)
}

struct Tree<'a> {
    events: Parser<'a, StrInput<'a>>,
    origin: Option<Origin>,
    /// Of the latest event.
    offset: usize,
    anchors: HashMap<usize, Value>,
    nodes: usize,
    bytes: usize,
}

impl Tree<'_> {
    /// The next value, or `None` at the end of a list, a map or the text.
    fn next(&mut self, key: &Arc<str>, depth: usize) -> Result<Option<Node>> {
        let Some(event) = self.next_event()? else { return Ok(None) };
        let (origin, anchor) = (self.origin(), event.anchor_id());
        if event.tag().is_some_and(|tag| !tag.handle().starts_with("tag:yaml.org")) {
            return Err(self.here("a value cannot have a `!` tag".into()));
        }
        let value = match event {
            Event::Alias { anchor_id, .. } => {
                let value = self.anchors.get(&anchor_id).cloned();
                let value = value.ok_or_else(|| self.here("an alias cannot hold itself".into()))?;
                self.count_all(&value, depth)?;
                value
            }
            Event::Scalar { value, style, .. } => {
                self.count(value.len(), depth)?;
                let is_null = matches!(&*value, "" | "~" | "null" | "Null" | "NULL")
                    && matches!(style, ScalarStyle::Plain { .. });
                if is_null { Value::Null } else { Value::Scalar(value.into()) }
            }
            Event::SequenceStart { .. } => {
                self.count(0, depth)?;
                let items = std::iter::from_fn(|| self.next(key, depth + 1).transpose());
                Value::List(items.collect::<Result<_>>()?)
            }
            _ => {
                self.count(0, depth)?;
                Value::Map(self.entries(key, depth + 1)?.into())
            }
        };
        self.anchors.extend(anchor.map(|anchor| (anchor, value.clone())));
        Ok(Some(Node { origin, key: key.clone(), value }))
    }

    fn entries(&mut self, section: &Arc<str>, depth: usize) -> Result<Vec<(Origin, Node)>> {
        let (mut entries, mut merged, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
        while let Some(key) = self.next(section, depth)? {
            let Value::Scalar(name) = &key.value else {
                return Err(self.refuse(&key, "a key must be a word"));
            };
            let Some(node) = self.next(name, depth)? else { break };
            if &**name == "<<" {
                merged.extend_from_slice(node.items());
            } else if taken.insert(fold(name)) {
                entries.push((key.origin, node));
            } else {
                let cause = format!("the key `{}` is given twice", excerpt(name));
                return Err(self.refuse(&key, &cause));
            }
            self.count_keys(&key, entries.len())?;
        }
        for node in merged {
            let Value::Map(inherited) = &node.value else {
                return Err(self.refuse(&node, "`<<` can merge only maps"));
            };
            let new = inherited.iter().filter(|(_, node)| taken.insert(fold(&node.key)));
            entries.extend(new.cloned());
            self.count_keys(&node, entries.len())?;
        }
        entries.shrink_to_fit();
        Ok(entries)
    }

    /// The start of a value, or `None` at the end of a list, a map or the text.
    fn next_event(&mut self) -> Result<Option<Event<'static>>> {
        while let Some((event, span)) = self.events.next().transpose()? {
            self.offset = offset(&span.start);
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ if event.is_node() => return Ok(Some(event.into_owned())),
                _ => {}
            }
        }
        Ok(None)
    }

    fn count(&mut self, bytes: usize, depth: usize) -> Result<()> {
        self.nodes += 1;
        self.bytes += bytes;
        let cause = if depth > MAX_DEPTH {
            too_deep()
        } else if bytes > MAX_SCALAR_BYTES {
            format!("this is longer than {MAX_SCALAR_BYTES} bytes, the limit for a key or a value")
        } else if self.nodes > MAX_NODES || self.bytes > MAX_TEXT_BYTES {
            let mib = MAX_TEXT_BYTES >> 20;
            format!("the design expands to over {MAX_NODES} values or {mib} MiB, the limit")
        } else {
            return Ok(());
        };
        Err(self.here(cause))
    }

    /// An alias shares its anchor's value, but whoever reads it meets all of it again.
    fn count_all(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.count(if let Value::Scalar(text) = value { text.len() } else { 0 }, depth)?;
        match value {
            Value::List(items) => {
                items.iter().try_for_each(|item| self.count_all(&item.value, depth + 1))
            }
            Value::Map(entries) => entries.iter().try_for_each(|(_, node)| {
                self.count(node.key.len(), depth + 1)?;
                self.count_all(&node.value, depth + 1)
            }),
            Value::Null | Value::Scalar(_) => Ok(()),
        }
    }

    fn count_keys(&self, last: &Node, keys: usize) -> Result<()> {
        if keys > MAX_KEYS {
            return Err(self.refuse(last, &format!("this map has over {MAX_KEYS} keys, the limit")));
        }
        Ok(())
    }

    fn origin(&self) -> Origin {
        self.origin.unwrap_or(Origin::File(self.offset))
    }

    fn here(&self, cause: String) -> SyntaxError {
        SyntaxError { offset: self.offset, cause }
    }

    fn refuse(&self, node: &Node, cause: &str) -> SyntaxError {
        let offset = if let Origin::File(offset) = node.origin { offset } else { self.offset };
        SyntaxError { offset, cause: cause.into() }
    }
}

impl From<ScanError> for SyntaxError {
    fn from(error: ScanError) -> Self {
        let cause = match error.kind() {
            // The parser looks ahead, and may meet its own, higher limit first.
            ErrorKind::RecursionLimitExceeded => too_deep(),
            _ => format!("not valid YAML: {}", error.info()),
        };
        Self { offset: offset(error.marker()), cause }
    }
}

fn too_deep() -> String {
    format!("values are nested over {MAX_DEPTH} deep, the limit")
}

fn offset(marker: &Marker) -> usize {
    marker.byte_offset().unwrap_or_default()
}
