//! Every subset of a small pool at a few slacks, straight from the definitions.

use super::values::{Replies, Worth};
use crate::game::EndRule;

/// Slacks never affect each other, so the compiler can work on this many side by side.
pub(crate) const SLACKS_AT_ONCE: usize = 8;

/// What some positions offer a parent. A pick that is not legal offers nothing.
#[derive(Clone, Copy)]
struct Offers {
    quickest_win: [u8; SLACKS_AT_ONCE],
    longest: [u8; SLACKS_AT_ONCE],
    grundy_values: [u32; SLACKS_AT_ONCE],
}

const NOTHING: Offers = Offers {
    quickest_win: [u8::MAX; SLACKS_AT_ONCE],
    longest: [0; SLACKS_AT_ONCE],
    grundy_values: [0; SLACKS_AT_ONCE],
};

pub(crate) struct Pass<'a> {
    pool: &'a [u32],
    first_slack: u32,
    offers: Vec<Offers>,
}

fn members(set: usize) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest > 0).map(|rest| rest.trailing_zeros() as usize)
}

impl<'a> Pass<'a> {
    pub fn solve(pool: &'a [u32], end: EndRule, first_slack: u32) -> Self {
        let mut offers = vec![NOTHING; 1 << pool.len()];
        for set in 0..offers.len() {
            let (mut sum, mut all) = (0, NOTHING);
            for index in members(set) {
                let child = &offers[set ^ 1 << index];
                sum += pool[index];
                for at in 0..SLACKS_AT_ONCE {
                    all.quickest_win[at] = all.quickest_win[at].min(child.quickest_win[at]);
                    all.longest[at] = all.longest[at].max(child.longest[at]);
                    all.grundy_values[at] |= child.grundy_values[at];
                }
            }
            for (at, slack) in (first_slack..).take(SLACKS_AT_ONCE).enumerate() {
                let (plies, grundy) = match end {
                    EndRule::Exact if sum < slack => continue,
                    EndRule::Exact | EndRule::Reach if sum <= slack => (0, 0),
                    _ => (
                        all.quickest_win[at].min(all.longest[at]),
                        all.grundy_values[at].trailing_ones(),
                    ),
                };
                offers[set].quickest_win[at] = if plies % 2 == 0 { plies + 1 } else { u8::MAX };
                offers[set].longest[at] = plies + 1;
                offers[set].grundy_values[at] = 1 << grundy;
            }
        }
        Self { pool, first_slack, offers }
    }

    /// The value after each first pick, in the game of the pool's first `count` numbers.
    pub fn replies(&self, count: usize, slack: u32) -> Replies {
        let (start, at) = ((1 << count) - 1, (slack - self.first_slack) as usize);
        let reply = |index: usize| {
            let child = &self.offers[start ^ 1 << index];
            let (plies, grundy) =
                (child.longest[at].checked_sub(1)?, child.grundy_values[at].ilog2() as u8);
            Some((self.pool[index], Worth { wins: plies % 2 == 1, plies, grundy }))
        };
        let mut replies: Replies = members(start).filter_map(reply).collect();
        replies.sort_by_key(|&(pick, _)| pick);
        replies.dedup();
        replies
    }
}
