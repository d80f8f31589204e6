//! A proof that nothing checks can be wrong, so every strategy is played out.

use std::collections::HashSet;

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::game::EndRule;

/// The board that the loser faces, unless the winner's opening ends the game.
fn faced_by_the_loser(board: &Board, ruling: Ruling) -> Option<Board> {
    Some(ruling.winning_pick.map_or(board.clone(), |pick| board.after(pick)))
        .filter(|it| it.gap > 0)
}

/// One pick of the loser's and the strategy's reply. `None` once the winner has ended the game.
fn round(board: &Board, pick: u32) -> Option<Board> {
    assert!(i64::from(pick) < board.gap, "{pick} ends {board:?}");
    let reply = reply(board, pick).unwrap_or_else(|| panic!("no reply to {pick} on {board:?}"));
    Some(board.after(pick).after(reply)).filter(|board| board.gap > 0)
}

fn beat_every_line(board: Board, beaten: &mut HashSet<Board>) {
    if beaten.insert(board.clone()) {
        board
            .picks()
            .filter_map(|pick| round(&board, pick))
            .for_each(|next| beat_every_line(next, beaten));
    }
}

#[test]
fn every_law_of_a_game_follows_from_the_lemmas_and_beats_every_line() {
    let mut beaten = HashSet::new();
    for (m, t) in (1..=22).flat_map(|m| (1..=m * (m + 1) / 2).map(move |t| (m, t))) {
        let (start, ruling) = (Board::standard(m, t), Ruling::of(&Board::standard(m, t)));
        for wins in LAWS.iter().filter_map(|law| law.wins(&start, ruling)) {
            assert_eq!(ruling.map(|it| it.winning_pick.is_some()), Some(wins), "M = {m}, T = {t}");
        }
        if let Some(board) = ruling.and_then(|ruling| faced_by_the_loser(&start, ruling)) {
            beat_every_line(board, &mut beaten);
        }
    }
    assert!(beaten.len() > 100_000, "{}", beaten.len());
}

#[test]
fn every_position_of_a_small_pool_that_a_lemma_covers_is_lost_and_beaten() {
    const M: u32 = 15;
    let numbers =
        |set: usize| Vec::from_iter((1..=M).filter(|number| set >> (number - 1) & 1 == 1));
    let (mut beaten, mut covered) = (HashSet::new(), [0; 4]);
    for slack in 0..M * (M + 1) / 2 {
        let mut wins = vec![false; 1 << M];
        for set in 0..1 << M {
            let gap = i64::from(numbers(set).iter().sum::<u32>()) - i64::from(slack);
            wins[set] = gap > 0 && (0..M).any(|bit| set >> bit & 1 == 1 && !wins[set ^ 1 << bit]);
            let board = Board { numbers: numbers(set), gap, end: EndRule::Reach };
            let Some(lemma) = Lemma::find(&board) else { continue };
            assert!(!wins[set], "{lemma:?} is wrong on {board:?}");
            covered[match lemma {
                Lemma::OutOfReach => 0,
                Lemma::Pairs(_) => 1,
                Lemma::SmallSlack => 2,
                Lemma::Halving => 3,
            }] += 1;
            beat_every_line(board, &mut beaten);
        }
    }
    assert!(covered.iter().all(|&count| count > 1000), "{covered:?}");
}

/// The table in `docs/patterns.md`: the parity of M, the targets' residue and modulus, the opening.
fn families(m: u32) -> Vec<(u32, u32, u32)> {
    match m % 2 {
        0 => vec![
            (m / 2 + 1, m, m / 2),
            (2, m - 1, m),
            (2, m - 1, m - 1),
            (1, m + 1, 1),
            (2, m + 1, 1),
            (4, m + 3, 3),
        ],
        _ => vec![
            (0, m, m),
            (0, m, m - 1),
            (3, m - 2, m - 2),
            (0, m + 2, 1),
            (1, m + 2, 1),
            (1, m + 2, 2),
            (3, m + 4, 3),
            (5, m + 4, 4),
        ],
    }
}

#[test]
fn each_family_is_won_by_its_opening() {
    for m in 6..=80 {
        for (residue, modulus, opening) in families(m) {
            for t in
                (2 * m + 1..m * (m + 1) / 2 - m + 2).filter(|t| t % modulus == residue % modulus)
            {
                assert!(
                    Ruling::among(&Board::standard(m, t), [opening]).is_some(),
                    "M = {m}, T = {t}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_strategy_beats_random_play_in_pools_up_to_1000(
        m in 23..=1000u32,
        family in 0..14usize,
        place in any::<prop::sample::Index>(),
        picks in prop::collection::vec((0..4u8, any::<prop::sample::Index>()), 500),
    ) {
        let sum = m * (m + 1) / 2;
        let mut families = families(m);
        families.extend([(0, m + 1, 0), (1, m, 0), (m.div_ceil(2), m + 1, 0)]);
        let t = match families.get(family) {
            Some(&(residue, modulus, _)) => residue + modulus * (1 + place.index((sum / modulus - 2) as usize) as u32),
            None => [2 * m + 1, 2 * m + 2, sum - place.index(m as usize) as u32][family % 3],
        };
        let start = Board::standard(m, t);
        let ruling = Ruling::of(&start);
        prop_assume!(ruling.is_some());
        let mut board = faced_by_the_loser(&start, ruling.unwrap());
        for (choice, index) in picks {
            let Some(faced) = &board else { break };
            // The extremes are where the strategies differ.
            let ends = [faced.numbers[0], faced.largest() as u32];
            board = round(faced, *ends.get(choice as usize).unwrap_or(index.get(&faced.numbers)));
        }
        prop_assert_eq!(board, None);
    }
}
