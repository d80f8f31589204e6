//! A question as the service and the explorer's Worker get it.

use super::want::Want;
use crate::{
    game::{Measure, Position, Rules},
    input::text::{self, Field, Fields, quote},
};

/// What holds for a question that does not say otherwise.
#[derive(Debug, Clone, Default)]
pub struct Defaults {
    pub(crate) rules: Rules,
    pub(crate) want: Want,
}

impl Defaults {
    /// The question that some named texts ask.
    ///
    /// # Errors
    ///
    /// In words. An unknown name is an error too, since a misspelt `picked` would change the answer.
    pub fn question(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<(Position, Want), String> {
        let names = ["m", "t", "picked", "rule", "copies", "numbers", "measures"];
        let [texts @ .., measures] = &by_name(pairs, names, "a question")?;
        let mut fields = Fields::default();
        let kinds = [Field::M, Field::T, Field::Picked, Field::Rule, Field::Copies, Field::Numbers];
        kinds.into_iter().zip(texts).for_each(|(field, text)| fields.set(field, "", text));
        Ok((fields.position_over(&self.rules)?, self.want_of(measures)?))
    }

    /// These defaults, with whatever some named texts change.
    pub fn changed_by(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, String> {
        let names = ["rule", "copies", "numbers", "measures"];
        let [end, copies, numbers, measures] = &by_name(pairs, names, "this route")?;
        Ok(Self {
            rules: text::rules(&self.rules, [end, copies, numbers])?,
            want: self.want_of(measures)?,
        })
    }

    fn want_of(&self, measures: &str) -> Result<Want, String> {
        let measure = |name: &str| {
            name.parse()
                .map_err(|_| format!("measures: {} is not outcome, plies or grundy", quote(name)))
        };
        let measures: Vec<Measure> =
            measures.split_terminator([',', ';']).map(measure).collect::<Result<_, _>>()?;
        Ok(if measures.is_empty() { self.want } else { Want::of(&measures) })
    }
}

/// The text for each name. A list may come as one text, or as one for each item.
fn by_name<const N: usize>(
    pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    names: [&str; N],
    owner: &str,
) -> Result<[String; N], String> {
    let mut texts = [const { String::new() }; N];
    for (name, text) in pairs {
        let at = names.iter().position(|known| *known == name.as_ref()).ok_or_else(|| {
            format!("{} is unknown; {owner} has {}", quote(name.as_ref()), names.join(", "))
        })?;
        if !texts[at].is_empty() && !text.as_ref().is_empty() {
            texts[at].push(';');
        }
        texts[at] += text.as_ref();
    }
    Ok(texts)
}
