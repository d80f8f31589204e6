//! Chooses the sources that answer a question. It estimates their costs, and solves nothing.

use std::{cell::OnceCell, slice, time::Duration};

use super::{
    kept::Kept,
    plan::{Plan, Step, Way},
    sources::{self, ByRules, Stored, Tabulated},
    want::{Form, Want},
};
use crate::{
    game::{Board, Measure, Position},
    laws::{self, Ruling},
    limits::{Cost, SolveError, threads},
    search::{Counts, Search},
    solver::Solver,
    starts::FRONTIER_MAX_M,
    table::Table,
};

// These three are times of one core, so that an answer does not depend on the count of threads.
/// What a walk may take, to find something that is welcome but not needed.
const CHEAP: Cost = Cost { time: Duration::from_secs(1), bytes: 64 << 20 };
/// What a search or a count may take for that. Their estimates are rougher than a walk's.
const BRIEF: Duration = Duration::from_millis(150);
/// What they may take where the question asks for as much as the limits allow.
const PATIENT: Duration = Duration::from_secs(4);
/// A search gives up at this many times its estimate.
const SEARCH_MARGIN: u32 = 10;
/// Work that is quicker than this is not worth a search that tries to beat it.
const MOMENT: Duration = Duration::from_millis(5);

pub(super) struct Planner<'a> {
    pub position: &'a Position,
    pub form: Form,
    pub kept: &'a Kept,
    pub table: Option<&'a Table>,
    /// With the memory of this call.
    pub solver: &'a Solver,
    pub time: Duration,
    /// The walks that a batch is sure to make of the whole game, each with its cost.
    pub shared_walks: &'a [(Measure, Cost)],
    /// Made when first needed, since most questions are answered without it.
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

    /// Whether every pick can be valued without the help of a law or a table of starts.
    pub fn can_solve(&self) -> bool {
        let all = self.allowance(Cost::ANY, Duration::MAX);
        self.small().is_some() || self.solving(self.board(), Measure::Outcome, all).is_ok()
    }

    fn plies(&self, allowance: Allowance) -> Result<Vec<Step>, SolveError> {
        // A table has the plies of a start, but not those of each move, which the best line needs.
        let has_plies = |stored: &Stored| self.form == Form::Columns && stored.plies.is_some();
        match self.small().or_else(|| self.stored(has_plies)) {
            Some(step) => Ok(vec![step]),
            None => self.solving(self.board(), Measure::Plies, allowance),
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
        let threads = threads() as u32;
        let cheap = self.allowance(Cost { time: CHEAP.time / threads, ..CHEAP }, BRIEF / threads);
        let patient = self.allowance(Cost::ANY, PATIENT / threads);
        let for_plies = match want {
            Want::Winner | Want::Measures { .. } => None,
            // A table is there to save time, so its games are not solved again at length.
            Want::Thorough if !self.is_stored_to_save_time() => Some(patient),
            Want::Quick | Want::Usual | Want::Thorough => Some(cheap),
        };
        let mut steps = for_plies.and_then(|it| self.plies(it).ok()).unwrap_or_default();

        let lawful = || self.position.lawful_board();
        let known = self.stored(|_| true);
        let is_lost = || lawful().is_some_and(|board| laws::is_lost(&board));
        if let Some(step) = known.or_else(|| is_lost().then(|| self.free(Way::Law))) {
            steps.push(step);
        } else if steps.last().is_none_or(|step| matches!(step.way, Way::Search { .. })) {
            // Of a win, a law knows only some picks. So solving comes first, if it is affordable.
            let law = lawful().filter(|board| Ruling::of(board).is_some()).map(|board| {
                let time = Duration::from_nanos(board.numbers.len().pow(2) as u64);
                Step::new(Way::Law, self.form, Cost { time, bytes: 0 })
            });
            let solving = |allowance| self.solving(self.board(), Measure::Outcome, allowance);
            steps.extend(match (law, want) {
                (None, _) => solving(self.allowance(Cost::ANY, Duration::MAX))?,
                (Some(_), Want::Winner) => Vec::new(),
                (Some(_), Want::Quick) => solving(cheap).unwrap_or_default(),
                (Some(_), _) => solving(patient).unwrap_or_default(),
            });
            let may_fail = steps.last().is_none_or(|step| matches!(step.way, Way::Search { .. }));
            steps.extend(law.filter(|_| may_fail));
        }
        Ok(steps)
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
        (numbers <= Tabulated::MAX_NUMBERS).then(|| {
            let cost = Cost { time: Duration::from_nanos(1 << numbers), bytes: 1 << numbers };
            Step::new(Way::Subsets, self.form, cost)
        })
    }

    /// The built-in table comes before a user's.
    fn stored(&self, is_enough: impl Fn(&Stored) -> bool) -> Option<Step> {
        let built_in = Stored::built_in(self.position).filter(&is_enough).map(|_| Way::BuiltIn);
        let given = || Stored::in_table(self.table, self.position).filter(is_enough);
        built_in.or_else(|| given().map(|_| Way::GivenTable)).map(|way| self.free(way))
    }

    fn is_stored_to_save_time(&self) -> bool {
        let is_past_the_frontier = self.position.numbers_left() > FRONTIER_MAX_M as usize;
        Stored::in_table(self.table, self.position).is_some()
            || is_past_the_frontier && Stored::built_in(self.position).is_some()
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
        if certain_time < MOMENT {
            return Ok(Vec::from_iter(certain));
        }

        let search = Search::new(board, measure).and_then(|search| {
            let Cost { time, bytes } = search.cost();
            let bytes = bytes.min(most.bytes).max(search.least_bytes());
            let patience = match measure {
                // This search visits every position, so its size is known beforehand.
                Measure::Grundy => Duration::MAX,
                _ if certain.is_none() && rough_time == self.time => {
                    PATIENT.max(time) * SEARCH_MARGIN
                }
                _ => (MOMENT.max(time) * SEARCH_MARGIN).min(certain_time),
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
