use anyhow::{Context, anyhow};

use super::{
    advice::{announce, unsolvable},
    console::{self, Bar, json_line},
    explain::explain,
    options::{SourceArgs, within},
};
use crate::{Detail, Extras, Game, Limits, Measure, Oracle, Want, game::POOL_LIMIT, text};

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
    let sources = args.source.open()?;
    let game = Game::with_rules(args.m, args.t, sources.rules.clone().unwrap_or_default())?;
    let picks = text::number_list(args.picked.as_deref().unwrap_or_default());
    let picks =
        picks.map_err(|problem| anyhow!("--picked: {problem}; write the picks as in 3,7"))?;
    let position = game.after(&picks).context("--picked")?;
    let want = match args.measures[..] {
        [] if args.json => Want::default().with(Extras::All),
        [] => Want::new(Detail::Winner, Extras::Cheap),
        _ => Want::of(&args.measures),
    };

    let oracle = sources.give_table_to(Oracle::forgetful(sources.solver.clone()));
    let outcomes_alone = || oracle.plan(&position, Measure::Outcome, &Limits::default());
    let answer = oracle.plan(&position, want, &Limits::default()).and_then(|plan| {
        let has_a_shortcut = want.extras == Extras::All
            && outcomes_alone().is_ok_and(|it| it.cost().time < plan.cost().time / 2);
        let shortcut = has_a_shortcut.then_some("--measures outcome");
        let _notice = announce(plan.cost(), plan.may_end_early(), shortcut);
        let bar = Bar::new("Solving");
        oracle.follow(&plan, &Limits::default().reporting_to(&|progress| bar.show(progress)))
    });
    let answer = answer.map_err(|error| {
        let wants_more = want.detail == Detail::Plies || want.grundy;
        let has_less = wants_more && outcomes_alone().is_ok_and(|plan| plan.is_certain());
        let way_out = if has_less { ", or use --measures outcome" } else { "" };
        anyhow!("{}{way_out}", unsolvable(&position, error, sources.limit))
    })?;
    console::print(|out| {
        if args.json { json_line(out, &answer) } else { explain(out, &oracle, &position, &answer) }
    })
}
