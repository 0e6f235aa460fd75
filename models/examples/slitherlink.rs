//! Slitherlink: draw one loop along the grid's lines. A clue counts the sides of its cell that are on it.

use quadrille_models::modelling::{ConstraintModel, connected_edges, sum};
use quadrille_models::{Error, Runner, engine::Verdict};

const CLUES: [&str; 7] =
    ["2.2..2.", "...21.2", ".12.1.2", ".2212..", "1.....2", "23.....", "...132."];

/// Proves the puzzle unique, and prints its solution.
pub fn main() -> Result<(), Error> {
    let (mut model, size) = (ConstraintModel::new(), CLUES.len());
    let across = model.bools("across", (size + 1, size))?;
    let down = model.bools("down", (size, size + 1))?;
    let points = (0..=size).flat_map(|row| (0..=size).map(move |column| (row, column)));
    let mut edges = Vec::new();
    for (r, c) in points.clone() {
        edges.extend((c < size).then(|| (across[r][c], (r, c), (r, c + 1))));
        edges.extend((r < size).then(|| (down[r][c], (r, c), (r + 1, c))));
        if let Some(clue) = CLUES.get(r).and_then(|row| row.chars().nth(c)?.to_digit(10)) {
            model
                .add(sum([across[r][c], across[r + 1][c], down[r][c], down[r][c + 1]]).eq(clue))?;
        }
    }
    for point in points {
        let ends = edges.iter().filter(|edge| edge.1 == point || edge.2 == point);
        model.add(sum(ends.map(|edge| edge.0)).is_in([0, 2]))?;
    }
    model.add(connected_edges(edges))?;
    let verdict = Runner::default().verdict(&model)?;
    let Verdict::Unique(solution) = verdict else { panic!("it is not unique") };
    println!("{solution}");
    Ok(())
}
