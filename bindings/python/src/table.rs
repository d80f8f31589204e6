//! Tables, and their way out through Arrow.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int32Array, LargeListArray, LargeStringArray,
    RecordBatch, RecordBatchIterator, ffi_stream::FFI_ArrowArrayStream, types::Int32Type,
};
use arrow_ipc::{reader::StreamReader, writer::StreamWriter};
use can_i_win::{
    Grid, SweepError, TableError,
    internal::{BuiltIn, Column, ColumnData},
};
use pyo3::{
    prelude::*,
    types::{PyCapsule, PyType},
};

use crate::{
    call::{Call, unsolvable},
    frame::Frame,
    options::{RuleOptions, bad_input, file_error, measures_named},
};

/// A sweep of more numbers than this is quicker on threads.
const FEW_NUMBERS: u32 = 20;

/// Named columns of one length.
#[pyclass(frozen, module = "can_i_win._native")]
pub struct Columns(RecordBatch);

impl Columns {
    pub fn new<'a>(columns: impl IntoIterator<Item = (&'a str, ArrayRef)>) -> Self {
        let nullable = columns.into_iter().map(|(name, array)| (name, array, true));
        Self(
            RecordBatch::try_from_iter_with_nullable(nullable)
                .expect("the columns have one length"),
        )
    }
}

/// `is_given` tells which rows have a value, in the types whose data cannot say so.
pub fn array(data: ColumnData, is_given: impl Fn(usize) -> bool) -> ArrayRef {
    fn or_null<T>(values: Vec<T>, is_given: impl Fn(usize) -> bool) -> Vec<Option<T>> {
        values.into_iter().enumerate().map(|(row, value)| is_given(row).then_some(value)).collect()
    }
    match data {
        ColumnData::Integers(values) => Arc::new(Int32Array::from(values)),
        ColumnData::Floats(values) => Arc::new(Float64Array::from(values)),
        ColumnData::Truths(values) => Arc::new(BooleanArray::from(or_null(values, is_given))),
        ColumnData::Words(values) => Arc::new(LargeStringArray::from(or_null(values, is_given))),
        ColumnData::Lists(lists) => {
            let lists = or_null(lists, is_given).into_iter();
            let lists = lists.map(|list| Some(list?.iter().map(|it| Some(it.cast_signed()))));
            Arc::new(LargeListArray::from_iter_primitive::<Int32Type, _, _>(lists))
        }
    }
}

#[pymethods]
impl Columns {
    /// From the bytes of a pickle.
    #[new]
    fn unpickle(pickled: &[u8]) -> PyResult<Self> {
        let batch = StreamReader::try_new(pickled, None).map_err(bad_input)?.next();
        Ok(Self(batch.ok_or_else(|| bad_input("the pickle is empty"))?.map_err(bad_input)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        let mut writer = StreamWriter::try_new(Vec::new(), &self.0.schema()).map_err(bad_input)?;
        writer.write(&self.0).map_err(bad_input)?;
        Ok((py.get_type::<Self>(), (writer.into_inner().map_err(bad_input)?,)))
    }

    fn __len__(&self) -> usize {
        self.0.num_rows()
    }

    fn names(&self) -> Vec<String> {
        self.0.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let batches = RecordBatchIterator::new([Ok(self.0.clone())], self.0.schema());
        PyCapsule::new_with_value(
            py,
            FFI_ArrowArrayStream::new(Box::new(batches)),
            c"arrow_array_stream",
        )
    }
}

#[pyclass(frozen, module = "can_i_win._native")]
pub struct Table {
    pub table: can_i_win::Table,
    /// The file that it was read from, which must not be written over.
    #[pyo3(get)]
    source: Option<PathBuf>,
}

#[pymethods]
impl Table {
    /// From a frame, and the metadata of the Parquet file that it came from.
    #[new]
    fn read(
        frame: &Bound<PyAny>,
        metadata: HashMap<String, String>,
        source: Option<PathBuf>,
    ) -> PyResult<Self> {
        let (py, frame) = (frame.py(), Frame::read(frame, Column::named)?);
        let columns = Vec::from_iter(frame.columns.iter().map(|(column, _)| *column));
        let rows = (0..frame.rows)
            .map(|row| frame.columns.iter().map(|(_, texts)| texts.get(row)).collect());
        let table = Call::default().on_threads(py, |_| {
            can_i_win::Table::from_texts(&columns, rows, |key| metadata.get(key).cloned())
        })?;
        let name =
            source.as_ref().map_or("the frame".to_owned(), |path| path.display().to_string());
        Ok(Self {
            table: table.map_err(|problem| bad_input(format!("{name}: {problem}")))?,
            source,
        })
    }

    #[staticmethod]
    fn open_csv(py: Python, path: PathBuf) -> PyResult<Self> {
        match Call::default().on_threads(py, |_| can_i_win::Table::open(&path))? {
            Ok(table) => Ok(Self { table, source: Some(path.canonicalize()?) }),
            Err(TableError::File(error)) => Err(file_error(error)),
            Err(error) => Err(bad_input(error)),
        }
    }

    #[staticmethod]
    fn built_in(name: &str) -> PyResult<Self> {
        Ok(Self { table: name.parse::<BuiltIn>().map_err(bad_input)?.make(), source: None })
    }

    #[staticmethod]
    fn sweep(
        py: Python,
        max_m: u32,
        max_t: Option<u32>,
        measures: Vec<String>,
        rules: RuleOptions,
        call: Call,
    ) -> PyResult<Self> {
        let rules = rules.rules()?;
        let is_small = max_m.saturating_mul(rules.copies()) <= FEW_NUMBERS;
        let grid = Grid::new(rules, max_m, max_t, &measures_named(measures)?).map_err(bad_input)?;
        let raise = |error| match error {
            SweepError::Solve(error) => unsolvable("this grid", "lower `max_m` or `max_t`", error),
            _ => bad_input(error),
        };
        let table = call.run(py, |_, _| is_small, |_, limits| grid.solve_within(limits), raise)?;
        Ok(Self { table, source: None })
    }

    fn columns(&self) -> Columns {
        Columns::new(
            self.table.to_columns().into_iter().map(|(name, data)| (name, array(data, |_| true))),
        )
    }

    fn csv(&self) -> Vec<u8> {
        self.table.to_csv()
    }

    /// The metadata of its Parquet file.
    fn stamp(&self, py: Python) -> PyResult<Vec<(&'static str, String)>> {
        Call::default().on_threads(py, |_| self.table.stamp().into())
    }

    fn describe(&self) -> String {
        format!("{}, under {}", self.table.describe_extent(), self.table.rules())
    }
}
