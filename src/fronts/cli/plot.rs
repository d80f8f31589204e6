use std::{io::Write, path::PathBuf};

use anyhow::{Context, anyhow};

use super::{console, options::TableArg};
use crate::{
    files,
    plot::{
        self, ImageFormat, Parity, PlotError, Quantity, Scale, Size, Span, Values, View, XAxis,
    },
    table::file::bytes_of,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A CSV or Parquet file with the columns m and t, or a built-in table: @frontier or @wide
    #[arg(value_name = "FILE")]
    table: TableArg,

    /// The picture to write
    #[arg(long, value_name = "FILE.png|FILE.svg")]
    out: PathBuf,

    /// What the colours show: any column of the file, or a built-in value of a table
    ///
    /// The built-in values are outcome (win, loss or out of reach), advantage (the share of first picks that win), plies (the length of the game), random_win (the chance under random play), grundy, reuse (where the outcome changes if numbers may be reused) and laws (which games are proved).
    #[arg(long, value_name = "COLUMN", default_value = "advantage")]
    value: String,

    /// What runs along the horizontal axis
    #[arg(long, default_value = "t")]
    x: XAxis,

    /// Which pool sizes to draw
    #[arg(long, default_value = "all")]
    rows: Parity,

    /// Draw only these M, such as 10..20 or 10..
    #[arg(long, value_name = "FROM..TO", allow_hyphen_values = true)]
    m: Option<Span>,

    /// Draw only these T [default: all that the pool can reach]
    #[arg(long, value_name = "FROM..TO", allow_hyphen_values = true)]
    t: Option<Span>,

    /// Draw only these slacks. The slack is the pool's sum less T
    #[arg(long, value_name = "FROM..TO", allow_hyphen_values = true)]
    slack: Option<Span>,

    /// Fix the two ends of the colour scale, so that figures can be compared [default: the least and the greatest value drawn]
    #[arg(long, value_name = "FROM..TO", allow_hyphen_values = true)]
    scale: Option<Scale>,

    /// Write each value in its cell
    #[arg(long)]
    labels: bool,

    /// The picture's size in pixels [default: it is fitted to the cells]
    #[arg(long, value_name = "1200x700")]
    size: Option<Size>,

    /// Use this heading in place of the usual one
    #[arg(long, value_name = "TEXT", value_parser = title)]
    title: Option<String>,

    /// Leave out the title and the subtitle, for a figure in a paper
    #[arg(long, conflicts_with = "title")]
    bare: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let format = ImageFormat::of(&args.out);
    let format = format.with_context(|| {
        format!("--out must end in .png or .svg, but it is {}", args.out.display())
    })?;
    let [m, t, slack] = [args.m, args.t, args.slack].map(Option::unwrap_or_default);
    let view = View {
        value: args.value.parse().unwrap_or_default(),
        x: args.x,
        rows: args.rows,
        m,
        t,
        slack,
        size: args.size,
        title: args.title.clone(),
        bare: args.bare,
        scale: args.scale,
        labels: args.labels,
    };
    let values = match args.table.built_in() {
        Some(table) if args.value.parse::<Quantity>().is_ok() => Values::of(&table, &view),
        Some(table) => Values::read(&table.to_csv(), &args.value, &view),
        None => Values::read(&bytes_of(&args.table.0)?, &args.value, &view),
    };
    let figure =
        values.and_then(|values| plot::draw(&values, &view)).map_err(|error| match error {
            PlotError::Unreadable(_) => anyhow!("{}: {error}", files::shown(&args.table.0)),
            PlotError::MissingColumn(value) => {
                let measures = if value == Quantity::Grundy { "grundy" } else { "plies" };
                anyhow!("{error}; `can-i-win sweep --measures {measures}` makes one that has")
            }
            PlotError::NotUnderTheseRules { .. } => anyhow!("{error}; choose another --value"),
            PlotError::NothingToDraw(_) => anyhow!("{error}; widen --m, --t, --slack or --rows"),
            PlotError::TooManyLabels(_) => anyhow!("{error}, as with --m 1..12 --t 1..40"),
            _ => error.into(),
        })?;
    files::write_output(&args.out, &figure.encode(format)?, Some(&args.table.0))?;
    console::print(|out| writeln!(out, "{}", args.out.display()))
}

fn title(text: &str) -> Result<String, &'static str> {
    if text.chars().count() <= 200 {
        Ok(text.to_owned())
    } else {
        Err("it must have at most 200 characters")
    }
}
