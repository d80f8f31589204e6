//! One value for each of some games. A built-in value and a column of the user's both become this.

use super::{
    PlotError, View,
    palette::{LegendEntry, Ramp, Rgb},
};
use crate::game::Rules;

/// The values that a view selects, ready to be drawn.
#[derive(Debug)]
#[cfg_attr(not(feature = "plot"), allow(dead_code, reason = "only a drawing reads it all"))]
pub struct Values {
    pub(super) title: String,
    pub(super) rules: Rules,
    /// There is at least one. They are sorted by M and then T.
    pub(super) cells: Vec<PaintedGame>,
    /// The colours that a cell may have, in the order of the legend.
    pub(super) ramps: Vec<Ramp>,
    pub(super) swatches: Vec<(String, Rgb)>,
    /// The colour of every game past the pool's sum, if that is known without a cell.
    pub(super) out_of_reach: Option<Rgb>,
}

#[derive(Debug)]
#[cfg_attr(not(feature = "plot"), allow(dead_code, reason = "only a drawing reads it all"))]
pub(super) struct PaintedGame {
    pub m: u32,
    pub t: u32,
    pub paint: Paint,
    /// The value in words, if the view has labels.
    pub label: String,
}

/// A swatch or a ramp, by its index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Flat(usize),
    OnRamp(usize, f64),
}

impl Values {
    /// The least and the greatest number on one ramp, if any cell is on it.
    pub(super) fn range_on(&self, ramp: usize) -> Option<[f64; 2]> {
        let numbers = self.cells.iter().filter_map(|cell| match cell.paint {
            Paint::OnRamp(own, number) if own == ramp => Some([number; 2]),
            _ => None,
        });
        numbers.reduce(|[low, high], [number, _]| [low.min(number), high.max(number)])
    }

    /// The colour of each cell, and a key to every colour that is used.
    pub(crate) fn paint(&self, view: &View) -> Result<(Vec<Rgb>, Vec<LegendEntry>), PlotError> {
        if view.scale.is_some() && self.ramps.is_empty() {
            return Err(PlotError::NoScale);
        }
        let (mut ramps, mut keys) = (self.ramps.clone(), Vec::new());
        for (at, ramp) in ramps.iter_mut().enumerate() {
            ramp.ends = view.scale.map_or(ramp.ends, |scale| scale.0);
            let Some([least, greatest]) = self.range_on(at) else { continue };
            if least < ramp.ends[0] || greatest > ramp.ends[1] {
                ramp.caption += " (cut to the scale)";
            }
            keys.push(ramp.key());
        }
        let is_used =
            |&(at, _): &(usize, _)| self.cells.iter().any(|it| it.paint == Paint::Flat(at));
        let used = self.swatches.iter().enumerate().filter(is_used);
        keys.extend(used.map(|(_, (label, colour))| LegendEntry::swatch(label, *colour)));
        let colour = |cell: &PaintedGame| match cell.paint {
            Paint::Flat(swatch) => self.swatches[swatch].1,
            Paint::OnRamp(ramp, number) => ramps[ramp].colour(number),
        };
        Ok((self.cells.iter().map(colour).collect(), keys))
    }
}
