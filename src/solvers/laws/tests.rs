//! A proof that nothing checks can be wrong, so every strategy is played out.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use proptest::prelude::*;

use super::*;

/// A way to answer a pick on a board.
type Strategy<'a> = &'a dyn Fn(&Board, u32) -> Option<u32>;

/// Replies by the lemmas alone, which must cover every board that the strategy leaves.
fn reply(board: &Board, pick: u32) -> Option<u32> {
    let law = law_of(lemma(board)?, catalogue::OUT_OF_REACH);
    Ruling { law, winning_pick: None }.reply(board, pick)
}

fn starts(max_m: u32, end: EndRule) -> impl Iterator<Item = Board> {
    (1..=max_m).flat_map(move |m| (1..=m * (m + 1) / 2).map(move |t| Board::start(m, t, end)))
}

/// The board that the loser faces, unless the winner's opening ends the game.
fn faced_by_the_loser(board: &Board, ruling: Ruling) -> Option<Board> {
    Some(ruling.winning_pick.map_or(board.clone(), |pick| board.after(pick)))
        .filter(|it| it.gap > 0)
}

/// One pick of the loser's and the strategy's reply. `None` once the winner has ended the game.
fn round(board: &Board, pick: u32, strategy: Strategy) -> Option<Board> {
    let after = board.after(pick);
    let reply = strategy(board, pick).filter(|&reply| after.picks().any(|legal| legal == reply));
    let reply = reply.unwrap_or_else(|| panic!("no legal reply to {pick} on {board:?}"));
    Some(after.after(reply)).filter(|board| board.picks().next().is_some())
}

fn beat_every_line(board: Board, strategy: Strategy, beaten: &mut HashSet<Board>) {
    if beaten.insert(board.clone()) {
        board
            .picks()
            .filter_map(|pick| round(&board, pick, strategy))
            .for_each(|next| beat_every_line(next, strategy, beaten));
    }
}

#[test]
fn every_law_of_a_game_follows_from_the_lemmas_and_beats_every_line() {
    let mut beaten = HashSet::new();
    for start in starts(22, EndRule::Reach).chain(starts(16, EndRule::Exact)) {
        let Some(ruling) = Ruling::of(&start) else { continue };
        for wins in LAWS.iter().filter_map(|law| law.wins(&start, ruling)) {
            assert_eq!(ruling.winning_pick.is_some(), wins, "{start:?}");
        }
        if let Some(board) = faced_by_the_loser(&start, ruling) {
            beat_every_line(board, &reply, &mut beaten);
        }
    }
    assert!(beaten.len() > 100_000, "{}", beaten.len());
}

#[test]
fn the_laws_settle_the_same_games_under_both_rules() {
    let settled = |end, max_m| starts(max_m, end).filter(|it| Ruling::of(it).is_some()).count();
    assert_eq!(settled(EndRule::Reach, 38), 4441);
    // The targets up to M+1 have no twin under the exact rule.
    assert_eq!(settled(EndRule::Exact, 37), 4441 - (1..=38).map(|m| m + 1).sum::<usize>() + 1);
}

#[test]
fn every_position_of_a_small_pool_that_a_lemma_covers_is_lost_and_beaten() {
    const M: u32 = 15;
    let numbers =
        |set: usize| Vec::from_iter((1..=M).filter(|number| set >> (number - 1) & 1 == 1));
    let (mut beaten, mut covered) = (HashSet::new(), HashMap::new());
    for slack in 0..M * (M + 1) / 2 {
        let mut wins = vec![false; 1 << M];
        for set in 0..1 << M {
            let gap = i64::from(numbers(set).iter().sum::<u32>()) - i64::from(slack);
            wins[set] = gap > 0 && (0..M).any(|bit| set >> bit & 1 == 1 && !wins[set ^ 1 << bit]);
            let board = Board { numbers: numbers(set), gap, end: EndRule::Reach };
            let Some(lemma) = lemma(&board) else { continue };
            assert!(!wins[set], "{lemma:?} is wrong on {board:?}");
            *covered.entry(law_of(lemma, catalogue::OUT_OF_REACH).name).or_insert(0) += 1;
            if !matches!(lemma, Lemma::OutOfReach) && set < 1 << 12 {
                let words = sentence::strategy(lemma, &board);
                let strategy = |board: &Board, pick| follow(&words, board, pick);
                beat_every_line(board.clone(), &strategy, &mut HashSet::new());
            }
            beat_every_line(board, &reply, &mut beaten);
        }
    }
    assert!(covered.len() == 6 && covered.values().all(|&count| count > 100), "{covered:?}");
}

