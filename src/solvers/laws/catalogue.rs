//! The laws by name. Each has its proof in `docs/laws.md`, under the same name.

use self::Verdict::{Loss, WinBy};
use super::nested::has_floor_to_raise;

/// The idea that a law's strategy rests on. The `laws` plot has a colour for each, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Idea {
    ShortGame,
    Pairs,
    SmallSlack,
    Halving,
    NestedPairs,
}

#[derive(Debug)]
#[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only reports read its words"))]
pub(crate) struct Law {
    pub name: &'static str,
    pub statement: &'static str,
    /// What the winner does, to follow "the winner". The gap is how far the total is short of T.
    pub strategy: &'static str,
    pub idea: Idea,
    /// Which starts of games the law covers. A law about positions in mid-game has no formula.
    pub(super) formula: Option<Formula>,
}

/// Takes M, T and the slack, and tells how the game goes if the law covers it.
type Formula = fn(i64, i64, i64) -> Option<Verdict>;

#[derive(Debug, Clone, Copy)]
pub(super) enum Verdict {
    Loss,
    /// A win, with the first pick of the law's own strategy.
    WinBy(i64),
}

fn win_if(wins: bool, opening: i64) -> Verdict {
    if wins { WinBy(opening) } else { Loss }
}

/// A strategy that holds only until some pick reaches the target.
macro_rules! until_the_end {
    ($($words:expr),+) => {
        concat!("ends the game whenever a pick can, and otherwise ", $($words),+)
    };
}

#[cfg(any(test, feature = "explorer"))]
pub(super) const ENDS_THE_GAME: &str = until_the_end!("");

const HALVING_STRATEGY: &str = until_the_end!(
    "picks so that no one number left reaches the target, but the largest and any other do, ",
    "or else takes half of the last pick, or opens with half of the gap less M+1"
);

const NESTED_STRATEGY: &str = until_the_end!(
    "pairs the smallest number with the largest, and so on inwards, and answers each pick with its partner"
);

pub(super) const ONE_PICK: &Law = &Law {
    name: "One pick",
    statement: "T <= M wins",
    strategy: "picks a number that reaches the target",
    idea: Idea::ShortGame,
    formula: Some(|m, t, _| (t <= m).then_some(WinBy(t))),
};

pub(super) const OUT_OF_REACH: &Law = &Law {
    name: "Just out of reach",
    statement: "T = M+1 loses, for M >= 2",
    strategy: "answers any pick with the largest number left, which reaches the target",
    idea: Idea::ShortGame,
    formula: Some(|m, t, _| (t == m + 1).then_some(Loss)),
};

pub(super) const THREE_PICKS: &Law = &Law {
    name: "Three picks",
    statement: "M+2 <= T <= 2M wins",
    strategy: "opens with T-M-1, and then takes the largest number left",
    idea: Idea::ShortGame,
    formula: Some(|m, t, _| (m + 2..=2 * m).contains(&t).then_some(WinBy(t - m - 1))),
};

pub(super) const SMALL_SLACK: &Law = &Law {
    name: "Small slack",
    statement: "Slack <= M-3 wins exactly when M is odd",
    strategy: until_the_end!(
        "answers a pick i with the slack less i if that is left, or else picks the smallest number ",
        "up to the slack that has no such partner, or else the largest number"
    ),
    idea: Idea::SmallSlack,
    formula: Some(|m, _, slack| {
        let spare = if slack == 0 { m } else { slack / (2 - slack % 2) };
        (slack <= m - 3).then_some(win_if(m % 2 == 1, spare))
    }),
};

pub(super) const PAIRS: &Law = &Law {
    name: "Pairs",
    statement: "Facing pairs with one sum at the right gap loses, so an opening that leaves them wins",
    strategy: until_the_end!(
        "answers each pick with its partner, in pairs that `query` gives for each game"
    ),
    idea: Idea::Pairs,
    formula: None,
};

pub(super) const HALVING: &Law = &Law {
    name: "Halving",
    statement: "Facing a gap that halves an even number of times loses, so an opening that leaves one wins",
    strategy: HALVING_STRATEGY,
    idea: Idea::Halving,
    formula: None,
};

