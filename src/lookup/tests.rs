//! Every source against the plain solver, and what is planned for each kind of position.

use std::{cell::RefCell, collections::HashSet, time::Duration};

use proptest::{prelude::*, test_runner::TestRunner};

use super::{
    oracle::FromGroup,
    plan::{Step, Way},
    sources::ByRules,
    *,
};
use crate::{
    game::{EndRule, Game, Measure, Outcome, Rules},
    limits::Cost,
    solvers::{
        laws::Ruling,
        reference::{Puzzle, values::Worth},
    },
};

/// Mostly the pool 1 to M, which the most sources know.
fn any_position() -> impl Strategy<Value = Position> {
    let numbers = prop::collection::btree_set(1..25u32, 12).prop_map(Vec::from_iter).prop_shuffle();
    let pool = prop_oneof![3 => Just((1, None)), 1 => (1..5u32, prop::option::of(numbers))];
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 0..3);
    (pool, 2..13u32, any::<bool>(), any::<u32>(), picks).prop_map(|(pool, m, exact, t, picks)| {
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
    })
}

/// One pick does not win it, and one is legal.
fn open_position() -> impl Strategy<Value = Position> {
    any_position().prop_filter("the rules settle it", |position| !ByRules::apply_to(position))
}

fn runner() -> TestRunner {
    TestRunner::new(crate::solvers::seeded(600))
}

#[test]
fn every_source_agrees_with_the_plain_solver() {
    let (solver, limits) = (Solver::with_memory(16 << 20), Limits::default());
    let tried = RefCell::new(HashSet::new());
    let check = |position: Position| {
        let replies = Puzzle::new(&position).replies_bottom_up();
        let worth = Worth::from_children(replies.iter().map(|reply| reply.1));
        let has_law = position.lawful_board().and_then(|it| Ruling::of(&it)).is_some();
        let built_in = sources::Stored::built_in(&position);
        let for_outcomes = [Way::Walk(Measure::Outcome), Way::Search(Measure::Outcome)]
            .into_iter()
            .chain(has_law.then_some(Way::Law))
            .chain(built_in.as_ref().map(|_| Way::BuiltIn));
        let for_plies =
            [Way::Subsets, Way::Counts, Way::Walk(Measure::Plies), Way::Search(Measure::Plies)];
        let mut for_grundy =
            vec![Way::Counts, Way::Walk(Measure::Grundy), Way::Search(Measure::Grundy)];
        for_grundy.extend(built_in.and_then(|it| it.grundy).map(|_| Way::BuiltIn));
        // Kept under the standard end rule, so that its tables serve the other one too.
        let rules = position.game().rules().clone().with_end(EndRule::Reach);
        let oracle = Oracle::keeping(1 << 20, solver.clone(), &rules);
        let ways = match ByRules::apply_to(&position) {
            true => vec![Way::Rules],
            false => for_outcomes.chain(for_plies).collect(),
        };
        for (way, grundy) in ways.into_iter().zip(for_grundy.into_iter().cycle()) {
            tried.borrow_mut().extend([way, grundy]);
            let has_plies = way == Way::Rules || for_plies.contains(&way);
            let step = Step {
                grundy: Some(grundy),
                ..Step::new(way, Cost { bytes: 1 << 20, ..Cost::ANY })
            };
            let plan = Plan { steps: vec![step], form: Form::Whole };
            let answer = oracle.take(&position, (&plan, &step), FromGroup::default(), &limits)?;
            prop_assert_eq!(answer.complete, answer.moves.len() == replies.len());
            prop_assert_eq!(
                (answer.can_win, answer.grundy),
                (worth.wins, Some(Some(worth.grundy.into())))
            );
            prop_assert!(answer.plies.is_none_or(|plies| plies == u32::from(worth.plies)));
            prop_assert_eq!(answer.line, has_plies.then(|| best_line(position.clone())));
            for step in &answer.moves {
                let left = replies.iter().find(|reply| reply.0 == step.pick).unwrap().1;
                let plies = has_plies.then_some(u32::from(left.plies) + 1);
                prop_assert_eq!(
                    (step.outcome == Outcome::Win, step.plies),
                    (!left.wins, plies),
                    "{:?}",
                    way
                );
            }
        }
        Ok(())
    };
    let has_picks = any_position().prop_filter("it is over", |it| !it.legal_picks().is_empty());
    runner().run(&has_picks, check).unwrap();
    // The book and a user's table have tests of their own, since no pool this small reaches them.
    assert_eq!(tried.borrow().len(), 11);
}

/// The quickest win or the slowest loss, by the smallest such pick at each turn.
fn best_line(mut position: Position) -> Vec<u32> {
    let made = position.picked().len();
    while !position.legal_picks().is_empty() {
        let replies = Puzzle::new(&position).replies_bottom_up();
        let plies = Worth::from_children(replies.iter().map(|reply| reply.1)).plies;
        position.play(replies.iter().find(|it| it.1.plies + 1 == plies).unwrap().0).unwrap();
    }
    position.picked()[made..].to_vec()
}

#[test]
fn any_position_has_the_plain_solvers_grundy_value_also_once_it_is_over() {
    let limits = Limits::default().with_memory(1 << 30);
    let check = |position: Position| {
        let replies = Puzzle::new(&position).replies_bottom_up();
        let legal = replies.iter().filter(|_| position.remaining() > 0);
        let worth = Worth::from_children(legal.map(|reply| reply.1));
        let answer = ask(&position, Measure::Grundy, &limits)?;
        prop_assert_eq!(answer.grundy, Some(Some(worth.grundy.into())));
        Ok(())
    };
    runner().run(&any_position(), check).unwrap();
}

