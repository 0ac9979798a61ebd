//! Who gets a lane next.

use super::parts::{Arbiter, Queue, Request, Turn};
use super::table::{Id, Table};
use crate::design::checked::Arbiter as Policy;

/// What an arbiter decides by.
pub struct Contest<'a> {
    pub queues: &'a mut Table<Queue>,
    pub turns: &'a Table<Turn>,
    pub policy: Policy,
}

impl Contest<'_> {
    /// Each queue of a list, with its request.
    fn each(&self, first: Option<Id>) -> impl Iterator<Item = (Id, Request)> {
        let queues = std::iter::successors(first, |&queue| self.queues[queue].request.next);
        queues.map(|queue| (queue, self.queues[queue].request))
    }
}

impl Arbiter {
    pub fn release(&mut self, cycle: u32) {
        (self.owner, self.freed_in) = (None, cycle);
    }

    /// At the end of a cycle, as `router/arbiter.v`: an idle lane remembers nothing, and a round
    /// goes on only for an input that was waiting before this cycle.
    pub fn grant_ahead(&mut self, contest: Contest, cycle: u32) -> Option<Id> {
        let first = self.waiting.filter(|_| self.owner.is_none())?;
        self.after_latest *= u32::from(self.freed_in == cycle);
        let Some(second) = contest.queues[first].request.next else {
            self.waiting = None;
            return Some(self.give(first, &contest));
        };
        let round_goes_on = contest.each(self.waiting).any(|(_, request)| {
            contest.turns[request.turn].position >= self.after_latest && request.cycle < cycle
        });
        let winner = self.best(&contest, if round_goes_on { self.after_latest } else { 0 });
        let before = contest.each(self.waiting).find(|(_, request)| request.next == Some(winner));
        match before {
            Some((before, _)) => {
                contest.queues[before].request.next = contest.queues[winner].request.next;
            }
            None => self.waiting = Some(second),
        }
        Some(self.give(winner, &contest))
    }

    /// Within a cycle, as `adaptive/vc_allocator_*.v`. The losers must ask again.
    pub fn grant_in_cycle(&mut self, contest: Contest) -> Option<Id> {
        let first = self.waiting?;
        let is_alone = contest.queues[first].request.next.is_none();
        let winner = if is_alone { first } else { self.best(&contest, self.after_latest) };
        self.waiting = None;
        Some(self.give(winner, &contest))
    }

    /// Whether this is the latest owner, and its weight lets it have another packet.
    fn stays(&self, turn: &Turn, policy: Policy) -> bool {
        policy == Policy::Weighted
            && turn.position + 1 == self.after_latest
            && self.packets != turn.weight
    }

    fn best(&self, contest: &Contest, first_position: u32) -> Id {
        let first = if contest.policy == Policy::FixedPriority { 0 } else { first_position };
        let best = contest.each(self.waiting).min_by_key(|(_, request)| {
            let turn = &contest.turns[request.turn];
            (!self.stays(turn, contest.policy), turn.position.wrapping_sub(first))
        });
        best.expect("somebody waits").0
    }

    fn give(&mut self, winner: Id, contest: &Contest) -> Id {
        let turn = &contest.turns[contest.queues[winner].request.turn];
        self.packets = if self.stays(turn, contest.policy) { self.packets + 1 } else { 1 };
        (self.owner, self.after_latest) = (Some(winner), turn.position + 1);
        winner
    }
}
