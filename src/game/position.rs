use super::{Game, GameError, Outcome, Player};

/// A game and the picks made in it so far.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Position {
    game: Game,
    picked: Vec<u32>,
}

impl Position {
    pub(super) fn start(game: Game, picks_to_come: usize) -> Self {
        Self { game, picked: Vec::with_capacity(picks_to_come) }
    }

    /// Makes a pick. An illegal one leaves the position as it was.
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
        self.picked.iter().sum()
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

    /// The numbers still in the pool, copies included, ascending.
    pub(crate) fn available(&self) -> Vec<u32> {
        let mut pool = self.game.rules.pool(self.game.m);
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
        let taken = self.picked.iter().filter(|&&pick| pick == number).count();
        taken < self.game.rules.copies() as usize
    }
}
