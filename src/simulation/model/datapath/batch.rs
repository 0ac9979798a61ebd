//! Processing a work list in batches, with software prefetching.
//!
//! A large network does not fit in the cache, and a step is too long for the processor to overlap
//! its misses with those of the next. So a short loop first reads what the next few steps will
//! touch, with many misses under way at once. The reads have no effect on the result.

use std::{hint, mem};

use super::parts::{InletKind, Queue};
use super::table::Id;
use super::{Running, Work};

/// Up to this many queues, a network stays in the cache.
const MOST_CACHED_QUEUES: usize = 2048;
const STEPS_AHEAD: usize = 64;

fn read<T: Copy>(items: &[T], field: impl Fn(T) -> u32) {
    hint::black_box(items.iter().fold(0, |all, &item| all ^ field(item)));
}

impl Running<'_> {
    /// Empties a list, to which `step` must not add.
    pub(super) fn process<T: Copy>(
        &mut self,
        list: impl Fn(&mut Work) -> &mut Vec<T>,
        read_ahead: impl Fn(&Self, &[T]),
        step: impl Fn(&mut Self, T),
    ) {
        let mut batch = mem::take(list(&mut self.work));
        for items in batch.chunks(STEPS_AHEAD) {
            if self.parts.queues.0.len() > MOST_CACHED_QUEUES {
                read_ahead(self, items);
            }
            for &item in items {
                step(self, item);
            }
        }
        batch.clear();
        *list(&mut self.work) = batch;
    }

    /// Prefetching queue 0 in place of none is harmless, and saves a branch.
    fn queue_or_any(&self, queue: Option<Id>) -> &Queue {
        &self.parts.queues[queue.unwrap_or(0)]
    }

    fn read_lanes<T: Copy>(&self, items: &[T], lane: impl Fn(T) -> Id) {
        read(items, |item| {
            let lane = &self.parts.lanes[lane(item)];
            lane.far ^ lane.arbiter.owner.unwrap_or(0)
        });
    }

    pub(super) fn read_owners(&self, lanes: &[Id]) {
        self.read_lanes(lanes, |lane| lane);
        read(lanes, |lane| self.queue_or_any(self.parts.lanes[lane].arbiter.owner).head);
    }

    pub(super) fn read_senders(&self, lanes: &[Id]) {
        self.read_owners(lanes);
        read(lanes, |lane| {
            let head = self.queue_or_any(self.parts.lanes[lane].arbiter.owner).head;
            self.flits.all[head].serial ^ self.flits.behind[head]
        });
    }

    pub(super) fn read_arrivals(&self, arrivals: &[(Id, Id)]) {
        let queue = |inlet: Id| match self.parts.inlets[inlet].kind {
            InletKind::Queue(queue) => self.queue_or_any(Some(queue)),
            _ => self.queue_or_any(None),
        };
        read(arrivals, |(inlet, flit)| {
            let inlet = &self.parts.inlets[inlet];
            inlet.blocks ^ inlet.extras.unwrap_or(0) ^ self.flits.all[flit].serial
        });
        read(arrivals, |(inlet, _)| queue(inlet).head);
        read(arrivals, |(inlet, _)| self.parts.ports[queue(inlet).holds.port].first_lane);
    }

    pub(super) fn read_heads(&self, queues: &[Id]) {
        read(queues, |queue| self.parts.queues[queue].head);
        read(queues, |queue| {
            let Queue { head, inlet, .. } = self.parts.queues[queue];
            self.flits.all[head].serial ^ self.decoder.first_constant(inlet).unwrap_or(0)
        });
    }

    pub(super) fn read_requests(&self, requests: &[(Id, Id)]) {
        read(requests, |(queue, turn)| self.parts.queues[queue].head ^ self.parts.turns[turn].to);
        self.read_lanes(requests, |(_, turn)| self.parts.turns[turn].to);
    }

    pub(super) fn read_arbiters(&self, lanes: &[Id]) {
        let turn =
            |lane: Id| self.queue_or_any(self.parts.lanes[lane].arbiter.waiting).request.turn;
        self.read_lanes(lanes, |lane| lane);
        read(lanes, |lane| {
            turn(lane) ^ self.parts.ports[self.parts.lanes[lane].socket.port].first_lane
        });
        read(lanes, |lane| self.parts.turns[turn(lane)].position);
    }
}
