//! The search against the plain solvers.

use proptest::prelude::*;

use super::*;
use crate::game::EndRule;
use crate::{
    game::{Game, Rules},
    solvers::reference::{Puzzle, values::Replies},
};

const AMPLE: Cost = Cost { time: Duration::MAX, bytes: 1 << 30 };
const MEASURES: [Measure; 3] = [Measure::Outcome, Measure::Plies, Measure::Grundy];

fn search(board: &Board, measure: Measure, most: Cost) -> Result<Vec<u8>, SolveError> {
    let picks = Vec::from_iter(board.picks());
    let values = Search::new(board, measure).unwrap().values(&picks, most, Watch::none())?;
    Ok(values.into_iter().map(Value::number).collect())
}

fn assert_agrees(board: &Board, replies: &Replies, most: Cost) {
    for (at, measure) in MEASURES.into_iter().enumerate() {
        let right = replies.iter().map(|(_, it)| [it.wins.into(), it.plies, it.grundy][at]);
        assert_eq!(
            search(board, measure, most).unwrap(),
            Vec::from_iter(right),
            "{measure} {board:?}"
        );
    }
}

/// The plies and the Grundy value after a pick.
fn counted(board: &Board, pick: u32) -> [u32; 2] {
    [Counts::with_plies, Counts::with_grundy_values].map(|fill| {
        let counts = fill(Counts::new(board), Watch::none()).unwrap();
        counts.value(counts.after(0, pick))
    })
}

proptest! {
    #![proptest_config(crate::solvers::seeded(600))]

    #[test]
    fn every_pick_has_the_value_that_the_plain_solver_gives(
        // Dense pools have easy rooms, and the larger numbers need each wider key.
        numbers in prop::sample::select(&[16u32, 30, 120, 250, 500, 1000][..])
            .prop_flat_map(|end| prop::collection::btree_set(1..end, 1..14))
            .prop_map(Vec::from_iter),
        copies in prop_oneof![Just(1u32), 2..7u32],
        exact in any::<bool>(),
        target in any::<u32>(),
    ) {
        let end = if exact { EndRule::Exact } else { EndRule::Reach };
        let rules = Rules::default().with_numbers(&numbers)?.with_copies(copies)?.with_end(end);
        let m = (numbers.len() as u32).min(14 / copies);
        let start = Game::with_rules(m, (1 + target % rules.sum(m).min(MAX_ROOM)).into(), rules)?.start();
        let board = start.board().trimmed();
        let replies = Puzzle::new(&start).replies_bottom_up();
        assert_agrees(&board, &replies, AMPLE);
        for (pick, value) in replies {
            prop_assert_eq!(counted(&board, pick), [value.plies, value.grundy].map(u32::from));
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
        for (pick, value) in Puzzle::new(&start).replies_bottom_up() {
            prop_assert_eq!(counted(&start.board(), pick), [value.plies, value.grundy].map(u32::from));
        }
    }
}

#[test]
fn short_games_of_large_pools_are_right_even_when_the_memo_must_forget() {
    for (m, t, end) in
        [(64, 72, EndRule::Reach), (40, 70, EndRule::Reach), (45, 64, EndRule::Exact)]
    {
        let start = Game::with_rules(m, t, Rules::default().with_end(end)).unwrap().start();
        let replies = Puzzle::new(&start).replies_by_search(1 << 20).unwrap();
        assert_agrees(&start.board(), &replies, AMPLE);
    }
    let start = Game::new(18, 100).unwrap().start();
    let replies = Puzzle::new(&start).replies_bottom_up();
    let right = Vec::from_iter(replies.iter().map(|(_, value)| value.plies));
    assert_eq!(search(&start.board(), Measure::Plies, Cost { bytes: 0, ..AMPLE }).unwrap(), right);
}

#[test]
fn under_the_exact_rule_a_full_pool_has_the_grundy_value_of_codeforces_768e() {
    for t in 1..=60 {
        let board = Board::start(60, t, EndRule::Exact);
        let children = search(&board, Measure::Grundy, AMPLE).unwrap();
        let value = (0..).find(|value| !children.contains(value)).map(u32::from);
        assert_eq!(value, (0..=t).rfind(|k| k * (k + 1) / 2 <= t), "T = {t}");
    }
}

#[test]
fn the_search_gives_up_at_its_bound() {
    let most = Cost { time: Duration::from_millis(1), ..AMPLE };
    let result = search(&Board::start(100, 400, EndRule::Reach), Measure::Outcome, most);
    assert_eq!(result, Err(SolveError::TooLarge));
}
