//! The ways in which people reach the library. The Python and WebAssembly fronts are in `bindings`.
//!
//! A front reads a request, hands it to `lookup`, `sweep` or `plot`, and words the result. It holds
//! no game logic. `cli` starts `server` and `judge`, and `server` serves `explorer`. They may import
//! any other module, and none of those imports them.

#[cfg(feature = "full")]
pub mod cli;
pub(crate) mod explorer;
#[cfg(feature = "full")]
mod judge;
#[cfg(feature = "full")]
mod server;
