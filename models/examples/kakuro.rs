//! Kakuro: each run of white cells has different digits with a given sum.

use quadrille_models::modelling::{ConstraintModel, IntVar, all_different, sum};
use quadrille_models::{Error, Runner, engine::Verdict};

const GRID: [&str; 5] = ["..#..", ".....", "#...#", ".....", "..#.."];
/// The sums of the runs, row by row and then column by column.
const SUMS: [i64; 14] = [11, 17, 34, 23, 25, 10, 3, 17, 14, 21, 20, 32, 16, 3];

/// Proves the puzzle unique, and prints its solution.
pub fn main() -> Result<(), Error> {
    let mut model = ConstraintModel::new();
    let mut rows = vec![vec![None; 5]; 5];
    for (row, text) in GRID.iter().enumerate() {
        for (column, _) in text.match_indices('.') {
            rows[row][column] = Some(model.int(&format!("r{}c{}", row + 1, column + 1), 1..=9)?);
        }
    }
    let columns = (0..5).map(|column| rows.iter().map(|row| row[column]).collect());
    let lines: Vec<Vec<Option<IntVar>>> = rows.iter().cloned().chain(columns).collect();
    let runs = lines.iter().flat_map(|line| line.split(Option::is_none));
    for (run, total) in runs.filter(|run| run.len() > 1).zip(SUMS) {
        model.add(all_different(run.iter().flatten()) & sum(run.iter().flatten()).eq(total))?;
    }
    let verdict = Runner::default().verdict(&model)?;
    let Verdict::Unique(solution) = verdict else { panic!("it is not unique") };
    println!("{solution}");
    Ok(())
}
