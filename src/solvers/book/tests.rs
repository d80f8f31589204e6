use super::*;
use crate::{EndRule, Game, Limits, Measure, Rules, Source, ask, solvers::starts::Start};

#[test]
fn minimax_over_the_whole_book_gives_every_winning_pick_of_the_frontier() {
    for m in MAX_M + 1 - LACKING..=MAX_M {
        for t in m + 1..=m * (m + 1) / 2 {
            let start = Board::start(m, t, EndRule::Reach);
            let entry = BookPosition::of(&start).unwrap();
            let mut page = Page::open(entry.floor);
            let by_the_book = Vec::from_iter(start.picks().filter(|&pick| page.wins(&entry, pick)));
            assert_eq!(by_the_book, Start::of(m, t).unwrap().winning_moves(), "M = {m}, T = {t}");
        }
    }
}

/// Compares the 36 or more sets of a layer that follow each position with one walk or search.
fn agrees_with_direct_solves(slacks: impl Iterator<Item = u32>) {
    let listed = Rules::default().with_numbers(&Vec::from_iter(1..=MAX_M)).unwrap();
    let mut state = 464u64;
    for (slack, end) in slacks.zip([EndRule::Reach, EndRule::Exact].into_iter().cycle()) {
        let m = MAX_M - u32::from(end == EndRule::Exact);
        let (t, mut left) = (m * (m + 1) / 2 - slack, Vec::from_iter(1..=m));
        // In a short game only small picks keep every number in play.
        let most = ((t - MAX_M) / 3 - 2) as usize;
        let picks = [(); LACKING as usize - 1].map(|()| {
            state = state * 48_271 % 0x7fff_ffff;
            left.remove(state as usize % left.len().min(most))
        });
        let [by_the_book, direct] = [Rules::default(), listed.clone()].map(|rules| {
            let game = Game::with_rules(m, t.into(), rules.with_end(end));
            ask(&game.unwrap().after(&picks).unwrap(), Measure::Outcome, &Limits::default())
                .unwrap()
        });
        assert!(by_the_book.source == Source::Table && direct.source != Source::Table);
        assert_eq!(
            by_the_book.winning_moves, direct.winning_moves,
            "slack {slack} under {end}, after {picks:?}"
        );
    }
}

#[test]
fn a_sample_of_the_quick_slacks_agrees_with_direct_solves() {
    agrees_with_direct_solves((1..=25).chain((496..=720).step_by(8)).chain([420]));
}

#[test]
#[ignore = "slow: it takes over a minute"]
fn a_sample_of_every_tenth_slack_agrees_with_direct_solves() {
    agrees_with_direct_solves((7..=720).step_by(10));
}
