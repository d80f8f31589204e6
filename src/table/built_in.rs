//! The built-in tables, as rows.

use std::sync::OnceLock;

use strum::VariantArray;

use super::{Column, Row, Table};
use crate::{
    game::{self, Rules},
    starts,
};

/// A built-in table of the standard game, by the name that every front has for it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum BuiltIn {
    /// Every game up to M = 40.
    Frontier,
}

impl BuiltIn {
    /// It is made when first needed, and then kept.
    pub fn table(self) -> &'static Table {
        static TABLES: [OnceLock<Table>; BuiltIn::VARIANTS.len()] = [const { OnceLock::new() }; _];
        TABLES[self as usize].get_or_init(|| self.make())
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Frontier => "The built-in table of every game up to M = 40",
        }
    }

    /// A copy of its own.
    pub fn make(self) -> Table {
        let rules = Rules::default();
        let mut rows = Vec::new();
        let max_t = rules.sum(starts::MAX_M);
        for m in 1..=starts::MAX_M {
            let chances = game::random_wins(&rules.pool(m), max_t);
            rows.extend((0..=max_t).map(|t| {
                let outcome = starts::built_in(m, t.into()).expect("this M is built in");
                let winning_moves = starts::winning_moves(m, t).unwrap_or_default();
                Row {
                    random_win: Some(chances[t as usize]),
                    ..Row::new(&rules, m, t, outcome, winning_moves)
                }
            }));
        }
        Table::new(rules, vec![Column::RandomWin], rows)
    }
}

impl Table {
    /// The built-in table of every game up to M = 40.
    pub fn frontier() -> Self {
        BuiltIn::Frontier.make()
    }
}
