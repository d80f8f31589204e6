//! A Parquet column as cells.

use polars_arrow::{
    array::{Array, BinaryViewArray, BooleanArray, ListArray, PrimitiveArray, Utf8ViewArray},
    datatypes::ArrowDataType,
    types::NativeType,
};

use crate::table::file::cell::Cell;

pub(super) enum Decoded {
    /// Numbers, with NaN for each missing one.
    Numbers(Vec<f64>),
    Truths(Vec<Option<bool>>),
    /// All the text, and where each cell's ends.
    Texts(String, Vec<usize>),
    Lists(Vec<f64>, Vec<usize>),
}

impl Decoded {
    /// Converts an array, unless its type holds no numbers, truth values, text or lists of numbers.
    pub fn of(array: &dyn Array) -> Option<Self> {
        let any = array.as_any();
        if let Some(truths) = any.downcast_ref::<BooleanArray>() {
            Some(Self::Truths(truths.iter().collect()))
        } else if let Some(texts) = any.downcast_ref::<Utf8ViewArray>() {
            Some(Self::texts(texts.iter()))
        } else if let Some(bytes) = any.downcast_ref::<BinaryViewArray>() {
            Some(Self::texts(bytes.to_utf8view().ok()?.iter()))
        } else if let Some(lists) = any.downcast_ref::<ListArray<i64>>() {
            let ends = lists.offsets().as_slice().iter().map(|&end| end as usize).collect();
            Some(Self::Lists(numbers(lists.values().as_ref())?, ends))
        } else {
            numbers(array).map(Self::Numbers)
        }
    }

    fn texts<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> Self {
        let (mut all, mut ends) = (String::new(), vec![0]);
        for text in texts {
            all += text.unwrap_or_default().trim();
            ends.push(all.len());
        }
        Self::Texts(all, ends)
    }

    /// The cell of a row. It is empty past the end, since a damaged file's columns may differ in
    /// length.
    pub fn get(&self, row: usize) -> Cell<'_> {
        let range = |ends: &[usize]| Some(*ends.get(row)?..*ends.get(row + 1)?);
        let cell = match self {
            Self::Numbers(numbers) => numbers.get(row).copied().map(Cell::Number),
            Self::Truths(truths) => truths.get(row).copied().flatten().map(Cell::Truth),
            Self::Texts(all, ends) => range(ends).map(|range| Cell::Text(&all[range])),
            Self::Lists(all, ends) => range(ends).and_then(|range| all.get(range)).map(Cell::List),
        };
        cell.unwrap_or(Cell::EMPTY)
    }
}

fn numbers(array: &dyn Array) -> Option<Vec<f64>> {
    match *array.dtype() {
        ArrowDataType::Null => Some(vec![f64::NAN; array.len()]),
        ArrowDataType::Int8 => widened(array, |it: i8| it.into()),
        ArrowDataType::Int16 => widened(array, |it: i16| it.into()),
        ArrowDataType::Int32 => widened(array, |it: i32| it.into()),
        ArrowDataType::Int64 => widened(array, |it: i64| it as f64),
        ArrowDataType::UInt8 => widened(array, |it: u8| it.into()),
        ArrowDataType::UInt16 => widened(array, |it: u16| it.into()),
        ArrowDataType::UInt32 => widened(array, |it: u32| it.into()),
        ArrowDataType::UInt64 => widened(array, |it: u64| it as f64),
        ArrowDataType::Float32 => widened(array, |it: f32| it.into()),
        ArrowDataType::Float64 => widened(array, |it: f64| it),
        ArrowDataType::Decimal(_, scale) => {
            widened(array, |it: i128| it as f64 / 10f64.powi(scale as i32))
        }
        _ => None,
    }
}

fn widened<T: NativeType>(array: &dyn Array, widen: impl Fn(T) -> f64) -> Option<Vec<f64>> {
    let array = array.as_any().downcast_ref::<PrimitiveArray<T>>()?;
    Some(array.iter().map(|number| number.map_or(f64::NAN, |&number| widen(number))).collect())
}
