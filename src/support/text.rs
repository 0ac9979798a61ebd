//! Reading text files, and the wording that messages share.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use itertools::Itertools;

use crate::support::error::{Error, Result};

/// Of the mistakes in one file.
pub const MAX_MISTAKES_SHOWN: usize = 10;

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends each line with `\n`. Refuses more than
/// `limit_mib` MiB.
pub fn read_file(path: &Path, limit_mib: u64) -> Result<String> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))?;
    if bytes.len() as u64 > limit {
        let path = path.display();
        return Err(Error::Input(format!("{path} is larger than the limit of {limit_mib} MiB")));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.contains('\0') {
        let cause = "is not plain text in UTF-8, or in UTF-16 with a byte-order mark";
        return Err(Error::Input(format!("{} {cause}; save it as UTF-8", path.display())));
    }
    // Text that was copied from a web page has no-break spaces, which nobody can see.
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
}

/// The start of a user's text, safe to print on one line.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 80;
    let start = &text[..text.floor_char_boundary(SHOWN)];
    format!("{}{}", start.escape_debug(), if start.len() < text.len() { "..." } else { "" })
}

/// A word as it is compared: without case, `-`, `_` or spaces.
pub fn fold(word: &str) -> String {
    let letters = word.chars().filter(|&c| c != '-' && c != '_' && !c.is_whitespace());
    letters.flat_map(char::to_lowercase).collect()
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = fold(word);
    let slips = |candidate: &str| {
        let candidate = fold(candidate);
        let is_part = word.len() >= 4 && candidate.contains(&word);
        let most = if is_part { candidate.len() } else { candidate.len().div_ceil(4) };
        let could_be_close = word.len().abs_diff(candidate.len()) <= most;
        could_be_close.then(|| strsim::osa_distance(&word, &candidate)).filter(|&it| it <= most)
    };
    let close = candidates.iter().filter_map(|&candidate| Some((slips(candidate)?, candidate)));
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Advice for a word that is not one of `candidates`.
pub fn suggest(word: &str, candidates: &[&str]) -> String {
    const SHOWN: usize = 40;
    match nearest(word, candidates) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None => {
            let shown = candidates.iter().take(SHOWN).map(|name| format!("`{name}`")).join(", ");
            let more = if candidates.len() > SHOWN { ", ..." } else { "" };
            format!("use one of {shown}{more}")
        }
    }
}

/// `1 switch`, `3 switches`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}
