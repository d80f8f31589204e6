//! Text as people save it: any common delimiter, name of a field and spelling of a value.

#[cfg(feature = "files")]
mod decode;
mod fields;
#[cfg(feature = "full")]
mod markup;
mod names;
mod scalar;
#[cfg(feature = "files")]
mod sheet;

#[cfg(feature = "files")]
pub(crate) use self::{decode::decode, sheet::*};
#[cfg(feature = "full")]
pub(crate) use markup::{line_counter, without_markup};
pub use {fields::*, names::Field, scalar::*};
