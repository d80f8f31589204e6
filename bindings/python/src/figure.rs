use std::{path::PathBuf, str::FromStr};

use can_i_win::plot::{self, ImageFormat, PlotError, Scene, View};
use pyo3::prelude::*;

use crate::{
    options::{bad_input, named},
    table::Table,
};

/// The options of the `plot` command, spelt as there.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    value: String,
    x: String,
    rows: String,
    m: Option<String>,
    t: Option<String>,
    slack: Option<String>,
    size: Option<String>,
    title: Option<String>,
    bare: bool,
}

fn parsed<T: FromStr<Err = &'static str>>(
    option: &str,
    text: Option<String>,
) -> PyResult<Option<T>> {
    text.map(|text| text.parse().map_err(|problem| bad_input(format!("{option}: {problem}"))))
        .transpose()
}

impl Options {
    fn view(self) -> PyResult<View> {
        let mut view = View::default();
        view.value = self.value.parse().map_err(bad_input)?;
        view.x = named("x", &self.x)?;
        view.rows = named("rows", &self.rows)?;
        view.m = parsed("m", self.m)?.unwrap_or_default();
        view.t = parsed("t", self.t)?.unwrap_or_default();
        view.slack = parsed("slack", self.slack)?.unwrap_or_default();
        view.size = parsed("size", self.size)?;
        view.title = self.title;
        view.bare = self.bare;
        Ok(view)
    }
}

fn undrawable(error: PlotError) -> PyErr {
    match error {
        PlotError::MissingColumn(value) => {
            bad_input(format!("{error}; `sweep(measures='{value}')` makes one that has"))
        }
        _ => bad_input(error),
    }
}

/// The cells, colours and legend of a view, as JSON.
#[pyfunction]
pub fn scene(table: &Table, options: Options) -> PyResult<String> {
    let view = options.view()?;
    let scene = plot::Values::of(&table.table, &view)
        .and_then(|it| Scene::new(&it, &view))
        .map_err(undrawable)?;
    Ok(serde_json::to_string(&scene).expect("a scene is plain data"))
}

#[pyclass(frozen, module = "can_i_win._native")]
pub struct Figure(plot::Figure);

#[pymethods]
impl Figure {
    #[new]
    fn new(table: &Table, options: Options) -> PyResult<Self> {
        plot::heatmap(&table.table, &options.view()?).map(Self).map_err(undrawable)
    }

    /// The bytes of a file with this name.
    fn encode(&self, py: Python, name: PathBuf) -> PyResult<Vec<u8>> {
        let format = ImageFormat::of(&name).ok_or_else(|| {
            bad_input(format!("the path must end in .png or .svg, but it is {}", name.display()))
        })?;
        py.detach(|| self.0.encode(format)).map_err(bad_input)
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}
