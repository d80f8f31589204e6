//! Many questions at once.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{
    answer::{Evaluation, Source, Verdict},
    oracle::Oracle,
    policy::{Ask, Attempt, Route},
    sources::Stored,
};
use crate::{
    game::{Position, Rules},
    limits::{Cost, MAX_NUMBERS, Progress, SolveError},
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

/// The positions that take real work, each once, with where it is first asked.
pub(crate) struct Agenda<'a> {
    tasks: Vec<(usize, &'a Position, Route)>,
    /// Those that no source will take.
    pub refused: Vec<Unanswered>,
}

/// What has been made of an agenda. Every other position is quick to answer again.
#[derive(Default)]
pub(crate) struct Worked<'a>(FxHashMap<&'a Position, Evaluation>);

impl Worked<'_> {
    pub fn is_complete(&self) -> bool {
        self.0.values().all(|evaluation| evaluation.complete)
    }
}

/// The games that one solve answers: starts under one set of rules, at one slack.
type Shared<'a> = (&'a Rules, i64);

fn shared<'a>(position: &'a Position, route: &Route) -> Option<Shared<'a>> {
    let game = position.game();
    let walks = matches!(route.attempts[..], [Attempt::Walk { measure: Measure::Outcome, .. }]);
    let fits = game.m().saturating_mul(game.rules().copies()) as usize <= MAX_NUMBERS;
    // Under a rule that can end short, a large number may have been trimmed from the plan.
    let is_whole = || !position.has_any_left(|number| !game.rules().end().allows(number, game.t()));
    (walks && fits && position.picked().is_empty() && is_whole())
        .then(|| (game.rules(), game.slack()))
}

impl Agenda<'_> {
    /// About what the work takes, and whether a search may cut that short.
    pub fn cost(&self) -> (Cost, bool) {
        let mut by_slack: FxHashMap<Shared, Cost> = FxHashMap::default();
        let mut total = Cost::default();
        for (_, position, route) in &self.tasks {
            match shared(position, route).map(|key| by_slack.entry(key).or_default()) {
                Some(most) => *most = std::cmp::max_by_key(*most, route.cost(), |cost| cost.time),
                None => total = total.then(route.cost()),
            }
        }
        (
            by_slack.into_values().fold(total, Cost::then),
            self.tasks.iter().any(|task| task.2.searches()),
        )
    }
}

impl Oracle {
    /// The verdict on each position, in order. Starts of games at one slack share a solve.
    ///
    /// # Errors
    ///
    /// At a position that no source can answer within the solver's memory. Unless it takes a search
    /// to find that out, it comes before any solving.
    pub fn verdicts<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a Position>,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Verdict>, Unanswered> {
        let positions: Vec<&Position> = positions.into_iter().collect();
        let mut agenda = self.agenda(positions.iter().copied(), Ask::VERDICT);
        if let Some(refusal) = agenda.refused.drain(..).next() {
            return Err(refusal);
        }
        let worked = self.work(agenda, report, &mut Err)?;
        let verdict = |(index, position)| {
            let evaluation = self.recall(&worked, position, Ask::VERDICT);
            evaluation
                .map(|it| Verdict::new(position, &it))
                .map_err(|source| Unanswered { index, source })
        };
        positions.into_iter().enumerate().map(verdict).collect()
    }

    /// Routes every position, and solves nothing but small tables.
    pub(crate) fn agenda<'a>(
        &self,
        positions: impl Iterator<Item = &'a Position>,
        ask: Ask,
    ) -> Agenda<'a> {
        let mut agenda = Agenda { tasks: Vec::new(), refused: Vec::new() };
        let mut seen = rustc_hash::FxHashSet::default();
        for (index, position) in positions.enumerate() {
            if self.keeps(position) || seen.contains(position) {
                continue;
            }
            match self.route(position, ask) {
                Ok(route) if route.is_quick() => continue,
                Ok(route) => agenda.tasks.push((index, position, route)),
                Err(source) => agenda.refused.push(Unanswered { index, source }),
            }
            seen.insert(position);
        }
        agenda
    }

    /// Does the work. What may fail goes first, and `on_failure` decides whether to go on.
    pub(crate) fn work<'a>(
        &self,
        Agenda { mut tasks, .. }: Agenda<'a>,
        report: &dyn Fn(Progress),
        on_failure: &mut dyn FnMut(Unanswered) -> Result<(), Unanswered>,
    ) -> Result<Worked<'a>, Unanswered> {
        tasks.sort_by_key(|(.., route)| route.is_certain());
        let mut groups: Vec<Vec<(usize, &Position, Route)>> = Vec::new();
        let mut places: FxHashMap<Shared, usize> = FxHashMap::default();
        for task in tasks {
            let place = shared(task.1, &task.2)
                .map_or(groups.len(), |key| *places.entry(key).or_insert(groups.len()));
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(task);
        }

        let weight = |group: &[(_, _, Route)]| {
            1 + group.iter().map(|it| it.2.cost().time.as_micros() as u64).max().unwrap_or(0)
        };
        let (total, before) = (groups.iter().map(|group| weight(group)).sum(), Cell::new(0));
        let mut worked = Worked::default();
        for group in groups {
            let report = |Progress { done, total: all }| {
                let share = done as f64 / all.max(1) as f64;
                report(Progress {
                    done: before.get() + (share * weight(&group) as f64) as u64,
                    total,
                });
            };
            let (index, position, route) = &group[0];
            let evaluations = match group.len() {
                1 => self.evaluate(position, route, &report).map(|it| vec![it]),
                _ => {
                    self.evaluate_starts(&Vec::from_iter(group.iter().map(|task| task.1)), &report)
                }
            };
            match evaluations {
                Ok(evaluations) => {
                    worked.0.extend(group.iter().map(|task| task.1).zip(evaluations))
                }
                Err(source) => on_failure(Unanswered { index: *index, source })?,
            }
            report(Progress { done: 1, total: 1 });
            before.set(before.get() + weight(&group));
        }
        Ok(worked)
    }

    /// What was worked out for a position, or else its quick answer.
    pub(crate) fn recall(
        &self,
        worked: &Worked,
        position: &Position,
        ask: Ask,
    ) -> Result<Evaluation, SolveError> {
        match worked.0.get(position) {
            Some(evaluation) => Ok(evaluation.clone()),
            None => self.evaluate(position, &self.route(position, ask)?, &|_| ()),
        }
    }

    fn evaluate_starts(
        &self,
        starts: &[&Position],
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Evaluation>, SolveError> {
        let games = starts.iter().map(|start| (start.game().m(), start.game().t() as u32));
        let (openings, solver) =
            (Openings::new(starts[0].game().rules(), games.collect()), self.free_solver());
        let job = openings.job(Measure::Outcome);
        let values = solver.values((&job, &solver.plan(&job)?), report)?;
        let mut by_m: FxHashMap<u32, Vec<u32>> =
            openings.read(&values).map(|it| (it.m, it.winning_moves)).collect();
        let evaluate = |start: &&Position| {
            let winning_moves =
                by_m.remove(&start.game().m()).expect("one slack has one game of each M");
            Evaluation {
                source: Source::Solver,
                ..Stored { winning_moves, plies: None }.evaluate(start)
            }
        };
        Ok(starts.iter().map(evaluate).collect())
    }
}
