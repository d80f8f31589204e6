//! Asks about a game that is built in, and about one in progress.

use can_i_win::{Game, Limits, Measure, ask};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let limits = Limits::default();
    let answer = ask(&Game::new(36, 400)?.start(), Measure::Outcome, &limits)?;
    println!("(36, 400) is a {}, by {:?}", answer.outcome, answer.winning_moves);

    let answer = ask(&Game::new(10, 40)?.after(&[3, 7])?, Measure::Plies, &limits)?;
    println!("(10, 40) after 3 and 7 goes on {:?}", answer.line.unwrap_or_default());
    Ok(())
}
