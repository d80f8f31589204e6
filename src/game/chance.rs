//! The first player's chance of winning when both pick at random.
//!
//! Random play is a random order of the pool, so the game is still going after k picks with
//! probability (k-subsets that sum to less than T) / (all k-subsets).

use std::ops::AddAssign;

/// The fractions of a larger pool would overflow, and are summed as floats.
const MAX_EXACT_NUMBERS: usize = 64;

/// The chance for each target in `0..=max_t`: correctly rounded for up to 64 numbers, and to within
/// 10⁻¹² for more.
pub(crate) fn random_wins(pool: &[u32], max_t: u32) -> Vec<f64> {
    let reach = max_t.min(pool.iter().sum()) as usize;
    let mut chances = vec![1.0];
    chances.extend(match pool.len() {
        ..=MAX_EXACT_NUMBERS => exact_chances(pool, reach),
        _ => float_chances(pool, reach),
    });
    chances.resize(max_t as usize + 1, 0.0);
    chances
}

/// Counts the subsets of each size and each sum below `reach`. Sizes that have none are left out.
fn count_subsets<T: Copy + AddAssign + From<u8>>(pool: &[u32], reach: usize) -> Vec<Vec<T>> {
    let mut sorted = pool.to_vec();
    sorted.sort_unstable();
    let mut subsets = vec![Vec::from_iter((0..reach).map(|sum| T::from((sum == 0).into())))];
    let mut least_sum = 0;
    for number in sorted.into_iter().map(|number| number as usize) {
        least_sum += number;
        subsets.extend((least_sum < reach).then(|| vec![T::from(0); reach]));
        for size in (1..subsets.len()).rev() {
            let (smaller, larger) = subsets.split_at_mut(size);
            let with_number = larger[0].iter_mut().skip(number);
            with_number.zip(&smaller[size - 1]).for_each(|(count, &more)| *count += more);
        }
    }
    subsets
}

/// P(the game ends on an odd pick) = P(going after 0) - P(going after 1) + P(going after 2) ...
fn float_chances(pool: &[u32], reach: usize) -> Vec<f64> {
    let (mut steps, mut weight) = (vec![0.0; reach], 1.0);
    for (size, counts) in count_subsets::<f64>(pool, reach).iter().enumerate() {
        steps.iter_mut().zip(counts).for_each(|(step, count)| *step += count * weight);
        weight *= -((size + 1) as f64) / (pool.len() - size) as f64;
    }
    let add = |chance: &mut f64, step| {
        *chance += step;
        Some(chance.clamp(0.0, 1.0))
    };
    steps.into_iter().scan(0.0, add).collect()
}

/// Adds up the terms of [`float_chances`] exactly, over a common denominator.
fn exact_chances(pool: &[u32], reach: usize) -> Vec<f64> {
    let subsets = count_subsets::<u64>(pool, reach);
    let mut binomials = vec![1u128];
    for size in 1..subsets.len() {
        binomials.push(binomials[size - 1] * (pool.len() + 1 - size) as u128 / size as u128);
    }
    // Below 2^91 for 64 numbers, so the fractions add up exactly.
    let denominator = binomials.iter().fold(1, |lcm, &count| lcm / gcd(lcm, count) * count);
    let weights: Vec<u128> = binomials.iter().map(|count| denominator / count).collect();
    let mut going = [0u128; 2];
    let chance = |sum: usize| {
        for (size, weight) in weights.iter().enumerate() {
            going[size % 2] += u128::from(subsets[size][sum]) * weight;
        }
        nearest_float(going[0] - going[1], denominator)
    };
    (0..reach).map(chance).collect()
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
