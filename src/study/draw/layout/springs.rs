//! A layout for any graph, in which the distance between two vertices is close to their hops.
//!
//! It lowers the stress by moving one pair at a time, by ever smaller steps. Nothing in it is left
//! to chance, so a graph always gets the same picture.

use itertools::Itertools;

use crate::study::draw::geometry::{Obstacles, Point, Rect, point};
use crate::study::draw::wiring::distances;

/// A larger graph keeps only its links, and the distances from this many vertices.
const ANCHORS: usize = 256;
/// A small graph is laid out from several starts, and the best is kept.
const MAX_STARTS: usize = 12;
const ROUNDS: usize = 60;
/// The nearest that two vertices may be, in links.
const CLEARANCE: f64 = 0.6;

/// Two vertices, and how far apart they should be.
type Spring = (usize, usize, f64);

/// A link comes out about one unit long.
pub fn spread(neighbours: &[Vec<usize>]) -> Vec<Point> {
    let (vertices, springs) = (neighbours.len(), springs(neighbours));
    let stress = |places: &[Point]| {
        let strain = |&(a, b, hops): &Spring| (places[a] - places[b]).length() / hops - 1.0;
        springs.iter().map(|spring| strain(spring) * strain(spring)).sum::<f64>()
    };
    let starts = 0..(2 * ANCHORS / vertices).clamp(1, MAX_STARTS);
    let tries = starts.map(|start| relax(vertices, &springs, start));
    let best = tries.min_by_key(|places| (stress(places) * 1e3) as u64);
    separate(level(best.expect("there is at least one start")))
}

/// A deterministic hash of `seed`, from 0 to 1.
fn scatter(seed: usize) -> f64 {
    let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(seed as u64 + 1))) as f64 / u64::MAX as f64
}

fn springs(neighbours: &[Vec<usize>]) -> Vec<Spring> {
    let stride = neighbours.len().div_ceil(ANCHORS);
    let mut springs = Vec::new();
    for (vertex, near) in neighbours.iter().enumerate() {
        if vertex % stride != 0 {
            springs.extend(near.iter().map(|&other| (vertex, other, 1.0)));
            continue;
        }
        let hops = distances(neighbours, &[vertex]);
        // Parts that nothing joins stand just beyond the furthest that is joined.
        let beyond = hops.iter().flatten().max().map_or(1, |furthest| furthest + 1);
        let others = (0..hops.len()).filter(|&other| other > vertex || other % stride != 0);
        springs.extend(others.map(|other| (vertex, other, hops[other].unwrap_or(beyond) as f64)));
    }
    for last in 1..springs.len() {
        springs.swap(last, (scatter(last) * last as f64) as usize);
    }
    springs
}

fn relax(vertices: usize, springs: &[Spring], start: usize) -> Vec<Point> {
    let seeds = (start * vertices..).take(vertices);
    let mut places =
        seeds.map(|seed| point(scatter(2 * seed), scatter(2 * seed + 1))).collect_vec();
    let longest = springs.iter().map(|spring| spring.2).fold(1.0, f64::max);
    let mut step = longest * longest;
    let cooling = (0.01 / step).powf(1.0 / ROUNDS as f64);
    for _ in 0..ROUNDS {
        for &(a, b, hops) in springs {
            let apart = places[b] - places[a];
            let pull = (step / (hops * hops)).min(1.0) * (apart.length() - hops) / 2.0;
            let shift = apart.unit() * pull;
            (places[a], places[b]) = (places[a] + shift, places[b] - shift);
        }
        step *= cooling;
    }
    places
}

/// Turned so that the long axis lies across the page, with vertex 0 on the left.
fn level(places: Vec<Point>) -> Vec<Point> {
    let sum = places.iter().fold(Point::default(), |sum, &at| sum + at);
    let centred = places.iter().map(|&at| at - sum * (1.0 / places.len() as f64)).collect_vec();
    let moment = |term: fn(&Point) -> f64| centred.iter().map(term).sum::<f64>();
    let angle = moment(|at| 2.0 * at.x * at.y).atan2(moment(|at| at.x * at.x - at.y * at.y)) / 2.0;
    let axis = Point::towards(angle);
    let axis = axis * -axis.dot(centred[0]).signum();
    centred.iter().map(|at| point(at.dot(axis), at.dot(axis.turned()))).collect()
}

/// Moves each vertex that is too near an earlier one to the first free spot on a spiral about it.
fn separate(places: Vec<Point>) -> Vec<Point> {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let mut taken = Obstacles::new(CLEARANCE);
    let settle = |wanted: Point| {
        let spiral = (0..).map(f64::from).map(|nth| Rect {
            centre: wanted + Point::towards(nth * GOLDEN_ANGLE) * (nth.sqrt() * CLEARANCE / 4.0),
            size: point(CLEARANCE, CLEARANCE),
        });
        let free = spiral.into_iter().find(|&spot| taken.hit_by(spot).next().is_none());
        let spot = free.expect("the spiral is endless");
        taken.insert(spot, 0);
        spot.centre
    };
    places.into_iter().map(settle).collect()
}
