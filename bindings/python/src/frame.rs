//! The one way in for a table. Every cell becomes the text that a CSV file would hold, so the
//! library reads it just as the command line does.

use std::fmt::Write;

use arrow_array::{
    Array, RecordBatchReader,
    cast::AsArray,
    downcast_integer_array,
    ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader},
    types::{Decimal128Type, Float32Type, Float64Type},
};
use arrow_schema::DataType;
use numpy::PyReadonlyArray1;
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyCapsule, PyDict, PyList},
};

use crate::options::bad_input;

/// The columns that mean something, each with its meaning.
pub struct Frame<M> {
    pub columns: Vec<(M, Texts)>,
    pub rows: usize,
}

pub struct Texts {
    pub name: String,
    all: String,
    /// Where each cell starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Texts {
    fn new(name: &str) -> Self {
        Self { name: name.to_owned(), all: String::new(), starts: vec![0] }
    }

    fn push(&mut self, cell: &str) {
        self.all += cell;
        self.starts.push(self.all.len());
    }

    pub fn get(&self, row: usize) -> &str {
        &self.all[self.starts[row]..self.starts[row + 1]]
    }
}

impl<M> Frame<M> {
    /// From an Arrow stream, or from a dict of int64 arrays and lists of texts.
    pub fn read(source: &Bound<PyAny>, meaning: impl Fn(&str) -> Option<M>) -> PyResult<Self> {
        let columns = match source.cast::<PyDict>() {
            Ok(columns) => from_dict(columns, meaning)?,
            Err(_) => from_stream(source.cast()?, meaning)?,
        };
        let mut lengths = columns.iter().map(|(_, texts)| texts.starts.len() - 1);
        let rows = lengths.next().unwrap_or(0);
        if lengths.any(|length| length != rows) {
            return Err(bad_input("the columns differ in length; give each a value in every row"));
        }
        Ok(Self { columns, rows })
    }
}

fn from_dict<M>(
    columns: &Bound<PyDict>,
    meaning: impl Fn(&str) -> Option<M>,
) -> PyResult<Vec<(M, Texts)>> {
    let mut found = Vec::new();
    for (name, cells) in columns {
        let name = name.str()?.to_string();
        let Some(meaning) = meaning(&name) else { continue };
        // A column is converted only once it is known to matter.
        let (cells, mut texts) = (cells.call0()?, Texts::new(&name));
        if let Ok(integers) = cells.extract::<PyReadonlyArray1<i64>>() {
            let mut digits = itoa::Buffer::new();
            integers.as_slice()?.iter().for_each(|&number| texts.push(digits.format(number)));
        } else {
            for cell in cells.cast::<PyList>()? {
                texts.push(cell.extract()?);
            }
        }
        found.push((meaning, texts));
    }
    Ok(found)
}

fn from_stream<M>(
    capsule: &Bound<PyCapsule>,
    meaning: impl Fn(&str) -> Option<M>,
) -> PyResult<Vec<(M, Texts)>> {
    let stream =
        capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<FFI_ArrowArrayStream>();
    #[allow(
        unsafe_code,
        reason = "by Arrow's protocol, a capsule of this name holds a stream that its reader may take"
    )]
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr()) };
    let unreadable = |error| bad_input(format!("the table cannot be read through Arrow: {error}"));
    let reader = reader.map_err(unreadable)?;
    let schema = reader.schema();
    let named = schema.fields().iter().map(|field| field.name()).enumerate();
    let mut found =
        Vec::from_iter(named.filter_map(|(at, name)| Some((at, meaning(name)?, Texts::new(name)))));
    for batch in reader {
        let batch = batch.map_err(unreadable)?;
        for (at, _, texts) in &mut found {
            let array = batch.column(*at);
            for row in 0..array.len() {
                write_cell(array, row, &mut texts.all).ok_or_else(|| {
                    let (name, kind) = (&texts.name, array.data_type());
                    PyTypeError::new_err(format!(
                        "the column {name} holds {kind}; cast it to integers, text or lists"
                    ))
                })?;
                texts.push("");
            }
        }
    }
    Ok(found.into_iter().map(|(_, meaning, texts)| (meaning, texts)).collect())
}

/// Nothing for a missing value. `None` for a type that has no text.
fn write_cell(array: &dyn Array, row: usize, text: &mut String) -> Option<()> {
    if array.is_null(row) {
        return Some(());
    }
    let mut list = |items: &dyn Array| {
        text.push('[');
        for at in 0..items.len() {
            text.extend((at > 0).then_some(','));
            let before = text.len();
            write_cell(items, at, text)?;
            text.push_str(if text.len() == before { "null" } else { "" });
        }
        text.write_char(']').ok()
    };
    let written = downcast_integer_array!(
        array => text.write_str(itoa::Buffer::new().format(array.value(row))),
        DataType::Null => Ok(()),
        DataType::Boolean => write!(text, "{}", array.as_boolean().value(row)),
        DataType::Float32 => write_float(array.as_primitive::<Float32Type>().value(row).into(), text),
        DataType::Float64 => write_float(array.as_primitive::<Float64Type>().value(row), text),
        DataType::Decimal128(..) => {
            write_float(array.as_primitive::<Decimal128Type>().value_as_string(row).parse().ok()?, text)
        }
        DataType::Utf8 => text.write_str(array.as_string::<i32>().value(row).trim()),
        DataType::LargeUtf8 => text.write_str(array.as_string::<i64>().value(row).trim()),
        DataType::Utf8View => text.write_str(array.as_string_view().value(row).trim()),
        DataType::List(_) => return list(&array.as_list::<i32>().value(row)),
        DataType::LargeList(_) => return list(&array.as_list::<i64>().value(row)),
        DataType::FixedSizeList(..) => return list(&array.as_fixed_size_list().value(row)),
        DataType::Dictionary(..) => {
            let (dictionary, mut key) = (array.as_any_dictionary(), String::new());
            write_cell(dictionary.keys(), row, &mut key)?;
            return write_cell(dictionary.values(), key.parse().ok()?, text);
        }
        _ => return None,
    );
    written.ok()
}

/// Data frames mark a missing number as not a number.
fn write_float(number: f64, text: &mut String) -> std::fmt::Result {
    if number.is_nan() { Ok(()) } else { write!(text, "{number}") }
}
