//! Many questions at once.

use std::{cmp::Reverse, collections::HashMap};

use super::{Oracle, Verdict, oracle::without_solving};
use crate::{
    game::{Outcome, Position, Rules},
    limits::{MAX_NUMBERS, Progress, SolveError},
    solver::{Measure, Openings},
};

/// One position of many could not be solved.
#[derive(Debug, thiserror::Error)]
#[error("position {index} cannot be solved")]
#[non_exhaustive]
pub struct Unanswered {
    /// Its place among the positions, from 0.
    pub index: usize,
    /// Why.
    pub source: SolveError,
}

impl Oracle {
    /// The verdict on each position, in order. All the starts of games share one solve.
    pub fn verdicts<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a Position>,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Verdict>, Unanswered> {
        let mut slots: HashMap<&Position, usize> = HashMap::new();
        // Each different position, and where it is first asked.
        let mut different: Vec<(&Position, usize)> = Vec::new();
        let mut slot_of = |(index, position)| {
            *slots.entry(position).or_insert_with(|| {
                different.push((position, index));
                different.len() - 1
            })
        };
        let asked: Vec<usize> = positions.into_iter().enumerate().map(&mut slot_of).collect();

        let mut verdicts =
            self.solve_openings(different.iter().map(|&(position, _)| position), report);
        // The largest first, so that a refusal comes before the long work and not after it.
        let mut rest: Vec<usize> =
            (0..different.len()).filter(|&slot| verdicts[slot].is_none()).collect();
        rest.sort_by_key(|&slot| Reverse(different[slot].0.game().m()));
        for slot in rest {
            let (position, index) = different[slot];
            let moves =
                self.moves(position, report).map_err(|source| Unanswered { index, source })?;
            verdicts[slot] = Some(Verdict::new(position, &moves));
        }
        Ok(asked
            .into_iter()
            .map(|slot| verdicts[slot].clone().expect("every slot is solved"))
            .collect())
    }

    /// Solves together the positions that are starts of games, unless together they are too large.
    fn solve_openings<'a>(
        &self,
        positions: impl ExactSizeIterator<Item = &'a Position>,
        report: &dyn Fn(Progress),
    ) -> Vec<Option<Verdict>> {
        let mut verdicts = vec![None; positions.len()];
        let mut by_rules: HashMap<&Rules, HashMap<(u32, u32), usize>> = HashMap::new();
        for (slot, position) in
            positions.enumerate().filter(|(_, position)| position.picked().is_empty())
        {
            let game = position.game();
            if let Some((moves, _)) = without_solving(position) {
                verdicts[slot] = Some(Verdict::new(position, &moves));
            } else if (game.m() * game.rules().copies()) as usize <= MAX_NUMBERS {
                by_rules.entry(game.rules()).or_default().insert((game.m(), game.t() as u32), slot);
            }
        }
        for (rules, slots) in by_rules {
            let openings = Openings::new(rules, slots.keys().copied().collect());
            let job = openings.job(Measure::Outcome);
            let Ok(values) =
                self.solver.plan(&job).and_then(|plan| self.solver.values((&job, &plan), report))
            else {
                continue;
            };
            for opening in openings.read(&values) {
                let outcome = Outcome::decided(!opening.winning_moves.is_empty());
                verdicts[slots[&(opening.m, opening.t)]] =
                    Some(Verdict { outcome, winning_moves: opening.winning_moves });
            }
        }
        verdicts
    }
}
