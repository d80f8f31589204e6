//! The walk on whole grids, and the speed of the memory that limits it.
//!
//! Throughput is in positions per second. A grid's positions are each set of numbers with each
//! slack at which it is in play, counted once however many games share it.

use std::{hint::black_box, time::Duration};

use can_i_win::{Grid, Measure, Rules, Solver};
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

/// A set is in play at as many slacks as its sum, and the mean sum is half the pool's.
fn positions(max_m: u32) -> Throughput {
    Throughput::Elements(u64::from(max_m * (max_m + 1) / 2) << (max_m - 1))
}

fn sweep(max_m: u32, measure: Measure, solver: &Solver) {
    black_box(Grid::new(Rules::default(), max_m, None, &[measure]).unwrap().solve(solver).unwrap());
}

/// A name, the sizes to run, and the solver.
type Case<'a> = (&'a str, &'a [u32], &'a dyn Fn(u32));

fn solvers(criterion: &mut Criterion) {
    let (tuned, portable) = (Solver::default(), Solver::default().portable());
    let cases: [Case; 4] = [
        ("walk", &[20, 24, 28, 32], &|m| sweep(m, Measure::Outcome, &tuned)),
        ("walk, portable", &[24], &|m| sweep(m, Measure::Outcome, &portable)),
        ("walk, plies", &[24], &|m| sweep(m, Measure::Plies, &tuned)),
        ("walk, grundy", &[24], &|m| sweep(m, Measure::Grundy, &tuned)),
    ];
    let mut group = criterion.benchmark_group("grid");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, sizes, solve) in cases {
        for &max_m in sizes {
            group.throughput(positions(max_m));
            group.bench_function(BenchmarkId::new(name, max_m), |bencher| {
                bencher.iter(|| solve(max_m))
            });
        }
    }
}

/// The solver reads and writes each tile twice, so it cannot beat rewriting as many bytes in place.
/// At M = 28 its table fits the last cache, and at M = 32 only main memory.
fn memory(criterion: &mut Criterion) {
    const BYTES: usize = 512 << 20;
    let mut table = memmap2::MmapMut::map_anon(BYTES).unwrap();
    #[cfg(target_os = "linux")]
    let _ = table.advise(memmap2::Advice::HugePage);
    let mut group = criterion.benchmark_group("memory");
    group.sample_size(10).throughput(Throughput::BytesDecimal(2 * BYTES as u64));
    let threads = rayon::current_num_threads();
    for (name, bytes) in [("last cache", 8 << 20), ("main memory", BYTES)] {
        let rewrite = |part: &mut [u8]| {
            for _ in 0..BYTES / bytes {
                dispatch!(Level::new(), _simd => part.iter_mut().for_each(|byte| *byte = !*byte));
                black_box(&mut *part);
            }
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| table[..bytes].par_chunks_mut(bytes / threads).for_each(rewrite));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = solvers, memory
}
criterion_main!(benches);
