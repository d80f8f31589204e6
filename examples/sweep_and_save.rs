//! Solves every game up to M = 24, and saves the table.

use can_i_win::{Grid, Limits, Measure, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let grid = Grid::new(Rules::default(), 24, None, &[Measure::Plies])?;
    let table = grid.solve_within(&Limits::default().with_memory(1 << 30))?;
    table.save("m24.parquet")?;
    println!("m24.parquet: {}", table.describe_extent());
    Ok(())
}
