//! Each limit of a call, through the public interface.

use std::{cell::Cell, time::Duration};

use can_i_win::{
    Cancel, Game, Grid, Limits, Measure, Oracle, Position, Rules, SolveError, Solver, Source,
    SweepError, Tablebase, ask, internal::Form,
};

fn walked() -> Position {
    Game::new(28, 300).unwrap().after(&[1]).unwrap()
}

fn searched() -> Position {
    Game::new(100, 380).unwrap().start()
}

fn counted() -> Position {
    Game::with_rules(3, 1000, Rules::default().with_copies(333).unwrap()).unwrap().start()
}

#[test]
fn each_long_source_reports_its_progress_and_stops_when_cancelled() {
    for position in [walked(), searched(), counted()] {
        let (cancel, reports) = (Cancel::default(), Cell::new(0));
        let report = |_| {
            reports.set(reports.get() + 1);
            cancel.cancel();
        };
        let limits = Limits::default().cancelled_by(cancel.clone()).reporting_to(&report);
        let error = ask(&position, Measure::Plies, &limits).unwrap_err();
        assert_eq!((error, reports.get()), (SolveError::Cancelled, 1), "{position:?}");
    }
}

#[test]
fn one_oracle_serves_calls_with_different_limits() {
    let oracle = Oracle::new(Solver::with_memory(1 << 30), &Rules::default());
    let ask = |limits: Limits| oracle.ask(&walked(), Measure::Plies, &limits);
    let (little, limit) = (Limits::default().with_memory(1 << 20), Duration::from_millis(2));
    assert!(matches!(ask(little), Err(SolveError::OutOfMemory { allowed: 1_048_576, .. })));
    assert_eq!(ask(Limits::default().with_time(limit)), Err(SolveError::TooSlow { limit }));
    assert!(ask(Limits::default()).unwrap().plies.is_some());
}

#[test]
fn work_that_overruns_its_plan_is_stopped_as_too_slow() {
    let oracle = Oracle::new(Solver::default(), &Rules::default());
    let no_time = Limits::default().with_time(Duration::ZERO);
    for position in [walked(), searched(), counted()] {
        let plan = oracle.plan(&position, Measure::Plies.into(), Form::Whole, &Limits::default());
        let stopped = oracle.follow(&position, &plan.unwrap(), &no_time);
        assert_eq!(stopped, Err(SolveError::TooSlow { limit: Duration::ZERO }));
    }
    let stopped = Grid::new(Rules::default(), 24, None, &[]).unwrap().solve_within(&no_time);
    assert!(matches!(stopped, Err(SweepError::Solve(SolveError::TooSlow { .. }))));
}

#[test]
fn work_of_much_time_or_memory_is_announced_before_it_starts() {
    let (cancel, announced) = (Cancel::default(), Cell::new(None));
    let announce = |cost| {
        announced.set(Some(cost));
        cancel.cancel();
    };
    let limits = Limits::default()
        .with_memory(1 << 40)
        .cancelled_by(cancel.clone())
        .announcing_to(&announce);
    assert!(ask(&walked(), Measure::Outcome, &limits).is_ok() && announced.get().is_none());
    let large = Game::new(41, 400).unwrap().after(&[1, 2, 3]).unwrap();
    assert_eq!(ask(&large, Measure::Outcome, &limits), Err(SolveError::Cancelled));
    assert!(announced.get().unwrap().bytes > 2 << 30);
}

#[test]
fn a_question_takes_no_more_than_it_wants() {
    let little = Limits::default().with_memory(1 << 20);
    let answer = ask(&Game::new(37, 400).unwrap().start(), Measure::Outcome, &little).unwrap();
    assert_eq!((answer.source, answer.plies), (Source::Table, None));
}

#[test]
fn a_tablebase_that_cannot_fit_is_refused() {
    let copies = Rules::default().with_copies(50).unwrap();
    for game in [Game::new(40, 400), Game::new(1000, 5000), Game::with_rules(20, 5000, copies)] {
        let error =
            Tablebase::new(game.unwrap(), &Limits::default().with_memory(1 << 30)).unwrap_err();
        assert!(matches!(error, SolveError::OutOfMemory { .. } | SolveError::TooLarge), "{error}");
    }
}
