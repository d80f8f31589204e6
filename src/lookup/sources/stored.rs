//! Tables of starts, built in or given by the user, as a source of answers.

use super::by_law;
use crate::{
    game::{EndRule, Game, Outcome, Position, comma_list},
    lookup::answer::{Answer, Move, Source},
    solvers::{laws::Ruling, starts::Start},
    table::{Row, Table},
};

/// The start of a game whose target is positive and in reach, as a table has it.
#[derive(Debug)]
pub struct Stored {
    pub winning_moves: Vec<u32>,
    pub plies: Option<u32>,
    pub grundy: Option<u32>,
}

impl Stored {
    pub fn in_table(table: Option<&Table>, position: &Position) -> Option<Self> {
        let row = table.filter(|_| position.picked().is_empty())?.start_of(position.game())?;
        Some(Self {
            winning_moves: row.winning_moves.clone(),
            plies: row.plies,
            grundy: row.grundy,
        })
    }

    /// Looks a position up in the built-in tables. One whose numbers are 1 to k is the start of a
    /// smaller game.
    pub fn built_in(position: &Position) -> Option<Self> {
        let game = position.game();
        let m = game.m().saturating_sub(position.picked().len() as u32);
        let is_start = game.rules().has_laws() && position.picked().iter().all(|&pick| pick > m);
        let gap = u32::try_from(position.remaining()).ok().filter(|_| is_start)?;
        Some(match game.rules().end() {
            EndRule::Reach => {
                let start @ Start { plies, grundy, .. } = Start::of(m, gap)?;
                Self { winning_moves: start.winning_moves(), plies, grundy }
            }
            // The same game under the standard rule has one number more, which is no pick here. It
            // lasts two picks longer: one that hands over the win, and one that takes it.
            EndRule::Exact => {
                let twin = Start::of(m + 1, gap.checked_add(m + 2)?)?;
                let winning_moves =
                    twin.winning_moves().into_iter().filter(|&it| it <= m).collect();
                Self { winning_moves, plies: twin.plies.map(|plies| plies - 2), grundy: None }
            }
        })
    }

    pub fn answer(&self, position: &Position) -> Answer {
        let value = |pick| Move::decided(pick, self.winning_moves.binary_search(&pick).is_ok());
        let moves = position.legal_picks().into_iter().map(value).collect();
        Answer { plies: self.plies, ..Answer::new(position, Source::Table, moves) }
    }
}

/// Refuses a table with a row that the built-in table or a law shows to be wrong.
pub fn check_against_what_is_known(table: &Table) -> Result<(), String> {
    let verdict = |winning_moves: &[u32]| match winning_moves {
        [] => "a loss".to_owned(),
        picks => format!("a win by {}", comma_list(picks)),
    };
    let truth_against = |row: &Row| {
        let start = Game::with_rules(row.m, row.t.into(), table.rules().clone()).ok()?.start();
        let Some(known) = Stored::built_in(&start) else {
            let law = Ruling::of(&start.lawful_board()?)?.law.name;
            let is_listed = |pick| row.winning_moves.binary_search(&pick).is_ok();
            let mut moves = by_law(&start).moves.into_iter();
            let Move { pick, outcome, .. } =
                moves.find(|it| is_listed(it.pick) != (it.outcome == Outcome::Win))?;
            return Some(format!(
                "the law \"{law}\" covers it, and the pick {pick} is a {outcome}"
            ));
        };
        let measures = [("plies", known.plies, row.plies), ("grundy", known.grundy, row.grundy)];
        let wrong_measure = measures.into_iter().find_map(|(name, known, given)| {
            let (known, given) = known.zip(given).filter(|(known, given)| known != given)?;
            Some(format!("its {name} is {known} and not {given}"))
        });
        (known.winning_moves != row.winning_moves)
            .then(|| format!("it is {}", verdict(&known.winning_moves)))
            .or(wrong_measure)
    };
    let mut rows = table.rows().iter().filter(|row| row.is_playable());
    rows.find_map(|row| Some((row, truth_against(row)?))).map_or(Ok(()), |(row, truth)| {
        Err(format!(
            "the table has M = {}, T = {} as {}, but {truth}. Either that row was changed, or the \
             table was made under other rules and has lost its columns rule, copies and numbers; \
             make it again with `can-i-win sweep`",
            row.m,
            row.t,
            verdict(&row.winning_moves)
        ))
    })
}
