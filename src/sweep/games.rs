//! The games of a grid that take solving, and where the values of each are kept.

use std::ops::Range;

use super::Grid;
use crate::{
    game::{Board, Rules, Value},
    solver::{Opening, Openings},
};

/// In each measure, a game has a value for its start and one after each legal first pick.
///
/// Their order is part of the checkpoint format: the walked games as [`Openings`] lists them, and
/// then the searched games by M and T.
pub(super) struct Games {
    pub walked: Openings,
    pub searched: Vec<SearchedGame>,
    /// How many values there are in each measure.
    pub places: usize,
}

/// A game whose pool is larger than those that the grid walks.
pub(super) struct SearchedGame {
    m: u32,
    t: u32,
    pub places: Range<usize>,
}

impl Games {
    pub fn new(grid: &Grid) -> Self {
        let games =
            |ms: Range<u32>| ms.flat_map(|m| (1..=grid.last_target(m)).map(move |t| (m, t)));
        let first_searched = grid.walked_m() + 1;
        let walked = Openings::new(&grid.rules, games(1..first_searched).collect());
        let mut places = walked.probe_count();
        let list = |(m, t)| {
            let first = places;
            places += 1 + grid.rules.first_picks(m, t).count();
            SearchedGame { m, t, places: first..places }
        };
        let searched = games(first_searched..grid.max_m + 1).map(list).collect();
        Self { walked, searched, places }
    }

    /// Reads each game's value and winning picks from all the values of one measure.
    pub fn read<'a>(
        &'a self,
        rules: &'a Rules,
        values: &'a [Value],
    ) -> impl Iterator<Item = Opening> {
        let read = |game: &SearchedGame| {
            let (board, values) = (game.board(rules), &values[game.places.clone()]);
            let winning = board.picks().zip(&values[1..]).filter(|(_, after)| !after.wins());
            let winning_moves = winning.map(|(pick, _)| pick).collect();
            Opening { m: game.m, t: game.t, value: values[0], winning_moves }
        };
        self.walked.read(values).chain(self.searched.iter().map(read))
    }
}

impl SearchedGame {
    pub fn board(&self, rules: &Rules) -> Board {
        rules.start(self.m, self.t)
    }
}
