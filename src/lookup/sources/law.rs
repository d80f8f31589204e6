use crate::{
    game::{Board, EndRule, Position},
    lookup::answer::{Answer, Move, Source},
    solvers::laws,
};

/// Answers a position that a law covers. Of a loss it values every pick. Of a win it values those
/// that win by law, and those that let the opponent end the game.
pub fn by_law(position: &Position) -> Answer {
    let board = position.board();
    let is_lost = laws::is_lost(&board);
    let hands_over = |after: &Board| match board.end {
        EndRule::Reach => after.largest() >= after.gap,
        EndRule::Exact => after.numbers.binary_search(&(after.gap as u32)).is_ok(),
    };
    let value = |pick| match (!is_lost).then(|| board.after(pick)) {
        Some(after) if laws::is_lost(&after) => Some(Move::decided(pick, true)),
        Some(after) if !hands_over(&after) => None,
        _ => Some(Move::decided(pick, false)),
    };
    let moves: Vec<Move> = board.picks().filter_map(value).collect();
    let complete = moves.len() == board.picks().count();
    Answer { complete, ..Answer::new(position, Source::Law, moves) }
}
