//! A sweep in memory: planned within its limit, and then solved piece by piece.

use std::{ops::Range, time::Duration};

use super::{Grid, SweepError, games::Games};
use crate::{
    game::{Board, Measure, Value},
    limits::{Cost, Limits, Progress, SolveError, Watch},
    solvers::{
        search::{Counts, Search},
        walk::{Job, Solver, WalkPlan},
    },
    table::Table,
};

/// A grid with more values than this takes a noticeable time to list.
const MANY_VALUES: u64 = 1 << 20;

/// For each of a grid's measures, every value that is solved.
pub(super) type SweepValues = Vec<Vec<Option<Value>>>;

/// Some of a grid's games.
pub(super) struct Selection {
    /// The places of the walked games' values, which cover whole slacks.
    pub walked_places: Range<usize>,
    /// Indices among the searched games.
    pub searched: Vec<usize>,
}

pub(super) struct Schedule {
    pub grid: Grid,
    /// The solver, with the memory that the lists of games leave to it.
    solver: Solver,
    pub games: Games,
    pub selection: Selection,
    pub values: SweepValues,
    tasks: Vec<Task>,
}

/// Unsolved values that lie together, in one measure.
struct Task {
    /// The measure's index among the grid's.
    measure: usize,
    cost: Cost,
    method: Method,
}

enum Method {
    Walk(Range<usize>, WalkPlan),
    /// A search of the game with this index among the searched games.
    Search(usize),
    /// A count of every position of such a game, where it has few.
    Count(usize),
}

impl Grid {
    /// Solves the whole grid in memory, on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If it cannot fit in the solver's memory, is cancelled, or fails its self-check.
    pub fn solve(&self, solver: &Solver) -> Result<Table, SweepError> {
        self.solve_on(solver, &Limits::default())
    }

    /// Like [`Grid::solve`], within the limits of one call.
    ///
    /// # Errors
    ///
    /// As [`Grid::solve`], and if it runs out of time.
    pub fn solve_within(&self, limits: &Limits) -> Result<Table, SweepError> {
        self.solve_on(&Solver::for_call(limits), limits)
    }

    fn solve_on(&self, solver: &Solver, limits: &Limits) -> Result<Table, SweepError> {
        let mut schedule = Schedule::new(self.clone(), None, self.table_bytes(), solver)?;
        limits.announce(schedule.cost(Cost::default()));
        schedule.solve(limits.report(), |_, _, _| Ok(()))?;
        Ok(schedule.table())
    }
}

impl Schedule {
    /// Refuses at once what cannot be done. `select` chooses some of the games, and `final_bytes`
    /// is for what is made of them.
    pub fn new(
        grid: Grid,
        select: Option<&dyn Fn(&Games) -> Selection>,
        final_bytes: u64,
        solver: &Solver,
    ) -> Result<Self, SolveError> {
        let solver = solver.reserving(grid.listing_cost().bytes);
        let fits = solver.check_fits(final_bytes);
        // Listing every game of a hopeless grid would take a while, so its hardest ones go first.
        for &measure in grid.measures().iter().rev() {
            for m in grid.walked_m() + 1..=grid.max_m {
                let hardest = grid.last_target(m).min(grid.rules.sum(m).div_ceil(2));
                for t in [hardest, grid.last_target(m)] {
                    plan_game(0, &grid.rules.start(m, t), measure, &solver)?;
                }
            }
            if fits.is_err() || grid.values_up_to(grid.walked_m()) > MANY_VALUES && select.is_none()
            {
                solver.plan(&grid.hardest_walk().job(measure))?;
            }
        }
        fits?;

        let games = Games::new(&grid);
        let everything = || Selection {
            walked_places: 0..games.walked.probes.len(),
            searched: (0..games.searched.len()).collect(),
        };
        let selection = select.map_or_else(everything, |select| select(&games));
        let values = vec![vec![None; games.places]; grid.measures().len()];
        let mut schedule = Self { grid, solver, games, selection, values, tasks: Vec::new() };
        schedule.plan_the_rest()?;
        Ok(schedule)
    }

