//! The source has no circle of imports, among its folders or among the files of one folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use crate::support::repository;

/// A path from the crate's root.
type Names = Vec<String>;

fn read_modules(path: &Path, module: Names, found: &mut BTreeMap<Names, String>) {
    for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = entry.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[stem.to_owned()]].concat();
        if entry.is_dir() {
            read_modules(&entry, inner, found);
        } else if entry.extension().unwrap() == "rs" && stem != "tests" {
            let text = fs::read_to_string(&entry).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            found.insert(if ["mod", "lib"].contains(&stem) { module.clone() } else { inner }, code);
        }
    }
}

/// Each path that a module's `use` lines name.
fn imports(module: &Names, code: &str) -> Vec<Names> {
    let trees = code.split(";\n").filter_map(|item| item.rsplit_once("use ")).map(|it| it.1);
    let (mut paths, mut stack, mut path) = (Vec::new(), Vec::new(), module.clone());
    for tree in trees.filter(|tree| !tree.contains(['.', '(', '='])) {
        for piece in format!("{tree},").split_inclusive(['{', '}', ',']) {
            let (names, mark) = piece.split_at(piece.len() - 1);
            for name in names.split("::").filter_map(|it| it.split_whitespace().next()) {
                match name {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    "self" => {}
                    _ => path.push(name.into()),
                }
            }
            match mark {
                "{" => stack.push(path.clone()),
                _ => paths.push(path.clone()),
            }
            if mark == "}" {
                stack.pop();
            }
            path = stack.last().unwrap_or(module).clone();
        }
    }
    paths
}

#[test]
fn no_import_leads_back() {
    let mut modules = BTreeMap::new();
    read_modules(&repository().join("src"), Vec::new(), &mut modules);
    let all: BTreeMap<_, _> = modules.iter().map(|(it, code)| (it, imports(it, code))).collect();
    // A name that a folder passes on belongs to the file that it comes from.
    let origin = |path: &Names| {
        let (name, folder) = path.split_last()?;
        let passed = all.get(&folder.to_vec())?.iter();
        passed.filter(|it| it.len() > path.len()).find(|it| it.last() == Some(name)).cloned()
    };
    let mut graph = DiGraph::<String, ()>::new();
    let nodes: BTreeMap<_, _> =
        all.keys().map(|it| (&it[..], graph.add_node(it.join("::")))).collect();
    for (from, paths) in &all {
        for to in paths.iter().map(|path| origin(path).unwrap_or(path.clone())) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let sibling = |path: &Names| nodes.get(path.get(..=shared)?).copied();
            if let Some((a, b)) = sibling(from).zip(sibling(&to)) {
                graph.update_edge(a, b, ());
            }
        }
    }
    assert!(graph.edge_count() > modules.len(), "the imports were not understood");
    let circles = tarjan_scc(&graph).into_iter().filter(|circle| circle.len() > 1);
    let circles: Vec<Vec<_>> =
        circles.map(|it| it.iter().map(|&at| &graph[at]).collect()).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}
