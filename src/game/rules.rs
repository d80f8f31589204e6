use std::{fmt, str::FromStr, sync::Arc};

use super::{Board, GameError, POOL_LIMIT, comma_list};

/// How a game ends: when the total reaches the target, or when no pick fits within it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
pub enum EndRule {
    /// Whoever brings the total to the target or more wins.
    #[default]
    Reach,
    /// No pick may take the total past the target, and a player with no legal pick loses.
    Exact,
}

impl EndRule {
    /// Whether `pick` may be added to a total that is `remaining` short of the target.
    pub(crate) fn allows(self, pick: u32, remaining: i64) -> bool {
        match self {
            Self::Reach => remaining > 0,
            Self::Exact => i64::from(pick) <= remaining,
        }
    }

    /// The least that the numbers left add up to, after any pick that lets the game go on.
    pub(crate) fn floor(self, slack: u32) -> u32 {
        match self {
            Self::Reach => slack + 1,
            Self::Exact => slack,
        }
    }

    /// Whether a target of 0 is a win for the first player, who has no pick to make.
    pub(crate) fn wins_without_a_pick(self) -> bool {
        self == Self::Reach
    }

    /// Whether random play is a random order of the pool, so that `random_win` is defined.
    pub(crate) fn has_random_play(self) -> bool {
        self == Self::Reach
    }

    /// Whether a game can end short of its target, with no legal pick left.
    pub fn can_end_short(self) -> bool {
        self == Self::Exact
    }
}

impl FromStr for EndRule {
    type Err = GameError;

    fn from_str(name: &str) -> Result<Self, GameError> {
        match name.to_ascii_lowercase().as_str() {
            "reach" => Ok(Self::Reach),
            "exact" => Ok(Self::Exact),
            _ => Err(GameError::UnknownRule(name.to_owned())),
        }
    }
}

/// A count of copies, as people write it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Copies(pub u32);

impl Copies {
    pub const UNLIMITED: Self = Self(u32::MAX);
}

impl fmt::Display for Copies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::UNLIMITED { f.pad("unlimited") } else { self.0.fmt(f) }
    }
}

/// What the pool holds and how the game ends. The default is the standard game.
///
/// ```
/// use can_i_win::{EndRule, Game, Rules};
///
/// let rules = Rules::default().with_copies(4)?.with_end(EndRule::Exact);
/// let twenty_two = Game::with_rules(4, 22, rules)?;
/// assert_eq!(can_i_win::solve(&twenty_two.start())?.winning_moves, [1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rules {
    end: EndRule,
    copies: u32,
    numbers: Option<Arc<[u32]>>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { end: EndRule::Reach, copies: 1, numbers: None }
    }
}

impl Rules {
    /// Ends the game by `end`.
    #[must_use]
    pub fn with_end(self, end: EndRule) -> Self {
        Self { end, ..self }
    }

    /// Puts each number in the pool `copies` times.
    ///
    /// # Errors
    ///
    /// Unless `copies` is from 1 to 1,000.
    pub fn with_copies(self, copies: u32) -> Result<Self, GameError> {
        if !(1..=POOL_LIMIT).contains(&copies) {
            return Err(GameError::CopiesOutOfRange(copies));
        }
        Ok(Self { copies, ..self })
    }

    /// Lets every number be picked again and again, as in the "100 game".
    #[must_use]
    pub fn with_unlimited_copies(self) -> Self {
        Self { copies: Copies::UNLIMITED.0, ..self }
    }

    /// These rules with each option that is given, as the flags, fields and keywords of the fronts
    /// have them. `u32::MAX` copies are unlimited, and an empty list of numbers changes nothing.
    #[cfg(any(test, feature = "csv"))]
    pub(crate) fn with_options(
        self,
        end: Option<EndRule>,
        copies: Option<u32>,
        numbers: &[u32],
    ) -> Result<Self, GameError> {
        let rules = Self { end: end.unwrap_or(self.end), ..self };
        let rules = match copies.map(Copies) {
            None => rules,
            Some(Copies::UNLIMITED) => rules.with_unlimited_copies(),
            Some(Copies(count)) => rules.with_copies(count)?,
        };
        if numbers.is_empty() { Ok(rules) } else { rules.with_numbers(numbers) }
    }

