//! Which games the page can follow to their end.

use crate::{
    game::{Game, Position, Rules},
    laws::Ruling,
    limits::Limits,
    lookup::Oracle,
};

/// Whether the position and all that follow it can be answered within the limits.
pub(super) fn is_playable(oracle: &Oracle, position: &Position, limits: &Limits) -> bool {
    // A law has a reply to every pick.
    let has_law = position.lawful_board().is_some_and(|board| Ruling::of(&board).is_some());
    has_law || can_solve_after_any_pick(oracle, position, limits)
}

/// Up to this M, every game under `rules` is playable.
pub(super) fn playable_m(oracle: &Oracle, rules: &Rules, limits: &Limits) -> u32 {
    let is_playable = |&m: &u32| {
        // Games are dearest at a slack just above their largest number.
        let game = rules.check_size(m.into()).and_then(|m| {
            let largest = rules.distinct(m).max().map_or(0, i64::from);
            Game::with_rules(m, i64::from(rules.sum(m)) - largest - 3, rules.clone())
        });
        game.is_ok_and(|game| can_solve_after_any_pick(oracle, &game.start(), limits))
    };
    (1..).take_while(is_playable).last().unwrap_or(0)
}

/// The smallest pick leaves the most to solve.
fn can_solve_after_any_pick(oracle: &Oracle, position: &Position, limits: &Limits) -> bool {
    let mut after = position.clone();
    let Some(&smallest) = position.legal_picks().first() else { return true };
    after.play(smallest).is_ok() && oracle.can_solve(&after, limits)
}
