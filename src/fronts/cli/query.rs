use anyhow::{Context, anyhow};

use super::{
    advice::{announce, unsolvable},
    console::{self, json_line},
    explain::explain,
    options::{SourceArgs, within},
    progress::Bar,
};
use crate::{Game, Limits, Measure, Oracle, Want, game::POOL_LIMIT, input::text, lookup::Form};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The players pick from the numbers 1 to M
    #[arg(value_parser = within(1, POOL_LIMIT), allow_negative_numbers = true)]
    m: u32,

    /// Whoever brings the total to T or more wins
    #[arg(allow_negative_numbers = true)]
    t: i64,

    /// The picks made so far, in order
    #[arg(long, value_name = "3,7", allow_hyphen_values = true)]
    picked: Option<String>,

    /// What to find out [default: whether each pick wins, and the length of the game if that takes about a second]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    measures: Vec<Measure>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let sources = args.source.open()?;
    let game = Game::with_rules(args.m, args.t, sources.rules.clone().unwrap_or_default())?;
    let picks = text::number_list(args.picked.as_deref().unwrap_or_default());
    let picks =
        picks.map_err(|problem| anyhow!("--picked: {problem}; write the picks as in 3,7"))?;
    let position = game.after(&picks).context("--picked")?;
    let want = Want::of(&args.measures);

    let oracle = Oracle::keeping(0, sources.solver, game.rules());
    let oracle = oracle.with_table(sources.table).map_err(anyhow::Error::msg)?;
    let bar = Bar::new("Solving", None);
    let report = |progress| bar.show(progress);
    let limits = Limits::default().reporting_to(&report).announcing_to(&announce);
    let plan = oracle.plan(&position, want, Form::Whole, &limits);
    let answer = plan.and_then(|plan| Ok((oracle.follow(&position, &plan, &limits)?, plan)));
    drop(bar);
    let (answer, plan) = answer.map_err(|error| anyhow!(unsolvable(&position, want, &error)))?;
    console::print(|out| {
        if args.json {
            json_line(out, &answer)
        } else {
            explain(out, &oracle, &position, &answer, &plan)
        }
    })
}