    /// Makes the pool of size M the first M of `numbers`, in place of 1 to M.
    ///
    /// # Errors
    ///
    /// If there are none, or one is repeated or is not from 1 to 1,000.
    pub fn with_numbers(self, numbers: &[u32]) -> Result<Self, GameError> {
        if numbers.is_empty() {
            return Err(GameError::NoNumbers);
        }
        for (index, &number) in numbers.iter().enumerate() {
            if !(1..=POOL_LIMIT).contains(&number) {
                return Err(GameError::NumberOutOfRange(number));
            }
            if numbers[..index].contains(&number) {
                return Err(GameError::RepeatedNumber(number));
            }
        }
        Ok(Self { numbers: Some(numbers.into()), ..self })
    }

    /// How the game ends.
    pub fn end(&self) -> EndRule {
        self.end
    }

    /// How many times each number is in the pool. `u32::MAX` is without limit.
    pub fn copies(&self) -> u32 {
        self.copies
    }

    /// The chosen numbers, or `None` for 1 to M.
    pub fn numbers(&self) -> Option<&[u32]> {
        self.numbers.as_deref()
    }

    /// Whether these are the rules of the standard game.
    pub fn is_standard(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the pool is 1 to M, once each. The laws and the built-in table serve both end rules.
    pub(crate) fn has_laws(&self) -> bool {
        self.copies == 1 && self.numbers.is_none()
    }

    pub(crate) fn has_unlimited_copies(&self) -> bool {
        self.copies == Copies::UNLIMITED.0
    }

    pub(crate) fn check_size(&self, m: i64) -> Result<u32, GameError> {
        let limit = POOL_LIMIT / if self.has_unlimited_copies() { 1 } else { self.copies };
        match (u32::try_from(m), self.numbers()) {
            (Ok(size), Some(numbers)) if size as usize > numbers.len() => {
                Err(GameError::TooFewNumbers { m, count: numbers.len() })
            }
            (Ok(size), _) if (1..=limit).contains(&size) => Ok(size),
            _ => Err(GameError::SizeOutOfRange { m, limit }),
        }
    }

    /// The different numbers of the pool of size `m`, as listed.
    pub(crate) fn distinct(&self, m: u32) -> impl Iterator<Item = u32> + '_ {
        (0..m).map(|index| self.numbers().map_or(index + 1, |numbers| numbers[index as usize]))
    }

    /// The different numbers that may open a game, as listed.
    pub(crate) fn first_picks(&self, m: u32, t: u32) -> impl Iterator<Item = u32> + '_ {
        self.distinct(m).filter(move |&pick| self.end.allows(pick, t.into()))
    }

    /// The pool of size `m`, copies side by side. Each smaller pool is a prefix of it.
    pub(crate) fn pool(&self, m: u32) -> Vec<u32> {
        assert!(m == 0 || !self.has_unlimited_copies());
        let copies = self.copies as usize;
        let mut pool = Vec::with_capacity(m as usize * copies);
        self.distinct(m).for_each(|number| pool.extend(std::iter::repeat_n(number, copies)));
        pool
    }

    /// The board before the first pick.
    pub(crate) fn start(&self, m: u32, t: u32) -> Board {
        let mut numbers = self.pool(m);
        numbers.sort_unstable();
        Board { numbers, gap: t.into(), end: self.end }
    }

    pub(crate) fn sum(&self, m: u32) -> u32 {
        let once =
            self.numbers().map_or(m * (m + 1) / 2, |numbers| numbers[..m as usize].iter().sum());
        once.saturating_mul(self.copies)
    }

    pub(crate) fn describe_pool(&self, m: u32) -> String {
        match self.numbers() {
            Some(numbers) => comma_list(&numbers[..m as usize]),
            None => format!("1 to {m}"),
        }
    }

    /// Each way in which they are not the standard rules, as a name and a value.
    pub(crate) fn differences(&self) -> Vec<String> {
        let end = (self.end != EndRule::default()).then(|| format!("rule {}", self.end));
        let copies = (self.copies > 1).then(|| format!("copies {}", Copies(self.copies)));
        let numbers = self.numbers().map(|numbers| format!("numbers {}", comma_list(numbers)));
        [end, copies, numbers].into_iter().flatten().collect()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_standard() {
            return f.write_str("the standard rules");
        }
        f.write_str(&self.differences().join(", "))
    }
}
