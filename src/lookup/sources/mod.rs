//! The ways to value a position's moves, each in a file of its own.

mod book;
mod counts;
mod law;
mod rules;
mod stored;
mod subsets;
mod together;
mod walk;

pub(crate) use self::book::is_in_the_book;
pub(super) use self::{
    book::{by_the_book, page_of},
    counts::InCounts,
    law::by_law,
    rules::ByRules,
    stored::{Stored, check_against_what_is_known},
    subsets::InSubsets,
    together::{Solved, best_pick, bytes_to_share, cost_together, walk_together},
    walk::{rough_walk_cost, walk, walk_cost},
};
use super::{
    answer::{Answer, Move, Source},
    want::Form,
};
use crate::game::Position;

/// A source that holds every later position, and so can follow a game to its end.
pub(super) trait Follower: Sized {
    fn source(&self) -> Source;

    /// Gives each legal move, ascending.
    fn moves(&mut self, visit: impl FnMut(Move));

    fn play(&mut self, pick: u32);

    /// The moves, and where they have plies, the rest of the game when both take their best one.
    fn answer(mut self, position: &Position, form: Form) -> Answer {
        let mut moves = Vec::with_capacity(InSubsets::MAX_NUMBERS);
        self.moves(|step| moves.push(step));
        let mut answer = Answer::new(position, self.source(), moves);
        if form == Form::Whole && answer.plies.is_some() {
            let line = answer.line.insert(Vec::with_capacity(InSubsets::MAX_NUMBERS));
            let mut best = answer.moves.iter().map(Move::rank).min();
            while let Some((_, pick)) = best.take() {
                line.push(pick);
                self.play(pick);
                self.moves(|step| best = Some(best.map_or(step.rank(), |it| it.min(step.rank()))));
            }
        }
        answer
    }
}
