use std::io::{self, Write};

use super::{
    console::{self, Out, counted, json_line},
    options::{TableArg, within},
};
use crate::{
    EndRule, Rules, Table,
    analysis::{self, Conjectures, GrundyValue, Report},
    game::comma_list,
    table::Column,
};

const SHOWN_COUNTEREXAMPLES: usize = 5;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A CSV or Parquet file, or a built-in table: @frontier (M up to 40) or @wide (T up to 300)
    table: TableArg,

    /// How many conjectures to show
    #[arg(long, value_name = "N", default_value_t = analysis::USUAL_CONJECTURES, value_parser = within(0, 100_000), allow_negative_numbers = true)]
    top: u32,

    /// Print one JSON object, which also has the longest games and the best first picks
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let table = args.table.open()?;
    let report = analysis::with_conjectures(&table, args.top as usize);
    console::print(|out| {
        if args.json { json_line(out, &report) } else { print_report(out, &report, &table) }
    })
}

fn print_report(out: &mut Out, report: &Report, table: &Table) -> io::Result<()> {
    let Report { min_m, max_m, rules, playable_cells, settled_cells, .. } = report;
    writeln!(out, "Can I Win for M from {min_m} to {max_m}, under {rules}\n")?;
    if *playable_cells == 0 {
        return writeln!(out, "No game in this table has a positive target that is in reach.");
    }
    let losses: u64 = report.statistics.per_m.iter().map(|row| row.losses).sum();
    let loss_rate = percent(losses as f64 / *playable_cells as f64);
    writeln!(
        out,
        "The first player loses {losses} of the {playable_cells} playable cells ({loss_rate})."
    )?;
    match report.laws.iter().filter(|law| !law.counterexamples.is_empty()).count() {
        _ if report.laws.is_empty() => {
            writeln!(out, "The known laws hold only for the pool 1 to M, so none is applied.")?
        }
        0 => writeln!(
            out,
            "The proved laws settle {settled_cells} cells ({}), and the table obeys them all.",
            percent(report.settled_share)
        )?,
        broken => {
            writeln!(out, "The table is wrong: it breaks {}.", counted(broken, "proved law"))?
        }
    }
    writeln!(
        out,
        "A cell is playable if its target is positive and in reach. Its slack is the pool's sum less T."
    )?;
    for (column, name) in [(Column::Plies, "Plies"), (Column::Grundy, "Grundy values")] {
        if let Some(m) = table.first_m_without(column) {
            writeln!(
                out,
                "{name} are counted only where they are known. M = {m} is the first without."
            )?;
        }
    }
    if table.rules().numbers().is_none() {
        print_conjectures(out, &report.conjectures)?;
    }
    print_laws(out, report, table.rules())?;

    if let Some(values) = &report.statistics.grundy_values {
        heading(out, "Grundy values")?;
        writeln!(out, "  value  cells  first at")?;
        for GrundyValue { grundy, cells, first } in values {
            writeln!(out, "{grundy:>7} {cells:>6}  M = {}, T = {}", first.m, first.t)?;
        }
    }
    heading(out, "By pool size")?;
    writeln!(out, "   M   wins  losses  loss rate  mean advantage  won by only one pick")?;
    report.statistics.per_m.iter().try_for_each(|row| {
        let (m, wins, losses, rate) = (row.m, row.wins, row.losses, percent(row.loss_rate));
        writeln!(
            out,
            "{m:>4} {wins:>6} {losses:>7} {rate:>10} {:>15.3} {:>21}",
            row.mean_advantage, row.single_move_wins
        )
    })
}

fn heading(out: &mut Out, title: &str) -> io::Result<()> {
    writeln!(out, "\n{title}\n{}", "-".repeat(title.len()))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn print_laws(out: &mut Out, report: &Report, rules: &Rules) -> io::Result<()> {
    if !report.laws.is_empty() {
        heading(out, "Proved laws")?;
        if rules.end() == EndRule::Exact {
            writeln!(
                out,
                "  Each is stated for the standard game, in which this table's (M, T) is (M+1, T+M+2)."
            )?;
        }
    }
    for law in &report.laws {
        let result = match (law.cells, law.counterexamples.len()) {
            (0, _) => "covers no cell here".to_owned(),
            (cells, 0) => format!("holds on {}", counted(cells, "cell")),
            (cells, broken) => format!("FAILS on {broken} of {}", counted(cells, "cell")),
        };
        writeln!(out, "  {:<20} {result:<20} {}", law.name, law.statement)?;
        for cell in law.counterexamples.iter().take(SHOWN_COUNTEREXAMPLES) {
            writeln!(
                out,
                "    counter-example: the table has a {} at M = {}, T = {}",
                cell.outcome, cell.m, cell.t
            )?;
        }
    }
    Ok(())
}

fn print_conjectures(out: &mut Out, search: &Conjectures) -> io::Result<()> {
    heading(out, "Observed, and not proved")?;
    let Conjectures { found_up_to_m, families_tried, families_confirmed, best, .. } = search;
    if *families_tried == 0 {
        return writeln!(
            out,
            "  The table has too few pool sizes to find a pattern on some and test it on others."
        );
    }
    for conjecture in best {
        writeln!(out, "  {}", conjecture.statement)?;
        let last_m = conjecture.tested_on.last().unwrap_or(found_up_to_m);
        write!(
            out,
            "    on {} that no law covers, up to M = {last_m}",
            counted(conjecture.open_cells, "cell")
        )?;
        match &conjecture.searched_on[..] {
            [] => writeln!(out)?,
            pools => {
                writeln!(out, "; its short games also by search at M = {}", comma_list(pools))?
            }
        }
    }
    writeln!(
        out,
        "\n  Of {families_tried} families tried, {families_confirmed} have one outcome up to M = {found_up_to_m} and keep it beyond."
    )?;
    writeln!(
        out,
        "  Those above have the most evidence, and may still fail at a larger M. M/2 is rounded down.\n  --top shows more, but none that mostly repeats a better one."
    )
}
