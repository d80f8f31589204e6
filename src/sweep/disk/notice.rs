use std::{fmt, io, path::PathBuf};

/// Something that a sweep met in its folder, and that its user should hear of.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Notice {
    NotLocked(PathBuf, io::Error),
    DamagedCheckpoint(PathBuf),
    ForeignCheckpoints(usize),
    Resuming { done: usize, left: usize },
    SetAside { folder: PathBuf, names: Vec<String> },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: &usize| if *count == 1 { "" } else { "s" };
        match self {
            Self::NotLocked(folder, failure) => write!(
                f,
                "note: {} cannot be locked ({failure}), so take care that no other sweep writes to it",
                folder.display()
            ),
            Self::DamagedCheckpoint(path) => {
                write!(
                    f,
                    "The checkpoint {} is damaged, so its games are solved again.",
                    path.display()
                )
            }
            Self::ForeignCheckpoints(count) => {
                write!(
                    f,
                    "Leaving alone {count} checkpoint{} of a sweep with other options.",
                    plural(count)
                )
            }
            Self::Resuming { done, left } => {
                write!(
                    f,
                    "Resuming from checkpoints: {done} piece{} done, {left} to go.",
                    plural(done)
                )
            }
            Self::SetAside { folder, names } => write!(
                f,
                "note: these were in the way, and are kept in {}: {}",
                folder.display(),
                names.join(", ")
            ),
        }
    }
}
