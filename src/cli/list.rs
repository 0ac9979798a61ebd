//! `flitwright list`

use serde_json::{Value, json};

use super::Outcome;
use crate::network::topology::KINDS;

pub fn run() -> Outcome {
    let width = KINDS.iter().map(|kind| kind.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    let mut kinds: Vec<Value> = Vec::new();
    for kind in KINDS {
        let routings = kind.all_routings();
        text += &format!("{:width$}  {}\n", kind.name, kind.summary);
        for (label, words) in [("also", kind.aliases), ("keys", kind.keys), ("routing", &routings)]
        {
            if !words.is_empty() {
                text += &format!("{:width$}    {label}: {}\n", "", words.join(", "));
            }
        }
        kinds.push(json!({
            "name": kind.name,
            "aliases": kind.aliases,
            "summary": kind.summary,
            "keys": kind.keys,
            "routings": routings,
            "samples": kind.samples,
        }));
    }
    Outcome::done(text, json!({"kinds": kinds}))
}
