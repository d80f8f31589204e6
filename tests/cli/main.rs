//! The binary, used as a user would.

mod check;
mod judge;
mod lookups;
mod memory;
mod patterns;
mod resume;
mod rules;
mod service;
mod support;
mod sweep;
mod tables;
mod writing;
