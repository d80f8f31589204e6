use super::{
    Answer, Move,
    tablebase::{self, SMALL_POOL, Tablebase, WholeTable},
};
use crate::{
    game::{EndRule, Outcome, Position, Rules},
    limits::{MAX_NUMBERS, Progress, SolveError},
    solver::{Job, Measure, Probe, Solver, first_numbers},
};

/// Answers positions, and keeps what it has solved of the games with up to 20 numbers.
///
/// That store grows by up to 2 MiB for each slack asked about, to 256 MiB at most. It comes on top
/// of the solver's memory limit.
pub struct Oracle {
    pub(super) solver: Solver,
    tablebase: Tablebase,
}

/// A position's moves, ascending, and the best line where that came at no extra cost.
type Evaluation = (Vec<Move>, Option<Vec<u32>>);

impl Oracle {
    /// An oracle for games under `rules`. It answers other games too, but keeps nothing of them.
    pub fn new(solver: Solver, rules: &Rules) -> Self {
        Self { solver, tablebase: Tablebase::new(rules, SMALL_POOL) }
    }

    /// An oracle that keeps nothing, and so solves no more than each question needs.
    pub(crate) fn forgetful(solver: Solver) -> Self {
        Self { solver, tablebase: Tablebase::new(&Rules::default(), 0) }
    }

    /// Solves all the games that it keeps now, rather than when first asked.
    pub fn precompute(&self) {
        self.tablebase.solve_all(&self.solver);
    }

    /// The value of the position and of every move, and the best line.
    pub fn answer(&self, position: &Position) -> Result<Answer, SolveError> {
        self.answer_with_progress(position, &|_| ())
    }

    /// Like [`Oracle::answer`], with reports while a large pool is solved.
    pub fn answer_with_progress(
        &self,
        position: &Position,
        report: &dyn Fn(Progress),
    ) -> Result<Answer, SolveError> {
        // Each pick of the line is a solve of its own, shorter than the one before.
        let stage = |picks: usize| {
            move |Progress { done, total }| {
                const WHOLE: u64 = 1 << 32;
                // Worked out here, since a lookup reports nothing and should not pay for it.
                let shrink = work_left_by_a_pick(position);
                let within = (1.0 - shrink) * done as f64 / total as f64;
                let left = shrink.powi(picks as i32) * (1.0 - within);
                report(Progress { done: (WHOLE as f64 * (1.0 - left)) as u64, total: WHOLE });
            }
        };
        let (moves, line) = self.evaluate(position, &stage(0))?;
        if line.is_some() {
            return Ok(Answer::new(position, moves, line));
        }
        let mut answer = Answer::new(position, moves, None);
        let (mut here, mut line, mut best) =
            (position.clone(), Vec::new(), answer.moves.first().copied());
        while let Some(Move { pick, .. }) = best {
            here.play(pick).expect("moves are legal");
            line.push(pick);
            let (moves, rest) = self.evaluate(&here, &stage(line.len()))?;
            best = moves.into_iter().min_by_key(Move::rank).filter(|_| rest.is_none());
            line.extend(rest.unwrap_or_default());
        }
        answer.line = Some(line);
        Ok(answer)
    }

    /// Whether the answer takes no solving beyond the games that are kept.
    #[cfg(feature = "full")]
    pub(crate) fn is_quick(&self, position: &Position) -> bool {
        self.tablebase.locate(&self.solver, position).is_some()
            || without_solving(position).is_some()
    }

    /// The largest M of the games that are kept.
    #[cfg(feature = "full")]
    pub(crate) fn max_kept_m(&self) -> u32 {
        self.tablebase.max_m()
    }

    /// The position's moves, ascending.
    pub(super) fn moves(
        &self,
        position: &Position,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Move>, SolveError> {
        match self.tablebase.locate(&self.solver, position) {
            Some((table, set)) => Ok(tablebase::moves(table, set)),
            None => Ok(self.evaluate(position, report)?.0),
        }
    }

    fn evaluate(
        &self,
        position: &Position,
        report: &dyn Fn(Progress),
    ) -> Result<Evaluation, SolveError> {
        if let Some((table, set)) = self.tablebase.locate(&self.solver, position) {
            return Ok(from_table(table, set));
        }
        if let Some(evaluation) = without_solving(position) {
            return Ok(evaluation);
        }
        // A number that overshoots now always will. If the rest fall short, all of them get picked.
        let (end, remaining) = (position.game().rules().end(), position.remaining());
        let mut pool = position.available();
        pool.retain(|&number| end.allows(number, remaining));
        let slack = pool.iter().sum::<u32>().saturating_sub(remaining as u32);
        if pool.len() > MAX_NUMBERS {
            return Err(SolveError::TooManyNumbers(pool.len()));
        }
        let everything = first_numbers(pool.len());
        if pool.len() <= SMALL_POOL {
            let subsets = &self.solver.subsets(&pool, end, slack)?;
            return Ok(from_table(WholeTable { pool: &pool, end, slack, subsets }, everything));
        }
        let probes: Vec<Probe> =
            (0..pool.len()).map(|index| Probe { slack, set: everything ^ 1 << index }).collect();
        let job = Job { pool: &pool, end, measure: Measure::Plies, probes: &probes };
        let plies = self.solver.values((&job, &self.solver.plan(&job)?), report)?;
        let mut moves: Vec<Move> = pool
            .iter()
            .zip(plies)
            .map(|(&pick, plies)| Move::leaving(pick, plies.number()))
            .collect();
        moves.dedup();
        Ok((moves, None))
    }
}

/// Roughly: a half if all the numbers play differently, and more if many are alike.
fn work_left_by_a_pick(position: &Position) -> f64 {
    let slack = position.game().slack();
    let mut kinds = position.available();
    let numbers = kinds.len().max(1) as f64;
    kinds.dedup_by_key(|number| i64::from(*number).min(slack + 1));
    1.0 - kinds.len() as f64 / numbers / 2.0
}

fn from_table(table: WholeTable, set: u64) -> Evaluation {
    (tablebase::moves(table, set), Some(tablebase::line(table, set)))
}

/// Draws, finished games and wins in one pick, which are plain to see in a pool of any size.
pub(super) fn without_solving(position: &Position) -> Option<Evaluation> {
    let (picks, remaining) = (position.legal_picks(), position.remaining());
    if position.game().slack() < 0 {
        let draw = |pick| Move { pick, outcome: Outcome::Draw, plies: None };
        return Some((picks.into_iter().map(draw).collect(), Some(position.available())));
    }
    if picks.is_empty() {
        return Some((Vec::new(), Some(Vec::new())));
    }
    let reaches = |pick: u32| i64::from(pick) >= remaining;
    let winner = *picks.iter().find(|&&pick| reaches(pick))?;
    // Any other pick leaves the winning number to the opponent, unless it would then overshoot.
    let moves = picks.iter().map(|&pick| Move::leaving(pick, u8::from(!reaches(pick))));
    (position.game().rules().end() == EndRule::Reach).then(|| (moves.collect(), Some(vec![winner])))
}
