//! The built-in tables, as rows.

use std::sync::OnceLock;

use strum::VariantArray;

use super::{Column, Row, Table};
use crate::{
    game::{self, Measure, Rules},
    solvers::starts::{self, FRONTIER_MAX_M, Start, WIDE_MAX_M, WIDE_MAX_T},
};

/// A built-in table of the standard game, by the name that every front has for it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum BuiltIn {
    /// Every game up to M = 40.
    Frontier,
    /// Every game up to M = 150 and T = 300.
    Wide,
}

impl BuiltIn {
    /// The table, which is made when first needed and then kept.
    pub fn table(self) -> &'static Table {
        static TABLES: [OnceLock<Table>; BuiltIn::VARIANTS.len()] = [const { OnceLock::new() }; _];
        TABLES[self as usize].get_or_init(|| self.make())
    }

    /// Describes the table's games in words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Frontier => "The built-in table of every game up to M = 40",
            Self::Wide => "The built-in table of every game up to M = 150 and T = 300",
        }
    }

    /// Its largest M and T, and the columns that it has and other tables may lack.
    pub(crate) fn extent(self) -> (u32, u32, &'static [Column]) {
        match self {
            Self::Frontier => {
                (FRONTIER_MAX_M, Rules::default().sum(FRONTIER_MAX_M), &Column::EXTRAS)
            }
            Self::Wide => (WIDE_MAX_M, WIDE_MAX_T, &[Column::RandomWin]),
        }
    }

    /// Whether it has each of these measures for every game up to some M and T.
    pub fn holds(self, max_m: u32, max_t: u32, measures: &[Measure]) -> bool {
        let (last_m, last_t, extras) = self.extent();
        let start = Start::of(max_m, 1);
        let has = |measure: &Measure| match measure {
            Measure::Outcome => true,
            Measure::Plies => {
                extras.contains(&Column::Plies) && start.is_some_and(|it| it.plies.is_some())
            }
            Measure::Grundy => {
                extras.contains(&Column::Grundy) && start.is_some_and(|it| it.grundy.is_some())
            }
        };
        max_m <= last_m && max_t <= last_t && measures.iter().all(has)
    }

    /// Makes the table afresh, for a caller that needs its own copy.
    pub fn make(self) -> Table {
        let (rules, (max_m, max_t, extras)) = (Rules::default(), self.extent());
        let has_lengths = extras.contains(&Column::Plies);
        let mut rows = Vec::with_capacity((max_m * (max_t + 1)) as usize);
        for m in 1..=max_m {
            let chances = game::random_wins(&rules.pool(m), max_t);
            // A game that is over before any pick has 0 plies, in the rows that have plies at all.
            let no_plies = Start::of(m, 1).and_then(|it| it.plies).map(|_| 0);
            rows.extend((0..=max_t).map(|t| {
                let outcome = starts::built_in(m, t.into()).expect("this game is built in");
                let start = Start::of(m, t);
                let winning_moves = start.map(Start::winning_moves).unwrap_or_default();
                let plies = start.map_or(no_plies.filter(|_| t == 0), |it| it.plies);
                Row {
                    random_win: Some(chances[t as usize]),
                    plies: plies.filter(|_| has_lengths),
                    grundy: start.and_then(|it| it.grundy).filter(|_| has_lengths),
                    ..Row::new(&rules, m, t, outcome, winning_moves)
                }
            }));
        }
        Table::new(rules, extras.to_vec(), rows)
    }
}

impl Table {
    /// The built-in table of every game up to M = 40. It has plies up to M = 36, and Grundy values
    /// up to M = 31.
    pub fn frontier() -> Self {
        BuiltIn::Frontier.make()
    }

    /// The built-in table of every game up to M = 150 and T = 300.
    pub fn wide() -> Self {
        BuiltIn::Wide.make()
    }
}
