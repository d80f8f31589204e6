//! Which sources answer a question. [`SOURCES`] and [`Planner::plan`] are the whole policy.

use std::{cell::OnceCell, time::Duration};

use super::{
    kept::Kept,
    plan::{Plan, Step, Way},
    sources::{ByRules, Tabulated, children, whole},
    stored::Stored,
    want::{Detail, Extras, Want},
};
use crate::{
    game::{Board, Measure, Position},
    laws::Ruling,
    limits::{Cost, MAX_NUMBERS, SolveError},
    search::{Counts, Search},
    solver::{Job, Probe, Solver},
    table::Table,
};

/// A source's offer of plies, or else of outcomes, given the most that may be spent.
type Source = fn(&Planner, WithPlies, Cost) -> Option<Step>;
type WithPlies = bool;

/// The sources that cannot give up. The first with an offer that can be afforded answers.
const SOURCES: [Source; 8] = [
    |it, with_plies, _| it.stored().filter(|_| !with_plies).map(Way::Stored).map(free),
    |it, _, _| ByRules::apply_to(it.position).then(|| free(Way::Rules)),
    |it, _, _| it.kept.locate(it.solver, it.position).map(|_| free(Way::Kept)),
    |it, _, _| (it.board().numbers.len() <= Tabulated::MAX_NUMBERS).then(|| free(Way::Tabulate)),
    |it, _, _| it.board().is_endless().then(|| counts(it.board())),
    // A law gives every pick of a loss, but only some of a win.
    |it, with_plies, _| it.law(with_plies, |ruling| ruling.winning_pick.is_none()),
    |it, with_plies, most| (most.time > FREE).then(|| it.walk(with_plies).ok())?,
    |it, _, most| (most.time > FREE).then(|| counts(it.board())),
];

/// What [`Extras::Free`] may take.
pub(super) const FREE: Duration = Duration::from_millis(1);
const CHEAP: Cost = Cost { time: Duration::from_secs(1), bytes: 64 << 20 };
/// A walk that is quicker than this needs no search before it.
const QUICK_WALK: Duration = Duration::from_millis(250);

// The bounds of a search: for extra plies, for the picks that a law leaves open, and as the only hope.
const SEARCH_FOR_EXTRAS: Duration = Duration::from_millis(100);
const SEARCH_BESIDE_A_LAW: Duration = Duration::from_secs(2);
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
/// Most searches end within this. A longer one tries it first, and so reserves no more until it must.
const BRIEF_SEARCH: Duration = Duration::from_millis(400);

/// What its memo may grow by.
const SEARCH_BYTES_PER_SECOND: f64 = 1e8;
/// Nanoseconds for each pick that [`Counts`] looks at.
const COUNTED_PICK_TIME: u64 = 4;

pub(super) struct Planner<'a> {
    pub position: &'a Position,
    pub kept: &'a Kept,
    pub table: Option<&'a Table>,
    /// With the memory of this call.
    pub solver: &'a Solver,
    pub time: Duration,
    pub board: OnceCell<Board>,
    pub ruling: OnceCell<Option<Ruling>>,
}

