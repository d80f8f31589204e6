//! The light library's types as flags and as JSON, so that their own modules know of neither.

use clap::{ValueEnum, builder::PossibleValue};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::solver::Measure;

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
