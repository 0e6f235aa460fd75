//! A Survo puzzle whose diagonals have sums too. Without those, it has several solutions.

use quadrille_models::modelling::{ConstraintModel, all_different, sum};
use quadrille_models::{Error, Runner, engine::Verdict};

const ROWS: [i64; 4] = [50, 38, 28, 20];
const COLUMNS: [i64; 4] = [18, 26, 42, 50];

/// Proves the puzzle unique, and prints its solution.
pub fn main() -> Result<(), Error> {
    let (mut model, mut runner) = (ConstraintModel::new(), Runner::default());
    let table = model.ints("table", (4, 4), 1..=16)?;
    model.add(all_different(table.concat()))?;
    for line in 0..4 {
        model.add(sum(&table[line]).eq(ROWS[line]))?;
        model.add(sum(table.iter().map(|row| row[line])).eq(COLUMNS[line]))?;
    }
    println!("{} solutions without the diagonals", runner.count(&model)?);
    model.add(sum((0..4).map(|line| table[line][line])).eq(38))?;
    model.add(sum((0..4).map(|line| table[line][3 - line])).eq(38))?;
    let verdict = runner.verdict(&model)?;
    let Verdict::Unique(solution) = verdict else { panic!("it is not unique") };
    println!("{solution}");
    Ok(())
}
