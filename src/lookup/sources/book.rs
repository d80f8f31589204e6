//! The book as a source, for the first picks of every game up to M = 40.

use crate::{
    book::{self, Entry},
    game::Position,
    lookup::answer::{Answer, Move, Source},
};

fn entry(position: &Position) -> Option<Entry> {
    let board = (position.game().m() <= book::MAX_M).then(|| position.lawful_board())??;
    Entry::of(&board.trimmed())
}

pub fn is_in_the_book(position: &Position) -> bool {
    entry(position).is_some()
}

/// Answers a position that is in the book.
pub fn by_the_book(position: &Position) -> Answer {
    let picks = position.legal_picks();
    let winning =
        entry(position).expect("the plan has found it").winning_picks(picks.iter().copied());
    let moves = picks.into_iter().map(|pick| Move::decided(pick, winning.contains(&pick)));
    Answer::new(position, Source::Table, moves.collect())
}
