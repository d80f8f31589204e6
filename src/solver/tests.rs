//! The tuned solver against the plain ones, in every shape that it can take.

use proptest::{prelude::*, test_runner::RngSeed};

use super::{band::members, kernels::Kernel, *};
use crate::{
    game::{Game, Rules},
    reference::{Puzzle, values::Value},
};

const MEASURES: [Measure; 3] = [Measure::Outcome, Measure::Plies, Measure::Grundy];

fn roomy() -> Solver {
    Solver::with_memory(1 << 30)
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
    (position.remaining() > 0).then(|| Puzzle::new(&position).unwrap())
}

fn expected(rules: &Rules, m: u32, probe: Probe) -> Value {
    let replies = puzzle(rules, m, probe).map(|puzzle| puzzle.replies_bottom_up());
    Value::from_children(replies.into_iter().flatten().map(|(_, value)| value))
}

fn in_measure(values: &[Value], measure: Measure) -> Vec<u8> {
    let pick = |value: &Value| match measure {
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
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_pool_block_size_and_thread_count_agrees_with_the_plain_solver(
        (rules, m) in any_rules(14),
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
        let values: Vec<Value> = probes.iter().map(|&probe| expected(&rules, m, probe)).collect();

        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solver = if portable { roomy().portable() } else { roomy() };
        for measure in MEASURES {
            for band_width in Kernel::all(measure).map(|kernel| Some(kernel.slacks())).chain([None]) {
                let solver = Solver { column_numbers, band_width, ..solver.clone() };
                let job = Job { pool: &pool, end: rules.end(), measure, probes: &probes };
                let solved = threads.install(|| solver.solve(&job, &|_| ()).unwrap());
                prop_assert_eq!(solved, in_measure(&values, measure), "{} {:?}", measure, band_width);
            }
        }
    }

    #[test]
    fn the_plain_solvers_agree_with_each_other((rules, m) in any_rules(8), slack in any::<u32>()) {
        let probe = Probe { slack: slack % rules.sum(m), set: first_numbers(rules.pool(m).len()) };
        let puzzle = puzzle(&rules, m, probe).unwrap();
        let wins = puzzle.wins_recursive();
        prop_assert_eq!(puzzle.wins_memoised(), wins);
        prop_assert_eq!(puzzle.wins_bottom_up(), wins);
        prop_assert_eq!(expected(&rules, m, probe).wins, wins);
        prop_assert_eq!(puzzle.replies_by_search(256), Some(puzzle.replies_bottom_up()));
    }
}

#[test]
fn every_kernel_and_instruction_set_agrees_across_many_blocks_tiers_and_bands() {
    let pool = standard_pool(17);
    let probes = openings(&pool);
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(fearless_simd::Simd::level));
    for end in [EndRule::Reach, EndRule::Exact] {
        let rules = Rules::default().with_end(end);
        let values: Vec<Value> = probes.iter().map(|&probe| expected(&rules, 17, probe)).collect();
        for kernel in MEASURES.into_iter().flat_map(Kernel::all) {
            for &level in &levels {
                let solver = Solver { level, band_width: Some(kernel.slacks()), ..roomy() };
                let job = Job { pool: &pool, end, measure: kernel.measure, probes: &probes };
                assert!(solver.plan(&job).unwrap().steps.len() > 1);
                assert_eq!(
                    solver.solve(&job, &|_| ()).unwrap(),
                    in_measure(&values, kernel.measure)
                );
            }
        }
    }
}

#[test]
fn a_short_game_of_the_largest_pool_matches_a_plain_search() {
    let pool = standard_pool(64);
    let probes = [Probe { slack: 64 * 65 / 2 - 66, set: u64::MAX }];
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Plies, probes: &probes };
    let replies =
        Puzzle::of_any_size(&Game::new(64, 66).unwrap().start()).replies_by_search(1 << 20);
    let value = Value::from_children(replies.unwrap().into_iter().map(|(_, value)| value));
    assert_eq!(roomy().solve(&job, &|_| ()).unwrap(), [value.plies]);
}

#[test]
fn progress_ends_exactly_at_the_planned_total() {
    let pool = standard_pool(19);
    let probes = openings(&pool);
    for end in [EndRule::Reach, EndRule::Exact] {
        let last = std::cell::Cell::new((0, 1));
        let job = Job { pool: &pool, end, measure: Measure::Plies, probes: &probes };
        roomy().solve(&job, &|progress| last.set((progress.done, progress.total))).unwrap();
        assert_eq!(last.get().0, last.get().1);
    }
}

#[test]
fn small_slacks_of_the_largest_pools_follow_the_proved_parity_law() {
    for m in [63, 64] {
        let pool = standard_pool(m);
        let probes = &openings(&pool)[..16];
        let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Outcome, probes };
        assert_eq!(roomy().solve(&job, &|_| ()).unwrap(), [m as u8 % 2; 16]);
    }
}

#[test]
fn the_census_counts_exactly_the_blocks_that_the_order_lists() {
    let numbers = [3, 5, 5, 8, 13, 14, 14, 14, 20, 21, 30, 30, 30, 30];
    let sum: u32 = numbers.iter().sum();
    for cutoff in [cutoff::Cutoff::GameOver, cutoff::Cutoff::InstantWin] {
        for budget in 1..=sum + 1 {
            let (mut order, least_weight) = (order::Order::default(), sum + 1 - budget);
            order.cover(&numbers, cutoff, least_weight);
            let tiers = || order.tiers.iter().map(|tier| tier.count_from(least_weight) as u64);
            let count = census::Census::new(&numbers, cutoff, budget).count(numbers.len(), budget);
            assert_eq!((count.all, count.largest_tier), (tiers().sum(), tiers().max().unwrap()));
        }
    }
}

#[test]
fn less_memory_narrows_the_bands_and_the_refusal_names_the_least_that_works() {
    let pool = standard_pool(30);
    let probes = openings(&pool);
    let job = Job { pool: &pool, end: EndRule::Reach, measure: Measure::Outcome, probes: &probes };
    let Err(SolveError::OutOfMemory { needed, .. }) = Solver::with_memory(1 << 20).plan(&job)
    else {
        panic!("a mebibyte cannot hold M = 30");
    };
    assert!(Solver::with_memory(needed - 1).plan(&job).is_err());
    let tight = Solver::with_memory(needed).plan(&job).unwrap();
    let loose = Solver::with_memory(1 << 40).plan(&job).unwrap();
    assert_eq!(tight.bytes(), needed);
    assert!(tight.steps.len() > loose.steps.len());
    // The first bands are narrow in any plan, so compare those at a costly slack.
    let width = |plan: &Plan| {
        plan.steps.iter().find(|step| step.probes.contains(&100)).unwrap().kernel.slacks()
    };
    assert!(width(&tight) < width(&loose));
}