    /// Plans what is unsolved. The measure that needs the most memory goes first, so that a refusal
    /// names enough memory.
    pub fn plan_the_rest(&mut self) -> Result<(), SolveError> {
        self.tasks.clear();
        for (index, &measure) in self.grid.measures().iter().enumerate().rev() {
            let (values, walked) = (&self.values[index], &self.selection.walked_places);
            let mut end = walked.start;
            for alike in values[walked.clone()].chunk_by(|a, b| a.is_some() == b.is_some()) {
                let places = end..end + alike.len();
                end = places.end;
                if alike[0].is_none() {
                    let plan = self.solver.plan(&job(&self.games, measure, &places))?;
                    let (cost, method) = (plan.cost(), Method::Walk(places, plan));
                    self.tasks.push(Task { measure: index, cost, method });
                }
            }
            for &at in &self.selection.searched {
                let game = &self.games.searched[at];
                if values[game.places.start].is_none() {
                    let (method, cost) =
                        plan_game(at, &game.board(&self.grid.rules), measure, &self.solver)?;
                    self.tasks.push(Task { measure: index, cost, method });
                }
            }
        }
        Ok(())
    }

    /// Solves what is left. `save` gets the values of each slack that is walked and of each game
    /// that is searched, with the place of the first.
    pub fn solve(
        &mut self,
        report: &dyn Fn(Progress),
        mut save: impl FnMut(Measure, usize, &[Value]) -> Result<(), SweepError>,
    ) -> Result<(), SweepError> {
        let total = self.tasks.iter().map(|task| task.cost.time).sum();
        let mut before = Duration::ZERO;
        for Task { measure: index, cost, method } in std::mem::take(&mut self.tasks) {
            let measure = self.grid.measures()[index];
            let report = |own: Progress| report(own.within(before, cost.time, total));
            let mut deliver = |first: usize, values: &[Value]| {
                let places = self.values[index][first..].iter_mut();
                places.zip(values).for_each(|(place, &value)| *place = Some(value));
                save(measure, first, values)
            };
            match method {
                Method::Walk(places, plan) => {
                    let job = job(&self.games, measure, &places);
                    self.solver.run((&job, &plan), &report, &mut |piece| {
                        deliver(places.start + piece.probes.start, &piece.values)
                    })?;
                }
                Method::Search(at) | Method::Count(at) => {
                    let game = &self.games.searched[at];
                    let board = game.board(&self.grid.rules);
                    let most = Cost { time: Duration::MAX, ..cost };
                    let watch = Watch { cancel: self.solver.cancel(), report: &report };
                    let picks = Vec::from_iter(board.picks());
                    let mut values = match method {
                        Method::Count(_) => Counts::values(&board, measure, watch)?,
                        _ => Search::new(&board, measure)?.values(&picks, most, watch)?,
                    };
                    values.insert(0, measure.value_before(&values));
                    deliver(game.places.start, &values)?;
                }
            }
            report(Progress::FINISHED);
            before += cost.time;
        }
        Ok(())
    }

    /// The table. Every game of the grid must have been solved.
    pub fn table(&self) -> Table {
        self.grid.assemble(&self.games, &self.values).expect("every game is solved")
    }

    /// The cost of the work that is left, followed by `last`, which is that of writing the result.
    pub fn cost(&self, last: Cost) -> Cost {
        let work = self.tasks.iter().map(|task| task.cost).fold(last, Cost::then);
        let listing = self.grid.listing_cost();
        Cost { time: listing.time + work.time, bytes: listing.bytes + work.bytes }
    }

    /// How many slacks are left to walk, and games to search. Each measure counts its own.
    #[cfg(feature = "full")]
    pub fn pieces_left(&self) -> usize {
        let pieces = |task: &Task| match &task.method {
            Method::Walk(_, plan) => plan.slacks(),
            Method::Search(_) | Method::Count(_) => 1,
        };
        self.tasks.iter().map(pieces).sum()
    }
}

fn job<'a>(games: &'a Games, measure: Measure, places: &Range<usize>) -> Job<'a> {
    let job = games.walked.job(measure);
    Job { probes: &job.probes[places.clone()], ..job }
}

/// The quicker way to solve a game that the walk does not take, and its cost.
fn plan_game(
    at: usize,
    board: &Board,
    measure: Measure,
    solver: &Solver,
) -> Result<(Method, Cost), SolveError> {
    let searched = Search::new(board, measure).and_then(|search| {
        solver.check_fits(search.least_bytes())?;
        let cost = search.cost();
        Ok((Method::Search(at), Cost { bytes: cost.bytes.min(solver.free_bytes()), ..cost }))
    });
    // A checkpoint has one byte for each value.
    let is_storable = measure == Measure::Outcome || board.most_picks() < u8::MAX.into();
    let counted = Counts::new(board).cost().ok().filter(|cost| {
        let is_quicker = searched.as_ref().map_or(true, |search| cost.time < search.1.time);
        is_quicker && is_storable && solver.check_fits(cost.bytes).is_ok()
    });
    counted.map(|cost| Ok((Method::Count(at), cost))).unwrap_or(searched)
}
