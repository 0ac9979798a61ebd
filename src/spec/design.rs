//! The keys of a design file, with their defaults and ranges.

use super::node::{Node, Table};
use super::options::Options;
use super::problem::{Problem, Problems};
use super::{MAX_CHANNELS, MAX_PIPELINE, name};

/// The settings that do not depend on the topology, checked. The keys that do depend on it stay
/// as nodes.
#[derive(Clone, Debug)]
pub struct Design {
    pub name: String,
    pub data_width: usize,
    /// Whether the packets of each pair must arrive in order.
    pub keep_order: bool,
    pub loopback: bool,
    pub reset: Reset,
    pub buffer_depth: usize,
    /// `None` is `auto`.
    pub virtual_channels: Option<usize>,
    pub register_outputs: bool,
    pub link_pipeline: usize,
    pub allow_deadlock: bool,
    pub options: Options,
    root: Node,
}

#[derive(Clone, Copy, Debug)]
pub struct Reset {
    pub active_low: bool,
    pub synchronous: bool,
}

impl Reset {
    /// The top module's port.
    pub fn port(self) -> &'static str {
        if self.active_low { "rst_n" } else { "rst" }
    }
}

/// Each section's keys. The section "" is the top level.
pub const KEYS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "name",
            "topology",
            "data_width",
            "routing",
            "ordering",
            "loopback",
            "reset",
            "router",
            "link",
            "faults",
            "flows",
            "broadcast",
            "sideband",
            "allow_deadlock",
            "ports",
            "endpoints",
            "address_width",
        ],
    ),
    ("reset", &["active", "synchronous"]),
    (
        "router",
        &[
            "buffer_depth",
            "virtual_channels",
            "register_outputs",
            "switching",
            "max_packet_length",
            "flow_control",
            "queuing",
            "arbiter",
            "weights",
            "control",
        ],
    ),
    ("link", &["pipeline"]),
    ("faults", &["links", "switches"]),
    ("sideband", &["keep", "user_width"]),
];

impl Design {
    /// Reads all it can. A value that is wrong is noted in `problems` and left at its default.
    pub fn read(root: Node, file_stem: &str, problems: &mut Problems) -> Self {
        let mut reader = Reader { root: &root, problems };
        reader.check_keys();
        reader.refuse_unbuilt();
        let channels = |node: &Node| match node.is("auto") {
            true => Ok(None),
            false => node.integer(1..=MAX_CHANNELS).map(Some).map_err(|problem| {
                problem.help("write a number in that range, or `auto` for the fewest that are safe")
            }),
        };
        let active_low = |node: &Node| Ok(node.word(&["high", "low"])? == "low");
        let keep_order = |node: &Node| Ok(node.word(&["per_pair", "none"])? == "per_pair");
        let data_width = reader.or("data_width", |node| node.integer(1..=4096), 32);
        let depth = reader.or("router.buffer_depth", |node| node.integer(1..=1024), 2);
        Self {
            name: reader.or("name", name::read, name::from_stem(file_stem)),
            data_width,
            keep_order: reader.or("ordering", keep_order, true),
            loopback: reader.or("loopback", Node::boolean, true),
            reset: Reset {
                active_low: reader.or("reset.active", active_low, false),
                synchronous: reader.or("reset.synchronous", Node::boolean, true),
            },
            buffer_depth: depth,
            virtual_channels: reader.or("router.virtual_channels", channels, None),
            register_outputs: reader.or("router.register_outputs", Node::boolean, false),
            link_pipeline: reader.or("link.pipeline", |node| node.integer(0..=MAX_PIPELINE), 0),
            allow_deadlock: reader.or("allow_deadlock", Node::boolean, false),
            options: Options::read(&mut reader, data_width, depth),
            root,
        }
    }

    /// The value at a dotted path, if the design gives one.
    pub fn node(&self, path: &str) -> Option<&Node> {
        find(&self.root, path)
    }

