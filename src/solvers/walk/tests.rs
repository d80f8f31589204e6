//! The tuned solver against the plain ones, in every shape that it can take.

use std::cell::RefCell;

use proptest::prelude::*;

use super::*;
use crate::{
    game::{Game, Rules},
    solvers::reference::{Puzzle, values::Worth},
};

const MEASURES: [Measure; 3] = [Measure::Outcome, Measure::Plies, Measure::Grundy];

fn ample() -> Solver {
    Solver::with_memory(1 << 30)
}

fn solve(solver: &Solver, job: &Job) -> Vec<u8> {
    let values = solver.values((job, &solver.plan(job).unwrap()), &|_| ()).unwrap();
    values.into_iter().map(|value| value.number()).collect()
}

fn standard_pool(m: u32) -> Vec<u32> {
    (1..=m).collect()
}

/// Every slack of the whole pool.
fn openings(pool: &[u32]) -> Vec<Probe> {
    (0..pool.iter().sum()).map(|slack| Probe { slack, set: first_numbers(pool.len()) }).collect()
}

/// The probe as a position of a game, with the numbers outside its set already picked.
fn puzzle(rules: &Rules, m: u32, probe: Probe) -> Option<Puzzle> {
    let pool = rules.pool(m);
    let taken = members(first_numbers(pool.len()) & !probe.set);
    let picks: Vec<u32> = taken.map(|index| pool[index]).collect();
    let t = i64::from(rules.sum(m)) - i64::from(probe.slack);
    let position = Game::with_rules(m, t, rules.clone()).unwrap().after(&picks).ok()?;
    (position.remaining() > 0).then(|| Puzzle::new(&position))
}

fn expected(rules: &Rules, m: u32, probe: Probe) -> Worth {
    let replies = puzzle(rules, m, probe).map(|puzzle| puzzle.replies_bottom_up());
    Worth::from_children(replies.into_iter().flatten().map(|(_, value)| value))
}

fn in_measure(values: &[Worth], measure: Measure) -> Vec<u8> {
    let pick = |value: &Worth| match measure {
        Measure::Outcome => value.wins.into(),
        Measure::Plies => value.plies,
        Measure::Grundy => value.grundy,
    };
    values.iter().map(pick).collect()
}

fn any_rules(max_numbers: u32) -> impl Strategy<Value = (Rules, u32)> {
    let numbers = prop::collection::btree_set(1..60u32, 1..=max_numbers as usize);
    let numbers = numbers.prop_map(Vec::from_iter).prop_shuffle();
    (numbers, any::<bool>(), any::<bool>(), prop_oneof![3 => Just(1u32), 2 => 2..5u32]).prop_map(
        move |(numbers, chosen, exact, copies)| {
            let end = if exact { EndRule::Exact } else { EndRule::Reach };
            let rules = Rules::default().with_end(end).with_copies(copies).unwrap();
            let m = (numbers.len() as u32).min(max_numbers / copies);
            (if chosen { rules.with_numbers(&numbers).unwrap() } else { rules }, m)
        },
    )
}

proptest! {
    #![proptest_config(crate::solvers::seeded(150))]

    #[test]
    fn any_pool_split_and_thread_count_agrees_with_the_plain_solver(
        (rules, m) in any_rules(16),
        wanted in prop::collection::vec((any::<u32>(), any::<u64>(), any::<u64>()), 1..24),
        column_numbers in prop::option::of(0..7usize),
        threads in 1..5usize,
        // Below the largest number, the solver takes different numbers for copies.
        slacks in prop::option::weighted(0.3, 1..40u32),
        portable in any::<bool>(),
    ) {
        let pool = rules.pool(m);
        let probe = |&(slack, a, b): &(u32, u64, u64)| Probe {
            slack: slack % slacks.unwrap_or(u32::MAX).min(rules.sum(m) + 2),
            set: (a | b) & first_numbers(pool.len()),
        };
        let mut probes: Vec<Probe> = wanted.iter().map(probe).collect();
        probes.sort_by_key(|probe| probe.slack);
        let values: Vec<Worth> = probes.iter().map(|&probe| expected(&rules, m, probe)).collect();

        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solver = if portable { ample().portable() } else { ample() };
        for measure in MEASURES {
            let solver = Solver { column_numbers, ..solver.clone() };
            let job = Job { pool: &pool, end: rules.end(), measure, probes: &probes };
            let solved = threads.install(|| solve(&solver, &job));
            prop_assert_eq!(solved, in_measure(&values, measure), "{}", measure);
        }
    }

    #[test]
    fn the_plain_solvers_agree_with_each_other((rules, m) in any_rules(8), slack in any::<u32>()) {
        let probe = Probe { slack: slack % rules.sum(m), set: first_numbers(rules.pool(m).len()) };
        let puzzle = puzzle(&rules, m, probe).unwrap();
        prop_assert_eq!(puzzle.replies_by_search(256), Some(puzzle.replies_bottom_up()));
    }
}

