//! Chooses the sources that answer a question. It estimates their costs, and solves nothing.
//!
//! What an answer holds depends only on its question, its measures and its limits. So every choice
//! goes by rough costs, which are counts of positions, stated as the time of one reference core.
//! The cost on this machine and its threads can only refuse.

use std::{cell::OnceCell, time::Duration};

use super::{
    kept::Kept,
    plan::{Plan, Step, Way},
    sources::{self, ByRules, InSubsets, Stored},
    want::{Form, Want},
};
use crate::{
    game::{Board, Measure, Position},
    limits::{Cost, SolveError, on_this_thread, threads},
    solvers::{
        laws::{self, Ruling},
        search::{Counts, Search},
        walk::Solver,
    },
    table::Table,
};

/// What may be spent on something that is welcome in an answer, but not needed.
#[derive(Clone, Copy)]
struct Allowance {
    most: Cost,
    /// The most for a search or a count, whose estimates are far less sure.
    unsure_time: Duration,
}

/// This allows the plies of any 27 numbers.
const A_MOMENT: Allowance = Allowance {
    most: Cost { time: Duration::from_millis(250), bytes: 16 << 20 },
    unsure_time: Duration::from_millis(40),
};
/// This allows the plies of any 29 numbers.
const A_SECOND: Allowance = Allowance {
    most: Cost { time: Duration::from_secs(1), bytes: 64 << 20 },
    unsure_time: Duration::from_millis(150),
};
/// This allows the outcomes of any 36 numbers.
const SOME_SECONDS: Allowance =
    Allowance { most: Cost { time: Duration::MAX, bytes: 1 << 30 }, ..ALL_THE_LIMITS };
const ALL_THE_LIMITS: Allowance =
    Allowance { most: Cost::ANY, unsure_time: Duration::from_secs(4) };

/// A search gives up at this many times its estimate.
const SEARCH_MARGIN: u32 = 10;
/// A search with no source to fall back on gets at least this time, before its margin.
const LEAST_LONE_SEARCH: Duration = Duration::from_secs(8);
/// Work that is quicker than this is not worth a search that tries to beat it.
const NEGLIGIBLE_TIME: Duration = Duration::from_millis(5);

pub(super) struct Planner<'a> {
    pub position: &'a Position,
    pub form: Form,
    pub kept: &'a Kept,
    pub table: Option<&'a Table>,
    /// The solver, with the memory that this call may use.
    pub solver: &'a Solver,
    pub time: Duration,
    /// Whether a walk is taken to fit the limits. Sizing one takes longer than reading a position
    /// off the walk of its group.
    pub assumes_walks_fit: bool,
    /// The position's board. It is made when first needed, since most questions are answered
    /// without it.
    pub board: OnceCell<Board>,
}

