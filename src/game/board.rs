use super::EndRule;

/// All that matters of a position to the rest of its game.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    /// The numbers left, copies included, ascending.
    pub numbers: Vec<u32>,
    /// How far the total is short of the target.
    pub gap: i64,
    pub end: EndRule,
}

impl Board {
    /// The start of a game with the numbers 1 to `m`.
    #[cfg(test)]
    pub fn start(m: u32, t: u32, end: EndRule) -> Self {
        Self { numbers: (1..=m).collect(), gap: t.into(), end }
    }

    /// The different numbers that may be picked, ascending.
    pub fn picks(&self) -> impl DoubleEndedIterator<Item = u32> + '_ {
        let different = self.numbers.chunk_by(PartialEq::eq).map(|copies| copies[0]);
        different.filter(|&pick| self.end.allows(pick, self.gap))
    }

    /// Takes the highest copy of a number that is on the board.
    pub fn play(&mut self, pick: u32) {
        let after = self.numbers.partition_point(|&number| number <= pick);
        assert_eq!(self.numbers.remove(after - 1), pick);
        self.gap -= i64::from(pick);
    }

    pub fn after(&self, pick: u32) -> Self {
        let mut after = self.clone();
        after.play(pick);
        after
    }

    /// Drops the numbers that can never be picked: one that overshoots now always will.
    pub fn trimmed(mut self) -> Self {
        self.numbers.retain(|&number| self.end.allows(number, self.gap));
        self
    }

    /// A board that plays alike, with all its large numbers as copies of one.
    pub fn merged(&self) -> Self {
        let mut numbers = self.numbers.clone();
        merge_large_numbers(&mut numbers, self.end.floor(self.slack()));
        Self { gap: i64::from(numbers.iter().sum::<u32>() - self.slack()), numbers, end: self.end }
    }

    /// The smallest board of this one's slack that has the numbers of both.
    pub fn united_with(mut self, other: &Self) -> Self {
        let mut at = 0;
        for &number in &other.numbers {
            at += self.numbers[at..].iter().take_while(|&&own| own < number).count();
            if self.numbers.get(at) != Some(&number) {
                self.numbers.insert(at, number);
                self.gap += i64::from(number);
            }
            at += 1;
        }
        self
    }

    /// Whether each number has enough copies to fill the gap.
    pub fn is_endless(&self) -> bool {
        let fills = |copies: &[u32]| i64::from(copies[0]) * copies.len() as i64 >= self.gap;
        self.numbers.chunk_by(PartialEq::eq).all(fills)
    }

    /// What the numbers left add up to beyond the gap. If they fall short, all of them get picked.
    pub fn slack(&self) -> u32 {
        let sum: i64 = self.numbers.iter().copied().map(i64::from).sum();
        (sum - self.gap).clamp(0, sum) as u32
    }

    /// How many picks the longest game takes, in which each is the smallest number left.
    pub fn most_picks(&self) -> usize {
        let mut gap = self.gap;
        let is_picked = |&&number: &&u32| {
            let goes_on = gap > 0;
            gap -= i64::from(number);
            goes_on
        };
        self.numbers.iter().take_while(is_picked).count()
    }

    pub fn largest(&self) -> i64 {
        self.numbers.last().map_or(0, |&largest| largest.into())
    }
}

/// Makes the ascending numbers from `floor` up copies of the least of them. Any one of those keeps
/// the sum at the floor or above, so it does not matter which.
pub(crate) fn merge_large_numbers(numbers: &mut [u32], floor: u32) {
    let first_large = numbers.partition_point(|&number| number < floor);
    if let Some(&least) = numbers.get(first_large) {
        numbers[first_large..].fill(least);
    }
}
