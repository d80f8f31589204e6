//! Solves one slack, tier by tier, with one tier in memory.
//!
//! The pool is sorted, and a set of its numbers is a bit mask. From the lowest bit up, the bits
//! select a position within a row, a column, and a name.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{
    arena::Arena,
    order::{Columns, NameGroup, Names},
    passes::{ColumnRows, Passes, Stripe},
    reduction::ReducedPool,
    seeds::Seeds,
    sets::first_numbers,
    tile::{CodeRow, LANES, Tile, tile_to_rows, vector_of},
};
use crate::{
    game::{Measure, Value},
    limits::{Cancel, SolveError},
};

/// Each thread gets this many stripes, which evens out their unequal work.
pub(super) const STRIPES_PER_THREAD: usize = 16;

/// A solve can be cancelled between stripes, and this many tiles take a tenth of a second or so.
const MAX_STRIPE_TILES: usize = 1 << 17;

/// A pool, and how its numbers are split.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Shape {
    pub measure: Measure,
    /// Whether a pick may go below the floor, and so end the game. Only Grundy values need that.
    pub has_final_picks: bool,
    /// The numbers, in ascending order.
    pub numbers: Vec<u32>,
    pub column_numbers: usize,
}

impl Shape {
    pub fn new(pool: &ReducedPool, column_numbers: usize) -> Self {
        Self {
            measure: pool.measure,
            has_final_picks: pool.reduction.has_final_picks(),
            numbers: pool.numbers().to_vec(),
            column_numbers,
        }
    }

    /// The row numbers, the column numbers and the name numbers.
    fn split(&self) -> [&[u32]; 3] {
        let (row, rest) = self.numbers.split_at(self.measure.row_numbers().min(self.numbers.len()));
        let (column, name) = rest.split_at(self.column_numbers);
        [row, column, name]
    }

    /// The least that a name and a column add up to, where some of their row is in play.
    fn least_outer_sum(&self, floor: u32) -> u32 {
        floor.saturating_sub(self.split()[0].iter().sum())
    }

    pub fn tier_of(&self, set: u64) -> usize {
        (set >> self.name_shift()).count_ones() as usize
    }

    fn name_shift(&self) -> usize {
        self.measure.row_numbers() + self.column_numbers
    }
}

/// The columns and names that are in play at one floor, and so at every higher one.
struct Order {
    shape: Shape,
    floor: u32,
    columns: Columns,
    names: Names,
}

impl Order {
    fn new(shape: &Shape, floor: u32) -> Self {
        let [_, column_numbers, name_numbers] = shape.split();
        let least_beside =
            |all: &[u32]| shape.least_outer_sum(floor).saturating_sub(all.iter().sum());
        Self {
            columns: Columns::new(column_numbers, least_beside(name_numbers)),
            names: Names::new(name_numbers, least_beside(column_numbers)),
            shape: shape.clone(),
            floor,
        }
    }

    /// For each tier, how many columns are in play in each block that has any.
    fn widths(&self, floor: u32) -> Vec<Vec<usize>> {
        let least = self.shape.least_outer_sum(floor);
        let width =
            |group: &NameGroup| self.columns.count_from(least.saturating_sub(group.most_sum));
        let widths =
            |tier: &Vec<NameGroup>| tier.iter().map(width).take_while(|&it| it > 0).collect();
        self.names.tiers.iter().map(widths).collect()
    }
}

/// Walks one slack after another, and keeps its memory and its order while they serve.
pub(super) struct Walker {
    level: Level,
    /// How many threads share each pass.
    threads: usize,
    cancel: Cancel,
    order: Option<Order>,
    arena: Option<Arena>,
    /// The rows of one column, for each thread that has been in a column pass.
    scratches: Mutex<Vec<ColumnRows>>,
}

impl Walker {
    pub fn new(level: Level, threads: usize, cancel: Cancel) -> Self {
        Self { level, threads, cancel, order: None, arena: None, scratches: Mutex::default() }
    }

    /// Gives up a table of more than `bytes`.
    pub fn shrink_to(&mut self, bytes: u64) {
        self.arena.take_if(|arena| Arena::bytes_for(arena.tiles().len() as u64) > bytes);
    }

