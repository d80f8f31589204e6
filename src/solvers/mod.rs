//! The ways to know a position's value.
//!
//! `walk` solves every set of a pool's numbers, and `search` only the few that a short game can
//! reach. `laws` holds what is proved. `starts` and `book` read values that were solved beforehand.
//! `reference` has plain solvers, which the others are checked against. They may import `game` and
//! `limits`. Outside tests, none imports another: `lookup` and `sweep` choose among them.

pub(crate) mod book;
pub(crate) mod laws;
#[cfg(any(test, feature = "full"))]
pub(crate) mod reference;
pub(crate) mod search;
pub(crate) mod starts;
pub(crate) mod walk;

/// The settings of a property test that tries the same cases in every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(464), failure_persistence: None, ..Config::default() }
}
