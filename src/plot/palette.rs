//! Colours, and the legend that explains them. The plots and the explorer both take them from here.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rgb(pub u8, pub u8, pub u8);

impl std::fmt::Display for Rgb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", u32::from_be_bytes([0, self.0, self.1, self.2]))
    }
}

pub(super) const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb(red, green, blue)
}

#[cfg(feature = "plot")]
pub(super) const WHITE: Rgb = rgb(0xffffff);
#[cfg(feature = "plot")]
pub(super) const INK: Rgb = rgb(0x222222);
pub(super) const BLUE: Rgb = rgb(0x6aa9d8);
pub(super) const RUST: Rgb = rgb(0x862400);
pub(super) const PALE_GREY: Rgb = rgb(0xe6e6e6);

#[cfg(any(test, feature = "plot"))]
impl Rgb {
    /// How light it looks, from 0 to 100.
    pub(super) fn lightness(self) -> f64 {
        let parts = [(self.0, 0.2126), (self.1, 0.7152), (self.2, 0.0722)];
        let light = parts.map(|(it, weight)| weight * (f64::from(it) / 255.0).powf(2.2));
        116.0 * light.iter().sum::<f64>().cbrt() - 16.0
    }
}

/// One entry of a legend: a single colour, or a bar of them.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct LegendEntry {
    pub label: String,
    /// The colours of a bar's equal steps.
    pub colours: Vec<Rgb>,
    /// The values to write under a bar, each with its share of the way along.
    pub ticks: Vec<(f64, String)>,
    /// The values at a bar's two ends.
    pub ends: Option<[f64; 2]>,
}

impl LegendEntry {
    pub fn swatch(label: &str, colour: Rgb) -> Self {
        Self { label: label.to_owned(), colours: vec![colour], ticks: Vec::new(), ends: None }
    }
}

/// Colours for numbers.
#[derive(Debug, Clone)]
pub(super) struct Ramp {
    pub caption: String,
    /// The colours that it runs through, at equal steps.
    pub colours: &'static [Rgb],
    /// The numbers at its two ends.
    pub ends: [f64; 2],
    /// If the numbers are whole, this holds one of them and the gap between neighbours.
    pub steps: Option<[f64; 2]>,
    /// Whether its middle colour stands for 0.
    pub is_diverging: bool,
}

impl Ramp {
    pub fn colour(&self, value: f64) -> Rgb {
        let [low, high] = self.ends;
        let share = match value.clamp(low, high) {
            value if self.is_diverging => 0.5 + 0.5 * value / high.max(-low),
            // Halves, since the difference of the largest floats would overflow.
            value if high > low => (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0),
            _ => 0.5,
        };
        let place = share * (self.colours.len() - 1) as f64;
        let [from, to] = [place.floor(), place.ceil()].map(|at| self.colours[at as usize]);
        let mix = |a: u8, b: u8| {
            (f64::from(a) + (f64::from(b) - f64::from(a)) * place.fract()).round() as u8
        };
        Rgb(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
    }

    /// Makes the ramp's bar for a legend, with a step for each whole number if those are few.
    pub fn key(&self) -> LegendEntry {
        const MOST_STEPS: usize = 120;
        let [low, high] = self.ends;
        let whole = self.steps.map(|[one, gap]| {
            let first = one + ((low - one) / gap).ceil() * gap;
            let all = (0..=MOST_STEPS).map(|step| first + gap * step as f64);
            Vec::from_iter(all.take_while(|&value| value <= high))
        });
        let whole = whole.or((low == high).then(|| vec![low]));
        let at = |share: f64| low * (1.0 - share) + high * share;
        let (values, shares) = match whole.filter(|it| (1..=MOST_STEPS).contains(&it.len())) {
            Some(values) => {
                let most = if high.max(-low) < 100.0 { 10 } else { 5 };
                let every = values.len().div_ceil(most);
                let zero = values.iter().position(|&value| value == 0.0).unwrap_or(0);
                let steps = (zero % every..values.len()).step_by(every);
                let middle =
                    |step: usize| ((step as f64 + 0.5) / values.len() as f64, values[step]);
                let ticks = Vec::from_iter(steps.map(middle));
                (values, ticks)
            }
            None => {
                let values = (0..=MOST_STEPS).map(|step| at(step as f64 / MOST_STEPS as f64));
                (values.collect(), [0.0, 0.25, 0.5, 0.75, 1.0].map(|it| (it, at(it))).into())
            }
        };
        LegendEntry {
            label: self.caption.clone(),
            colours: values.into_iter().map(|value| self.colour(value)).collect(),
            ticks: shares.into_iter().map(|(share, it)| (share, rounded(it, high - low))).collect(),
            ends: Some(self.ends),
        }
    }
}

/// A number with enough digits to tell apart the hundredths of `range`.
pub(super) fn rounded(value: f64, range: f64) -> String {
    let decimals = (2.0 - range.abs().log10().ceil()).max(0.0) + f64::from(range.abs() > 1.0);
    match value.abs() {
        _ if value.fract() == 0.0 && value.abs() < 1e7 => format!("{}", value + 0.0),
        size if size >= 1e7 || decimals > 6.0 && size < 1e-3 => format!("{value:.2e}"),
        _ => {
            let digits = format!("{value:.0$}", decimals.clamp(1.0, 12.0) as usize);
            (digits.parse::<f64>().unwrap_or(value) + 0.0).to_string()
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Rgb {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
