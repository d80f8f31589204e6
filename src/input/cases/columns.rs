//! The option `--columns`.

use crate::input::text::{Field, plain_name, quote};

/// What a user says each column or key is, as in `m=POOL,t=GOAL,expected`. No other is looked at.
#[derive(Debug, Clone)]
pub(crate) struct ChosenColumns(pub Vec<(Field, String)>);

impl ChosenColumns {
    pub fn field(&self, name: &str) -> Option<Field> {
        let plain = plain_name(name);
        let is_it = |own: &str| own == name || !plain.is_empty() && plain_name(own) == plain;
        self.0.iter().find(|(_, own)| is_it(own)).map(|&(field, _)| field)
    }
}

impl std::str::FromStr for ChosenColumns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut columns = Self(Vec::new());
        for item in text.split(',') {
            let (ours, theirs) = item.split_once('=').unwrap_or((item, item));
            let field = Field::named(ours).filter(|&field| field != Field::Doubtful);
            let known =
                "m, t, expected, picked, rule, copies, numbers, winning_moves, plies or grundy";
            let field = field.ok_or_else(|| format!("{} is not {known}", quote(ours)))?;
            if columns.field(theirs.trim()).is_some() {
                return Err(format!("{} is named twice; give it one meaning", quote(theirs)));
            }
            columns.0.push((field, theirs.trim().to_owned()));
        }
        match Field::name_a_game(|field| columns.0.iter().any(|it| it.0 == field)) {
            true => Ok(columns),
            false => Err("it must have m and t, as in m=POOL,t=GOAL".to_owned()),
        }
    }
}
