//! One thread's depth-first search.

use super::{
    memo::{Memo, MemoKey},
    node::{NO_HORIZON, Node},
    pool::Pool,
    set::Set,
};

/// A position with up to this room is one word, with space left for its room and horizon.
const TINY_ROOM: u32 = 47;
const TINY_SLOTS: usize = 1 << 13;
/// How many of the smallest numbers a loss rate goes by, since those matter most to whether a room
/// is lost.
const TELLING_NUMBERS: u32 = 7;
/// How much the latest result counts in the rate at which a room is lost.
const RECENCY: f32 = 0.125;
/// The rate that is assumed for a room that has not been seen yet.
const FIRST_RATE: f32 = 0.1;
/// No loss rate counts as less than this, so a room that is never lost still ranks by how little it
/// leaves to search.
const LEAST_RATE: f32 = 0.02;
/// How many picks are tried in order of promise. If all of those fail, the position is most likely
/// lost, and order is no help.
const ORDERED_PICKS: usize = 12;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

/// The memory of one searcher, beside the memo.
pub(super) fn searcher_bytes(room: u32) -> u64 {
    8 * TINY_SLOTS as u64 + 4 * ((u64::from(room) + 1) << TELLING_NUMBERS)
}

pub(super) struct Searcher<'a, const WORDS: usize> {
    pool: &'a Pool,
    memo: &'a Memo<WORDS>,
    /// Hears how many more steps were taken, and tells whether to go on.
    check_in: &'a dyn Fn(u64) -> bool,
    steps: u64,
    /// `spares[number]` counts the copies that are left beside the one in the node.
    spares: Vec<u16>,
    /// The latest positions with a tiny room, each whole, with its value in the lowest bit.
    tiny: Vec<u64>,
    /// Each room has a rate for each set of the smallest numbers: how often it has lately been
    /// lost, less `FIRST_RATE`.
    loss_rates: Vec<f32>,
    /// The picks that each level of the search has yet to try, with their promise.
    untried: Vec<(f32, u32)>,
}

impl<'a, const WORDS: usize> Searcher<'a, WORDS> {
    pub fn new(pool: &'a Pool, memo: &'a Memo<WORDS>, check_in: &'a dyn Fn(u64) -> bool) -> Self {
        Self {
            pool,
            memo,
            check_in,
            steps: 0,
            spares: Vec::new(),
            tiny: vec![0; TINY_SLOTS],
            loss_rates: vec![0.0; (pool.room as usize + 1) << TELLING_NUMBERS],
            untried: Vec::new(),
        }
    }

    /// Starts from ascending numbers of the pool.
    pub fn enter(&mut self, numbers: &[u32], room: u32) -> Node<WORDS> {
        self.spares = self.pool.spares(numbers);
        Node::new(numbers, room)
    }

    /// Whether the player to move wins, or `None` if the search was stopped.
    pub fn wins(&mut self, node: Node<WORDS>) -> Option<bool> {
        if node.room <= self.pool.easy_room {
            return Some(self.wins_easily(node));
        }
        self.step()?;
        if let Some(wins) = node.at_a_glance() {
            return Some(wins);
        }
        let picks = node.hopeful_picks();
        let hard = picks.up_to(node.room - self.pool.easy_room - 1);
        if self.any_wins_easily(node, picks.without(hard)) {
            return Some(true);
        }
        if hard == Set::EMPTY {
            return Some(false);
        }
        let key = self.key(node, node.horizon);
        if let Some(known) = self.memo.get(&key) {
            return Some(known == 1);
        }
        let wins = self.any_wins(node, hard)?;
        self.memo.insert(key, wins.into());
        Some(wins)
    }

    /// The picks to the end: the nearest horizon within which the winner still wins.
    pub fn plies(&mut self, mut node: Node<WORDS>) -> Option<u8> {
        let wins = self.wins(node)?;
        for horizon in (wins.into()..NO_HORIZON).step_by(2) {
            node.horizon = horizon;
            if self.wins(node)? == wins {
                break;
            }
        }
        Some(node.horizon)
    }