impl Planner<'_> {
    pub fn plan(&self, want: Want) -> Result<Plan, SolveError> {
        let most = Cost { time: self.time, bytes: self.solver.memory() };
        let for_extras = self.for_extras(want.extras, most);
        let mut steps = Vec::new();
        // Plies, if they are needed or affordable; and otherwise outcomes.
        let is_sure = match want.detail {
            Detail::Plies => self.add_steps(&mut steps, true, most, LONGEST_SEARCH),
            _ if want.extras == Extras::None => false,
            _ => self.add_steps(&mut steps, true, for_extras, SEARCH_FOR_EXTRAS),
        };
        if !is_sure && want.detail < Detail::Plies {
            let at_once = self.offer(false, Cost { time: FREE, ..most });
            // A law of a win is the last resort. It makes the other picks extras, if they may be.
            let law = at_once.is_none().then(|| self.law(false, |_| true)).flatten();
            let spend =
                if law.is_some() && want.detail == Detail::Winner { for_extras } else { most };
            let search = if law.is_some() { SEARCH_BESIDE_A_LAW } else { LONGEST_SEARCH };
            let is_sure = at_once.is_some() || self.add_steps(&mut steps, false, spend, search);
            steps.extend(at_once.or(law.filter(|_| !is_sure)));
        }
        if steps.is_empty() {
            return Err(self.refusal(self.walk(want.detail == Detail::Plies)));
        }
        let grundy = if want.grundy { self.grundy(most)? } else { None };
        Ok(Plan { position: self.position.clone(), want, steps, grundy })
    }

    /// The first source that cannot give up, and that can be afforded.
    pub fn offer(&self, with_plies: bool, most: Cost) -> Option<Step> {
        let mut offers = SOURCES.iter().filter_map(|source| source(self, with_plies, most));
        offers.find(|step| step.cost.is_within(most))
    }

    /// Adds the best offer, if there is one, and tells whether there was. A search goes before a
    /// slow offer, for a quarter of its time, or stands in for a missing one, for `search_time`.
    fn add_steps(
        &self,
        steps: &mut Vec<Step>,
        with_plies: bool,
        most: Cost,
        search_time: Duration,
    ) -> bool {
        let is_counted =
            |step: &Step| matches!(step.way, Way::Counts) && !self.board().is_endless();
        // Counting stands in for a search, so it has the same bound, unless it is the only hope.
        let is_too_long =
            |step: &Step| search_time < LONGEST_SEARCH && step.cost.time > search_time;
        let offer =
            self.offer(with_plies, most).filter(|step| !(is_counted(step) && is_too_long(step)));
        let time = match &offer {
            Some(Step { way: Way::Walk { .. }, cost }) if cost.time > QUICK_WALK => cost.time / 4,
            Some(step) if is_counted(step) => step.cost.time / 4,
            Some(_) => Duration::ZERO,
            None => search_time,
        };
        let time = time.min(most.time).min(LONGEST_SEARCH);
        if time > FREE && self.suits_a_search() {
            let brief = (time > 2 * BRIEF_SEARCH).then_some(BRIEF_SEARCH);
            steps.extend(
                brief.into_iter().chain([time]).map(|it| self.search(with_plies, it, most)),
            );
        }
        offer.map(|step| steps.push(step)).is_some()
    }

    /// What each source would do, whether or not it is the best.
    #[cfg(test)]
    pub fn every_step(&self, with_plies: bool) -> Vec<Step> {
        let most = Cost { time: self.time, bytes: self.solver.memory() };
        let search = (!ByRules::apply_to(self.position))
            .then(|| self.search(with_plies, LONGEST_SEARCH, most));
        let sure = SOURCES.iter().filter_map(|source| source(self, with_plies, most));
        sure.chain(search).chain(self.law(with_plies, |_| true)).collect()
    }

    fn for_extras(&self, extras: Extras, most: Cost) -> Cost {
        let Cost { time, bytes } = match extras {
            Extras::None | Extras::Free => Cost { time: FREE, ..most },
            // A table is given in order to save time, so its games are not solved again at length.
            Extras::All if Stored::in_table(self.table, self.position).is_none() => most,
            Extras::All | Extras::Cheap => CHEAP,
        };
        Cost { time: time.min(most.time), bytes: bytes.min(most.bytes) }
    }

    fn board(&self) -> &Board {
        self.board.get_or_init(|| self.position.board().trimmed())
    }

    fn stored(&self) -> Option<Stored> {
        Stored::in_table(self.table, self.position).or_else(|| Stored::in_frontier(self.position))
    }

    fn law(&self, with_plies: bool, is_wanted: fn(&Ruling) -> bool) -> Option<Step> {
        // In a large pool, looking for a law takes longer than what is free.
        if with_plies || self.time <= FREE {
            return None;
        }
        let ruling = self.ruling.get_or_init(|| Ruling::of(&self.position.lawful_board()?));
        ruling.filter(is_wanted).map(Way::Law).map(free)
    }

    fn walk(&self, with_plies: bool) -> Result<Step, SolveError> {
        let board = self.board();
        let measure = if with_plies { Measure::Plies } else { Measure::Outcome };
        let (cost, work) = self.size_walk(board, measure, children)?;
        // Each pick of the line halves the work, or takes less off it where many numbers are alike.
        let kinds = board.merged().numbers.chunk_by(PartialEq::eq).count();
        let solves = if with_plies { 2.0 * board.numbers.len() as f64 / kinds as f64 } else { 1.0 };
        let way = Way::Walk { with_plies, work: (work as f64 * solves) as u64 };
        Ok(Step { way, cost: Cost { time: cost.time.mul_f64(solves), ..cost } })
    }

    /// The cost of one walk, and its work in the unit of its progress.
    fn size_walk(
        &self,
        board: &Board,
        measure: Measure,
        probes: fn(&Board) -> Vec<Probe>,
    ) -> Result<(Cost, u64), SolveError> {
        if board.numbers.len() > MAX_NUMBERS {
            return Err(SolveError::TooManyNumbers(board.numbers.len()));
        }
        let job = Job { pool: &board.numbers, end: board.end, measure, probes: &probes(board) };
        let plan = self.solver.plan(&job)?;
        Ok((Cost { time: plan.time(), bytes: plan.bytes() }, plan.cost()))
    }

    fn suits_a_search(&self) -> bool {
        Search::new(self.board(), Measure::Outcome)
            .is_some_and(|it| it.cost().time < LONGEST_SEARCH)
    }

    fn search(&self, with_plies: bool, time: Duration, most: Cost) -> Step {
        let bytes = most.bytes.min((time.as_secs_f64() * SEARCH_BYTES_PER_SECOND) as u64);
        Step { way: Way::Search { with_plies }, cost: Cost { time, bytes } }
    }

    fn grundy(&self, most: Cost) -> Result<Option<Step>, SolveError> {
        let Some(board) = self.position.grundy_board() else { return Ok(None) };
        let counts = counts(&board);
        if board.is_endless() && counts.cost.is_within(most) {
            return Ok(Some(counts));
        }
        let walk = self.size_walk(&board, Measure::Grundy, whole);
        match walk.map(|(cost, work)| Step { way: Way::Walk { with_plies: false, work }, cost }) {
            Ok(walk) if walk.cost.is_within(most) => Ok(Some(walk)),
            _ if counts.cost.is_within(most) => Ok(Some(counts)),
            walk => Err(self.refusal(walk)),
        }
    }

    /// Why no source made an offer, from what became of the walk.
    fn refusal(&self, walk: Result<Step, SolveError>) -> SolveError {
        match walk {
            Err(error) if counts(self.board()).cost.bytes > self.solver.memory() => error,
            Err(error @ SolveError::TooManyForGrundy(_)) => error,
            _ => SolveError::TooSlow { limit: self.time },
        }
    }
}

fn free(way: Way) -> Step {
    Step { way, cost: Cost::default() }
}

fn counts(board: &Board) -> Step {
    let counts = Counts::new(board);
    let time = Duration::from_nanos(counts.picks().saturating_mul(COUNTED_PICK_TIME));
    Step { way: Way::Counts, cost: Cost { time, bytes: counts.bytes() } }
}
