//! Star Battle: each row, column and region has one star, and no two stars touch, even at a corner.

use quadrille_models::modelling::{ConstraintModel, sum};
use quadrille_models::{Error, Runner, engine::Verdict};

const REGIONS: [&str; 7] =
    ["aaaaabc", "aaaabbc", "eadfffc", "eddffff", "eddffff", "fffffff", "ffffggg"];

/// Proves the puzzle unique, and prints its solution.
pub fn main() -> Result<(), Error> {
    let (mut model, size) = (ConstraintModel::new(), REGIONS.len());
    let star = model.bools("star", (size, size))?;
    for (line, letter) in (0..size).zip('a'..) {
        let cells = REGIONS.concat().chars().zip(star.concat()).collect::<Vec<_>>();
        model.add(sum(cells.iter().filter(|cell| cell.0 == letter).map(|cell| cell.1)).eq(1))?;
        model.add(sum(&star[line]).eq(1))?;
        model.add(sum(star.iter().map(|row| row[line])).eq(1))?;
    }
    for rows in star.windows(2) {
        for (upper, lower) in rows[0].windows(2).zip(rows[1].windows(2)) {
            model.add((sum(upper) + sum(lower)).le(1))?;
        }
    }
    let verdict = Runner::default().verdict(&model)?;
    let Verdict::Unique(solution) = verdict else { panic!("it is not unique") };
    for row in &star {
        println!(
            "{}",
            String::from_iter(row.iter().map(|&it| if solution[it] { '*' } else { '.' }))
        );
    }
    Ok(())
}
