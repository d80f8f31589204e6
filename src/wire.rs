//! The light library's types as flags and as JSON, so that their own modules know of neither.

use clap::{ValueEnum, builder::PossibleValue};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, OneOfBuilder, RefOr, Schema, Type},
};

use crate::{
    game::{Copies, EndRule, Outcome, POOL_LIMIT, Player},
    lookup::{Answer, Move, Source, Variant},
    solver::Measure,
};

/// Gives each type the JSON and the schema of its form. serde checks that their fields agree.
macro_rules! take_forms {
    ($($type:ident as $form:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $form::serialize(self, serializer)
            }
        }

        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                $form::schema()
            }
        }

        impl ToSchema for $type {
            fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
                $form::schemas(schemas);
            }
        }
    )*};
}

take_forms!(
    Answer as AnswerForm,
    Move as MoveForm,
    Variant as VariantForm,
    Source as SourceForm,
    Outcome as OutcomeForm,
    Player as PlayerForm,
    EndRule as EndRuleForm
);

/// All that is known about a position. Every value is from the view of the player to move.
#[derive(Serialize, ToSchema)]
#[serde(remote = "Answer", rename = "Answer")]
struct AnswerForm {
    /// How many different numbers the pool holds.
    m: u32,
    /// The target.
    t: i64,
    /// The picks so far, in order.
    picked: Vec<u32>,
    /// Their sum.
    total: u32,
    to_move: Player,
    /// Whether the player to move can force a win.
    can_win: bool,
    outcome: Outcome,
    /// The picks still to come under perfect play. Null in a draw, or where not worked out.
    #[schema(required)]
    plies: Option<u32>,
    /// The picks that win, ascending.
    winning_moves: Vec<u32>,
    /// The legal picks: the quickest win first, then the slowest loss, and ties to the smaller.
    moves: Vec<Move>,
    /// The rest of the game when both always take their first move. Null without plies.
    #[schema(required)]
    line: Option<Vec<u32>>,
    /// Only under other rules than the standard ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Variant>,
    source: Source,
    /// The name of a proved law that covers the position, if any does.
    #[serde(skip_serializing_if = "Option::is_none")]
    law: Option<&'static str>,
    /// False where only some picks' outcomes are known. The lists then hold only those.
    complete: bool,
}

/// A pick and where it leads, for the player who makes it.
#[derive(Serialize, ToSchema)]
#[serde(remote = "Move", rename = "Move")]
struct MoveForm {
    pick: u32,
    outcome: Outcome,
    /// The picks still to come, this one included.
    #[schema(required)]
    plies: Option<u32>,
}

/// Rules other than the standard ones.
#[derive(Serialize, ToSchema)]
#[serde(remote = "Variant", rename = "Variant")]
struct VariantForm {
    rule: EndRule,
    #[serde(serialize_with = "serialize_copies")]
    #[schema(schema_with = copies_schema)]
    copies: u32,
    /// The numbers whose first M make the pool, if they are not 1 to M.
    #[schema(required)]
    numbers: Option<Vec<u32>>,
}

/// Where an answer came from.
#[derive(Serialize, ToSchema)]
#[serde(remote = "Source", rename = "Source", rename_all = "lowercase")]
enum SourceForm {
    Rules,
    Table,
    Search,
    Solver,
    Law,
}

/// How the game ends under perfect play. In a draw, the pool falls short of the target.
#[derive(Serialize, ToSchema)]
#[serde(remote = "Outcome", rename = "Outcome", rename_all = "lowercase")]
enum OutcomeForm {
    Win,
    Loss,
    Draw,
}

/// One of the two players.
#[derive(Serialize, ToSchema)]
#[serde(remote = "Player", rename = "Player", rename_all = "lowercase")]
enum PlayerForm {
    First,
    Second,
}

/// Under reach, whoever brings the total to the target or more wins. Under exact, no pick may pass
/// the target, and a player with no legal pick loses.
#[derive(Serialize, ToSchema)]
#[serde(remote = "EndRule", rename = "EndRule", rename_all = "lowercase")]
enum EndRuleForm {
    Reach,
    Exact,
}

fn serialize_copies<S: Serializer>(&copies: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    match Copies(copies) {
        Copies::UNLIMITED => serializer.collect_str(&Copies::UNLIMITED),
        _ => serializer.serialize_u32(copies),
    }
}

pub(crate) fn copies_schema() -> Schema {
    let count =
        ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1)).maximum(Some(POOL_LIMIT));
    let word = ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["unlimited"]));
    let either = OneOfBuilder::new().item(count).item(word);
    either.description(Some("How many times each number is in the pool.")).into()
}

impl ValueEnum for Measure {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Outcome, Self::Plies, Self::Grundy]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        // A new measure belongs in the list above too.
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Outcome => "Who wins",
            Self::Plies => "How many picks the game lasts",
            Self::Grundy => "The Sprague-Grundy value",
        }))
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("Measure", *self as u32, self.name())
    }
}

impl<'de> Deserialize<'de> for Measure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_str(&String::deserialize(deserializer)?, false).map_err(de::Error::custom)
    }
}
