//! What the explorer's page asks of a back end, as JSON. It may change with any release.

mod atlas;

pub use atlas::Atlas;
