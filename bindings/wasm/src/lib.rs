//! The back end of the explorer's single file: those routes of the service that the page uses.
//!
//! `worker.js` writes a route into the buffer, calls [`respond`], and reads the reply from there.

#![deny(unsafe_code)]

use std::{
    sync::{LazyLock, Mutex},
    time::Duration,
};

use can_i_win::{
    Limits, Oracle, Rules, SolveError, Solver,
    internal::{BuiltIn, Defaults, Explorer, Form, USUAL_MEMORY},
};
use serde_json::json;

/// For one solve of a game to which the player has agreed.
const MOST_MEMORY: u64 = 1 << 30;
/// Work that is expected to take longer is refused. There is no clock here to stop it by.
const TIME: Duration = Duration::from_secs(30);

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static ORACLE: LazyLock<Oracle> =
    LazyLock::new(|| Oracle::keeping(0, Solver::with_memory(MOST_MEMORY), &Rules::default()));
static EXPLORER: LazyLock<Explorer> = LazyLock::new(|| Explorer::new(ORACLE.clone(), None));

/// A kind, as the service has them, and a message.
struct Failure(&'static str, String);

/// Gives the buffer this length, and tells where it is.
#[allow(unsafe_code, reason = "JavaScript calls it by this name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().expect("there is one thread");
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Replaces the route in the buffer with its reply, and gives the length of that. A solve takes no
/// more than the usual memory unless it `may_take_more`.
#[allow(unsafe_code, reason = "JavaScript calls it by this name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn respond(may_take_more: bool) -> usize {
    let mut buffer = BUFFER.lock().expect("there is one thread");
    let reply = reply(&String::from_utf8_lossy(&buffer), may_take_more);
    *buffer = reply.unwrap_or_else(|Failure(kind, error)| {
        json!({"error": error, "kind": kind}).to_string().into()
    });
    buffer.len()
}

fn reply(route: &str, may_take_more: bool) -> Result<Vec<u8>, Failure> {
    let limits = Limits::default().with_time(TIME);
    let (path, query) = route.split_once('?').unwrap_or((route, ""));
    let reply = match *path.splitn(2, '/').collect::<Vec<_>>() {
        ["explorer", below] => EXPLORER.reply(below, &limits).map(String::into_bytes),
        ["v1", file] if let Some(name) = file.strip_suffix(".csv") => {
            name.parse().ok().map(|table: BuiltIn| table.table().to_csv())
        }
        ["v1", below]
            if let Some((m, t)) =
                below.strip_prefix("games/").and_then(|it| it.split_once('/')) =>
        {
            let pairs = [("m", m), ("t", t)]
                .into_iter()
                .chain(query.split('&').filter_map(|it| it.split_once('=')));
            let (position, want) =
                Defaults::default().question(pairs).map_err(|it| Failure("bad_input", it))?;
            let memory = Limits::default().with_memory(if may_take_more {
                MOST_MEMORY
            } else {
                USUAL_MEMORY
            });
            // Only the plan gets the time limit, since following it would read the clock.
            let plan = ORACLE.plan(&position, want, Form::Whole, &memory.clone().with_time(TIME));
            let answer = plan.and_then(|plan| ORACLE.follow(&position, &plan, &memory));
            serde_json::to_vec(&answer.map_err(unsolvable)?).ok()
        }
        _ => None,
    };
    reply.ok_or_else(|| Failure("not_found", "there is no such route".to_owned()))
}

fn unsolvable(error: SolveError) -> Failure {
    let is_a_fault = matches!(error, SolveError::SelfCheck { .. });
    Failure(if is_a_fault { "internal" } else { "too_large" }, error.to_string())
}
