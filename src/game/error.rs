use super::{MAX_T, POOL_LIMIT};

/// Why a game or a position cannot exist.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GameError {
    #[error("M must be from 1 to {limit}, but it is {m}")]
    SizeOutOfRange { m: i64, limit: u32 },
    #[error("M is {m}, but only {count} numbers are listed; lower M or list more numbers")]
    TooFewNumbers { m: i64, count: usize },
    #[error("copies must be from 1 to {POOL_LIMIT}, or unlimited, but it is {0}")]
    CopiesOutOfRange(u32),
    #[error("each number must be from 1 to {POOL_LIMIT}, but one is {0}")]
    NumberOutOfRange(u32),
    #[error("{0} is listed twice; list each number once, and use copies to repeat them all")]
    RepeatedNumber(u32),
    #[error("the list of numbers is empty; list at least one")]
    NoNumbers,
    #[error("there is no rule {0:?}; use reach or exact{hint}", hint = misere_hint(.0))]
    UnknownRule(String),
    #[error("{pick} is not in the pool; pick from {pool}")]
    NotInPool { pick: u32, pool: String },
    #[error("{0} has already been picked, and the pool has no more of it")]
    UsedUp(u32),
    #[error("{pick} was picked after the game had ended, with the total at {total} of {t}")]
    GameOver { pick: u32, total: u32, t: i64 },
    #[error("{pick} takes the total from {total} past {t}, which the exact rule forbids")]
    Overshoot { pick: u32, total: u32, t: i64 },
    #[error("with unlimited copies T must be at most {MAX_T}, but it is {0}")]
    TargetTooLarge(i64),
}

fn misere_hint(name: &str) -> &'static str {
    match name.to_lowercase().replace('è', "e").as_str() {
        "misere" => ". Misère play to T has the same winner as the exact rule to T-1",
        _ => "",
    }
}
