//! Chooses the sources that answer a question. It estimates their costs, and solves nothing.

use std::{cell::OnceCell, slice, time::Duration};

use super::{
    kept::Kept,
    plan::{Plan, Step, Way},
    sources::{self, ByRules, InSubsets, Stored},
    want::{Form, Want},
};
use crate::{
    game::{Board, Measure, Position},
    laws::{self, Ruling},
    limits::{Cost, SolveError, threads},
    search::{Counts, Search},
    solver::Solver,
    table::Table,
};

/// What may be spent on something that is welcome in an answer, but not needed.
///
/// The times are those of one core, so that an answer does not depend on the count of threads.
#[derive(Clone, Copy)]
enum Extra {
    Nothing,
    /// A walk of a second and 64 MiB, or a search or a count of 0.15 s.
    Little,
    /// Any walk within the limits, or a search or a count of 4 s.
    Plenty,
}

/// A search gives up at this many times its estimate.
const SEARCH_MARGIN: u32 = 10;
/// A search that has no other source to fall back on counts as estimated at this or more.
const LEAST_LONE_SEARCH: Duration = Duration::from_secs(4);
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
    /// The walks that a batch is sure to make of the whole game, each with its cost.
    pub shared_walks: &'a [(Measure, Cost)],
    /// The position's board. It is made when first needed, since most questions are answered
    /// without it.
    pub board: OnceCell<Board>,
}

/// What may be spent on one measure.
#[derive(Clone, Copy)]
struct Allowance {
    most: Cost,
    /// A further bound on the time of a search or a count.
    rough_time: Duration,
}

