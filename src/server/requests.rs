//! Questions, as they come in a URL or a body.

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use utoipa::{
    IntoParams, PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use super::error::ApiError;
use crate::{
    game::{EndRule, Game, Measure, Position, Rules},
    lookup::{Want, copies_schema},
    text,
};

/// A position. Unknown fields are refused, since a misspelt `picked` would change the answer.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    /// The pool's size.
    #[schema(value_type = u32, minimum = 1, maximum = 1000, example = 10)]
    m: Whole,
    /// The target.
    #[schema(value_type = i64, example = 40)]
    t: Whole,
    /// The picks made so far, in order.
    #[schema(inline, value_type = Option<Vec<Number>>, example = json!([3, 7]))]
    picked: Option<Vec<Whole>>,
    #[schema(value_type = Option<EndRule>)]
    rule: Option<String>,
    #[schema(schema_with = copies_schema, required = false)]
    copies: Option<Value>,
    /// The pool is the first M of these, in place of 1 to M.
    #[schema(inline, value_type = Option<Vec<Number>>)]
    numbers: Option<Vec<Whole>>,
    #[schema(value_type = Option<Measure>)]
    measures: Option<String>,
}

/// The same fields as parameters of a URL, for the OpenAPI document.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "they are read as pairs, so that a list may be repeated")]
pub(super) struct Parameters {
    /// The picks made so far, in order
    #[param(inline, explode = false, nullable = false, example = json!([3, 7]))]
    picked: Option<Vec<Number>>,
    /// How the game ends. By default, as in `/v1/info`
    #[param(inline, nullable = false)]
    rule: Option<EndRule>,
    /// How many times each number is in the pool
    #[param(schema_with = copies_schema, required = false)]
    copies: Option<String>,
    /// The pool is the first M of these, in place of 1 to M
    #[param(inline, explode = false, nullable = false)]
    numbers: Option<Vec<Number>>,
    /// `outcome` may leave out the plies, `plies` insists on them, and `grundy` adds the Grundy value. By default plies come where they are cheap
    #[param(inline, nullable = false)]
    measures: Option<Measure>,
}

/// A number of a pool, for the OpenAPI document.
struct Number;

impl PartialSchema for Number {
    fn schema() -> RefOr<Schema> {
        let integer = ObjectBuilder::new().schema_type(Type::Integer);
        integer.minimum(Some(1)).maximum(Some(1000)).into()
    }
}

impl ToSchema for Number {}

/// An integer, also when written as `4.0`, which JSON Schema takes for one.
#[derive(Clone, Copy, Default)]
struct Whole(i64);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let whole = number.as_i64().map_or_else(|| text::whole_number(&number.to_string()), Ok);
        whole.map(Self).map_err(de::Error::custom)
    }
}

fn bad(name: &str) -> impl Fn(String) -> ApiError {
    move |problem| ApiError::BadRequest(format!("{name}: {problem}"))
}

impl Question {
    pub fn from_json(item: &[u8]) -> Result<Self, ApiError> {
        const FORM: &str = r#"a question is an object such as {"m":10,"t":40,"picked":[3,7]}"#;
        // serde would also take a list for the fields in order.
        if !item.starts_with(b"{") {
            return Err(ApiError::BadRequest(FORM.to_owned()));
        }
        serde_json::from_slice(item).map_err(|error| {
            let error = error.to_string();
            ApiError::BadRequest(format!(
                "{}; {FORM}",
                error.rsplit_once(" at line").map_or(&*error, |(cause, _)| cause)
            ))
        })
    }

    /// An empty parameter is as good as none.
    pub fn from_url(
        [m, t]: [String; 2],
        parameters: Vec<(String, String)>,
    ) -> Result<Self, ApiError> {
        let whole = |name, text: &str| text::whole_number(text).map(Whole).map_err(bad(name));
        let mut question = Self { m: whole("m", &m)?, t: whole("t", &t)?, ..Self::default() };
        for (name, value) in parameters {
            let list = || {
                text::number_list(&value)
                    .map(|list| list.into_iter().map(|it| Whole(it.into())))
                    .map_err(bad(&name))
            };
            let given = || Some(value.clone()).filter(|value| !value.is_empty());
            match name.as_str() {
                "picked" => question.picked.get_or_insert_default().extend(list()?),
                "numbers" => question.numbers.get_or_insert_default().extend(list()?),
                "rule" if question.rule.is_none() => question.rule = given(),
                "copies" if question.copies.is_none() => {
                    question.copies = given().map(Value::String)
                }
                "measures" if question.measures.is_none() => question.measures = given(),
                _ => {
                    let known = "the parameters are picked, rule, copies, numbers and measures";
                    return Err(ApiError::BadRequest(format!(
                        "{} is unknown or repeated; {known}",
                        text::quote(&name)
                    )));
                }
            }
        }
        Ok(question)
    }

    /// Under `rules`, with whatever the question changes.
    pub fn position(&self, rules: &Rules) -> Result<(Position, Want), ApiError> {
        let end = self.rule.as_deref().map(str::parse).transpose()?;
        let copies = self.copies.as_ref().map(|copies| {
            text::copies(&copies.as_str().map_or_else(|| copies.to_string(), str::to_owned))
        });
        let copies = copies.transpose().map_err(bad("copies"))?;
        let numbers = unsigned("numbers", self.numbers.as_deref())?;
        let rules = rules.clone().with_options(end, copies, &numbers)?;
        let measure = |name| {
            let problem = || format!("{} is not outcome, plies or grundy", text::quote(name));
            clap::ValueEnum::from_str(name, false).map_err(|_| bad("measures")(problem()))
        };
        let measures =
            self.measures.as_deref().map(|names| names.split(',').map(measure).collect());
        let want = measures.transpose()?.map_or(Want::default(), |all: Vec<_>| Want::of(&all));
        let game = Game::with_rules(self.m.0, self.t.0, rules)?;
        Ok((game.after(&unsigned("picked", self.picked.as_deref())?)?, want))
    }
}

fn unsigned(name: &str, list: Option<&[Whole]>) -> Result<Vec<u32>, ApiError> {
    let unsigned = |&Whole(number)| {
        u32::try_from(number).map_err(|_| bad(name)(format!("{number} is in no pool")))
    };
    list.unwrap_or_default().iter().map(unsigned).collect()
}
