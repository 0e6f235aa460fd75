//! The quick game, a line at a time.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use quadrille_engine::Settings;
use quadrille_engine::text::Lines;
use quadrille_models::survo::Game;

use crate::args::draw_seed;
use crate::args::survo::Recipe;
use crate::origin::Origin;
use crate::status::{Failure, Status};

const HOW: &str = "Type a cell and a number, as in `r2c3 14` or `2 3 14`, or `quit`.";
/// The most cells of a game that is open unless givens are asked for.
const OPEN: usize = 25;

pub fn run(size: (usize, usize), mut recipe: Recipe, seed: Option<u64>) -> Result<Status, Failure> {
    if size.0.saturating_mul(size.1) <= OPEN && recipe.stars.is_none() {
        recipe.givens.get_or_insert(0);
    }
    let (generator, mut puzzle) = (recipe.generator(size)?, None);
    let _ = generator.generate(
        1,
        seed.unwrap_or_else(|| draw_seed(false)),
        &Settings::new(),
        |found| {
            puzzle = Some(found);
            ControlFlow::Continue(())
        },
    )?;
    let mut game = Game::new(puzzle.expect("nothing can stop the generator"), &Settings::new())?;

    let (mut out, started) = (io::stdout(), Instant::now());
    writeln!(
        out,
        "Put in 1 to {}, each once, so that the rows and columns have their sums.",
        size.0 * size.1
    )?;
    write!(out, "{HOW}\n{}\n\n{}", Game::rules(), game.board().text(false))?;
    let mut lines = Lines::new(io::stdin());
    while !game.is_won() {
        write!(
            out,
            "score {}, {} s> ",
            game.score(started.elapsed()),
            started.elapsed().as_secs()
        )?;
        out.flush()?;
        let line =
            lines.next().transpose().map_err(|error| Failure::Input(Origin::default(), error))?;
        let text = line.map_or("quit".into(), |line| line.text().trim().to_lowercase());
        if matches!(&*text, "quit" | "q" | "exit") {
            write!(out, "\nThe solution was:\n{}", game.solution().text(false))?;
            break;
        }
        match Game::read_guess(&text).map(|(cell, number)| game.guess(cell, number)) {
            Some(Ok(reply)) if reply.is_right() => {
                write!(out, "{reply}\n\n{}", game.board().text(false))
            }
            Some(Ok(reply)) => writeln!(out, "{reply}"),
            Some(Err(error)) => writeln!(out, "{error}"),
            None => writeln!(out, "{HOW}"),
        }?;
    }
    let (time, ending) = (started.elapsed(), if game.is_won() { "Solved" } else { "Given up" });
    writeln!(out, "{ending} after {} s, with {} points.", time.as_secs(), game.score(time))?;
    Ok(Status::Answered)
}
