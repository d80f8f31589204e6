use super::want::Form;
use crate::{
    game::{EndRule, Outcome, Player, Position, Rules, Value},
    solvers::laws::Ruling,
    table::{Column, Datum},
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
pub enum Source {
    /// A draw, a finished game, or a win in one pick.
    Rules,
    /// A built-in table, the book, a stored grid, or a table of every position of a small pool.
    Table,
    /// The search of a short game, or a count of every position where they are few.
    Search,
    /// The walk over every set of the numbers left.
    Solver,
    /// A proved law.
    Law,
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

    /// The pick that leaves the opponent a position of this value.
    pub(super) fn to(pick: u32, value: Value) -> Self {
        match value {
            Value::Plies(plies) => Self::leaving(pick, plies.into()),
            Value::Outcome { .. } | Value::Grundy(_) => Self::decided(pick, !value.wins()),
        }
    }

    /// A key that sorts the best move first.
    pub(super) fn rank(&self) -> (u32, u32) {
        let plies = self.plies.unwrap_or(0);
        (if self.outcome == Outcome::Win { plies } else { u32::MAX - plies }, self.pick)
    }
}

impl Answer {
    /// Makes an answer from the moves that a source has valued, which come in ascending order.
    pub(super) fn new(position: &Position, source: Source, moves: Vec<Move>) -> Self {
        let winning = moves.iter().filter(|step| step.outcome == Outcome::Win);
        let winning_moves: Vec<u32> = winning.map(|step| step.pick).collect();
        let outcome = position.outcome(!winning_moves.is_empty());
        let best = moves.iter().min_by_key(|step| step.rank());
        let game = position.game();
        Self {
            m: game.m(),
            t: game.t(),
            picked: position.picked().to_vec(),
            total: position.total(),
            to_move: position.to_move(),
            can_win: outcome == Outcome::Win,
            outcome,
            plies: best.map_or((outcome != Outcome::Draw).then_some(0), |best| best.plies),
            winning_moves,
            moves,
            line: None,
            rules: Variant::of(game.rules()),
            source,
            law: None,
            complete: true,
            grundy: None,
        }
    }

    /// Finishes the fields that will be read, and frees the others.
    pub(super) fn in_form(mut self, form: Form, position: &Position) -> Self {
        match form {
            Form::Columns => self.moves = Vec::new(),
            Form::Whole => {
                self.moves.sort_unstable_by_key(Move::rank);
                let winning = self.winning_moves.iter().copied();
                let ruling = position.lawful_board().and_then(|it| Ruling::among(&it, winning));
                self.law = ruling.map(|ruling| ruling.law.name);
            }
        }
        self
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let lists = [&self.picked, &self.winning_moves].into_iter().chain(&self.line);
        let numbers: usize = lists.map(Vec::capacity).sum();
        2 * size_of::<Self>()
            + size_of::<u32>() * numbers
            + size_of::<Move>() * self.moves.capacity()
    }

    /// A bound on the bytes of a position's answer as JSON.
    #[cfg(feature = "full")]
    pub(crate) fn most_json_bytes(position: &Position) -> usize {
        300 + 50 * position.game().m() as usize
            + 5 * (position.picked().len() + position.most_picks_left())
    }

    /// What a column shows of a question, and of its answer if it has one.
    #[doc(hidden)]
    pub fn datum<'a>(
        answer: Option<&'a Self>,
        position: &'a Position,
        column: Column,
    ) -> Datum<'a> {
        let game = position.game();
        match (column, answer) {
            (Column::M, _) => Some(game.m()).into(),
            (Column::T, _) => Datum::Integer(game.t()),
            (Column::Picked, _) => Datum::List(position.picked()),
            (Column::CanWin, Some(answer)) => Datum::Truth(answer.can_win),
            (Column::Outcome, Some(answer)) => Datum::Word(answer.outcome.into()),
            (Column::WinningMoves, Some(answer)) => Datum::List(&answer.winning_moves),
            (Column::Plies, Some(answer)) => answer.plies.into(),
            (Column::Grundy, Some(answer)) => answer.grundy.flatten().into(),
            (Column::Complete, Some(answer)) => Datum::Truth(answer.complete),
            _ => column.of_rules(game.rules()),
        }
    }
}

impl Variant {
    /// Spells out any rules but the standard ones.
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