#[test]
fn each_kind_of_position_gets_its_plan() {
    let (outcome, plies) = (Want::from(Measure::Outcome), Want::from(Measure::Plies));
    let oracle = Oracle::keeping(0, Solver::with_memory(8 << 30), &Rules::default());
    for (m, t, picked, want, ways) in [
        (1000, 700, &[][..], plies, "Rules"),
        (21, 100, &[5], Want::Winner, "Subsets"),
        (36, 400, &[], Want::Usual, "BuiltIn"),
        (36, 400, &[], Want::Thorough, "Walk(Plies)"),
        (50, 300, &[], Want::Usual, "BuiltIn"),
        (31, 300, &[], Measure::Grundy.into(), "BuiltIn"),
        (26, 200, &[1], Want::Usual, "Walk(Plies)"),
        (34, 400, &[1], Want::Usual, "Walk(Outcome)"),
        (60, 230, &[1], outcome, "Search(Outcome) Walk(Outcome)"),
        (100, 400, &[], Want::Usual, "Search(Outcome)"),
        (100, 330, &[2], plies, "Search(Plies)"),
        (100, 5040, &[], plies, "Counts"),
        (1000, 100_100, &[], Want::Thorough, "Law"),
        // A law proves these two won, but by only some of their winning picks.
        (37, 370, &[1, 36], Want::Winner, "Law"),
        (37, 370, &[1, 36], Want::Usual, "Walk(Outcome)"),
        (40, 700, &[9], Want::Thorough, "Book"),
        (40, 700, &[9, 1, 2], outcome, "Book"),
        (40, 700, &[9, 1, 2, 3], outcome, "Walk(Outcome)"),
        (40, 400, &[1], plies, "OutOfMemory"),
        (100, 900, &[], Want::Winner, "TooLarge"),
    ] {
        let position = Game::new(m, t).unwrap().after(picked).unwrap();
        let name = |step: &Step| format!("{:?}", step.way);
        let planned = match oracle.plan(&position, want, Form::Whole, &Limits::default()) {
            Ok(plan) => Vec::from_iter(plan.steps.iter().map(name)).join(" "),
            Err(error) => format!("{error:?}").split(' ').take(1).collect(),
        };
        assert_eq!(planned, ways, "({m}, {t}) after {picked:?}, for {want:?}");
    }
}

#[test]
fn a_batch_shares_its_walks_and_gives_each_answer_as_it_is_alone() {
    let (limits, listed) = (Limits::default(), Vec::from_iter(1..=24));
    let copies = Rules::default().with_copies(2).unwrap();
    let exact = Rules::default().with_numbers(&listed).unwrap().with_end(EndRule::Exact);
    for (rules, m, t) in [(Rules::default(), 25, 200), (exact, 24, 130), (copies, 14, 120)] {
        let oracle = Oracle::keeping(0, Solver::with_memory(1 << 30), &rules);
        // The smaller pool has the same slack, and one game has another.
        let smaller = (m - 1, t - i64::from(m * rules.copies()));
        let mut positions = vec![Game::with_rules(m, t + 1, rules.clone()).unwrap().start()];
        for (m, t) in [(m, t), smaller] {
            let game = Game::with_rules(m, t, rules.clone()).unwrap();
            positions.extend(
                (1..13).flat_map(|a| [vec![a], vec![a, 13]]).map(|it| game.after(&it).unwrap()),
            );
        }
        for want in [Measure::Outcome, Measure::Plies, Measure::Grundy].map(Want::from) {
            let rows = positions.iter().map(|position| (position, want));
            let batch = Batch::plan(&oracle, rows, Form::Whole, &limits, None).unwrap();
            let plans = positions.iter().map(|it| oracle.plan(it, want, Form::Whole, &limits));
            let alone: Duration = plans.map(|plan| plan.unwrap().cost().time).sum();
            assert!(batch.cost(batch.windows()).time < alone.mul_f64(0.8), "{rules}, {want:?}");
            let answers = batch.solve(0, false, &limits);
            for (row, position) in positions.iter().enumerate() {
                assert_eq!(
                    batch.answer(&answers, row).map(|it| it.into_owned()),
                    oracle.ask(position, want, &limits)
                );
            }
        }
    }
}

#[test]
fn limits_end_an_optional_step_in_the_plan_and_the_clock_only_fails() {
    let position = Game::new(26, 200).unwrap().start();
    let oracle = Oracle::keeping(0, Solver::with_memory(1 << 30), &Rules::default());
    let no_time = Limits::default().with_time(Duration::ZERO);
    for limits in [&no_time, &Limits::default().with_memory(1 << 20)] {
        assert_eq!(oracle.ask(&position, Want::Thorough, limits).unwrap().source, Source::Table);
    }
    let plan = oracle.plan(&position, Want::Thorough, Form::Whole, &Limits::default()).unwrap();
    let late = oracle.follow(&position, &plan, &no_time);
    assert_eq!(late, Err(SolveError::TooSlow { limit: Duration::ZERO }));
}

#[test]
fn a_tablebase_has_the_plain_solvers_value_by_picks_and_by_mask() {
    let check = |position: Position| {
        let game = position.game();
        let replies = Puzzle::new(&position).replies_bottom_up();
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
            prop_assert_eq!(masks.best_moves(&now_and_at_the_end), [answer.moves[0].pick, 0]);
            prop_assert_eq!(masks.wins(&now_and_at_the_end), [worth.wins, false]);
            prop_assert_eq!(masks.plies(&now_and_at_the_end), [worth.plies, 0]);
            prop_assert_eq!(masks.winning_moves(&now_and_at_the_end), [mask_of(&winning), 0]);
        }
        Ok(())
    };
    runner().run(&open_position(), check).unwrap();
}
