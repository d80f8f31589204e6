//! The binary, used as a user would.

mod built_in;
mod check;
mod claims;
mod judge;
mod lookups;
mod manual;
mod memory;
mod patterns;
mod resume;
mod rules;
mod service;
mod support;
mod sweep;
mod tables;
mod writing;
