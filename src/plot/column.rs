//! A column of a user's file, as values on the grid.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use super::{
    PlotError, Quantity, Values, View,
    palette::{BLUE, PALE_GREY, RUST, Ramp, Rgb, rgb, rounded},
    values::{Paint, PaintedGame},
};
use crate::{
    game::{MAX_T, Rules},
    input::text::{self, plain_name, quote},
    table::{
        Column,
        file::{self, Inspection, Records, RulesReader},
    },
};

/// Each of these runs from dark to light, so that it reads in grey and for colour-blind readers.
const SEQUENTIAL: &[Rgb] =
    &[rgb(0x2a0a4a), rgb(0x34508a), rgb(0x1f8a8a), rgb(0x62b85a), rgb(0xe8cf30)];
const DIVERGING: &[Rgb] =
    &[rgb(0x2e0810), rgb(0xa03a0a), rgb(0x8f8888), rgb(0x58ace6), rgb(0x9cdcf5)];
#[rustfmt::skip]
const DISTINCT: [Rgb; 10] = [
    rgb(0x1a1240), rgb(0x661010), rgb(0x14504a), rgb(0x7a3fa8), rgb(0xb0530a),
    rgb(0x3a80d6), rgb(0x4aa04a), rgb(0xe685b5), rgb(0x62c6d8), rgb(0xf0cf45),
];
/// A longer text would not fit a legend.
const MAX_SHOWN_CHARACTERS: usize = 60;

/// A game's M and T, and its text in the column.
type GameText = (u32, u32, String);

impl Values {
    /// What `name` stands for in a CSV or Parquet file: a built-in value if the file is a table, and
    /// otherwise a column.
    ///
    /// # Errors
    ///
    /// If there is no such value, it cannot be read or coloured, or the view selects no cell.
    pub fn read(bytes: &[u8], name: &str, view: &View) -> Result<Self, PlotError> {
        let records = Records::open(bytes).map_err(PlotError::Unreadable)?;
        let names = records.names().map_err(PlotError::Unreadable)?;
        let place_of = |column| names.iter().position(|it| Column::named(it) == Some(column));
        let is_a_table = Column::NEEDED.into_iter().all(|column| place_of(column).is_some());
        if let (Ok(value), true) = (name.parse(), is_a_table) {
            let table = Inspection::read(&records).and_then(Inspection::trusted);
            return Self::of(
                &table.map_err(PlotError::Unreadable)?,
                &View { value, ..view.clone() },
            );
        }
        let alike = || {
            names
                .iter()
                .position(|it| !plain_name(it).is_empty() && plain_name(it) == plain_name(name))
        };
        let Some(own) = names.iter().position(|it| it == name).or_else(alike) else {
            let built_in =
                Quantity::VARIANTS.iter().filter(|_| is_a_table).map(ToString::to_string);
            let all = BTreeSet::from_iter(built_in.chain(names.iter().cloned()));
            let choices = Vec::from_iter(all.iter().map(|it| quote(it))).join(", ");
            return Err(PlotError::Unreadable(format!(
                "it has no column {}; choose one of {choices}",
                quote(name)
            )));
        };
        let places =
            [Column::M, Column::T, Column::Rule, Column::Copies, Column::Numbers].map(place_of);
        let (rules, entries) = entries(&records, places, own).map_err(PlotError::Unreadable)?;
        Self::of_column(shortened(&names[own]), rules, &entries, view)
    }

    fn of_column(
        name: String,
        rules: Rules,
        entries: &[GameText],
        view: &View,
    ) -> Result<Self, PlotError> {
        // The whole column decides its kind and its colours, so that every view of it agrees.
        let given = || entries.iter().map(|(.., text)| text.as_str()).filter(|it| !is_missing(it));
        let first_text = given().find(|it| text::decimal(it).is_err());
        let is_truth = given().all(|it| it.to_lowercase().parse::<bool>().is_ok());
        let class = |text: &str| if is_truth { text.to_lowercase() } else { text.to_owned() };
        let mut classes = BTreeMap::new();
        if let Some(first_text) = first_text {
            // Among texts, `none` may well be one of them.
            let texts = entries
                .iter()
                .map(|(.., it)| it)
                .filter(|it| !(it.is_empty() || is_truth && is_missing(it)));
            classes =
                texts.map(|it| class(it)).collect::<BTreeSet<_>>().into_iter().zip(0..).collect();
            if classes.len() > DISTINCT.len() {
                let (count, example) = (classes.len(), quote(first_text));
                return Err(PlotError::TooManyTexts { name, count, example });
            }
        }
        let colour = |text: &str, at: usize| match is_truth {
            true if text == "true" => BLUE,
            true => RUST,
            false => DISTINCT[(2 * at + 1) * DISTINCT.len() / (2 * classes.len())],
        };
        let swatches = classes.iter().map(|(text, &at)| (shortened(text), colour(text, at)));
        let swatches = swatches.chain([("No value".to_owned(), PALE_GREY)]).collect();

        let selected = view.select(&rules, entries, |&(m, t, _)| (m, t))?;
        let cell = |&&(m, t, ref text): &&GameText| {
            let number = || text::decimal(text).ok().filter(|_| first_text.is_none());
            let flat = Paint::Flat(*classes.get(&class(text)).unwrap_or(&classes.len()));
            PaintedGame {
                m,
                t,
                paint: number().map_or(flat, |it| Paint::OnRamp(0, it)),
                label: String::new(),
            }
        };
        let cells = selected.iter().map(cell).collect();
        let mut values =
            Self { title: name, rules, cells, ramps: Vec::new(), swatches, out_of_reach: None };
        let own_ends = values.range_on(0).unwrap_or([0.0, 1.0]);
        let [low, high] = view.scale.map_or(own_ends, |scale| scale.0);
        let is_whole =
            |cell: &PaintedGame| !matches!(cell.paint, Paint::OnRamp(_, it) if it.fract() != 0.0);
        let is_diverging = low < 0.0 && high > 0.0;
        values.ramps.extend(first_text.is_none().then(|| Ramp {
            caption: values.title.clone(),
            colours: if is_diverging { DIVERGING } else { SEQUENTIAL },
            ends: if is_diverging { [low.min(-high), high.max(-low)] } else { [low, high] },
            steps: values.cells.iter().all(is_whole).then_some([0.0, 1.0]),
            is_diverging,
        }));
        for cell in values.cells.iter_mut().filter(|_| view.labels) {
            cell.label = match cell.paint {
                Paint::OnRamp(_, number) => rounded(number, own_ends[1] - own_ends[0]),
                Paint::Flat(at) if at < classes.len() => values.swatches[at].0.clone(),
                Paint::Flat(_) => String::new(),
            };
        }
        Ok(values)
    }
}