    /// Shows each tier to `visit` once it is solved. Some position must be in play.
    pub fn walk(
        &mut self,
        shape: &Shape,
        floor: u32,
        visit: &mut dyn FnMut(SolvedTier),
    ) -> Result<(), SolveError> {
        debug_assert!(shape.numbers.is_sorted());
        if self.order.take_if(|order| order.shape != *shape || order.floor > floor).is_some() {
            self.scratches = Mutex::default();
        }
        let order = &*self.order.get_or_insert_with(|| Order::new(shape, floor));
        let widths = order.widths(floor);
        // Each block is as long as the widest that any tier puts in its place.
        let length = |block| widths.iter().filter_map(|tier| tier.get(block).copied()).max();
        // Lengths of a power of two would put a column's tiles all in the same few sets of the cache.
        let lengths: Vec<usize> = (0..).map_while(length).map(|length| length | 1).collect();
        let tiles: usize = lengths.iter().sum();
        self.arena.take_if(|arena| arena.tiles().len() < tiles);
        let arena =
            match &mut self.arena {
                Some(arena) => arena,
                none => none.insert(Arena::new(tiles as u64).map_err(|_| {
                    SolveError::Allocation { bytes: Arena::bytes_for(tiles as u64) }
                })?),
            };
        let mut rest = arena.tiles();
        let mut blocks: Vec<&mut [Tile]> =
            lengths.iter().filter_map(|&length| rest.split_off_mut(..length)).collect();

        let seeds = Seeds::layers(shape.measure, &shape.numbers, floor, shape.has_final_picks);
        let mut old_widths: &[usize] = &[];
        for (tier, widths) in widths.iter().enumerate() {
            if widths.is_empty() {
                debug_assert!(old_widths.is_empty(), "a parent is never lighter than its child");
                continue;
            }
            let (level, measure, columns) = (self.level, shape.measure, &order.columns);
            let passes = Passes {
                level,
                measure,
                columns,
                seeds: &seeds,
                names: &order.names,
                tier,
                old_widths,
                widths,
            };
            let stripes =
                stripes(&mut blocks[..widths.len().max(old_widths.len())], widths[0], self.threads);
            run_tasks(stripes, self.threads, &self.cancel, |mut stripe| {
                let scratches = || self.scratches.lock().unwrap_or_else(PoisonError::into_inner);
                let mut scratch = scratches().pop().unwrap_or_default();
                passes.column_pass(&mut stripe, &mut scratch);
                scratches().push(scratch);
            })?;
            let in_play = blocks.iter_mut().zip(widths).map(|(block, &width)| &mut block[..width]);
            run_tasks(in_play.collect(), self.threads, &self.cancel, |block| {
                passes.block_pass(block)
            })?;
            visit(SolvedTier { tier, level, order, widths, blocks: &mut blocks });
            old_widths = widths;
        }
        Ok(())
    }
}

/// Cuts the first `width` columns of the blocks into stripes.
fn stripes<'a>(blocks: &'a mut [&mut [Tile]], width: usize, threads: usize) -> Vec<Stripe<'a>> {
    let each = width.div_ceil(if threads == 1 { 1 } else { STRIPES_PER_THREAD * threads });
    let each = each.min(MAX_STRIPE_TILES.div_ceil(blocks.len()));
    let stripe = |first_column| Stripe { first_column, blocks: Vec::new() };
    let mut stripes: Vec<Stripe> = (0..width).step_by(each).map(stripe).collect();
    for block in blocks {
        let in_play = width.min(block.len());
        for (stripe, tiles) in stripes.iter_mut().zip(block[..in_play].chunks_mut(each)) {
            stripe.blocks.push(tiles);
        }
    }
    stripes
}

/// Does every task, unless the solve is cancelled. One thread needs no thread pool.
fn run_tasks<T: Send>(
    tasks: Vec<T>,
    threads: usize,
    cancel: &Cancel,
    work: impl Fn(T) + Sync,
) -> Result<(), SolveError> {
    let work = |task| cancel.check().map(|()| work(task));
    match threads {
        1 => tasks.into_iter().try_for_each(work),
        _ => tasks.into_par_iter().with_max_len(1).try_for_each(work),
    }
}

/// A tier that has just been solved.
pub(super) struct SolvedTier<'a, 'b> {
    pub tier: usize,
    level: Level,
    order: &'a Order,
    widths: &'a [usize],
    pub blocks: &'a mut [&'b mut [Tile]],
}

impl SolvedTier<'_, '_> {
    /// How many tiles were solved.
    pub fn tiles(&self) -> u64 {
        self.widths.iter().sum::<usize>() as u64
    }

    /// The value of a position of this tier that is in play.
    pub fn value(&self, set: u64) -> Value {
        let Order { shape, columns, names, .. } = self.order;
        debug_assert_eq!(shape.tier_of(set), self.tier);
        let row_numbers = shape.measure.row_numbers();
        let column = columns.place(set >> row_numbers & first_numbers(shape.column_numbers));
        let name = names.place(set >> shape.name_shift());
        let tile = &self.blocks[name / LANES][..self.widths[name / LANES]][column];
        shape.measure.decode((set & first_numbers(row_numbers)) as usize, |at| {
            tile[vector_of(at)][name % LANES]
        })
    }

    /// Gives each row that was solved, with its smallest set.
    pub fn for_each_row(&self, mut visit: impl FnMut(u64, &CodeRow)) {
        let Order { shape, columns, names, .. } = self.order;
        let mut rows = [CodeRow::EMPTY; LANES];
        for ((group, block), &width) in
            names.tiers[self.tier].iter().zip(&*self.blocks).zip(self.widths)
        {
            for (column, place) in columns.all().filter(|&(_, place)| place < width) {
                dispatch!(self.level, simd => tile_to_rows(simd, &block[place], &mut rows));
                for (name, row) in group.names.iter().zip(&rows) {
                    visit(name << shape.name_shift() | column << shape.measure.row_numbers(), row);
                }
            }
        }
    }
}
