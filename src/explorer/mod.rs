//! What the explorer's page asks of a back end, as JSON. It may change with any release.

mod atlas;
mod playable;

pub use atlas::Atlas;
pub use playable::{is_playable, playable_m};