/// The reply that a strategy's words give. It knows nothing but those words and the board.
fn follow(words: &str, before: &Board, pick: u32) -> Option<u32> {
    let after = before.after(pick);
    let left = || after.numbers.iter().copied();
    let if_left = |wanted: Option<u32>| left().find(|&number| Some(number) == wanted);
    let largest = left().next_back();
    if words.contains("answers any pick with the largest number left") {
        return largest;
    }
    let (_, clauses) = words.split_once("ends the game whenever a pick can, and otherwise ")?;
    let partner =
        before.numbers.iter().rev().nth(before.numbers.binary_search(&pick).ok()?).copied();
    let inner_pairs = |numbers: &[u32]| {
        Vec::from_iter(
            (1..numbers.len() / 2).map(|at| numbers[at] + numbers[numbers.len() - 1 - at]),
        )
    };
    let by_clause = |clause: &str| {
        let numbers = clause.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        let numbers: Vec<u32> = numbers.collect();
        let says = |words: &str| clause.contains(words);
        match numbers[..] {
            _ if says("with the smallest other one") => {
                let other = left().find(|number| numbers.contains(number));
                other.filter(|_| numbers.contains(&pick))
            }
            [] if says("the last of them with the largest") => {
                let them = clauses.split("; ").next()?.split(|c: char| !c.is_ascii_digit());
                largest.filter(|_| them.into_iter().any(|it| it.parse() == Ok(pick)))
            }
            _ if says("with each other") || says("partner in the pairs") => {
                let pair = numbers.chunks(2).find(|pair| pair.contains(&pick))?;
                let other = Some(pair[0] + pair[1] - pick);
                if says("if that is left") { if_left(other) } else { other }
            }
            [sum] if says("with its mirror image") => sum.checked_sub(pick),
            [least, most, sum] if says("a pick i from") => {
                if_left(sum.checked_sub(pick).filter(|_| (least..=most).contains(&pick)))
            }
            [least] if says("the smallest number from") => left().find(|&it| it >= least),
            [] if says("pick with the smallest number") => left().next(),
            [sum] if says("a pick i with") => if_left(sum.checked_sub(pick)),
            _ if says("with the largest number") => {
                numbers.iter().find_map(|&it| if_left(Some(it))).or(largest)
            }
            [] if says("no one number left reaches the target") => {
                let is_close = |&reply: &u32| {
                    let next = after.after(reply);
                    (1..=next.numbers[0].into()).contains(&(next.gap - next.largest()))
                };
                left().find(is_close).or(says("half of the last pick").then_some(pick / 2))
            }
            [] if says("so on inwards, and answers each pick with its partner") => partner,
            [low, high] if says("or the median where") => {
                if inner_pairs(&before.numbers).iter().all(|sum| sum + before.numbers[0] > low) {
                    return partner;
                }
                let is_above = inner_pairs(&after.numbers[1..]).iter().any(|&sum| sum > high);
                left().nth(if is_above { after.numbers.len() / 2 } else { 0 })
            }
            [ref picks @ .., reply] if says(&format!(" with {reply}")) => {
                picks.contains(&pick).then_some(reply)
            }
            _ => panic!("{clause:?} cannot be followed"),
        }
    };
    left()
        .find(|&last| i64::from(last) >= after.gap)
        .or_else(|| clauses.split("; ").find_map(by_clause))
}

#[test]
fn every_sentence_wins_when_followed_to_the_letter_and_needs_each_clause() {
    for start in starts(18, EndRule::Reach) {
        let Some(words) = Ruling::of(&start).and_then(|it| it.strategy(&start)) else { continue };
        let opening = words.strip_prefix("The winner picks ").and_then(|it| it.split_once(','));
        let faced = opening.map_or(start.clone(), |(pick, _)| start.after(pick.parse().unwrap()));
        let clauses = Vec::from_iter(words.split("; "));
        let is_needed = vec![Cell::new(clauses.len() == 1); clauses.len()];
        let strategy = |board: &Board, pick| {
            // The first clauses that give a reply end in the one that applies.
            let (last, reply) = (0..clauses.len()).find_map(|last| {
                Some((last, follow(&clauses[..=last].join("; "), board, pick)?))
            })?;
            let applies = board.after(pick).after(reply).gap > 0;
            is_needed[last].set(is_needed[last].get() || applies);
            Some(reply)
        };
        beat_every_line(faced, &strategy, &mut HashSet::new());
        assert!(is_needed.iter().all(Cell::get), "{start:?}: {words} {is_needed:?}");
    }
}

