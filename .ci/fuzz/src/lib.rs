//! What must hold of anything that a reader accepts.

use quadrille_models::engine::text::ReadError;
use quadrille_models::engine::{Problem, Settings, Solver, Subproblem, formats};
use quadrille_models::{Error, Model, Records, Runner};

pub fn short_search() -> Settings {
    Settings::new().threads(1).node_limit(200)
}

/// An error's excerpt is whole characters of its text.
pub fn check_error(error: &ReadError) {
    assert!(!error.cause().is_empty());
    assert!(error.excerpt().is_none_or(|(text, span)| text.get(span).is_some()));
}

/// A problem has the same count after it has been written and read again.
pub fn check_problem(read: Result<Problem, ReadError>) {
    let Ok(problem) = read.inspect_err(check_error) else { return };
    if problem.option_count() > 200 {
        return;
    }
    quadrille_models::lint(&problem);
    let count = |it: &Problem| Solver::with_settings(it, short_search()).count().exact().cloned();
    let (mut plain, mut short, own) = (Vec::new(), Vec::new(), count(&problem));
    formats::write_dlx(&problem, &Subproblem::new(), &mut plain).unwrap();
    let short = formats::write_knuth(&problem, &Subproblem::new(), &mut short).map(|()| short);
    for text in short.into_iter().chain([plain]) {
        let again = count(&formats::read_dlx(&text[..]).unwrap());
        assert!(own.is_none() || again.is_none() || own == again);
    }
}

/// A search gives only solutions that keep the rules, and they can be drawn.
pub fn check_puzzle<M: Model>(puzzle: &M) {
    quadrille_models::drawing::svg_sheet([("", puzzle.draw_unsolved().as_ref())]);
    match Runner::new(short_search()).verdict(puzzle) {
        Ok(verdict) => drop(verdict.map(|solution| puzzle.draw(&solution).text(false))),
        Err(error) => assert!(matches!(error, Error::Invalid(_)), "{error}"),
    }
}

/// A fault of the whole input comes last. The first puzzle is searched if it is small.
pub fn check_records<M: Model>(records: Records<'_, M>, is_small: impl Fn(&M) -> bool) {
    let records = Vec::from_iter(records);
    assert!(records[..records.len() - 1].iter().all(Result::is_ok));
    let puzzles = records.into_iter().map(|record| record.and_then(|it| it.puzzle));
    let puzzles = Vec::from_iter(puzzles.filter_map(|it| it.inspect_err(check_error).ok()));
    puzzles.first().filter(|it| is_small(it)).into_iter().for_each(check_puzzle);
}

/// The problem of the stored checkpoint and certificate. It has 5 solutions.
pub fn rota() -> Problem {
    formats::read_dlx(&include_bytes!("../../../docs/examples/rota.dlx")[..]).unwrap()
}
