use std::{cell::RefCell, path::PathBuf, str::FromStr};

use can_i_win::{
    internal::{Column, plain_name},
    plot::{self, ImageFormat, PlotError, Quantity, Scene, Values, View},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};

use crate::{
    call::Call,
    frame::Frame,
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
    scale: Option<String>,
    labels: bool,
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
        view.value = self.value.parse().unwrap_or_default();
        view.scale = parsed("scale", self.scale)?;
        view.labels = self.labels;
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

/// What is drawn: a table, or the bytes of a CSV file.
#[derive(FromPyObject)]
pub enum Source<'py> {
    Table(PyRef<'py, Table>),
    Csv(PyBackedBytes),
}

impl Source<'_> {
    fn draw<T>(
        &self,
        options: Options,
        draw: fn(&Values, &View) -> Result<T, PlotError>,
    ) -> PyResult<T> {
        let (name, view) = (options.value.clone(), options.view()?);
        let (table, bytes) = match self {
            Self::Table(it) => (Some(&it.table), &[][..]),
            Self::Csv(bytes) => (None, &bytes[..]),
        };
        let values = || match table {
            Some(table) if name.parse::<Quantity>().is_ok() => Values::of(table, &view),
            Some(table) => Values::read(&table.to_csv(), &name, &view),
            None => Values::read(bytes, &name, &view),
        };
        let values = Python::attach(|py| Call::default().on_threads(py, |_| values()))?;
        values.and_then(|values| draw(&values, &view)).map_err(undrawable)
    }
}

/// Whether a plot of `value` may read the column `name`.
#[pyfunction]
pub fn is_plotted(name: &str, value: &str) -> bool {
    plain_name(name) == plain_name(value) || Column::named(name).is_some()
}

/// A frame as CSV, with the names of all its columns, and the cells of those that a plot may read.
#[pyfunction]
pub fn csv_for_plot(frame: &Bound<PyAny>, value: &str, unread: Vec<String>) -> PyResult<Vec<u8>> {
    let others = RefCell::new(unread);
    let frame = Frame::read(frame, |name| {
        others.borrow_mut().extend((!is_plotted(name, value)).then(|| name.to_owned()));
        is_plotted(name, value).then_some(())
    })?;
    let texts = || frame.columns.iter().map(|(_, texts)| texts);
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    writer
        .write_record(texts().map(|it| &it.name).chain(&others.into_inner()))
        .map_err(bad_input)?;
    (0..frame.rows)
        .try_for_each(|row| writer.write_record(texts().map(|it| it.get(row))))
        .map_err(bad_input)?;
    writer.into_inner().map_err(bad_input)
}

/// The cells, colours and legend of a view, as JSON.
#[pyfunction]
pub fn scene(source: Source, options: Options) -> PyResult<String> {
    let scene = source.draw(options, Scene::new)?;
    Ok(serde_json::to_string(&scene).expect("a scene is plain data"))
}

#[pyclass(frozen, module = "can_i_win._native")]
pub struct Figure(plot::Figure);

#[pymethods]
impl Figure {
    #[new]
    fn new(source: Source, options: Options) -> PyResult<Self> {
        source.draw(options, plot::draw).map(Self)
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