/// The rules of a file, and its entries by M and then T. `places` are those of m, t, rule, copies and
/// numbers.
fn entries(
    records: &Records,
    places: [Option<usize>; 5],
    own: usize,
) -> Result<(Rules, Vec<GameText>), String> {
    const ONE_SET: &str = "its rows are under different rules; keep those of one, or drop the columns rule, copies and numbers";
    if places[..2].contains(&None) {
        return Err("it needs the columns m and t".to_owned());
    }
    let wanted = Vec::from_iter(places.into_iter().flatten().chain([own]));
    let add = |(reader, entries): &mut (RulesReader, Vec<GameText>), cells: &[file::Cell]| {
        let [m, t, rules @ ..] =
            places.map(|place| place.map_or(file::Cell::EMPTY, |at| cells[at]));
        let (rules, other) = reader.read(rules)?;
        let m = m.as_decimal().whole().map_err(|problem| format!("m: {problem}"))?;
        let t = t.whole().map_err(|problem| format!("t: {problem}"))?;
        rules.check_size(m.into()).map_err(|error| error.to_string())?;
        let text =
            if let file::Cell::Text(text) = cells[own] { text.into() } else { cells[own].text() };
        entries.push((m, t, text.into_owned()));
        match other {
            _ if t > MAX_T => Err(format!("t is {t}, and a plot shows at most {MAX_T}")),
            Some(_) => Err(ONE_SET.to_owned()),
            None => Ok(()),
        }
    };
    let (readers, parts): (Vec<_>, Vec<_>) =
        records.read(&wanted, Default::default(), add)?.into_iter().unzip();
    let mut all_rules = readers.iter().filter_map(RulesReader::first);
    let rules = all_rules.next().ok_or("it has no rows")?;
    let mut entries = parts.concat();
    entries.sort_by_key(|&(m, t, _)| (m, t));
    // One number with other decimals shows that the comma parts no thousands.
    let mut with_commas =
        entries.iter().filter_map(|(.., text)| Some((text, text.split_once(',')?)));
    let may_be_thousands = with_commas.clone().all(|(text, (whole, rest))| {
        rest.len() == 3 && whole != "0" && text::decimal(text).is_ok()
    });
    match (entries.array_windows().find(|[a, b]| (a.0, a.1) == (b.0, b.1)), with_commas.next()) {
        _ if all_rules.any(|other| other != rules) => Err(ONE_SET.to_owned()),
        (Some([(m, t, _), _]), _) => {
            Err(format!("it has M = {m}, T = {t} twice; keep one row for each game"))
        }
        (_, Some((text, _))) if may_be_thousands => Err(format!(
            "{} could hold decimals or thousands; write it in digits alone, or with a point",
            quote(text)
        )),
        _ => Ok((rules.clone(), entries)),
    }
}

/// Whether a text is how some program writes that it has no number.
fn is_missing(text: &str) -> bool {
    let is_error_value = text.starts_with('#') && !text::starts_a_comment(text);
    file::Cell::Text(text).is_empty()
        || is_error_value
        || text.parse::<f64>().is_ok_and(|it| !it.is_finite())
}

fn shortened(text: &str) -> String {
    let end = text.char_indices().nth(MAX_SHOWN_CHARACTERS);
    end.map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

#[test]
fn every_scale_runs_from_dark_to_light_and_stays_darker_than_no_value() {
    for colours in [SEQUENTIAL, DIVERGING, &DISTINCT] {
        let shades = Vec::from_iter(colours.iter().chain([&PALE_GREY]).map(|it| it.lightness()));
        assert!(shades.array_windows().all(|[dark, light]| dark + 5.0 < *light), "{shades:?}");
    }
}
