use std::{fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    game::{self, EndRule, Measure},
    solvers::walk::{Job, members},
    sweep::{games::Games, run::Selection},
};

const MAX_SHARDS: u32 = 10_000;

/// One of several shards of a sweep, counted from 1. It parses from `2/8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    pub(super) index: u32,
    pub(super) count: u32,
}

impl Shard {
    /// A run of the slacks that are walked, and every Nth of the games that are searched.
    pub(super) fn select(self, games: &Games) -> Selection {
        let searched = (self.index as usize - 1..games.searched.len()).step_by(self.count as usize);
        let walked_places = self.probes(&games.walked.job(Measure::Outcome));
        Selection { walked_places, searched: searched.collect() }
    }

    /// This shard's probes: whole slacks, with about as many positions in play as each other's.
    fn probes(self, job: &Job) -> Range<usize> {
        let work = work_by_slack(job);
        let total: u128 = work.iter().map(|&(_, work)| u128::from(work)).sum();
        let first_probe_of = |shard: u32| {
            let mut before = 0;
            // A slack goes to the shard that holds the middle of its work.
            let first = work.iter().find(|&&(_, work)| {
                before += u128::from(work);
                (2 * before - u128::from(work)) * u128::from(self.count)
                    >= 2 * total * u128::from(shard)
            });
            first.map_or(job.probes.len(), |&(slack, _)| {
                job.probes.partition_point(|probe| probe.slack < slack)
            })
        };
        first_probe_of(self.index - 1)..first_probe_of(self.index)
    }

    /// The shard as file names have it, such as `2-of-8`.
    pub(super) fn label(self) -> String {
        format!("{}-of-{}", self.index, self.count)
    }
}

/// The work of each slack: one more than the count of its positions that one pick cannot end.
///
/// This is part of the shard format. Shards of different releases merge only while it stays the same.
fn work_by_slack(job: &Job) -> Vec<(u32, u64)> {
    let (mut counted, mut counts) = (Vec::new(), Vec::new());
    let work = job.slacks().map(|at| {
        let mut numbers: Vec<u32> = members(at.used).map(|index| job.pool[index]).collect();
        numbers.sort_unstable();
        game::merge_large_numbers(&mut numbers, at.slack + 1);
        if numbers != counted {
            counts = count_from_each_sum(&numbers, job.end);
            counted = numbers;
        }
        let positions = counts.get(job.end.floor(at.slack) as usize).copied().unwrap_or(0);
        (at.slack, positions.saturating_add(1))
    });
    work.collect()
}

/// For each sum, how many different sets have it or more. Under the standard rule a set's largest
/// number does not count towards its sum.
fn count_from_each_sum(sorted_numbers: &[u32], end: EndRule) -> Vec<u64> {
    let mut by_sum = vec![0u64; sorted_numbers.iter().sum::<u32>() as usize + 1];
    by_sum[0] = 1;
    let mut counts = by_sum.clone();
    let add = |counts: &mut [u64], more: &[u64]| {
        counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
    };
    for copies in sorted_numbers.chunk_by(PartialEq::eq) {
        let (smaller, number) = (by_sum.clone(), copies[0] as usize);
        for held in 1..=copies.len() {
            add(&mut by_sum[held * number..], &smaller);
            add(&mut counts[(held - usize::from(end == EndRule::Reach)) * number..], &smaller);
        }
    }
    for sum in (1..counts.len()).rev() {
        counts[sum - 1] = counts[sum - 1].saturating_add(counts[sum]);
    }
    counts
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "write I/N, such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}"
            )),
        }
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
