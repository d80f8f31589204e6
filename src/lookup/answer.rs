use crate::{
    game::{EndRule, Outcome, Player, Position, Rules},
    laws::Ruling,
};

/// All that is known about a position. Every value is from the view of the player to move.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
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
    /// where they were not worked out.
    #[cfg_attr(feature = "full", schema(required))]
    pub plies: Option<u32>,
    /// The picks that win, ascending.
    pub winning_moves: Vec<u32>,
    /// Every legal pick, best first: the quickest win, then the slowest loss, ties to the smaller.
    pub moves: Vec<Move>,
    /// The rest of the game when both always take their first move. None where the moves have
    /// no plies.
    #[cfg_attr(feature = "full", schema(required))]
    pub line: Option<Vec<u32>>,
    /// The rules, where they are not the standard ones.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub rules: Option<Variant>,
    /// Where the answer came from.
    pub source: Source,
    /// The name of a proved law that covers the position, whatever the source.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub law: Option<&'static str>,
    /// False where only some picks' outcomes are known. The lists then hold only those.
    pub complete: bool,
    /// The Sprague-Grundy value, if it was asked for. A draw has none, and nor has a target of 0.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub grundy: Option<Option<u32>>,
}

/// Where an answer came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
pub enum Source {
    /// A draw, a finished game, or a win in one pick.
    Rules,
    /// The built-in frontier, a stored grid, or a table of every position of a small pool.
    Table,
    /// The memoised search, or a count of every position where they are few.
    Search,
    /// The walk over every set of the numbers left.
    Solver,
    /// A proved law.
    Law,
}

impl Source {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Table => "table",
            Self::Search => "search",
            Self::Solver => "solver",
            Self::Law => "law",
        }
    }
}

/// What one source has found.
#[derive(Debug, Clone)]
pub(super) struct Evaluation {
    pub source: Source,
    /// The legal moves that are known, ascending.
    pub moves: Vec<Move>,
    pub complete: bool,
    /// Where the moves do not tell.
    pub plies: Option<u32>,
    pub line: Option<Vec<u32>>,
    pub grundy: Option<Option<u32>>,
}

impl Evaluation {
    pub(super) fn new(source: Source, moves: Vec<Move>) -> Self {
        Self { source, moves, complete: true, plies: None, line: None, grundy: None }
    }
}

/// A pick and where it leads, for the player who makes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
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
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
pub struct Variant {
    /// How the game ends.
    pub rule: EndRule,
    /// How many times each number is in the pool. `u32::MAX` is without limit.
    #[cfg_attr(feature = "serde", serde(serialize_with = "count_or_word"))]
    #[cfg_attr(feature = "full", schema(schema_with = copies_schema))]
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
    /// False where other picks may win too.
    pub complete: bool,
    /// The picks still to come, if they were asked for. None in a draw.
    pub plies: Option<u32>,
    /// The Sprague-Grundy value, if it was asked for and is defined.
    pub grundy: Option<u32>,
}

impl Move {
    pub(super) fn decided(pick: u32, wins: bool) -> Self {
        Self { pick, outcome: Outcome::decided(wins), plies: None }
    }

    /// The pick that leaves the opponent a position with `plies` picks to go.
    pub(super) fn leaving(pick: u32, plies: u32) -> Self {
        // The winner makes the last pick.
        let outcome = Outcome::decided(plies.is_multiple_of(2));
        Self { pick, outcome, plies: Some(plies + 1) }
    }

    /// Lowest for the best move.
    pub(super) fn rank(&self) -> (u32, u32) {
        let plies = self.plies.unwrap_or(0);
        (if self.outcome == Outcome::Win { plies } else { u32::MAX - plies }, self.pick)
    }
}

impl Verdict {
    pub(super) fn new(position: &Position, evaluation: &Evaluation) -> Self {
        let winning = evaluation.moves.iter().filter(|step| step.outcome == Outcome::Win);
        let winning_moves: Vec<u32> = winning.map(|step| step.pick).collect();
        let outcome = position.outcome(!winning_moves.is_empty());
        let best = evaluation.moves.iter().min_by_key(|step| step.rank());
        let plies = best.map_or((outcome != Outcome::Draw).then_some(0), |best| best.plies);
        Self {
            outcome,
            winning_moves,
            complete: evaluation.complete,
            plies: evaluation.plies.or(plies),
            grundy: evaluation.grundy.flatten(),
        }
    }
}

impl Answer {
    pub(super) fn new(position: &Position, evaluation: Evaluation) -> Self {
        let Verdict { outcome, winning_moves, complete, plies, .. } =
            Verdict::new(position, &evaluation);
        let Evaluation { source, mut moves, line, grundy, .. } = evaluation;
        let ruling = position
            .lawful_board()
            .and_then(|it| Ruling::among(&it, winning_moves.iter().copied()));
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
            plies,
            winning_moves,
            moves,
            line,
            rules: Variant::of(game.rules()),
            source,
            law: ruling.map(|ruling| ruling.law.name),
            complete,
            grundy,
        }
    }

    /// How the winner plays by the answer's law, in a sentence. Only under the standard rules.
    pub fn strategy(&self, position: &Position) -> Option<String> {
        let board = position.lawful_board()?;
        Ruling::among(&board, self.winning_moves.iter().copied())?.strategy(&board)
    }
}

impl Variant {
    /// `None` for the standard rules.
    pub(crate) fn of(rules: &Rules) -> Option<Self> {
        (!rules.is_standard()).then(|| Self::spelling(rules))
    }

    pub(crate) fn spelling(rules: &Rules) -> Self {
        Self {
            rule: rules.end(),
            copies: rules.copies(),
            numbers: rules.numbers().map(<[u32]>::to_vec),
        }
    }
}

#[cfg(feature = "serde")]
fn count_or_word<S: serde::Serializer>(&copies: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    match crate::game::Copies(copies) {
        unlimited @ crate::game::Copies::UNLIMITED => serializer.collect_str(&unlimited),
        _ => serializer.serialize_u32(copies),
    }
}

#[cfg(feature = "full")]
pub(crate) fn copies_schema() -> utoipa::openapi::Schema {
    use utoipa::openapi::{ObjectBuilder, OneOfBuilder, Type};

    let count = ObjectBuilder::new()
        .schema_type(Type::Integer)
        .minimum(Some(1))
        .maximum(Some(crate::game::POOL_LIMIT));
    let word = ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["unlimited"]));
    let either = OneOfBuilder::new().item(count).item(word);
    either.description(Some("How many times each number is in the pool.")).into()
}
