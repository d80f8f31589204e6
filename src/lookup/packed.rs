//! An answer in the little memory that a batch can spare for each.

use super::{
    answer::{Answer, Move, Source},
    want::Form,
};
use crate::game::{Outcome, Position};

/// What an answer holds beyond its question.
#[derive(Debug)]
pub(super) struct Packed {
    source: Source,
    complete: bool,
    plies: Option<u32>,
    grundy: Option<Option<u32>>,
    /// From the lowest bit up: the pick in ten bits, its outcome in two, and its plies or 0.
    moves: Box<[u32]>,
    line: Option<Box<[u16]>>,
}

const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

impl Packed {
    /// The most memory that the answer for a position takes.
    pub fn most_bytes(position: &Position, form: Form) -> u64 {
        let line = if form == Form::Whole { 2 * position.most_picks_left() } else { 0 };
        (2 * size_of::<Self>() + 4 * position.game().m() as usize + line) as u64
    }

    pub fn new(answer: Answer, form: Form) -> Self {
        let pack = |Move { pick, outcome, plies }| {
            pick | (outcome as u32) << 10 | plies.unwrap_or(0) << 12
        };
        let moves = match form {
            Form::Whole => answer.moves.into_iter().map(pack).collect(),
            Form::Columns => {
                answer.winning_moves.into_iter().map(|it| pack(Move::decided(it, true))).collect()
            }
        };
        let Answer { source, complete, plies, grundy, line, .. } = answer;
        let line = line.map(|line| line.into_iter().map(|pick| pick as u16).collect());
        Self { source, complete, plies, grundy, moves, line }
    }

    pub fn answer(&self, position: &Position, form: Form) -> Answer {
        let unpack = |&code: &u32| Move {
            pick: code % (1 << 10),
            outcome: OUTCOMES[code as usize >> 10 & 3],
            plies: Some(code >> 12).filter(|&plies| plies > 0),
        };
        let Self { source, complete, plies, grundy, .. } = *self;
        let mut answer = Answer::new(position, source, self.moves.iter().map(unpack).collect());
        answer.winning_moves.sort_unstable();
        let line = self.line.as_ref().map(|line| line.iter().map(|&pick| pick.into()).collect());
        Answer { complete, plies, grundy, line, ..answer }.in_form(form, position)
    }
}
