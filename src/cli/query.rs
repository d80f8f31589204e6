use anyhow::{Context, anyhow};

use super::{
    advice::{announce, unsolvable},
    console::{self, Bar, json_line},
    explain::explain,
    options::{SourceArgs, Sources, within},
};
use crate::{
    game::{Game, POOL_LIMIT},
    lookup::{Ask, Oracle},
    text,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Measure {
    /// Who wins, and by which picks
    Outcome,
    /// Also the length of the game after each pick, and the best line
    Plies,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// The pool's size: its numbers are 1 to M
    #[arg(value_parser = within(1, POOL_LIMIT), allow_negative_numbers = true)]
    m: u32,

    /// The target
    #[arg(allow_negative_numbers = true)]
    t: i64,

    /// The picks made so far, in order
    #[arg(long, value_name = "3,7", allow_hyphen_values = true)]
    picked: Option<String>,

    /// What to work out [default: whatever comes at once; with --json, plies if they fit]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    measures: Vec<Measure>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let Sources { solver, grid, rules, limit } = args.source.open()?;
    let game = Game::with_rules(args.m, args.t, rules.unwrap_or_default())?;
    let picks = text::number_list(args.picked.as_deref().unwrap_or_default());
    let picks =
        picks.map_err(|problem| anyhow!("--picked: {problem}; write the picks as in 3,7"))?;
    let position = game.after(&picks).context("--picked")?;
    let ask = match args.measures[..] {
        [] if args.json => Ask::PLIES_IF_THEY_FIT,
        [] => Ask::AT_ONCE,
        _ if args.measures.contains(&Measure::Plies) => Ask::PLIES,
        _ => Ask::OUTCOME,
    };

    let oracle = Oracle::forgetful(solver).with_grid(grid);
    let answer = oracle.route(&position, ask).and_then(|route| {
        let has_a_shortcut = ask == Ask::PLIES_IF_THEY_FIT
            && oracle
                .route(&position, Ask::OUTCOME)
                .is_ok_and(|it| it.cost().time < route.cost().time / 2);
        let _notice = announce(
            route.cost(),
            route.searches(),
            has_a_shortcut.then_some("--measures outcome"),
        );
        let bar = Bar::new("Solving");
        oracle.follow(&position, &route, &|progress| bar.show(progress))
    });
    let answer = answer.map_err(|error| {
        let only_plies = ask == Ask::PLIES
            && oracle.route(&position, Ask::OUTCOME).is_ok_and(|it| it.is_certain());
        anyhow!(
            "{}{}",
            unsolvable(&position, error, limit),
            if only_plies { ", or use --measures outcome" } else { "" }
        )
    })?;
    console::print(|out| {
        if args.json { json_line(out, &answer) } else { explain(out, &oracle, &position, &answer) }
    })
}
