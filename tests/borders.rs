//! Every source of answers, held to the rule of the game on both sides of each of its borders.
//!
//! A position and its children often come from different sources, or from different games that are
//! mapped onto each other. A pick wins exactly if its child is lost, whichever they come from.

use std::{collections::HashSet, time::Duration};

use can_i_win::{
    Answer, EndRule, Game, Limits, Measure, Oracle, Outcome, Position, Rules, Solver, Source, Want,
    internal::Form,
};
use proptest::{
    prelude::*,
    test_runner::{RngAlgorithm, TestRng},
};

const ENDS: [EndRule; 2] = [EndRule::Reach, EndRule::Exact];
/// Plies and Grundy values are checked where a position takes less than this.
const BRIEF: Duration = Duration::from_millis(5);

fn oracle() -> Oracle {
    Oracle::new(Solver::with_memory(1 << 30), &Rules::default())
}

fn seeded() -> TestRng {
    TestRng::deterministic_rng(RngAlgorithm::ChaCha)
}

fn position(m: u32, t: u32, end: EndRule, picks: &[u32]) -> Option<Position> {
    Game::with_rules(m, t.into(), Rules::default().with_end(end)).ok()?.after(picks).ok()
}

/// The same position with its numbers listed, which no law and no built-in table then answers.
fn solved_afresh(oracle: &Oracle, position: &Position, listed: &Rules) -> Answer {
    let game = position.game();
    let twin = Game::with_rules(game.m(), game.t(), listed.clone().with_end(game.rules().end()));
    let twin = twin.unwrap().after(position.picked()).unwrap();
    oracle.ask(&twin, Measure::Outcome, &Limits::default()).unwrap()
}

fn listed() -> Rules {
    Rules::default().with_numbers(&Vec::from_iter(1..=1000)).unwrap()
}

/// Gives the source of the position and that of each child.
fn hold_to_the_rule(oracle: &Oracle, position: &Position) -> Vec<(Source, Source)> {
    let none = Limits::default();
    let children = Vec::from_iter(position.legal_picks().into_iter().map(|pick| {
        (pick, position.game().after(&[position.picked(), &[pick]].concat()).unwrap())
    }));
    // The columns are asked for, since only they take plies from a built-in table.
    let ask = |position: &Position, want: Want| {
        let plan = oracle.plan(position, want, Form::Columns, &none).unwrap();
        oracle.follow(position, &plan, &none).unwrap()
    };
    let own = ask(position, Measure::Outcome.into());
    let mut sources = Vec::new();
    for (pick, child) in &children {
        let after = ask(child, Want::Winner);
        let (is_listed, wins) = (own.winning_moves.contains(pick), after.outcome == Outcome::Loss);
        assert!(is_listed == wins || wins && !own.complete, "{pick} in {position:?}");
        sources.push((own.source, after.source));
    }
    for measure in [Measure::Plies, Measure::Grundy] {
        let is_brief = |position: &Position| {
            let plan = oracle.plan(position, measure.into(), Form::Columns, &none);
            plan.is_ok_and(|plan| plan.cost().time < BRIEF)
        };
        let is_played = own.outcome != Outcome::Draw && position.game().t() > 0;
        if !is_played || !is_brief(position) || !children.iter().all(|it| is_brief(&it.1)) {
            continue;
        }
        let value = |position| {
            let answer = ask(position, measure.into());
            if measure == Measure::Plies { answer.plies } else { answer.grundy.flatten() }
        };
        let after = Vec::from_iter(children.iter().map(|child| value(&child.1).unwrap()));
        let quickest_win = after.iter().filter(|&plies| plies % 2 == 0).min();
        let expected = match measure {
            Measure::Plies => quickest_win.or(after.iter().max()).map_or(0, |plies| plies + 1),
            _ => (0..).find(|value| !after.contains(value)).unwrap(),
        };
        assert_eq!(value(position), Some(expected), "{measure} of {position:?}");
    }
    sources
}

#[test]
fn each_answer_follows_from_its_children_on_both_sides_of_every_border() {
    let (oracle, mut random, mut crossed) = (oracle(), seeded(), HashSet::new());
    let mut games = Vec::new();
    // The small tables end at M = 20, built-in Grundy values at 31 and plies at 36. The book starts
    // at 37 numbers, it and the frontier end at 40, and the walk ends at 64.
    for m in [1u32, 2, 19, 20, 21, 22, 31, 32, 35, 36, 37, 38, 39, 40, 41, 42, 64, 65] {
        let (sum, short) = (m * (m + 1) / 2, random.random_range(2 * m..3 * m));
        let ends = [sum + 1, sum, sum - 1, sum.saturating_sub(random.random_range(2..12))];
        games.extend([0, 1, m, m + 1, m + 2, short].into_iter().chain(ends).map(|t| (m, t)));
    }
    games.extend((19..=22).map(|m| (m, random.random_range(3 * m..m * m / 2))));
    // The wide table ends at M = 150 and T = 300. Its last row is stretched while T - M < 150.
    for m in [149, 150, 151, 200] {
        games.extend([0, 1, 2, 149, 150, 151].map(|beyond| (m, m + beyond)));
    }
    games.extend([
        (1000, 1000),
        (1000, 1001),
        (1000, 1020),
        (1000, 500_499),
        (120, 300),
        (120, 301),
    ]);
    for (m, t) in games {
        // Picking the largest number leaves the start of a smaller game.
        let disguised = position(m + 1, t + m + 1, EndRule::Reach, &[m + 1]);
        let twin = t.checked_sub(m + 1).and_then(|t| position(m - 1, t, EndRule::Exact, &[]));
        let later = position(m, t, EndRule::Reach, &[random.random_range(1..=m.min(9))]);
        let others = [disguised, twin, later].into_iter().filter(|_| m <= 151);
        for position in others.chain([position(m, t, EndRule::Reach, &[])]).flatten() {
            crossed.extend(hold_to_the_rule(&oracle, &position));
        }
    }
    use Source::{Law, Rules, Search, Solver, Table};
    for border in [
        (Table, Rules),
        (Table, Law),
        (Table, Search),
        (Table, Solver),
        (Search, Table),
        (Search, Law),
        (Law, Rules),
    ] {
        assert!(crossed.contains(&border), "no position of {border:?} is among {crossed:?}");
    }
}

#[test]
fn every_stretched_row_agrees_with_a_search_up_to_its_last_target() {
    let (oracle, listed, mut random) = (oracle(), listed(), seeded());
    for m in 151..=1000 {
        let is_built_in = |&t: &u32| can_i_win::built_in(m, t.into()).is_some();
        let last = (m..).take_while(is_built_in).last().unwrap();
        assert!(last >= 300);
        for t in [last, random.random_range(1..m + 60)] {
            let end = ENDS[usize::from(t > m + 1 && random.random::<bool>())];
            let (m, t) = if end == EndRule::Exact { (m - 1, t - m - 1) } else { (m, t) };
            let start = position(m, t, end, &[]).unwrap();
            let answer = oracle.ask(&start, Measure::Outcome, &Limits::default()).unwrap();
            let afresh = solved_afresh(&oracle, &start, &listed);
            assert_eq!(answer.winning_moves, afresh.winning_moves, "{start:?}");
        }
    }
}
