//! The verbs that only the Latin model has.

use std::ops::ControlFlow;

use quadrille_engine::Stats;
use quadrille_engine::text::ReadError;
use quadrille_models::Sought;
use quadrille_models::Table;
use quadrille_models::drawing::{Drawing, Square};
use quadrille_models::latin::{Field, Latin, Pair};

use crate::args::latin::OwnVerb;
use crate::inputs::Inputs;
use crate::interrupt;
use crate::output::{Emit, Figure, Part, Printer, Style};
use crate::status::{Failure, Status};

pub fn run(verb: OwnVerb) -> Result<Status, Failure> {
    match verb {
        OwnVerb::Mate { inputs, show, search } => {
            let (style, settings) =
                (Style { stats: search.stats, ..show.style() }, search.settings(None, &show)?);
            let mut printer = Printer::new(style);
            for job in Inputs::new(inputs, style.quiet).records(Latin::read) {
                printer.answer(&job.origin, |emit| {
                    match job
                        .puzzle
                        .and_then(|square| square.mate(&settings).map_err(ReadError::new))
                    {
                        Ok(outcome) => {
                            report(outcome, |mate| vec![Part::Solution(draw(&mate))], emit)
                        }
                        Err(error) => emit(Part::Error(error)),
                    }
                })?;
                printer.flush()?;
                if interrupt::status().is_some() {
                    break;
                }
            }
            printer.finish()
        }
        OwnVerb::Pair { order, show, search } => {
            let outcome = Pair::find(order, &search.settings(None, &show)?)?;
            let figures = |pair: Pair| {
                let names = ["S".into(), "T".into(), format!("S + {order} x T")];
                let figure = |(place, (name, drawing))| Figure {
                    name,
                    is_labelled: false,
                    is_extra: place == 2,
                    drawing,
                };
                names
                    .into_iter()
                    .zip(pair.draw())
                    .enumerate()
                    .map(figure)
                    .map(Part::Figure)
                    .collect()
            };
            Printer::print_one(Style { stats: search.stats, ..show.style() }, |emit| {
                report(outcome, figures, emit)
            })
        }
        OwnVerb::Field { order, show } => {
            let field = Field::new(order)?;
            let tables = [("addition", field.sums()), ("multiplication", field.products())];
            let squares = (1..).zip(field.squares()).map(|(k, square)| {
                let mark =
                    field.sudoku_boxes(&square).map_or(String::new(), |_| " (Sudoku)".into());
                (format!("square {k}{mark}"), draw(&square))
            });
            let figures =
                tables.map(|(name, table)| (name.into(), draw(table))).into_iter().chain(squares);
            let part = |(name, drawing)| {
                Part::Figure(Figure { name, is_labelled: true, is_extra: false, drawing })
            };
            Printer::print_one(show.style(), |emit| figures.map(part).try_for_each(emit))
        }
    }
}

fn draw(table: &Table<u32>) -> Drawing {
    Drawing::grid(table.map(|_, &number| Square::number(number)))
}

fn report<T>(
    (sought, stats): (Sought<T>, Stats),
    show: impl FnOnce(T) -> Vec<Part>,
    emit: Emit<'_>,
) -> ControlFlow<()> {
    let parts = match sought {
        Sought::Found(found) => show(found),
        Sought::None => vec![Part::NoSolution],
        Sought::Unknown(stop) => vec![Part::Stopped { stop, found_any: false }],
    };
    parts.into_iter().chain([Part::Stats(stats)]).try_for_each(emit)
}
