//! A question as the service and the explorer's Worker get it.

use super::want::Want;
use crate::{
    game::{Measure, Position, Rules},
    text::{Field, Fields, quote},
};

/// The question that some named texts ask, under `rules` with whatever they change.
///
/// # Errors
///
/// In words. An unknown name is an error too, since a misspelt `picked` would change the answer.
pub fn question(
    pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    rules: &Rules,
) -> Result<(Position, Want), String> {
    const NAMES: [&str; 7] = ["m", "t", "picked", "rule", "copies", "numbers", "measures"];
    // A list may come as one text, or as one for each item.
    let mut texts: [String; NAMES.len()] = Default::default();
    for (name, text) in pairs {
        let at = NAMES.iter().position(|known| *known == name.as_ref()).ok_or_else(|| {
            format!("{} is unknown; a question has {}", quote(name.as_ref()), NAMES.join(", "))
        })?;
        if !texts[at].is_empty() && !text.as_ref().is_empty() {
            texts[at].push(';');
        }
        texts[at] += text.as_ref();
    }
    let [texts @ .., measures] = &texts;
    let mut fields = Fields::default();
    let kinds = [Field::M, Field::T, Field::Picked, Field::Rule, Field::Copies, Field::Numbers];
    kinds.into_iter().zip(texts).for_each(|(field, text)| fields.set(field, "", text));
    let measure = |name: &str| {
        name.parse()
            .map_err(|_| format!("measures: {} is not outcome, plies or grundy", quote(name)))
    };
    let measures: Vec<Measure> =
        measures.split_terminator([',', ';']).map(measure).collect::<Result<_, _>>()?;
    Ok((fields.position_over(rules)?, Want::of(&measures)))
}
