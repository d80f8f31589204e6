//! The promise that a game which the page offers can be played to its end.

use std::time::Duration;

use proptest::{
    prelude::*,
    test_runner::{RngAlgorithm, TestRng},
};

use super::playable::*;
use crate::{
    Game, Limits, Oracle, Position, Rules, Solver, Want, limits::on_this_thread, lookup::Form,
};

/// Plays as the page does, with random picks. Only what is cheap is solved, and the rest planned.
fn play_to_the_end(oracle: &Oracle, mut position: Position, limits: &Limits, random: &mut TestRng) {
    let mut offered = play(oracle, &position, limits);
    while let legal @ [_, ..] = &position.legal_picks()[..] {
        let memory = match offered {
            Play::All { bytes: None } => USUAL_MEMORY,
            _ => limits.memory.unwrap(),
        };
        let limits_now = limits.clone().with_memory(memory);
        let plan =
            oracle.plan(&position, Want::Usual, Form::Whole, &limits_now).expect("a dead end");
        if plan.cost().time < Duration::from_millis(1) {
            let answer = oracle.follow(&position, &plan, &Limits::default()).unwrap();
            assert!(!answer.moves.is_empty() && (answer.complete || position.game().m() > 40));
        }
        if let Play::All { bytes: Some(announced) } = offered {
            assert!(plan.cost().bytes <= announced + announced / 10, "{position:?}");
        }
        // The smallest numbers are the likeliest to leave too much.
        let reach = if random.random() { legal.len() } else { legal.len().min(3) };
        let mut after = position.clone();
        after.play(legal[random.random_range(0..reach)]).unwrap();
        if let Play::Law { pick } = offered {
            offered = play(oracle, &after, limits);
            if offered == Play::None {
                // The page takes such a pick back, and the computer never makes one.
                after = position.clone();
                after.play(pick.expect("every pick of the loser's is followed")).unwrap();
                offered = play(oracle, &after, limits);
                assert_ne!(offered, Play::None, "{after:?}");
            }
        }
        position = after;
    }
}

#[test]
fn every_game_that_is_offered_can_be_played_to_its_end() {
    let oracle = Oracle::keeping(0, Solver::with_memory(1 << 30), &Rules::default());
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    // WebAssembly is planned as three times as slow as this. The service has the second limits.
    let fronts = [(1024, 10), (1492, 30)].map(|(mebibytes, seconds)| {
        Limits::default().with_memory(mebibytes << 20).with_time(Duration::from_secs(seconds))
    });
    let mut games = vec![(40, 400), (40, 411), (40, 421), (40, 790), (101, 2601), (300, 9030)];
    for sizes in [1..35, 35..41, 35..41, 41..66, 66..151].into_iter().cycle().take(200) {
        let m: u32 = random.random_range(sizes);
        let sum = m * (m + 1) / 2;
        let targets = [0..sum + 2, m..5 * m, sum.saturating_sub(2 * m)..sum + 1];
        games.push((m, random.random_range(targets[games.len() % 3].clone())));
    }
    let mut kinds = std::collections::HashSet::new();
    for ((m, t), limits) in games.into_iter().zip(fronts.iter().cycle()) {
        on_this_thread(|| {
            let start = Game::new(m, t.into()).unwrap().start();
            let offered = play(&oracle, &start, limits);
            assert!(m > 40 || matches!(offered, Play::All { .. }), "({m}, {t})");
            kinds.insert(std::mem::discriminant(&offered));
            if offered != Play::None {
                play_to_the_end(&oracle, start, limits, &mut random);
            }
        });
    }
    assert_eq!(kinds.len(), 3);
    assert_eq!(fronts.map(|it| playable_m(&oracle, &Rules::default(), &it)), [40, 40]);
}
