//! What the explorer's page asks of a back end, as JSON. The service and the single file's Worker
//! both hand it the routes below `explorer/`.

mod atlas;
mod playable;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use serde_json::json;
use strum::VariantArray;

pub use self::playable::USUAL_MEMORY;
use crate::{
    limits::Limits,
    lookup::{Defaults, Oracle, Variant},
    solvers::laws::Ruling,
    table::{BuiltIn, Table},
};

/// The back end of one page.
#[derive(Debug)]
pub struct Explorer {
    oracle: Oracle,
    /// A user's table, which is shown under the name `grid` in place of the built-in ones.
    given: Option<Arc<Table>>,
    defaults: Defaults,
    playable_m: OnceLock<u32>,
}

impl Explorer {
    /// Makes the back end of a page whose games `oracle` answers.
    pub fn new(oracle: Oracle, given: Option<Arc<Table>>) -> Self {
        let rules = given.as_ref().map(|table| table.rules().clone()).unwrap_or_default();
        Self {
            oracle,
            given,
            defaults: Defaults { rules, ..Defaults::default() },
            playable_m: OnceLock::new(),
        }
    }

    /// Up to this M, every game can be played to its end. The limits are always the same.
    pub fn playable_m(&self, limits: &Limits) -> u32 {
        *self
            .playable_m
            .get_or_init(|| playable::playable_m(&self.oracle, &self.defaults.rules, limits))
    }

    /// The JSON of a route, or `None` if there is no such route. No route solves a game.
    pub fn reply(&self, route: &str, limits: &Limits) -> Option<String> {
        Some(match *route.split('/').collect::<Vec<_>>() {
            ["about"] => {
                let built_in = BuiltIn::VARIANTS.iter().map(<&str>::from);
                let tables = if self.given.is_some() { vec!["grid"] } else { built_in.collect() };
                json!({"tables": tables, "rules": Variant::of(&self.defaults.rules)}).to_string()
            }
            ["playable"] => json!({"m": self.playable_m(limits)}).to_string(),
            ["cells", table] => atlas::cells(self.table(table)?),
            ["views", table, value] => atlas::view(self.table(table)?, value.parse().ok()?)?,
            ["games", m, t] => {
                let (start, _) = self.defaults.question([("m", m), ("t", t)]).ok()?;
                let board = start.lawful_board();
                let ruling = board.as_ref().and_then(Ruling::of);
                json!({
                    "law": ruling.map(|ruling| ruling.law.name),
                    "strategy": ruling.zip(board).and_then(|(ruling, board)| ruling.strategy(&board)),
                })
                .to_string()
            }
            [name @ ("play" | "play-in-usual-memory"), m, t, ref picked @ ..] => {
                let (position, _) = self
                    .defaults
                    .question([("m", m), ("t", t), ("picked", &picked.join("/"))])
                    .ok()?;
                let usual = playable::in_usual_memory(limits);
                let limits = if name == "play" { limits } else { &usual };
                json!(playable::play(&self.oracle, &position, limits)).to_string()
            }
            _ => return None,
        })
    }

    fn table(&self, name: &str) -> Option<&Table> {
        match &self.given {
            Some(table) => (name == "grid").then_some(table),
            None => name.parse().ok().map(BuiltIn::table),
        }
    }
}
