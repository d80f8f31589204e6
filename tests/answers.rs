//! The library's answers, against a minimax that knows nothing but the rules of the game.

use std::collections::HashMap;

use can_i_win::{EndRule, Game, Limits, Measure, Oracle, Outcome, Rules, Solver, Want};
use proptest::{prelude::*, test_runner::RngSeed};

/// Each different legal pick and the picks to the end after making it, best first.
fn minimax(
    pool: &[u32],
    remaining: i64,
    exact: bool,
    memo: &mut HashMap<Vec<u32>, u32>,
) -> Vec<(u32, u32)> {
    let mut moves = Vec::new();
    for (at, &pick) in pool.iter().enumerate() {
        let left = remaining - i64::from(pick);
        if remaining > 0 && (left >= 0 || !exact) {
            let rest = [&pool[..at], &pool[at + 1..]].concat();
            if !memo.contains_key(&rest) {
                let plies = minimax(&rest, left, exact, memo).first().map_or(0, |best| best.1);
                memo.insert(rest.clone(), plies);
            }
            moves.push((pick, memo[&rest] + 1));
        }
    }
    moves.sort_by_key(|&(pick, plies)| (if plies % 2 == 1 { plies } else { 1000 - plies }, pick));
    moves.dedup();
    moves
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn moves_and_lines_match_under_any_rules(
        numbers in prop::collection::btree_set(1..25u32, 1..10).prop_map(Vec::from_iter).prop_shuffle(),
        copies in 1..5u32,
        exact in any::<bool>(),
        target in any::<u32>(),
        choices in prop::collection::vec(any::<prop::sample::Index>(), 0..4),
    ) {
        let m = numbers.len().min([9, 7, 6, 6][copies as usize - 1]);
        let end = if exact { EndRule::Exact } else { EndRule::Reach };
        let rules = Rules::default().with_numbers(&numbers)?.with_copies(copies)?.with_end(end);
        let mut pool = numbers[..m].repeat(copies as usize);
        pool.sort_unstable();
        let t = i64::from(1 + target % pool.iter().sum::<u32>());
        let mut position = Game::with_rules(m as u32, t, rules.clone())?.start();
        for choice in choices {
            let picks = position.legal_picks();
            if !picks.is_empty() {
                position.play(*choice.get(&picks))?;
                pool.remove(pool.binary_search(choice.get(&picks)).unwrap());
            }
        }

        let oracle = Oracle::new(Solver::with_memory(1 << 30), &rules);
        let answer = oracle.ask(&position, Want::Thorough, &Limits::default())?;
        prop_assert_eq!(&can_i_win::solve(&position)?, &answer);
        let (mut remaining, mut memo) = (t - i64::from(position.total()), HashMap::new());
        let moves = minimax(&pool, remaining, exact, &mut memo);
        prop_assert_eq!(&Vec::from_iter(answer.moves.iter().map(|it| (it.pick, it.plies.unwrap()))), &moves);
        prop_assert_eq!(answer.outcome == Outcome::Win, moves.first().is_some_and(|best| best.1 % 2 == 1));
        prop_assert_eq!(&oracle.ask(&position, Measure::Outcome, &Limits::default())?.winning_moves, &answer.winning_moves);

        let mut line = Vec::new();
        while let Some(&(pick, _)) = minimax(&pool, remaining, exact, &mut memo).first() {
            line.push(pick);
            pool.remove(pool.binary_search(&pick).unwrap());
            remaining -= i64::from(pick);
        }
        prop_assert_eq!(answer.line, Some(line));
    }
}
