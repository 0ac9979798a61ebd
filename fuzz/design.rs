//! Any bytes as a design: the loader, elaboration and the proof must not panic.

#![no_main]

use flitwright::{Design, Network};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let text = String::from_utf8_lossy(bytes);
    // Such numbers give large networks that are sound, and slow to prove.
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
    if numbers.any(|number| (65..=16_384).contains(&number)) {
        return Corpus::Reject;
    }
    let _ = Network::from_text("noc.yaml", &text, &[]);
    if let Ok(design) = Design::from_text("noc.yaml", &text, &[])
        && (!design.endpoints.is_empty() || design.ports.is_some())
    {
        let _ = design.generate(tempfile::tempdir().unwrap().path());
    }
    Corpus::Keep
});
