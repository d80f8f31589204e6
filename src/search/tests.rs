//! The search against the plain solvers.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    game::{Game, Rules},
    reference::Puzzle,
};

fn search(board: &Board, steps: u64, bytes: u64) -> Search<'static> {
    Search::new(board, steps, bytes, Watch::none())
}

/// The plies and the Grundy value after a pick.
fn counted(board: &Board, pick: u32) -> [u32; 2] {
    [Counts::with_plies, Counts::with_grundy_values].map(|fill| {
        let counts = fill(Counts::new(board), Watch::none()).unwrap();
        counts.value(counts.after(0, pick))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_pick_has_the_value_that_the_plain_solver_gives(
        numbers in prop::collection::btree_set(1..30u32, 1..14).prop_map(Vec::from_iter),
        copies in prop_oneof![Just(1u32), 2..7u32],
        exact in any::<bool>(),
        target in any::<u32>(),
    ) {
        let end = if exact { EndRule::Exact } else { EndRule::Reach };
        let rules = Rules::default().with_numbers(&numbers)?.with_copies(copies)?.with_end(end);
        let m = (numbers.len() as u32).min(14 / copies);
        let start = Game::with_rules(m, (1 + target % rules.sum(m)).into(), rules)?.start();
        let board = start.board().trimmed();
        let (mut outcomes, mut depths) = (search(&board, 1 << 30, 1 << 30), search(&board, 1 << 30, 1 << 30));
        for (pick, value) in Puzzle::new(&start)?.replies_bottom_up() {
            prop_assert_eq!(counted(&board, pick), [value.plies, value.grundy].map(u32::from));
            prop_assert_eq!(outcomes.wins(pick)?, !value.wins);
            prop_assert_eq!(depths.plies_after(pick)?, u32::from(value.plies));
        }
    }

    #[test]
    fn unlimited_copies_play_like_enough_copies(
        numbers in prop::collection::btree_set(3..14u32, 1..5).prop_map(Vec::from_iter),
        exact in any::<bool>(),
        t in 1..19i64,
    ) {
        let end = if exact { EndRule::Exact } else { EndRule::Reach };
        let rules = Rules::default().with_numbers(&numbers)?.with_unlimited_copies().with_end(end);
        let start = Game::with_rules(numbers.len() as u32, t, rules)?.start();
        prop_assert!(start.board().is_endless());
        for (pick, value) in Puzzle::new(&start)?.replies_bottom_up() {
            prop_assert_eq!(counted(&start.board(), pick), [value.plies, value.grundy].map(u32::from));
        }
    }
}

#[test]
fn a_key_of_several_words_keeps_positions_apart() {
    let start = Game::new(64, 72).unwrap().start();
    let mut board = start.board();
    let replies = Puzzle::of_any_size(&start).replies_by_search(1 << 20).unwrap();
    // A number that only ever ends the game, like 64 itself, takes the key past one word.
    board.numbers.insert(63, 63);
    let mut search = search(&board, 1 << 30, 1 << 30);
    assert_eq!(search.key.len(), 2);
    for (pick, value) in replies {
        assert_eq!(search.plies_after(pick).unwrap(), u32::from(value.plies), "{pick}");
    }
}

#[test]
fn the_search_gives_up_at_its_bound_on_steps_and_on_memory() {
    let board = Board::start(100, 390, EndRule::Reach);
    for (steps, bytes) in [(10_000, u64::MAX), (u64::MAX, 100_000)] {
        let mut search = search(&board, steps, bytes);
        let result: Result<Vec<bool>, _> = board.picks().map(|pick| search.wins(pick)).collect();
        assert!(
            matches!(result, Err(SolveError::SearchGaveUp { positions: 1..10_000 })),
            "{result:?}"
        );
    }
}
