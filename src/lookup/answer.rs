use crate::game::{EndRule, Outcome, Player, Position, Rules};

/// All that is known about a position. Every value is from the view of the player to move.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "full", derive(serde::Serialize, utoipa::ToSchema))]
#[non_exhaustive]
pub struct Answer {
    /// How many different numbers the pool holds.
    pub m: u32,
    /// The target.
    pub t: i64,
    /// The picks so far, in order.
    pub picked: Vec<u32>,
    /// Their sum.
    pub total: u32,
    /// Whose turn it is.
    pub to_move: Player,
    /// Whether the player to move can force a win.
    pub can_win: bool,
    /// How the game ends under perfect play.
    pub outcome: Outcome,
    /// The picks still to come, when the winner hurries and the loser delays. None in a draw, or
    /// where a stored table does not tell.
    #[cfg_attr(feature = "full", schema(required))]
    pub plies: Option<u32>,
    /// The picks that win, ascending.
    pub winning_moves: Vec<u32>,
    /// Every legal pick, best first: the quickest win, then the slowest loss, ties to the smaller.
    pub moves: Vec<Move>,
    /// The rest of the game when both always take their first move. None from a stored table.
    #[cfg_attr(feature = "full", schema(required))]
    pub line: Option<Vec<u32>>,
    /// The rules, where they are not the standard ones.
    #[cfg_attr(feature = "full", serde(skip_serializing_if = "Option::is_none"))]
    pub rules: Option<Variant>,
}

/// A pick and where it leads, for the player who makes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "full", derive(serde::Serialize, utoipa::ToSchema))]
#[non_exhaustive]
pub struct Move {
    /// The number.
    pub pick: u32,
    /// How the game ends after it, under perfect play.
    pub outcome: Outcome,
    /// The picks still to come, this one included.
    #[cfg_attr(feature = "full", schema(required))]
    pub plies: Option<u32>,
}

/// Rules other than the standard ones.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "full", derive(serde::Serialize, utoipa::ToSchema))]
#[non_exhaustive]
pub struct Variant {
    /// How the game ends.
    pub rule: EndRule,
    /// How many times each number is in the pool.
    pub copies: u32,
    /// The numbers whose first M make the pool, if they are not 1 to M.
    #[cfg_attr(feature = "full", schema(required))]
    pub numbers: Option<Vec<u32>>,
}

/// Who wins and by which picks: cheaper to find than an [`Answer`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How the game ends for the player to move.
    pub outcome: Outcome,
    /// The picks that win, ascending.
    pub winning_moves: Vec<u32>,
}

impl Move {
    /// The pick that leaves the opponent a position with `plies` picks to go.
    pub(super) fn leaving(pick: u32, plies: u8) -> Self {
        // The winner makes the last pick.
        let outcome = Outcome::decided(plies.is_multiple_of(2));
        Self { pick, outcome, plies: Some(u32::from(plies) + 1) }
    }

    /// Lowest for the best move.
    pub(super) fn rank(&self) -> (u32, u32) {
        let plies = self.plies.unwrap_or(0);
        (if self.outcome == Outcome::Win { plies } else { u32::MAX - plies }, self.pick)
    }
}

impl Verdict {
    /// From the legal moves, ascending.
    pub(super) fn new(position: &Position, moves: &[Move]) -> Self {
        let winning = moves.iter().filter(|step| step.outcome == Outcome::Win);
        let winning_moves: Vec<u32> = winning.map(|step| step.pick).collect();
        Self { outcome: position.outcome(!winning_moves.is_empty()), winning_moves }
    }
}

impl Answer {
    /// From the legal moves, ascending.
    pub(super) fn new(position: &Position, mut moves: Vec<Move>, line: Option<Vec<u32>>) -> Self {
        let Verdict { outcome, winning_moves } = Verdict::new(position, &moves);
        moves.sort_unstable_by_key(Move::rank);
        let game = position.game();
        Self {
            m: game.m(),
            t: game.t(),
            picked: position.picked().to_vec(),
            total: position.total(),
            to_move: position.to_move(),
            can_win: outcome == Outcome::Win,
            outcome,
            plies: moves.first().map_or((outcome != Outcome::Draw).then_some(0), |best| best.plies),
            winning_moves,
            moves,
            line,
            rules: Variant::of(game.rules()),
        }
    }
}

impl Variant {
    fn of(rules: &Rules) -> Option<Self> {
        let numbers = rules.numbers().map(<[u32]>::to_vec);
        (!rules.is_standard()).then(|| Self { rule: rules.end(), copies: rules.copies(), numbers })
    }
}
