use super::Follower;
use crate::{
    game::{Board, EndRule, Outcome, Position},
    lookup::{
        answer::{Answer, Move, Source},
        want::Form,
    },
};

/// Draws, finished games and wins in one pick, which are plain to see in a pool of any size.
pub struct ByRules {
    board: Board,
    is_draw: bool,
}

impl ByRules {
    pub fn apply_to(position: &Position) -> bool {
        let gap = position.remaining();
        let reaches = |number: u32| i64::from(number) >= gap;
        position.game().slack() < 0
            || match position.game().rules().end() {
                EndRule::Reach => gap <= 0 || position.has_any_left(reaches),
                // A pick that falls short may make the winning number overshoot.
                EndRule::Exact => !position.has_any_left(|number| i64::from(number) <= gap),
            }
    }

    pub fn settle(position: &Position, form: Form) -> Answer {
        let is_draw = position.game().slack() < 0;
        let mut answer = Self { board: position.board(), is_draw }.answer(position, form);
        if is_draw && form == Form::Whole {
            // Every number gets picked, and all picks are equally good.
            answer.line = Some(position.available());
        }
        answer
    }
}

impl Follower for ByRules {
    fn source(&self) -> Source {
        Source::Rules
    }

    fn moves(&mut self, visit: impl FnMut(Move)) {
        // A pick that falls short leaves the winning number to the opponent.
        let value = |pick| match self.is_draw {
            true => Move { pick, outcome: Outcome::Draw, plies: None },
            false => Move::leaving(pick, (i64::from(pick) < self.board.gap).into()),
        };
        self.board.picks().map(value).for_each(visit);
    }

    fn play(&mut self, pick: u32) {
        self.board.play(pick);
    }
}
