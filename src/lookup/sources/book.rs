//! The book as a source, for the first picks of every game up to M = 40.

use crate::{
    game::Position,
    lookup::answer::{Answer, Move, Source},
    solvers::book::{self, BookPosition, Page},
};

fn entry(position: &Position) -> Option<BookPosition> {
    let board = (position.game().m() <= book::MAX_M).then(|| position.lawful_board())??;
    BookPosition::of(&board.trimmed())
}

pub fn is_in_the_book(position: &Position) -> bool {
    entry(position).is_some()
}

/// Opens the page of a position that is in the book. It serves all those of the same slack.
pub fn page_of(position: &Position) -> Page {
    Page::open(entry(position).expect("the plan has found it").floor)
}

pub fn by_the_book(position: &Position, page: &mut Page) -> Answer {
    let entry = entry(position).expect("the plan has found it");
    let moves =
        position.legal_picks().into_iter().map(|pick| Move::decided(pick, page.wins(&entry, pick)));
    Answer::new(position, Source::Table, moves.collect())
}
