//! The shapes that a pattern may have, as sets of cells.

use std::{fmt, ops::RangeInclusive};

use serde::Serialize;

const SLOPES: RangeInclusive<i64> = 0..=8;
const WEDGE_SLOPES: RangeInclusive<i64> = 0..=3;
const OFFSETS: RangeInclusive<i64> = -12..=12;
const PERIOD_OFFSETS: RangeInclusive<i64> = -6..=6;
const OPENING_OFFSETS: RangeInclusive<i64> = 0..=6;
const MAX_MODULUS: u32 = 4;

/// `a * M + b`, plus half of M, rounded down, if `half`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) struct Line {
    a: i64,
    b: i64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    half: bool,
}

impl Line {
    fn new(a: i64, b: i64) -> Self {
        Self { a, b, half: false }
    }

    fn half(b: i64) -> Self {
        Self { a: 0, b, half: true }
    }

    /// The first picks that may be common to a family's wins.
    pub fn openings() -> impl Iterator<Item = Self> {
        OPENING_OFFSETS
            .flat_map(|b| [Self::new(0, b + 1), Self::new(1, -b), Self::half(b), Self::half(-b)])
    }

    pub fn at(self, m: u32) -> i64 {
        self.a * i64::from(m) + self.b + if self.half { i64::from(m / 2) } else { 0 }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.a {
            _ if self.half => f.write_str("M/2")?,
            0 => return self.b.fmt(f),
            1 => f.write_str("M")?,
            a => write!(f, "{a}M")?,
        }
        if self.b == 0 { Ok(()) } else { write!(f, "{:+}", self.b) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    T,
    Slack,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum FamilyShape {
    Line,
    /// The line, and every multiple of the period away from it.
    Residue {
        period: Line,
    },
    /// Everything from the line up to another.
    Wedge {
        up_to: Line,
    },
}

/// Cells where T, or the slack, has some shape, for M in one residue class.
#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Family {
    axis: Axis,
    #[serde(flatten)]
    line: Line,
    #[serde(flatten)]
    shape: FamilyShape,
    modulus: u32,
    residue: u32,
}

impl Family {
    pub fn all() -> Vec<Self> {
        let lines = |slopes: RangeInclusive<i64>| {
            slopes.flat_map(|a| OFFSETS.map(move |b| Line::new(a, b)))
        };
        let mut families = Vec::new();
        for (modulus, residue) in
            (1..=MAX_MODULUS).flat_map(|modulus| (0..modulus).map(move |it| (modulus, it)))
        {
            let family = |axis, line, shape| Self { axis, line, shape, modulus, residue };
            families.extend(lines(SLOPES).flat_map(|line| {
                [Axis::T, Axis::Slack].map(|it| family(it, line, FamilyShape::Line))
            }));
            for period in PERIOD_OFFSETS.map(|b| Line::new(1, b)) {
                let residues = OFFSETS.flat_map(|b| [Line::new(0, b), Line::half(b)]);
                families.extend(
                    residues.map(|line| family(Axis::T, line, FamilyShape::Residue { period })),
                );
            }
            for line in lines(WEDGE_SLOPES).filter(|_| modulus <= 2) {
                let ends =
                    lines(line.a..=line.a + 1).filter(|end| (end.a, end.b) > (line.a, line.b));
                families.extend(ends.flat_map(|up_to| {
                    [Axis::T, Axis::Slack].map(|it| family(it, line, FamilyShape::Wedge { up_to }))
                }));
            }
        }
        families
    }

    pub fn is_wedge(self) -> bool {
        matches!(self.shape, FamilyShape::Wedge { .. })
    }

    pub fn has_pool(self, m: u32) -> bool {
        m % self.modulus == self.residue
    }

    /// Its positive targets in reach, in a pool of size `m` that adds up to `sum`.
    pub fn targets(self, m: u32, sum: u32) -> impl Iterator<Item = u32> {
        let (first, sum) = (self.line.at(m), i64::from(sum));
        let (first, last, step) = match self.shape {
            FamilyShape::Line => (first, first, 1),
            FamilyShape::Wedge { up_to } => (first, up_to.at(m), 1),
            FamilyShape::Residue { period } => {
                // The shortest games follow laws of their own.
                let (period, least) = (period.at(m).max(1), 2 * i64::from(m) + 1);
                (least + (first - least).rem_euclid(period), sum, period)
            }
        };
        let target = move |value| if self.axis == Axis::T { value } else { sum - value };
        (first..=last)
            .step_by(step as usize)
            .map(target)
            .filter(move |t| (1..=sum).contains(t))
            .map(|t| t as u32)
    }

    /// For each end of a wedge: its target, and the next one outside. Other shapes have none.
    pub fn ends(self, m: u32, sum: u32) -> Vec<(i64, i64)> {
        let FamilyShape::Wedge { up_to } = self.shape else { return Vec::new() };
        let target = |value| if self.axis == Axis::T { value } else { i64::from(sum) - value };
        let ends = [(self.line.at(m), -1), (up_to.at(m), 1)];
        ends.map(|(end, outwards)| (target(end), target(end + outwards))).into()
    }

    /// The conjecture in words, as in `Slack M+3 loses for even M >= 8`.
    pub fn statement(self, verdict: &str, least_m: u32) -> String {
        let (line, is_t) = (self.line, self.axis == Axis::T);
        let cells = match self.shape {
            FamilyShape::Line => format!("{} {line}", if is_t { "T =" } else { "Slack" }),
            FamilyShape::Residue { period } => format!("T = {line} mod {period}, above 2M,"),
            FamilyShape::Wedge { up_to } => {
                format!("Every {} from {line} to {up_to}", if is_t { "T" } else { "slack" })
            }
        };
        let pools = match (self.modulus, self.residue) {
            (1, _) => String::new(),
            (2, 0) => "even ".to_owned(),
            (2, _) => "odd ".to_owned(),
            (modulus, residue) => format!("M = {residue} mod {modulus}, "),
        };
        format!("{cells} {verdict} for {pools}M >= {least_m}")
    }
}
