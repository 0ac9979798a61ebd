//! The caption and the key below a picture.

use super::Drawing;
use super::geometry::{Point, Rect, point};
use super::labels::{CHARACTER, width};
use super::marks::Mark;

const ROW: f64 = 17.0;
/// A narrower picture still has this much room for its text.
const MIN_WIDTH: f64 = 340.0;
pub const SWATCH: f64 = 20.0;

pub struct Entry {
    /// The middle of its left edge.
    pub at: Point,
    pub mark: Option<Mark>,
    pub text: String,
}

impl Entry {
    pub fn text_at(&self) -> Point {
        self.at + point(self.mark.map_or(0.0, |_| SWATCH + 5.0), 0.0)
    }

    pub fn end(&self) -> Point {
        self.text_at() + point(width(&self.text), 0.0)
    }
}

pub fn below(picture: Rect, drawing: &Drawing) -> Vec<Entry> {
    let room = picture.size.x.max(MIN_WIDTH);
    let left = picture.centre.x - room / 2.0;
    let mut at = point(left, picture.high().y + ROW + 4.0);
    let mut entries = Vec::new();
    let wrapping = textwrap::Options::new((room / CHARACTER) as usize)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let paragraphs = [&drawing.caption].into_iter().chain(&drawing.marks.heading);
    for line in paragraphs.flat_map(|text| textwrap::wrap(text, &wrapping)) {
        entries.push(Entry { at, mark: None, text: line.into() });
        at.y += ROW;
    }
    for (mark, text) in &drawing.marks.legend {
        let mut entry = Entry { at, mark: Some(*mark), text: text.clone() };
        if entry.end().x > left + room {
            entry.at = point(left, at.y + ROW);
        }
        at = entry.end() + point(12.0, 0.0);
        entries.push(entry);
    }
    entries
}