impl Planner<'_> {
    pub fn plan(&self, want: Want) -> Result<Plan, SolveError> {
        let mut steps = if want.needs_plies() { self.plies(None)? } else { self.outcomes(want)? };
        if want.needs_grundy() {
            let grundy = match self.position.grundy_board() {
                Some(board) => match self.stored(|stored| stored.grundy.is_some()) {
                    Some(step) => step,
                    None => self.solving(&board, Measure::Grundy, None)?[0],
                },
                None => Step::free(Way::Rules),
            };
            for step in &mut steps {
                (step.grundy, step.cost) = (Some(grundy.way), step.cost.then(grundy.cost));
            }
        }
        Ok(Plan { steps, form: self.form })
    }

    /// What it takes to value every pick without a law or anything stored, if the limits allow it.
    #[cfg(feature = "explorer")]
    pub fn solving_cost(&self) -> Option<Cost> {
        let solving = || Some(self.solving(self.board(), Measure::Outcome, None).ok()?[0]);
        self.small().or_else(solving).map(|step| step.cost)
    }

    fn plies(&self, allowance: Option<Allowance>) -> Result<Vec<Step>, SolveError> {
        // A table has the plies of a start, but not those of each move, which the best line needs.
        let has_plies = |stored: &Stored| self.form == Form::Columns && stored.plies.is_some();
        match self.small().or_else(|| self.stored(has_plies)) {
            Some(step) => Ok(vec![step]),
            None => self.solving(self.board(), Measure::Plies, allowance),
        }
    }

    /// A want has two allowances. One is for the plies, and one is for valuing the other picks
    /// where a law proves a win by only some.
    fn allowances(&self, want: Want) -> [Option<Allowance>; 2] {
        // A start that a table holds lacks only its line, and users ask for whole tables of them.
        let usual = || if self.stored(|_| true).is_some() { A_MOMENT } else { A_SECOND };
        // The rest of the memory is left for a batch's other questions, so that they change no answer.
        let for_plies = |it: Allowance| {
            let bytes = it.most.bytes.min(self.solver.memory() / 3);
            Allowance { most: Cost { bytes, ..it.most }, ..it }
        };
        match want {
            Want::Winner => [None, None],
            Want::Usual => {
                [(self.form == Form::Whole).then(usual).map(for_plies), Some(SOME_SECONDS)]
            }
            Want::Thorough => [Some(ALL_THE_LIMITS); 2],
            Want::Measures { .. } => [None, Some(ALL_THE_LIMITS)],
        }
    }

    /// Steps that find the plies too, where those are welcome, and then steps that do not.
    fn outcomes(&self, want: Want) -> Result<Vec<Step>, SolveError> {
        // The columns of a built-in start need no table of subsets, which may take solving.
        if self.form == Form::Columns && Stored::built_in(self.position).is_some() {
            return Ok(vec![Step::free(Way::BuiltIn)]);
        }
        if let Some(step) = self.small() {
            return Ok(vec![step]);
        }
        let [for_plies, beyond_a_law] = self.allowances(want);
        let mut steps = for_plies.and_then(|_| self.plies(for_plies).ok()).unwrap_or_default();
        if !may_give_up(&steps) {
            return Ok(steps);
        }
        let solving = |allowance| self.solving(self.board(), Measure::Outcome, allowance);
        if let Some(step) = self.known_outcomes() {
            steps.push(step);
        } else if let Some(sure) = beyond_a_law
            .and_then(|_| solving(Some(SOME_SECONDS)).ok())
            .filter(|it| !may_give_up(it))
        {
            // Looking for a law would take longer than this planning, and change nothing.
            steps.extend(sure);
        } else if let Some(law) = self.win_by_law() {
            steps.extend(beyond_a_law.and_then(|_| solving(beyond_a_law).ok()).unwrap_or_default());
            steps.extend(may_give_up(&steps).then_some(law));
        } else {
            steps.extend(solving(None)?);
        }
        Ok(steps)
    }

    /// A source that has the outcome of every pick, and needs no solving.
    fn known_outcomes(&self) -> Option<Step> {
        let is_lost = || self.position.lawful_board().is_some_and(|board| laws::is_lost(&board));
        let book = || sources::is_in_the_book(self.position).then(|| Step::free(Way::Book));
        self.stored(|_| true).or_else(book).or_else(|| is_lost().then(|| Step::free(Way::Law)))
    }

    /// A law that proves a win. It knows only some of the winning picks.
    fn win_by_law(&self) -> Option<Step> {
        let board = self.position.lawful_board().filter(|board| Ruling::of(board).is_some())?;
        let time = Duration::from_nanos(board.numbers.len().pow(2) as u64);
        Some(Step::new(Way::Law, Cost { time, bytes: 0 }))
    }

    /// A source that gives everything about the position within a millisecond.
    fn small(&self) -> Option<Step> {
        if ByRules::apply_to(self.position) {
            return Some(Step::free(Way::Rules));
        }
        if self.kept.has_pool(self.position.game()) {
            return Some(Step::free(Way::Subsets));
        }
        let numbers = self.position.numbers_left();
        (numbers <= InSubsets::MAX_NUMBERS).then(|| {
            let cost = Cost { time: Duration::from_nanos(1 << numbers), bytes: 1 << numbers };
            Step::new(Way::Subsets, cost)
        })
    }

    /// A table of starts whose entry `is_enough`. The built-in table comes before a user's.
    fn stored(&self, is_enough: impl Fn(&Stored) -> bool) -> Option<Step> {
        let built_in = Stored::built_in(self.position).filter(&is_enough).map(|_| Way::BuiltIn);
        let given = || Stored::in_table(self.table, self.position).filter(is_enough);
        built_in.or_else(|| given().map(|_| Way::GivenTable)).map(Step::free)
    }

    /// The quicker of the walk and the counts, which cannot give up. A search goes before it if it
    /// is expected to take under half as long, or stands alone if neither is affordable. Without an
    /// allowance the measure is needed, and only the limits bound it.
    fn solving(
        &self,
        board: &Board,
        measure: Measure,
        allowance: Option<Allowance>,
    ) -> Result<Vec<Step>, SolveError> {
        let (most, unsure_time) = allowance.map_or((Cost::ANY, Duration::MAX), |it| {
            (Cost { time: it.most.time.min(self.time), ..it.most }, it.unsure_time.min(self.time))
        });
        let allow = |rough: Cost, time| {
            rough.is_within(Cost { time, ..most }).then_some(rough).ok_or(SolveError::TooLarge)
        };
        let counts = Counts::new(board).cost().and_then(|cost| allow(cost, unsure_time));
        let counts = counts.and_then(|cost| Ok((cost.time, self.admit(Way::Counts, cost)?)));
        let walk = sources::rough_walk_cost(board, measure).and_then(|it| allow(it, most.time));
        let walk = walk.and_then(|rough| Ok((rough.time, self.walk(board, measure, rough)?)));
        let certain = counts.iter().chain(&walk).copied().min_by_key(|&(work, _)| work);
        if let Some((_, step)) = certain.filter(|&(work, _)| work < NEGLIGIBLE_TIME) {
            return Ok(vec![step]);
        }

        let search = Search::new(board, measure).and_then(|search| {
            let work = search.work();
            let (way, most_work, patience) = match (certain, allowance) {
                (Some((sure, _)), _) => (Way::Search(measure), sure / 2, sure),
                (None, Some(_)) => (Way::OptionalSearch(measure), unsure_time, Duration::MAX),
                (None, None) => (Way::Search(measure), Duration::MAX, Duration::MAX),
            };
            let sizes = || (search.cost(), search.least_bytes());
            let (Cost { time, bytes }, least) =
                if way == Way::Search(measure) { sizes() } else { on_this_thread(sizes) };
            allow(Cost { time: work, bytes: least }, most_work)?;
            let bytes = bytes.min(most.bytes).min(self.solver.free_bytes()).max(least);
            let is_the_only_way = certain.is_none() && allowance.is_none();
            let least_work = if is_the_only_way { LEAST_LONE_SEARCH } else { NEGLIGIBLE_TIME };
            let patience = patience.min(work.max(least_work) * SEARCH_MARGIN);
            Ok((work, Step { patience, ..self.admit(way, Cost { time, bytes })? }))
        });
        match Vec::from_iter(search.iter().copied().chain(certain).map(|(_, step)| step)) {
            steps if steps.is_empty() => {
                Err(nearest_miss([counts.err(), walk.err(), search.err()]))
            }
            steps => Ok(steps),
        }
    }

    fn walk(&self, board: &Board, measure: Measure, rough: Cost) -> Result<Step, SolveError> {
        if self.assumes_walks_fit {
            let time = rough.time / threads() as u32;
            return Ok(Step::new(Way::Walk(measure), Cost { time, ..rough }));
        }
        self.admit(Way::Walk(measure), sources::walk_cost(board, measure, self.solver)?)
    }

    /// A step of this cost, unless that passes the limits.
    fn admit(&self, way: Way, cost: Cost) -> Result<Step, SolveError> {
        self.solver.check_fits(cost.bytes)?;
        let is_in_time = cost.time <= self.time;
        is_in_time.then(|| Step::new(way, cost)).ok_or(SolveError::TooSlow { limit: self.time })
    }

    fn board(&self) -> &Board {
        self.board.get_or_init(|| self.position.board().trimmed())
    }
}

/// Whether these steps may end without an answer, as a search may.
fn may_give_up(steps: &[Step]) -> bool {
    steps.last().is_none_or(|step| step.way.is_search())
}

/// The refusal that the smallest change of the limits would lift.
fn nearest_miss(refusals: [Option<SolveError>; 3]) -> SolveError {
    let distance = |error: &SolveError| match *error {
        SolveError::TooSlow { .. } => 0,
        SolveError::OutOfMemory { needed, .. } => needed,
        _ => u64::MAX,
    };
    refusals.into_iter().flatten().min_by_key(distance).unwrap_or(SolveError::TooLarge)
}
