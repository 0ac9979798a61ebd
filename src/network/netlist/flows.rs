//! Which sources may send to which destinations.

use std::ops::Range;

/// For each source, its permitted destinations as sorted ranges that do not touch.
#[derive(Clone, Debug)]
pub struct Flows(Vec<Vec<Range<usize>>>);

impl Flows {
    /// From each source's ranges, in any order, overlapping or empty.
    pub fn new(sources: impl IntoIterator<Item = Vec<Range<usize>>>) -> Self {
        Self(sources.into_iter().map(merge).collect())
    }

    pub fn sources(&self) -> usize {
        self.0.len()
    }

    pub fn destinations(&self, source: usize) -> &[Range<usize>] {
        &self.0[source]
    }

    #[inline]
    pub fn permits(&self, source: usize, dest: usize) -> bool {
        let ranges = &self.0[source];
        let next = ranges.partition_point(|range| range.end <= dest);
        ranges.get(next).is_some_and(|range| range.start <= dest)
    }

    pub fn destination_count(&self, source: usize) -> usize {
        self.0[source].iter().map(Range::len).sum()
    }

    pub fn pair_count(&self) -> usize {
        self.0.iter().flatten().map(Range::len).sum()
    }
}

fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges.shrink_to_fit();
    ranges
}