#[test]
fn each_law_has_its_own_sentence_and_the_replies_are_those_of_that_sentence() {
    // Only the sentences of one idea have each of these.
    let marks = [
        (Idea::Pairs, "mirror image"),
        (Idea::Pairs, "any other pick with the smallest number"),
        (Idea::SmallSlack, "pick with the largest number."),
        (Idea::SmallSlack, "or else with the largest number"),
        (Idea::Halving, "no one number left"),
        (Idea::NestedPairs, "so on inwards"),
    ];
    let mut named = HashSet::new();
    for start in starts(40, EndRule::Reach).filter(|start| start.largest() > 4) {
        let Some(ruling) = Ruling::of(&start) else { continue };
        let words = ruling.strategy(&start).unwrap();
        // For even M, the opening of Slack M-2 leaves a game of Slack M-1.
        let leaves_pairs = ruling.law.name == "Slack M-2" && start.largest() % 2 == 0;
        let idea = if leaves_pairs { Idea::Pairs } else { ruling.law.idea };
        for (marked, _) in marks.iter().filter(|(_, mark)| words.contains(mark)) {
            assert_eq!(*marked, idea, "{}: {words} {start:?}", ruling.law.name);
            named.insert(ruling.law.name);
        }
        let Some(faced) = faced_by_the_loser(&start, ruling) else { continue };
        for pick in faced.picks() {
            let (after, reply) = (faced.after(pick), ruling.reply(&faced, pick).unwrap());
            // Where several picks fit the words, each ends the game now or at the next turn.
            let is_decisive = |reply: u32| {
                let next = after.after(reply);
                next.gap <= 0 || (1..=next.numbers[0].into()).contains(&(next.gap - next.largest()))
            };
            let by_the_words = follow(&words, &faced, pick).unwrap();
            assert!(
                reply == by_the_words || is_decisive(reply) && is_decisive(by_the_words),
                "{start:?} {pick}"
            );
        }
    }
    assert_eq!(named.len(), LAWS.iter().filter(|law| law.idea != Idea::ShortGame).count());
}

/// The table in `docs/laws.md`: the parity of M, the targets' residue and modulus, the opening.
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
                    is_lost(&Board::start(m, t, EndRule::Reach).after(opening)),
                    "M = {m}, T = {t}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::solvers::seeded(400))]

    #[test]
    fn every_strategy_beats_random_play_in_pools_up_to_1000(
        m in 23..=1000u32,
        family in 0..17usize,
        place in any::<prop::sample::Index>(),
        picks in prop::collection::vec((0..4u8, any::<prop::sample::Index>()), 500),
    ) {
        let sum = m * (m + 1) / 2;
        let mut families = families(m);
        families.extend([(0, m + 1, 0), (1, m, 0), (m.div_ceil(2), m + 1, 0)]);
        let t = match families.get(family) {
            Some(&(residue, modulus, _)) => residue + modulus * (1 + place.index((sum / modulus - 2) as usize) as u32),
            None => {
                let slacks = [place.index(m as usize), m as usize + 1 + place.index(m as usize / 2)];
                [2 * m + 1, 2 * m + 2, sum - slacks[0] as u32, sum - slacks[1] as u32][family % 4]
            }
        };
        let start = Board::start(m, t, EndRule::Reach);
        let ruling = Ruling::of(&start);
        prop_assume!(ruling.is_some());
        let mut board = faced_by_the_loser(&start, ruling.unwrap());
        for (choice, index) in picks {
            let Some(faced) = &board else { break };
            // The extremes are where the strategies differ.
            let ends = [faced.numbers[0], faced.largest() as u32];
            board = round(faced, *ends.get(choice as usize).unwrap_or(index.get(&faced.numbers)), &reply);
        }
        prop_assert_eq!(board, None);
    }
}
