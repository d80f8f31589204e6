//! Python's arguments as the library's values.

use std::{error::Error, fmt::Display, io};

use can_i_win::{Game, Measure, Rules, internal::FileError};
use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
};
use serde::de::{DeserializeOwned, value::StrDeserializer};

pub fn bad_input(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}

/// The `OSError` of its cause.
pub fn file_error(error: FileError) -> PyErr {
    let cause = error.source().and_then(|it| it.downcast_ref::<io::Error>());
    let (kind, cause) =
        cause.map_or((io::ErrorKind::Other, String::new()), |it| (it.kind(), it.to_string()));
    io::Error::new(kind, format!("{error}: {cause}")).into()
}

/// Any integer, NumPy's too.
pub fn whole(name: impl Display, value: &Bound<PyAny>) -> PyResult<i64> {
    value.extract().map_err(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(value.py()) {
            true => bad_input(format!("{name} is {value}, which is too large for any game")),
            false => {
                PyTypeError::new_err(format!("{name} must be an integer, but it is {value:?}"))
            }
        }
    })
}

/// One of the library's choices, by its name. The error lists them all.
pub fn named<T: DeserializeOwned>(option: &str, name: &str) -> PyResult<T> {
    let choice = T::deserialize(StrDeserializer::<serde::de::value::Error>::new(name));
    choice.map_err(|error| {
        bad_input(format!("{option}: {}", error.to_string().replace("variant", "choice")))
    })
}

pub fn measures_named(names: Vec<String>) -> PyResult<Vec<Measure>> {
    names.iter().map(|name| named("measures", name)).collect()
}

/// The keywords `rule`, `copies` and `numbers`. Copies of `None` are unlimited.
#[derive(FromPyObject)]
pub struct RuleOptions(String, Option<u32>, Option<Vec<u32>>);

impl RuleOptions {
    pub fn rules(&self) -> PyResult<Rules> {
        let Self(end, copies, numbers) = self;
        let rules = Rules::default().with_end(end.parse().map_err(bad_input)?);
        let rules =
            copies.map_or(Ok(rules.clone().with_unlimited_copies()), |it| rules.with_copies(it));
        rules
            .and_then(|rules| numbers.iter().try_fold(rules, |rules, it| rules.with_numbers(it)))
            .map_err(bad_input)
    }

    pub fn game(&self, (m, t): (i64, i64)) -> PyResult<Game> {
        Game::with_rules(m, t, self.rules()?).map_err(bad_input)
    }
}