    /// The key that makes this more than a network with packed ports, if there is one.
    pub fn system_key(&self) -> Option<&Node> {
        self.node("endpoints").or(self.node("ports").filter(|ports| ports.is("named")))
    }

    pub fn ports_are(&self, word: &str) -> bool {
        self.node("ports").is_some_and(|ports| ports.is(word))
    }

    /// The same design with this `topology.size`, which counts as written at `topology`.
    pub fn with_size(&self, size: usize) -> Self {
        let mut sized = self.clone();
        let mut node = self.node("topology").unwrap_or(&self.root).part(&size.to_string());
        node.key = "size".into();
        sized.root.set(&["topology", "size"], node);
        sized
    }

    pub fn topology(&self) -> Result<&Node, Problem> {
        self.root.table()?.require("topology", "{kind: mesh, size: [4, 4]}")
    }

    /// A problem placed at the first of `paths` that the design gives, or else at its topology.
    pub fn problem_at(&self, paths: &[&str], cause: impl Into<String>) -> Problem {
        let given = paths.iter().chain(&["topology"]).find_map(|path| self.node(path));
        given.unwrap_or(&self.root).problem(cause)
    }
}

fn find<'a>(root: &'a Node, path: &str) -> Option<&'a Node> {
    path.split_terminator('.').try_fold(root, |node, key| node.table().ok()?.get(key))
}

pub(super) struct Reader<'a> {
    root: &'a Node,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    pub fn or<T>(
        &mut self,
        path: &str,
        read: impl Fn(&Node) -> Result<T, Problem>,
        default: T,
    ) -> T {
        find(self.root, path).and_then(|node| self.problems.note(read(node))).unwrap_or(default)
    }

    /// The value that goes with a word. The first is the default.
    pub fn choice<T: Copy>(&mut self, path: &str, choices: &[(&str, T)]) -> T {
        let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
        let chosen = self.or(path, |node| node.word(&words), words[0]);
        choices.iter().find(|&&(word, _)| word == chosen).unwrap_or(&choices[0]).1
    }

    pub fn has(&self, path: &str) -> bool {
        find(self.root, path).is_some()
    }

    /// Notes a mistake at `path`, if the design has that key.
    pub fn refuse(&mut self, path: &str, cause: &str, help: &str) {
        self.or(path, |node| Err(node.problem(cause).help(help)), ());
    }

    fn check_keys(&mut self) {
        for &(section, keys) in KEYS {
            let table = find(self.root, section).and_then(|node| self.problems.note(node.table()));
            if let Some(table) = table {
                let misplaced = self.misplaced_keys(table, keys);
                table.check_keys(&[keys, &misplaced].concat(), self.problems);
            }
        }
    }

    /// Notes and returns the keys of `table` that belong in another section.
    fn misplaced_keys(&mut self, table: Table, own: &[&str]) -> Vec<&'static str> {
        let mut misplaced = Vec::new();
        for &(home, keys) in KEYS {
            for &key in keys.iter().filter(|key| !own.contains(key)) {
                let Some(node) = table.get(key) else { continue };
                let help = match home {
                    "" => "move it to the top level".to_owned(),
                    _ => format!("move it under `{home}`: `{home}: {{{key}: ...}}`"),
                };
                self.problems
                    .push(node.problem(format!("`{key}` does not belong here")).help(help));
                misplaced.push(key);
            }
        }
        misplaced
    }

    /// Keys that the format reserves are accepted at their defaults only.
    fn refuse_unbuilt(&mut self) {
        self.or("ports", |node| node.word(&["packed", "named"]), "");
        let has_endpoints = find(self.root, "endpoints").is_some();
        if let Some(node) = find(self.root, "address_width").filter(|_| !has_endpoints) {
            let problem = node.problem("`address_width` has no meaning without `endpoints`");
            self.problems.push(problem.help("leave this key out"));
        }
    }
}
