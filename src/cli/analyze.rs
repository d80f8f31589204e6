use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::console::{self, Out, counted, either, json_line};
use crate::{
    analysis::{self, Cell, Conjectures, Report, Statistics},
    game::comma_list,
    table::Table,
};

const SHOWN: usize = 5;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A grid, as CSV or Parquet
    table: PathBuf,

    /// Print the same facts as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let report = analysis::analyze(&Table::open(&args.table)?)?;
    console::print(
        |out| if args.json { json_line(out, &report) } else { print_report(out, &report) },
    )
}

fn print_report(out: &mut Out, report: &Report) -> io::Result<()> {
    let Report { min_m, max_m, rules, cells, playable_cells, .. } = report;
    writeln!(out, "Can I Win for M from {min_m} to {max_m}, under {rules}")?;
    writeln!(
        out,
        "{playable_cells} of the {cells} cells are playable, with a positive target in reach. Only they count below."
    )?;
    if *playable_cells > 0 {
        print_statistics(out, &report.statistics)?;
        print_laws(out, report)?;
        print_conjectures(out, &report.conjectures)?;
    }
    Ok(())
}

fn heading(out: &mut Out, title: &str) -> io::Result<()> {
    writeln!(out, "\n{title}\n{}", "-".repeat(title.len()))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn game(cell: &Cell) -> String {
    format!("M = {}, T = {}", cell.m, cell.t)
}

fn print_statistics(out: &mut Out, statistics: &Statistics) -> io::Result<()> {
    heading(out, "By pool size")?;
    writeln!(out, "   M   wins  losses  loss rate  mean advantage  single-move wins")?;
    for row in &statistics.per_m {
        let (m, wins, losses, rate) = (row.m, row.wins, row.losses, percent(row.loss_rate));
        writeln!(
            out,
            "{m:>4} {wins:>6} {losses:>7} {rate:>10} {:>15.3} {:>17}",
            row.mean_advantage, row.single_move_wins
        )?;
    }

    heading(out, "Longest games")?;
    match &statistics.longest_games {
        None => {
            writeln!(out, "  The table has no plies; `sweep --measures outcome,plies` adds them.")?
        }
        Some(cells) => cells.iter().try_for_each(|cell| {
            writeln!(
                out,
                "  {}: a {} in {}",
                game(cell),
                cell.outcome,
                counted(cell.plies.unwrap_or(0) as usize, "pick")
            )
        })?,
    }

    heading(out, "Wins that hang on a single move")?;
    writeln!(
        out,
        "  {} in all. Those with the largest M and T:",
        statistics.single_move_wins.count
    )?;
    for cell in &statistics.single_move_wins.examples {
        writeln!(out, "  {}: only {} wins", game(cell), either(&cell.winning_moves))?;
    }

    heading(out, "Openings that win most often")?;
    statistics.openings.iter().take(SHOWN).try_for_each(|opening| {
        let (pick, wins, games) = (opening.pick, opening.wins, opening.games);
        writeln!(
            out,
            "  {pick:>3} wins {wins} of the {games} games that offer it ({})",
            percent(opening.win_rate)
        )
    })
}

fn print_laws(out: &mut Out, report: &Report) -> io::Result<()> {
    heading(out, "Laws")?;
    if report.laws.is_empty() {
        return writeln!(
            out,
            "  The known laws are of the standard game, so none is applied to this table."
        );
    }
    writeln!(out, "  Slack is the pool's sum less T.")?;
    for law in &report.laws {
        let result = match (law.cells, law.counterexamples.len()) {
            (0, _) => "covers no cell here".to_owned(),
            (cells, 0) => format!("holds on {}", counted(cells, "cell")),
            (cells, broken) => format!("FAILS on {broken} of {}", counted(cells, "cell")),
        };
        writeln!(out, "  {:<8} {result:<20} {}", law.status.name(), law.statement)?;
        for cell in law.counterexamples.iter().take(SHOWN) {
            writeln!(
                out,
                "           counter-example: the table has a {} at {}",
                cell.outcome,
                game(cell)
            )?;
        }
    }
    let (settled, playable) = (report.settled_cells, report.playable_cells);
    writeln!(
        out,
        "  The proved laws settle {settled} of the {playable} playable cells ({}).",
        percent(report.settled_share)
    )
}

fn print_conjectures(out: &mut Out, search: &Conjectures) -> io::Result<()> {
    heading(out, "Conjectures")?;
    let Conjectures { found_up_to_m, families_tried, families_found, families_confirmed, best } =
        search;
    if *families_tried == 0 {
        return writeln!(
            out,
            "  The table has too few pool sizes to find a pattern on some and test it on others."
        );
    }
    writeln!(
        out,
        "  Of {families_tried} families of cells that no law covers, {families_found} have one outcome up to M = {found_up_to_m},"
    )?;
    writeln!(
        out,
        "  and {families_confirmed} keep it on every larger M. Most of those are luck. The least likely:"
    )?;
    for conjecture in best {
        let verdict = if conjecture.expected_by_luck < 0.05 {
            "hard to put down to luck"
        } else {
            "could be luck"
        };
        writeln!(out, "\n  {:<8} {}", conjecture.status.name(), conjecture.statement)?;
        let (found, tested) = (comma_list(&conjecture.found_on), comma_list(&conjecture.tested_on));
        writeln!(out, "           found on M = {found}; held on M = {tested}")?;
        let (chance, expected) = (conjecture.chance, conjecture.expected_by_luck);
        writeln!(
            out,
            "           chance {chance:.1e}, or {expected:.1e} over all families tried: {verdict}"
        )?;
    }
    Ok(())
}
