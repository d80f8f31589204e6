//! The first player's chance of winning when both pick at random.
//!
//! Random play is a random order of the pool, so the game is still going after k picks with
//! probability (k-subsets that sum to less than T) / (all k-subsets).

/// The counts of a larger pool's subsets would overflow.
#[cfg(feature = "full")]
pub(crate) const MAX_CHANCE_NUMBERS: usize = 64;

/// The chance for each target in `0..=max_t`, correctly rounded.
///
/// Costs `pool.len()² × max_t` additions.
pub(crate) fn random_wins(pool: &[u32], max_t: u32) -> Vec<f64> {
    let reach = max_t.min(pool.iter().sum()) as usize;
    let mut subsets = vec![vec![0u64; reach]; pool.len() + 1];
    let mut binomials = vec![0u128; pool.len() + 1];
    binomials[0] = 1;
    if let Some(empty_set) = subsets[0].first_mut() {
        *empty_set = 1;
    }
    for (index, &number) in pool.iter().enumerate() {
        for size in (1..=index + 1).rev() {
            binomials[size] += binomials[size - 1];
            for sum in number as usize..reach {
                subsets[size][sum] += subsets[size - 1][sum - number as usize];
            }
        }
    }

    // Below 2^91 for 64 numbers, so the fractions add up exactly.
    let denominator = binomials.iter().fold(1, |lcm, &count| lcm / gcd(lcm, count) * count);
    let weights: Vec<u128> = binomials.iter().map(|count| denominator / count).collect();
    let mut chances = vec![0.0; max_t as usize + 1];
    chances[0] = 1.0;
    // P(the game ends on an odd pick) = P(going after 0) - P(going after 1) + P(going after 2) ...
    let mut going = [0u128; 2];
    for t in 1..=reach {
        for (size, weight) in weights.iter().enumerate() {
            going[size % 2] += u128::from(subsets[size][t - 1]) * weight;
        }
        chances[t] = nearest_float(going[0] - going[1], denominator);
    }
    chances
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Divides by hand, because converting both sides to floats first would round three times.
fn nearest_float(numerator: u128, denominator: u128) -> f64 {
    const STEP: u32 = 32;
    let (mut quotient, mut rest, mut scale) = (0u128, numerator, 1.0);
    while rest != 0 && quotient < 1 << 64 {
        quotient = (quotient << STEP) + (rest << STEP) / denominator;
        rest = (rest << STEP) % denominator;
        scale *= (1u64 << STEP) as f64;
    }
    // A remainder sets the lowest bit, so that a near tie is not taken for a tie.
    (quotient | u128::from(rest != 0)) as f64 / scale
}