#[test]
fn every_instruction_set_agrees_however_the_threads_divide_the_work() {
    let pool = standard_pool(18);
    let probes: Vec<Probe> = openings(&pool).into_iter().step_by(5).collect();
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::Simd;
        levels.extend(Level::new().as_avx2().map(Simd::level));
        levels.extend(Level::new().as_sse4_2().map(Simd::level));
    }
    for end in [EndRule::Reach, EndRule::Exact] {
        let rules = Rules::default().with_end(end);
        let values: Vec<Worth> = probes.iter().map(|&probe| expected(&rules, 18, probe)).collect();
        for (measure, &level) in
            MEASURES.into_iter().flat_map(|it| levels.iter().map(move |level| (it, level)))
        {
            let solver = Solver { level, column_numbers: Some(2), ..ample() };
            let job = Job { pool: &pool, end, measure, probes: &probes };
            for (walkers, threads) in [(3, 1), (1, 3)] {
                let plan = WalkPlan { walkers, threads, ..solver.plan(&job).unwrap() };
                let solved = solver.values((&job, &plan), &|_| ()).unwrap();
                let solved: Vec<u8> = solved.into_iter().map(|value| value.number()).collect();
                assert_eq!(solved, in_measure(&values, measure), "{end} {measure} {level:?}");
            }
        }
    }
}

#[test]
fn a_short_game_of_the_largest_pool_matches_a_plain_search() {
    let pool = standard_pool(64);
    let probes = [Probe { slack: 64 * 65 / 2 - 66, set: u64::MAX }];
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Plies, probes: &probes };
    let replies = Puzzle::new(&Game::new(64, 66).unwrap().start()).replies_by_search(1 << 20);
    let value = Worth::from_children(replies.unwrap().into_iter().map(|(_, value)| value));
    assert_eq!(solve(&ample(), &job), [value.plies]);
}

#[test]
fn progress_counts_the_tiles_as_they_are_solved_up_to_the_planned_total() {
    let pool = standard_pool(24);
    let probes = [Probe { slack: 100, set: first_numbers(24) }];
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Plies, probes: &probes };
    let (plan, shares) = (ample().plan(&job).unwrap(), RefCell::new(vec![0.0]));
    let report = |it: Progress| shares.borrow_mut().push(it.done as f64 / it.total as f64);
    ample().values((&job, &plan), &report).unwrap();
    let shares = shares.into_inner();
    assert!(shares.array_windows().all(|[a, b]| (0.0..0.4).contains(&(b - a))), "{shares:?}");
    assert_eq!(shares.last(), Some(&1.0));
}

#[test]
fn a_cancelled_solve_stops_within_its_slack() {
    let pool = standard_pool(24);
    let probes = [Probe { slack: 100, set: first_numbers(24) }];
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Plies, probes: &probes };
    let (cancel, reports) = (Cancel::default(), RefCell::new(0));
    let solver = ample().within(&Limits::default().cancelled_by(cancel.clone()), 0);
    let result = solver.values((&job, &solver.plan(&job).unwrap()), &|_| {
        *reports.borrow_mut() += 1;
        cancel.cancel();
    });
    assert!(matches!(result, Err(SolveError::Cancelled)));
    assert_eq!(reports.into_inner(), 1);
}

#[test]
fn the_self_check_stops_a_table_with_flipped_bits_before_its_slack_is_delivered() {
    fn flip_some_bits(solved: &mut walker::SolvedTier) {
        let bytes =
            solved.blocks.iter_mut().flat_map(|block| block.as_flattened_mut().as_flattened_mut());
        bytes.step_by(17).for_each(|byte| *byte ^= 0x11);
    }
    for (measure, m) in MEASURES.into_iter().zip([31, 27, 24]) {
        let pool = standard_pool(m);
        let probes = [Probe { slack: 70, set: first_numbers(pool.len()) }];
        let job = Job { pool: &pool, end: EndRule::Reach, measure, probes: &probes };
        let (plan, cancel) = (ample().plan(&job).unwrap(), Cancel::default());
        let run = run::Walkers { job: &job, plan: &plan, cancel: &cancel, on_tier: flip_some_bits };
        let result = run.finish(&|_| (), &mut |_| panic!("a damaged {measure} was delivered"));
        assert!(matches!(result, Err(SolveError::SelfCheck { slack: 70 })));
    }
}

#[test]
fn small_slacks_of_the_largest_pools_follow_the_proved_parity_law() {
    for m in [63, 64] {
        let pool = standard_pool(m);
        let probes = &openings(&pool)[..16];
        let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Outcome, probes };
        assert_eq!(solve(&ample(), &job), [m as u8 % 2; 16]);
    }
}

#[test]
fn less_memory_means_fewer_walkers_and_the_refusal_names_the_least_that_works() {
    let pool = standard_pool(30);
    let probes = openings(&pool);
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Outcome, probes: &probes };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let plan = |memory| threads.install(|| Solver::with_memory(memory).plan(&job));
    let Err(SolveError::OutOfMemory { needed, .. }) = plan(1 << 20) else {
        panic!("a mebibyte cannot hold M = 30");
    };
    assert!((needed as f64) < 0.018 * (1u64 << 30) as f64);
    assert!(plan(needed - 1).is_err());
    let (tight, loose) = (plan(needed).unwrap(), plan(1 << 40).unwrap());
    assert_eq!((tight.cost().bytes, tight.walkers, tight.threads), (needed, 1, 4));
    assert_eq!((loose.walkers, loose.threads), (4, 1));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_plan_expects_more_time_from_older_instructions() {
    let pool = standard_pool(24);
    let probes = openings(&pool);
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Outcome, probes: &probes };
    let time = |solver: Solver| solver.plan(&job).unwrap().cost().time;
    let is_newer = Level::new().as_sse4_2().is_some() && Level::baseline().as_sse4_2().is_none();
    assert_eq!(time(ample().portable()) > 2 * time(ample()), is_newer);
}
