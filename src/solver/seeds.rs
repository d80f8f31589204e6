//! The summaries that rows start from. The rule of the game enters the passes only here.

use super::{
    cutoff::Cutoff,
    measure::Measure,
    sets::Size,
    tile::{ROW_BYTES, Row},
};

/// Marks the positions that a cut-off puts out of play.
pub(super) struct Seeds {
    cutoff: Cutoff,
    least_weight: u32,
    /// Each byte of a row that is wholly in play.
    pub blank: u8,
    /// By the weight that the row numbers must add for a position to be in play.
    rows: Vec<Row>,
    /// For the one row with no other numbers, in which the largest number is a row number.
    alone: Row,
}

impl Seeds {
    /// The one or two layers whose rows, folded together, start each summary.
    pub fn layers(cutoff: Cutoff, measure: Measure, row_numbers: &[u32], slack: u32) -> Vec<Self> {
        const OFFERS_NOTHING: u32 = !0;
        let mut sizes = vec![Size::default()];
        for &number in row_numbers {
            let half = sizes.len();
            sizes.extend_from_within(..);
            sizes[half..].iter_mut().for_each(|size| *size = size.with(number));
        }
        let layer = |cutoff, blank, mark| Self::new(cutoff, measure, &sizes, slack, (blank, mark));
        match (cutoff, measure) {
            // A child that is out of play wins in one pick, which is the least that a child offers.
            (Cutoff::InstantWin, Measure::Plies) => vec![layer(cutoff, 1, OFFERS_NOTHING)],
            // An instant win has a child of value 0, which is out of play and offers nothing itself.
            (Cutoff::GameOver, _) => {
                vec![layer(cutoff, 0, OFFERS_NOTHING), layer(Cutoff::InstantWin, 0, 1)]
            }
            (Cutoff::InstantWin | Cutoff::Overshoot, _) => vec![layer(cutoff, 0, OFFERS_NOTHING)],
        }
    }

    fn new(
        cutoff: Cutoff,
        measure: Measure,
        sizes: &[Size],
        slack: u32,
        (blank, mark): (u8, u32),
    ) -> Self {
        let (bits, least_weight) = (measure.bits(), cutoff.least_weight(slack));
        let mark = mark & u32::MAX >> (32 - bits);
        let put = |row: &mut Row, subset: usize| {
            let (bit, bytes) = (subset * bits, mark.to_le_bytes());
            for (byte, mark) in row.0[bit / 8..].iter_mut().zip(&bytes[..bits.div_ceil(8)]) {
                *byte |= mark << (bit % 8);
            }
        };
        let mut rows = vec![Row([blank; ROW_BYTES]); sizes[sizes.len() - 1].sum as usize + 2];
        let mut alone = rows[0];
        for (subset, &size) in sizes.iter().enumerate() {
            put(&mut rows[size.sum as usize + 1], subset);
            if cutoff.weight(size) < least_weight {
                put(&mut alone, subset);
            }
        }
        for needed in 1..rows.len() {
            let before = rows[needed - 1];
            rows[needed].0.iter_mut().zip(before.0).for_each(|(byte, before)| *byte |= before);
        }
        Self { cutoff, least_weight, blank, rows, alone }
    }

    /// Whether some position is out of play, in this column and a name of at least this weight.
    #[inline(always)]
    pub fn may_mark(&self, name_weight: u32, column: Size) -> bool {
        // The name may be empty, and the largest number then lies elsewhere.
        name_weight == 0 || name_weight + column.sum < self.least_weight
    }

    #[inline(always)]
    pub fn row(&self, name: Size, column: Size) -> &Row {
        let outer = Size { sum: name.sum + column.sum, largest: name.largest.max(column.largest) };
        let needed = self.least_weight.saturating_sub(self.cutoff.weight(outer)) as usize;
        if outer.sum == 0 { &self.alone } else { &self.rows[needed.min(self.rows.len() - 1)] }
    }
}