impl Planner<'_> {
    pub fn plan(&self, want: Want) -> Result<Plan, SolveError> {
        let all = self.allowance(Cost::ANY, Duration::MAX);
        let mut steps = if want.needs_plies() { self.plies(all)? } else { self.outcomes(want)? };
        if want.needs_grundy() {
            let grundy = match self.position.grundy_board() {
                Some(board) => match self.stored(|stored| stored.grundy.is_some()) {
                    Some(step) => step,
                    None => self.solving(&board, Measure::Grundy, all)?[0],
                },
                None => self.free(Way::Rules),
            };
            for step in &mut steps {
                (step.grundy, step.cost) = (Some(grundy.way), step.cost.then(grundy.cost));
            }
        }
        Ok(Plan { steps })
    }

    /// What it takes to value every pick without a law or anything stored, if the limits allow it.
    pub fn solving_cost(&self) -> Option<Cost> {
        let all = self.allowance(Cost::ANY, Duration::MAX);
        let solving = || Some(self.solving(self.board(), Measure::Outcome, all).ok()?[0]);
        self.small().or_else(solving).map(|step| step.cost)
    }

    fn plies(&self, allowance: Allowance) -> Result<Vec<Step>, SolveError> {
        // A table has the plies of a start, but not those of each move, which the best line needs.
        let has_plies = |stored: &Stored| self.form == Form::Columns && stored.plies.is_some();
        match self.small().or_else(|| self.stored(has_plies)) {
            Some(step) => Ok(vec![step]),
            None => self.solving(self.board(), Measure::Plies, allowance),
        }
    }

    /// What each want may spend: on the plies, and on every pick of a win that a law proves by
    /// only some.
    fn extras(&self, want: Want) -> (Extra, Extra) {
        use Extra::{Little, Nothing, Plenty};

        match want {
            Want::Winner => (Nothing, Nothing),
            Want::Usual if self.form == Form::Columns => (Nothing, Plenty),
            Want::Usual => (Little, Plenty),
            Want::Thorough => (Plenty, Plenty),
            Want::Measures { .. } => (Nothing, Plenty),
        }
    }

    /// Steps that find the plies too, where those are welcome, and then steps that do not.
    fn outcomes(&self, want: Want) -> Result<Vec<Step>, SolveError> {
        // The columns of a built-in start need no table of subsets, which may take solving.
        if self.form == Form::Columns && Stored::built_in(self.position).is_some() {
            return Ok(vec![self.free(Way::BuiltIn)]);
        }
        if let Some(step) = self.small() {
            return Ok(vec![step]);
        }
        let (for_plies, beyond_a_law) = self.extras(want);
        let mut steps = self.if_affordable(for_plies, |allowance| self.plies(allowance));
        if let Some(step) = self.known_outcomes() {
            steps.push(step);
        } else if may_give_up(&steps) {
            let solving = |allowance| self.solving(self.board(), Measure::Outcome, allowance);
            match self.win_by_law() {
                None => steps.extend(solving(self.allowance(Cost::ANY, Duration::MAX))?),
                Some(law) => {
                    steps.extend(self.if_affordable(beyond_a_law, solving));
                    steps.extend(may_give_up(&steps).then_some(law));
                }
            }
        }
        Ok(steps)
    }

    fn if_affordable(
        &self,
        extra: Extra,
        steps: impl FnOnce(Allowance) -> Result<Vec<Step>, SolveError>,
    ) -> Vec<Step> {
        let on_all_threads = |seconds: f64| Duration::from_secs_f64(seconds / threads() as f64);
        let (most, rough_time) = match extra {
            Extra::Nothing => return Vec::new(),
            Extra::Little => (Cost { time: on_all_threads(1.0), bytes: 64 << 20 }, 0.15),
            Extra::Plenty => (Cost::ANY, 4.0),
        };
        steps(self.allowance(most, on_all_threads(rough_time))).unwrap_or_default()
    }

    /// A source that has the outcome of every pick, and needs no solving.
    fn known_outcomes(&self) -> Option<Step> {
        let is_lost = || self.position.lawful_board().is_some_and(|board| laws::is_lost(&board));
        let book = || sources::is_in_the_book(self.position).then(|| self.free(Way::Book));
        self.stored(|_| true).or_else(book).or_else(|| is_lost().then(|| self.free(Way::Law)))
    }

    /// A law that proves a win. It knows only some of the winning picks.
    fn win_by_law(&self) -> Option<Step> {
        let board = self.position.lawful_board().filter(|board| Ruling::of(board).is_some())?;
        let time = Duration::from_nanos(board.numbers.len().pow(2) as u64);
        Some(Step::new(Way::Law, self.form, Cost { time, bytes: 0 }))
    }

    /// A source that gives everything about the position within a millisecond.
    fn small(&self) -> Option<Step> {
        if ByRules::apply_to(self.position) {
            return Some(self.free(Way::Rules));
        }
        if self.kept.has_pool(self.position.game()) {
            return Some(self.free(Way::Subsets));
        }
        let numbers = self.position.numbers_left();
        (numbers <= InSubsets::MAX_NUMBERS).then(|| {
            let cost = Cost { time: Duration::from_nanos(1 << numbers), bytes: 1 << numbers };
            Step::new(Way::Subsets, self.form, cost)
        })
    }

    /// A table of starts whose entry `is_enough`. The built-in table comes before a user's.
    fn stored(&self, is_enough: impl Fn(&Stored) -> bool) -> Option<Step> {
        let built_in = Stored::built_in(self.position).filter(&is_enough).map(|_| Way::BuiltIn);
        let given = || Stored::in_table(self.table, self.position).filter(is_enough);
        built_in.or_else(|| given().map(|_| Way::GivenTable)).map(|way| self.free(way))
    }

    /// The quicker of the walk and the counts, which cannot give up. A search goes before it if it
    /// is expected to take under half as long, or stands alone if neither is affordable.
    fn solving(
        &self,
        board: &Board,
        measure: Measure,
        Allowance { most, rough_time }: Allowance,
    ) -> Result<Vec<Step>, SolveError> {
        let admit = |way, cost: Cost, time| match self.solver.check_fits(cost.bytes) {
            Ok(()) if cost.is_within(Cost { time, ..most }) => Ok(Step::new(way, self.form, cost)),
            Ok(()) => Err(SolveError::TooSlow { limit: self.time }),
            Err(error) => Err(error),
        };
        let shared = self.shared_walks.iter().find(|walk| walk.0 == measure);
        if let Some(Ok(step)) = shared.map(|walk| admit(Way::Walk(measure), walk.1, most.time)) {
            return Ok(vec![step]);
        }
        let counts = Counts::new(board).cost().and_then(|it| admit(Way::Counts, it, rough_time));
        let walk = sources::walk_cost(slice::from_ref(board), measure, self.solver)
            .and_then(|cost| admit(Way::Walk(measure), cost, most.time));
        let certain = counts.iter().chain(&walk).copied().min_by_key(|step| step.cost.time);
        let certain_time = certain.map_or(Duration::MAX, |step| step.cost.time);
        if certain_time < NEGLIGIBLE_TIME {
            return Ok(Vec::from_iter(certain));
        }

        let search = Search::new(board, measure).and_then(|search| {
            let Cost { time, bytes } = search.cost();
            let bytes = bytes.min(most.bytes).max(search.least_bytes());
            let patience = match measure {
                // This search visits every position, so its size is known beforehand.
                Measure::Grundy => Duration::MAX,
                _ if certain.is_none() && rough_time == self.time => {
                    LEAST_LONE_SEARCH.max(time) * SEARCH_MARGIN
                }
                _ => (NEGLIGIBLE_TIME.max(time) * SEARCH_MARGIN).min(certain_time),
            };
            let time_allowed = certain.map_or(rough_time, |step| step.cost.time / 2);
            admit(Way::Search { measure, patience }, Cost { time, bytes }, time_allowed)
        });
        match Vec::from_iter(search.iter().copied().chain(certain)) {
            steps if steps.is_empty() => Err(nearest_miss([counts, walk, search])),
            steps => Ok(steps),
        }
    }

    fn allowance(&self, most: Cost, rough_time: Duration) -> Allowance {
        let most =
            Cost { time: most.time.min(self.time), bytes: most.bytes.min(self.solver.room()) };
        Allowance { most, rough_time: rough_time.min(most.time) }
    }

    fn free(&self, way: Way) -> Step {
        Step::new(way, self.form, Cost::default())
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
fn nearest_miss(offers: [Result<Step, SolveError>; 3]) -> SolveError {
    let distance = |error: &SolveError| match *error {
        SolveError::TooSlow { .. } => 0,
        SolveError::OutOfMemory { needed, .. } => needed,
        _ => u64::MAX,
    };
    let refusals = offers.into_iter().filter_map(Result::err);
    refusals.min_by_key(distance).unwrap_or(SolveError::TooLarge)
}
