//! Every source against the plain solver.

use std::{collections::HashSet, mem::discriminant, sync::Mutex, time::Duration};

use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};

use super::{sources::ByRules, *};
use crate::{
    game::{EndRule, Measure, Outcome},
    reference::{Puzzle, values::Worth},
};

/// Mostly the pool 1 to M, which the most sources know. One pick does not win it, and one is legal.
fn any_position() -> impl Strategy<Value = Position> {
    let numbers = prop::collection::btree_set(1..25u32, 12).prop_map(Vec::from_iter).prop_shuffle();
    let pool = prop_oneof![3 => Just((1, None)), 1 => (1..5u32, prop::option::of(numbers))];
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 0..3);
    let position = (pool, 2..13u32, any::<bool>(), any::<u32>(), picks).prop_map(
        |(pool, m, exact, t, picks)| {
            let (copies, numbers) = pool;
            let end = if exact { EndRule::Exact } else { EndRule::Reach };
            let rules = Rules::default()
                .with_options(Some(end), Some(copies), &numbers.unwrap_or_default())
                .unwrap();
            let m = m.min(12 / copies);
            let mut position =
                Game::with_rules(m, (1 + t % rules.sum(m)).into(), rules).unwrap().start();
            for choice in picks {
                if let legal @ [_, ..] = &position.legal_picks()[..] {
                    position.play(*choice.get(legal)).unwrap();
                }
            }
            position
        },
    );
    position.prop_filter("the rules settle it", |position| !ByRules::apply_to(position))
}

fn runner() -> TestRunner {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(464), None);
    TestRunner::new(ProptestConfig {
        cases: 600,
        rng_seed,
        failure_persistence,
        ..ProptestConfig::default()
    })
}

#[test]
fn every_source_that_makes_an_offer_agrees_with_the_plain_solver() {
    let (solver, limits) = (Solver::with_memory(2 << 20), Limits::default());
    let ways = Mutex::new(HashSet::new());
    let check = |position: Position| {
        let replies = Puzzle::new(&position)?.replies_bottom_up();
        // Kept under the standard end rule, so that its tables serve the other one too.
        let oracle =
            Oracle::new(solver.clone(), &position.game().rules().clone().with_end(EndRule::Reach));
        for with_plies in [false, true] {
            for step in oracle.planner(&position, &solver, Duration::MAX).every_step(with_plies) {
                ways.lock().unwrap().insert(discriminant(&step.way));
                let (position, steps) = (position.clone(), vec![step]);
                let plan = Plan { position, want: Want::default(), steps, grundy: None };
                let answer = oracle.follow(&plan, &limits)?;
                prop_assert_eq!(answer.complete, answer.moves.len() == replies.len());
                prop_assert_eq!(answer.can_win, replies.iter().any(|(_, left)| !left.wins));
                for step in &answer.moves {
                    let left = replies.iter().find(|reply| reply.0 == step.pick).unwrap().1;
                    prop_assert_eq!(step.outcome == Outcome::Win, !left.wins, "{:?}", plan);
                    let plies =
                        (with_plies || step.plies.is_some()).then_some(u32::from(left.plies) + 1);
                    prop_assert_eq!(step.plies, plies, "{:?}", plan);
                }
            }
        }
        let grundy = Worth::from_children(replies.iter().map(|reply| reply.1)).grundy;
        prop_assert_eq!(
            oracle.ask(&position, Measure::Grundy, &limits)?.grundy,
            Some(Some(grundy.into()))
        );
        Ok(())
    };
    runner().run(&any_position(), check).unwrap();
    assert_eq!(ways.into_inner().unwrap().len(), 7);
}

#[test]
fn a_tablebase_has_the_plain_solvers_value_by_picks_and_by_mask() {
    let check = |position: Position| {
        let game = position.game();
        let replies = Puzzle::new(&position)?.replies_bottom_up();
        let worth = Worth::from_children(replies.iter().map(|reply| reply.1));
        let winning = Vec::from_iter(replies.iter().filter(|it| !it.1.wins).map(|it| it.0));
        let tablebase = Tablebase::new(game.clone(), &Limits::default().with_memory(1 << 30))?;
        let answer = tablebase.answer(position.picked())?;
        prop_assert_eq!(
            (answer.plies, &answer.winning_moves),
            (Some(worth.plies.into()), &winning)
        );

        prop_assert_eq!(tablebase.masks().is_some(), game.rules().copies() == 1);
        let mask_of = |picks: &[u32]| {
            let listed = game.rules().distinct(game.m()).zip(0..);
            listed.filter(|(number, _)| picks.contains(number)).map(|(_, bit)| 1u64 << bit).sum()
        };
        if let (Some(masks), mask) = (tablebase.masks(), mask_of(position.picked())) {
            let now_and_at_the_end = [mask, mask | mask_of(&answer.line.unwrap())];
            prop_assert_eq!(masks.wins(&now_and_at_the_end), [worth.wins, false]);
            prop_assert_eq!(masks.plies(&now_and_at_the_end), [worth.plies, 0]);
            prop_assert_eq!(masks.winning_moves(&now_and_at_the_end), [mask_of(&winning), 0]);
        }
        Ok(())
    };
    runner().run(&any_position(), check).unwrap();
}
