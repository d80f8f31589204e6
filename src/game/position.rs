use std::hash::{Hash, Hasher};

use super::{Board, EndRule, Game, GameError, Outcome, Player};

/// A game and the picks made in it so far.
#[derive(Debug, Clone, Eq)]
pub struct Position {
    game: Game,
    picked: Vec<u32>,
    total: u32,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        // Comparing the lists as wholes calls `memcmp`, which is slow on empty ones with AVX-512.
        self.game == other.game && self.picked.iter().eq(&other.picked)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.game, &self.picked).hash(state);
    }
}

impl Position {
    pub(super) fn start(game: Game, picks_to_come: usize) -> Self {
        Self { game, picked: Vec::with_capacity(picks_to_come), total: 0 }
    }

    /// Makes a pick.
    ///
    /// # Errors
    ///
    /// If the pick is not legal. The position is then as it was.
    pub fn play(&mut self, pick: u32) -> Result<(), GameError> {
        let Game { m, t, ref rules } = self.game;
        let total = self.total();
        if !rules.distinct(m).any(|number| number == pick) {
            return Err(GameError::NotInPool { pick, pool: rules.describe_pool(m) });
        }
        if !self.has_left(pick) {
            return Err(GameError::UsedUp(pick));
        }
        if i64::from(total) >= t {
            return Err(GameError::GameOver { pick, total, t });
        }
        if !rules.end().allows(pick, self.remaining()) {
            return Err(GameError::Overshoot { pick, total, t });
        }
        self.picked.push(pick);
        self.total += pick;
        Ok(())
    }

    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The picks so far, in order.
    pub fn picked(&self) -> &[u32] {
        &self.picked
    }

    /// The sum of the picks so far.
    pub fn total(&self) -> u32 {
        self.total
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Player {
        if self.picked.len().is_multiple_of(2) { Player::First } else { Player::Second }
    }

    /// The different numbers that may be picked now, ascending.
    pub fn legal_picks(&self) -> Vec<u32> {
        let (rules, remaining) = (&self.game.rules, self.remaining());
        let mut picks: Vec<u32> = rules
            .distinct(self.game.m)
            .filter(|&pick| rules.end().allows(pick, remaining) && self.has_left(pick))
            .collect();
        picks.sort_unstable();
        picks
    }

    /// How far the total is short of the target.
    pub(crate) fn remaining(&self) -> i64 {
        self.game.t - i64::from(self.total())
    }

    pub(crate) fn has_any_left(&self, is_wanted: impl Fn(u32) -> bool) -> bool {
        self.game
            .rules
            .distinct(self.game.m)
            .any(|number| is_wanted(number) && self.has_left(number))
    }

    /// How many numbers, copies included, may still be picked at some point.
    pub(crate) fn numbers_left(&self) -> usize {
        match self.game.rules.end() {
            EndRule::Reach if !self.game.rules.has_unlimited_copies() => {
                (self.game.m * self.game.rules.copies()) as usize - self.picked.len()
            }
            _ => self.board().trimmed().numbers.len(),
        }
    }

    /// A bound on how many picks may still be made.
    pub(crate) fn most_picks_left(&self) -> usize {
        let pool = self.game.m.saturating_mul(self.game.rules.copies());
        self.remaining().clamp(0, pool.into()) as usize
    }

    pub(crate) fn board(&self) -> Board {
        Board { numbers: self.available(), gap: self.remaining(), end: self.game.rules.end() }
    }

    /// The board, if the laws may speak of it: its game is under way, with its target in reach.
    pub(crate) fn lawful_board(&self) -> Option<Board> {
        let is_under_way = self.remaining() > 0 && self.game.slack() >= 0;
        (self.game.rules.has_laws() && is_under_way).then(|| self.board())
    }

    /// A board with the same Grundy value. `None` in a draw and for a target of 0, which have none.
    pub(crate) fn grundy_board(&self) -> Option<Board> {
        let mut board =
            (self.game.t > 0 && self.game.slack() >= 0).then(|| self.board().trimmed())?;
        // Each number that fills the gap ends the game, now and later, so one stands for them all.
        board.numbers.truncate(board.numbers.partition_point(|&it| i64::from(it) < board.gap) + 1);
        Some(board)
    }

    /// The numbers still in the pool, copies included, ascending.
    ///
    /// Of unlimited copies, it has enough of each number to fill the gap.
    pub(crate) fn available(&self) -> Vec<u32> {
        let (rules, gap) = (&self.game.rules, self.remaining().max(0) as usize);
        if rules.has_unlimited_copies() {
            let mut numbers: Vec<u32> = rules.distinct(self.game.m).collect();
            numbers.sort_unstable();
            let enough = |number| std::iter::repeat_n(number, gap.div_ceil(number as usize));
            return numbers.into_iter().flat_map(enough).collect();
        }
        let mut pool = rules.pool(self.game.m);
        pool.sort_unstable();
        for pick in &self.picked {
            if let Ok(index) = pool.binary_search(pick) {
                pool.remove(index);
            }
        }
        pool
    }

    /// The outcome, given whether some pick wins.
    pub(crate) fn outcome(&self, has_winning_move: bool) -> Outcome {
        if self.game.slack() < 0 {
            return Outcome::Draw;
        }
        let won_before_any_pick = self.game.t <= 0 && self.game.rules.end().wins_without_a_pick();
        Outcome::decided(has_winning_move || won_before_any_pick)
    }

    fn has_left(&self, number: u32) -> bool {
        let copies = self.game.rules.copies() as usize;
        self.picked.len() < copies
            || self.picked.iter().filter(|&&pick| pick == number).count() < copies
    }
}