    /// The Grundy value. With `may_overshoot` a number that does not fit may be picked too, and ends the
    /// game; `has_overshooting` tells whether the node has forgotten one.
    pub fn grundy(
        &mut self,
        node: Node<WORDS>,
        may_overshoot: bool,
        has_overshooting: bool,
    ) -> Option<u8> {
        self.step()?;
        let key = self.key(node, has_overshooting.into());
        if let Some(known) = self.memo.get(&key) {
            return Some(known);
        }
        let mut values = u128::from(has_overshooting);
        for pick in node.numbers.descending() {
            let left = if self.has_spare(pick) { node.numbers } else { node.numbers.toggled(pick) };
            let has_overshooting =
                has_overshooting || may_overshoot && left.largest() > Some(node.room - pick);
            values |= 1
                << self.after(node, pick, |it, next| {
                    it.grundy(next, may_overshoot, has_overshooting)
                })?;
        }
        let value = values.trailing_ones() as u8;
        self.memo.insert(key, value);
        Some(value)
    }

    /// Tries first the picks whose room has lately been lost, and that leave little to search.
    fn any_wins(&mut self, node: Node<WORDS>, mut picks: Set<WORDS>) -> Option<bool> {
        if node.room > self.pool.costly_room {
            // Another order of the same picks may have settled a child already.
            for pick in picks.descending() {
                match self.after(node, pick, |it, next| it.memo.get(&it.key(next, next.horizon))) {
                    Some(0) => return Some(true),
                    Some(_) => picks = picks.toggled(pick),
                    None => {}
                }
            }
        }
        let rooms = self.pool.room + 1;
        let place = |pick: u32| {
            let smallest = node.numbers.toggled(pick).0[0] as u32 >> 1;
            (smallest % (1 << TELLING_NUMBERS) * rooms + node.room - pick) as usize
        };
        let first = self.untried.len();
        self.untried.extend(picks.descending().map(|pick| {
            let rate = self.loss_rates[place(pick)] + FIRST_RATE;
            (rate * self.pool.cheapness[pick as usize], pick)
        }));
        let mut wins = false;
        for at in first..self.untried.len() {
            if at < first + ORDERED_PICKS {
                // Positive floats compare as their bits do.
                let best = (at..self.untried.len()).max_by_key(|&it| self.untried[it].0.to_bits());
                self.untried.swap(at, best.unwrap_or(at));
            }
            let pick = self.untried[at].1;
            wins = !self.after(node, pick, Self::wins)?;
            let rate = &mut self.loss_rates[place(pick)];
            *rate += RECENCY * (if wins { 1.0 } else { LEAST_RATE } - FIRST_RATE - *rate);
            if wins {
                break;
            }
        }
        self.untried.truncate(first);
        Some(wins)
    }

    /// Whether the player to move wins in an easy room. Few picks are hopeful there, so it uses
    /// neither the memo nor an order.
    #[inline(always)]
    fn wins_easily<const N: usize>(&mut self, node: Node<N>) -> bool {
        if node.room > TINY_ROOM || !self.spares.is_empty() {
            return self.try_hopeful_picks(node);
        }
        let key = node.numbers.0[0] | u64::from(node.room << 8 | u32::from(node.horizon)) << 48;
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TINY_SLOTS.ilog2())) as usize;
        if self.tiny[slot] & !1 != key {
            self.tiny[slot] = key | u64::from(self.try_hopeful_picks(node.narrowed()));
        }
        self.tiny[slot] & 1 == 1
    }

    fn try_hopeful_picks<const N: usize>(&mut self, node: Node<N>) -> bool {
        self.steps += 1;
        node.at_a_glance().unwrap_or_else(|| self.any_wins_easily(node, node.hopeful_picks()))
    }

    #[inline(always)]
    fn any_wins_easily<const N: usize>(&mut self, node: Node<N>, picks: Set<N>) -> bool {
        for pick in picks.descending() {
            if !self.after(
                node,
                pick,
                #[inline(always)]
                |it, next| it.wins_easily(next),
            ) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn after<const N: usize, T>(
        &mut self,
        node: Node<N>,
        pick: u32,
        visit: impl FnOnce(&mut Self, Node<N>) -> T,
    ) -> T {
        let has_spare = self.has_spare(pick);
        if has_spare {
            self.spares[pick as usize] -= 1;
        }
        let found = visit(self, node.after(pick, !has_spare));
        if has_spare {
            self.spares[pick as usize] += 1;
        }
        found
    }

    #[inline(always)]
    fn has_spare(&self, number: u32) -> bool {
        self.spares.get(number as usize).is_some_and(|&count| count > 0)
    }

    fn key(&self, node: Node<WORDS>, condition: u8) -> MemoKey<WORDS> {
        let numbers =
            self.pool.spare_bits(&self.spares, node.room).fold(node.numbers, Set::toggled);
        MemoKey { numbers, room: node.room, condition }
    }

    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps < STEPS_BETWEEN_CHECKS || (self.check_in)(std::mem::take(&mut self.steps)))
            .then_some(())
    }
}
