//! Every measure of a position at once, straight from the definitions.

use std::collections::HashMap;

use super::Puzzle;

/// What a position is worth to the player to move. The default is a game already lost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Worth {
    pub wins: bool,
    pub plies: u8,
    pub grundy: u8,
}

impl Worth {
    pub fn from_children(children: impl Iterator<Item = Self>) -> Self {
        let (mut quickest_win, mut slowest_loss, mut grundy_values) = (u8::MAX, 0, 0u64);
        for child in children {
            // No branch on `wins`, which no predictor could guess.
            quickest_win = quickest_win.min(if child.wins { u8::MAX } else { child.plies + 1 });
            slowest_loss = slowest_loss.max(child.plies + 1);
            grundy_values |= 1 << child.grundy;
        }
        let wins = quickest_win != u8::MAX;
        let plies = if wins { quickest_win } else { slowest_loss };
        Self { wins, plies, grundy: grundy_values.trailing_ones() as u8 }
    }
}

/// Each different legal pick, ascending, with the value of the position that it leaves.
pub(crate) type Replies = Vec<(u32, Worth)>;

impl Puzzle {
    /// Fills in every set. The target must be positive and in reach.
    #[cfg(test)]
    pub(crate) fn replies_bottom_up(&self) -> Replies {
        let pool = Vec::from_iter(self.numbers.iter().map(|&number| number as u32));
        let end = if self.exact { crate::EndRule::Exact } else { crate::EndRule::Reach };
        let slack = (self.numbers.iter().sum::<i64>() - self.remaining) as u32;
        super::grid::Pass::solve(&pool, end, slack).replies(pool.len(), slack)
    }

    /// Visits only the sets that play can reach, and gives up past `limit` of them.
    pub(crate) fn replies_by_search(&self, limit: usize) -> Option<Replies> {
        let mut seen = HashMap::new();
        self.search(&mut seen, limit, self.everything(), self.remaining)?;
        let reply = |(rest, pick)| (pick as u32, seen.get(&rest).copied().unwrap_or_default());
        let mut replies = Vec::from_iter(self.picks(self.everything(), self.remaining).map(reply));
        replies.dedup_by_key(|&mut (pick, _)| pick);
        Some(replies)
    }

    fn search(
        &self,
        seen: &mut HashMap<u64, Worth>,
        limit: usize,
        set: u64,
        remaining: i64,
    ) -> Option<Worth> {
        if remaining <= 0 {
            return Some(Worth::default());
        }
        if let Some(&value) = seen.get(&set) {
            return Some(value);
        }
        let children = self
            .picks(set, remaining)
            .map(|(rest, pick)| self.search(seen, limit, rest, remaining - pick));
        let value = Worth::from_children(children.collect::<Option<Vec<_>>>()?.into_iter());
        seen.insert(set, value);
        (seen.len() <= limit).then_some(value)
    }
}

/// For each target in `0..=max_t`, the chance that random play ends on the first player's pick.
#[cfg(feature = "full")]
pub(crate) fn random_wins(pool: &[u32], max_t: usize) -> Vec<f64> {
    // chance[k][s]: that k cards drawn from those seen so far add up to s.
    let mut chance = vec![vec![0.0; max_t + 1]; pool.len() + 1];
    chance[0][0] = 1.0;
    for (seen, &card) in (1..).zip(pool) {
        for k in (1..=seen).rev() {
            let drawn = k as f64 / seen as f64;
            for sum in 0..=max_t {
                let with_card =
                    sum.checked_sub(card as usize).map_or(0.0, |rest| chance[k - 1][rest]);
                chance[k][sum] = drawn * with_card + (1.0 - drawn) * chance[k][sum];
            }
        }
    }
    let mut reached_by = vec![1.0; pool.len() + 1];
    let mut wins = vec![1.0];
    for t in 1..=max_t {
        reached_by.iter_mut().zip(&chance).for_each(|(reached, sums)| *reached -= sums[t - 1]);
        wins.push((1..=pool.len()).step_by(2).map(|k| reached_by[k] - reached_by[k - 1]).sum());
    }
    wins
}