pub(super) const RAISE_THE_FLOOR: &Law = &Law {
    name: "Raise the floor",
    statement: "Slack M+2 to (3M+1)/2 wins for odd M >= 5, and odd slack M+1 to 3M/2-1 loses for even M",
    strategy: until_the_end!(
        "follows Nested pairs once it applies, and until then takes the smallest number, ",
        "or the median if that would leave a nested pair above the slack"
    ),
    idea: Idea::NestedPairs,
    formula: Some(|m, _, slack| has_floor_to_raise(m, slack).then_some(win_if(m % 2 == 1, 1))),
};

pub(super) const NESTED_PAIRS: &Law = &Law {
    name: "Nested pairs",
    statement: "Facing nested pairs loses if each is within the slack, but not with the smallest number added",
    strategy: NESTED_STRATEGY,
    idea: Idea::NestedPairs,
    formula: None,
};

/// The laws that settle the starts of games. A game that several cover is credited to the first.
/// *Nested pairs* is not among them: it acts in mid-game, where *Raise the floor* leads to it.
pub(crate) const LAWS: [&Law; 14] = [
    ONE_PICK,
    OUT_OF_REACH,
    THREE_PICKS,
    &Law {
        name: "Mirror",
        statement: "For even M, every positive multiple of M+1 loses",
        strategy: "answers each pick i with its mirror image, M+1-i",
        idea: Idea::Pairs,
        formula: Some(|m, t, _| (m % 2 == 0 && t % (m + 1) == 0).then_some(Loss)),
    },
    &Law {
        name: "Middle, then mirror",
        statement: "For odd M, (M+1)/2 plus any multiple of M+1 wins",
        strategy: "opens with the middle number, and then answers each pick i with M+1-i",
        idea: Idea::Pairs,
        formula: Some(|m, t, _| {
            (m % 2 == 1 && t % (m + 1) == (m + 1) / 2).then_some(WinBy((m + 1) / 2))
        }),
    },
    SMALL_SLACK,
    &Law {
        name: "Slack M-2",
        statement: "Slack M-2 wins, for M >= 3",
        strategy: until_the_end!(
            "opens with M-2 for odd M, and follows Small slack; ",
            "or opens with M for even M, and follows Slack M-1 in the smaller pool"
        ),
        idea: Idea::SmallSlack,
        formula: Some(|m, _, slack| (m >= 3 && slack == m - 2).then_some(WinBy(m - 2 * (m % 2)))),
    },
    &Law {
        name: "Slack M-1",
        statement: "Slack M-1 loses for odd M >= 3, and wins for even M",
        strategy: until_the_end!(
            "opens with M/2 for even M, and answers i with M-i if that is left, or else with the smallest number"
        ),
        idea: Idea::Pairs,
        formula: Some(|m, _, slack| {
            (m >= 2 && slack == m - 1).then_some(win_if(m % 2 == 0, m / 2))
        }),
    },
    &Law {
        name: "Halving M",
        statement: "For M >= 4, T = 2M+1 loses exactly when 2 divides M an even number of times",
        strategy: HALVING_STRATEGY,
        idea: Idea::Halving,
        formula: Some(|m, t, _| {
            (m >= 4 && t == 2 * m + 1).then_some(win_if(m.trailing_zeros() % 2 == 1, m / 2))
        }),
    },
    &Law {
        name: "Halving M+1",
        statement: "For M >= 4, T = 2M+2 loses exactly when 2 divides M+1 an even number of times",
        strategy: HALVING_STRATEGY,
        idea: Idea::Halving,
        formula: Some(|m, t, _| {
            (m >= 4 && t == 2 * m + 2)
                .then_some(win_if((m + 1).trailing_zeros() % 2 == 1, (m + 1) / 2))
        }),
    },
    &Law {
        name: "One past a multiple",
        statement: "For odd M >= 3, every T = kM+1 with k >= 1 loses",
        strategy: until_the_end!(
            "answers i with M-i if that is left, or else with the smallest number"
        ),
        idea: Idea::Pairs,
        formula: Some(|m, t, _| (m % 2 == 1 && t > m && t % m == 1).then_some(Loss)),
    },
    PAIRS,
    HALVING,
    RAISE_THE_FLOOR,
];
