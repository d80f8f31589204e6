//! A position of the reduced game, which `docs/method.md` describes: a pick must fit in the room,
//! and a player with no such pick loses.

use super::set::Set;

/// A horizon that no game reaches.
pub(super) const NO_HORIZON: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct Node<const WORDS: usize> {
    /// The numbers that fit in the room. One that does not fit now never will, and forgetting it
    /// lets many more positions meet in the memo.
    pub numbers: Set<WORDS>,
    /// The same numbers, counted from the last bit down. It may still have some that do not fit.
    reversed: Set<WORDS>,
    pub room: u32,
    /// How many more picks the game may take. After those, a player who can still move has won.
    pub horizon: u8,
}

impl<const WORDS: usize> Node<WORDS> {
    const LAST_BIT: u32 = Set::<WORDS>::BITS - 1;

    /// Makes the position of some ascending numbers, in which the copies of each count as one.
    pub fn new(numbers: &[u32], room: u32) -> Self {
        let fitting = || {
            let different = numbers.chunk_by(PartialEq::eq).map(|copies| copies[0]);
            different.take_while(|&number| number <= room)
        };
        Self {
            numbers: fitting().fold(Set::EMPTY, Set::toggled),
            reversed: fitting().map(|it| Self::LAST_BIT - it).fold(Set::EMPTY, Set::toggled),
            room,
            horizon: NO_HORIZON,
        }
    }

    #[inline(always)]
    pub fn after(mut self, pick: u32, is_last_copy: bool) -> Self {
        if is_last_copy {
            self.numbers = self.numbers.toggled(pick);
            self.reversed = self.reversed.toggled(Self::LAST_BIT - pick);
        }
        self.room -= pick;
        self.numbers = self.numbers.up_to(self.room);
        self.horizon -= u8::from(self.horizon != NO_HORIZON);
        self
    }

    /// The same position in one word, for a room below 64.
    #[inline(always)]
    pub fn narrowed(self) -> Node<1> {
        let (numbers, reversed) = (Set([self.numbers.0[0]]), Set([self.reversed.0[WORDS - 1]]));
        Node { numbers, reversed, room: self.room, horizon: self.horizon }
    }

    /// Whether the player to move wins, where that takes no look at any reply.
    #[inline(always)]
    pub fn at_a_glance(&self) -> Option<bool> {
        match self.numbers.largest().zip(self.numbers.smallest()) {
            None => Some(false),
            Some((largest, smallest)) => {
                (self.horizon == 0 || self.room - largest < smallest).then_some(true)
            }
        }
    }

    /// Every pick but those that lose at once, to a reply that fills the room.
    #[inline(always)]
    pub fn hopeful_picks(&self) -> Set<WORDS> {
        let mut answered = self.reversed.lowered(Self::LAST_BIT as i32 - self.room as i32);
        // Half the room cannot answer itself.
        if self.room.is_multiple_of(2) && answered.has(self.room / 2) {
            answered = answered.toggled(self.room / 2);
        }
        self.numbers.without(answered)
    }
}
