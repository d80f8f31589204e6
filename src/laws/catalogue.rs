//! The laws by name. Each has its proof in `docs/patterns.md`, under the same name.

/// The idea that a law's strategy rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    ShortGame,
    Pairs,
    SmallSlack,
    Halving,
}

#[derive(Debug)]
pub(crate) struct Law {
    pub name: &'static str,
    pub statement: &'static str,
    /// What the winner does, to follow "the winner".
    pub strategy: &'static str,
    pub kind: Kind,
    /// A law about positions has no such formula.
    pub(super) formula: Option<Formula>,
}

/// From M, T and the slack: whether the first player wins, if the law covers the game.
type Formula = fn(i64, i64, i64) -> Option<bool>;

const HALVING_STRATEGY: &str = "answers each pick so that the gap is one more than the largest number, or else with half of that pick";

pub(super) const ONE_PICK: &Law = &Law {
    name: "One pick",
    statement: "T <= M wins",
    strategy: "picks a number that reaches the target",
    kind: Kind::ShortGame,
    formula: Some(|m, t, _| (t <= m).then_some(true)),
};

pub(super) const OUT_OF_REACH: &Law = &Law {
    name: "Just out of reach",
    statement: "T = M+1 loses, for M >= 2",
    strategy: "answers any pick with the largest number left, which reaches the target",
    kind: Kind::ShortGame,
    formula: Some(|m, t, _| (t == m + 1).then_some(false)),
};

pub(super) const THREE_PICKS: &Law = &Law {
    name: "Three picks",
    statement: "M+2 <= T <= 2M wins",
    strategy: "leaves the target just out of reach, and then takes the largest number left",
    kind: Kind::ShortGame,
    formula: Some(|m, t, _| (m + 2..=2 * m).contains(&t).then_some(true)),
};

pub(super) const SMALL_SLACK: &Law = &Law {
    name: "Small slack",
    statement: "Slack <= M-3 wins exactly when M is odd",
    strategy: "keeps the numbers that add up to the slack in pairs, and removes the other small numbers first",
    kind: Kind::SmallSlack,
    formula: Some(|m, _, slack| (slack <= m - 3).then_some(m % 2 == 1)),
};

pub(super) const PAIRS: &Law = &Law {
    name: "Pairs",
    statement: "Facing pairs with one sum at the right gap loses, so an opening that leaves them wins",
    strategy: "keeps the numbers in pairs with one sum, and answers each with its partner",
    kind: Kind::Pairs,
    formula: None,
};

pub(super) const HALVING: &Law = &Law {
    name: "Halving",
    statement: "Facing a gap that halves an even number of times loses, so an opening that leaves one wins",
    strategy: HALVING_STRATEGY,
    kind: Kind::Halving,
    formula: None,
};

/// A game that several laws cover is credited to the first.
pub(crate) const LAWS: [&Law; 13] = [
    ONE_PICK,
    OUT_OF_REACH,
    THREE_PICKS,
    &Law {
        name: "Mirror",
        statement: "For even M, every positive multiple of M+1 loses",
        strategy: "answers each pick i with its mirror image, M+1-i",
        kind: Kind::Pairs,
        formula: Some(|m, t, _| (m % 2 == 0 && t % (m + 1) == 0).then_some(false)),
    },
    &Law {
        name: "Middle, then mirror",
        statement: "For odd M, (M+1)/2 plus any multiple of M+1 wins",
        strategy: "opens with the middle number, and then answers each pick i with M+1-i",
        kind: Kind::Pairs,
        formula: Some(|m, t, _| (m % 2 == 1 && t % (m + 1) == (m + 1) / 2).then_some(true)),
    },
    SMALL_SLACK,
    &Law {
        name: "Slack M-2",
        statement: "Slack M-2 wins, for M >= 3",
        strategy: "opens with M-2 for odd M and with M for even M, and then answers in pairs",
        kind: Kind::SmallSlack,
        formula: Some(|m, _, slack| (m >= 3 && slack == m - 2).then_some(true)),
    },
    &Law {
        name: "Slack M-1",
        statement: "Slack M-1 loses for odd M >= 3, and wins for even M",
        strategy: "opens with M/2 for even M, answers i with M-i, and answers the one larger number with the smallest",
        kind: Kind::Pairs,
        formula: Some(|m, _, slack| (m >= 2 && slack == m - 1).then_some(m % 2 == 0)),
    },
    &Law {
        name: "Halving M",
        statement: "For M >= 4, T = 2M+1 loses exactly when 2 divides M an even number of times",
        strategy: HALVING_STRATEGY,
        kind: Kind::Halving,
        formula: Some(|m, t, _| (m >= 4 && t == 2 * m + 1).then_some(m.trailing_zeros() % 2 == 1)),
    },
    &Law {
        name: "Halving M+1",
        statement: "For M >= 4, T = 2M+2 loses exactly when 2 divides M+1 an even number of times",
        strategy: HALVING_STRATEGY,
        kind: Kind::Halving,
        formula: Some(|m, t, _| {
            (m >= 4 && t == 2 * m + 2).then_some((m + 1).trailing_zeros() % 2 == 1)
        }),
    },
    &Law {
        name: "One past a multiple",
        statement: "For odd M >= 3, every T = kM+1 with k >= 1 loses",
        strategy: "answers i with M-i, and answers the one larger number with the smallest",
        kind: Kind::Pairs,
        formula: Some(|m, t, _| (m % 2 == 1 && t > m && t % m == 1).then_some(false)),
    },
    PAIRS,
    HALVING,
];
