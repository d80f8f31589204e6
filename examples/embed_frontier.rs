//! Rewrites the built-in frontier from the published table. Run it from the crate's root.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let table = can_i_win::Table::open("output/frontier/grid.parquet")?;
    let playable = table.rows().iter().filter(|row| (1..=row.m * (row.m + 1) / 2).contains(&row.t));
    let masks = playable.map(|row| row.winning_moves.iter().map(|pick| 1u64 << (pick - 1)).sum());
    let bytes: Vec<u8> = masks.flat_map(u64::to_le_bytes).collect();
    Ok(std::fs::write("src/starts/winning_moves.bin", bytes)?)
}
