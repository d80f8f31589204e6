//! The back end of the explorer's single file: those routes of the service that the page uses.
//!
//! `worker.js` writes a route into the buffer, calls [`respond`], and reads the reply from there.

#![deny(unsafe_code)]

use std::sync::{LazyLock, Mutex};

use can_i_win::{
    Answer, Game, Grid, Limits, Measure, Oracle, Position, Rules, SolveError, Solver, Table, Want,
    explorer::{Atlas, is_playable, playable_m},
};
use serde_json::json;

/// For one solve. A phone's browser gives a page little more.
const MEMORY: u64 = 200 << 20;
/// The grid shows the plies of the games up to this M.
const MAX_M_WITH_PLIES: u32 = 20;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static ORACLE: LazyLock<Oracle> =
    LazyLock::new(|| Oracle::keeping(0, Solver::with_memory(MEMORY), &Rules::default()));
static PLAYABLE_M: LazyLock<u32> =
    LazyLock::new(|| playable_m(&ORACLE, &Rules::default(), &Limits::default()));
static ATLAS: LazyLock<Atlas> = LazyLock::new(|| {
    let grid = Grid::new(Rules::default(), MAX_M_WITH_PLIES, None, &[Measure::Plies]);
    let table = grid.and_then(|grid| grid.solve(&Solver::with_memory(MEMORY)));
    Atlas::frontier(&table.expect("the small games fit"))
});

/// A kind, as the service has them, and a message.
struct Failure(&'static str, String);

fn bad_input(problem: impl ToString) -> Failure {
    Failure("bad_input", problem.to_string())
}

/// Gives the buffer this length, and tells where it is.
#[allow(unsafe_code, reason = "JavaScript calls it by this name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().expect("there is one thread");
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Replaces the route in the buffer with its reply, and gives the length of that.
#[allow(unsafe_code, reason = "JavaScript calls it by this name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> usize {
    let mut buffer = BUFFER.lock().expect("there is one thread");
    let reply = reply(&String::from_utf8_lossy(&buffer));
    *buffer = reply.unwrap_or_else(|Failure(kind, error)| {
        json!({"error": error, "kind": kind}).to_string().into()
    });
    buffer.len()
}

fn reply(route: &str) -> Result<Vec<u8>, Failure> {
    let (path, picked) = route.split_once("?picked=").unwrap_or((route, ""));
    let text = match *path.split('/').collect::<Vec<_>>() {
        ["v1", "frontier.csv"] => return Ok(Table::frontier().to_csv()),
        ["v1", "games", m, t] => serde_json::to_string(&answer(&position(m, t, picked)?)?)
            .expect("an answer is plain data"),
        ["explorer", "cells"] => ATLAS.cells(),
        ["explorer", "views", name] => {
            let view = ATLAS.views().find(|view| view.to_string() == name);
            ATLAS.view(view.ok_or_else(|| bad_input("there is no such view"))?)
        }
        ["explorer", "playable", m, t] => {
            let playable = is_playable(&ORACLE, &position(m, t, "")?, &Limits::default());
            json!({"playable": playable, "playable_m": *PLAYABLE_M}).to_string()
        }
        _ => return Err(bad_input("there is no such route")),
    };
    Ok(text.into())
}

fn position(m: &str, t: &str, picked: &str) -> Result<Position, Failure> {
    let whole =
        |text: &str| text.parse().map_err(|_| bad_input(format!("{text} is not a whole number")));
    let pick = |text: &str| text.parse().map_err(|_| bad_input(format!("{text} is in no pool")));
    let picks: Vec<u32> = picked.split_terminator(',').map(pick).collect::<Result<_, _>>()?;
    let game = Game::with_rules(whole(m)?, whole(t)?, Rules::default());
    game.and_then(|game| game.after(&picks)).map_err(bad_input)
}

fn answer(position: &Position) -> Result<Answer, Failure> {
    ORACLE.ask(position, Want::Usual, &Limits::default()).map_err(|error| match error {
        SolveError::SelfCheck { .. } => Failure("internal", error.to_string()),
        _ => Failure("too_large", error.to_string()),
    })
}
