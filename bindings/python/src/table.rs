//! Tables, and their way out through Arrow.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int32Array, LargeListArray, LargeStringArray,
    RecordBatch, RecordBatchIterator, ffi_stream::FFI_ArrowArrayStream, types::Int32Type,
};
use can_i_win::{ColumnData, Grid};
use pyo3::{prelude::*, types::PyCapsule};

use crate::{
    call::{Call, Failure},
    options::{RuleOptions, measures_named},
};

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

pub fn array(data: ColumnData) -> ArrayRef {
    match data {
        ColumnData::Integers(values) => Arc::new(Int32Array::from(values)),
        ColumnData::Floats(values) => Arc::new(Float64Array::from(values)),
        ColumnData::Truths(values) => Arc::new(BooleanArray::from(values)),
        ColumnData::Words(values) => Arc::new(LargeStringArray::from(values)),
        ColumnData::Lists(lists) => {
            let lists =
                lists.into_iter().map(|list| Some(list.iter().map(|it| Some(it.cast_signed()))));
            Arc::new(LargeListArray::from_iter_primitive::<Int32Type, _, _>(lists))
        }
    }
}

#[pymethods]
impl Columns {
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
pub struct Table(pub can_i_win::Table);

#[pymethods]
impl Table {
    #[staticmethod]
    fn frontier() -> Self {
        Self(can_i_win::Table::frontier())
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
        let grid = Grid::new(rules.rules()?, max_m, max_t, &measures_named(measures)?)
            .map_err(Failure::raise)?;
        call.run(py, |limits| grid.solve_within(limits)).map(Self)
    }

    fn columns(&self) -> Columns {
        Columns::new(self.0.to_columns().into_iter().map(|(name, data)| (name, array(data))))
    }

    fn describe(&self) -> String {
        format!("{}, under {}", self.0.describe_extent(), self.0.rules())
    }
}
