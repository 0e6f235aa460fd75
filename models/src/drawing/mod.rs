//! A solution as something to show. A model says what is in each square; the forms (one line,
//! text, JSON and SVG) are written here once, for all models.

mod decor;
mod heat;
mod json;
mod picture;
mod square;
mod text;
mod values;

use std::fmt::Write;

use quadrille_engine::OptionId;

use crate::{BoxShape, Table};
pub(crate) use decor::Decor;
pub use picture::svg_sheet;
pub use square::Square;
pub use text::{is_obeyed, printable};
pub(crate) use values::{Entry, NamedValue};

/// A solution, ready to be shown. It serialises to the `solution` object of the JSON output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    body: Body,
    line: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Body {
    Options(Vec<Listed>),
    Values(Vec<NamedValue>),
    Grids(Box<GridLayers>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Listed {
    option: OptionId,
    text: String,
    marked: bool,
}

/// One grid, or the layers of a solid.
#[derive(Clone, Debug, PartialEq, Eq)]
struct GridLayers {
    layers: Vec<Table<Square>>,
    boxes: Option<BoxShape>,
    decor: Option<Box<Decor>>,
    /// For the rows, and for the columns.
    sums: Option<(Vec<u32>, Vec<u32>)>,
}

impl GridLayers {
    fn regions(&self) -> Option<&Table<char>> {
        self.decor.as_ref()?.regions.as_ref()
    }
}

impl Drawing {
    /// A grid of squares.
    pub fn grid(squares: Table<Square>) -> Self {
        Self::layers(vec![squares])
    }

    /// A solid, a layer at a time.
    pub fn layers(layers: Vec<Table<Square>>) -> Self {
        Self {
            body: Body::Grids(Box::new(GridLayers {
                layers,
                boxes: None,
                decor: None,
                sums: None,
            })),
            line: None,
        }
    }

    /// Replaces the one-line form.
    #[must_use]
    pub fn with_line(self, line: String) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Rules the grid into boxes. Its one-line form is then its squares in a row, without spaces.
    #[must_use]
    pub fn in_boxes(mut self, shape: BoxShape) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            grids.boxes = Some(shape);
        }
        self
    }

    pub(crate) fn with_decor(mut self, decor: Decor) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            grids.decor = Some(Box::new(decor));
        }
        self
    }

    pub(crate) fn with_sums(mut self, rows: Vec<u32>, columns: Vec<u32>) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            grids.sums = Some((rows, columns));
        }
        self
    }

    /// A table of numbers. Those that are not 0 in `givens`, a table of the same size, were given.
    pub(crate) fn numbers(table: &Table<u32>, givens: &Table<u32>) -> Self {
        Self::grid(table.map(|cell, &number| Square::number(number).given(givens[cell] != 0)))
    }

    /// A grid without anything on it.
    pub fn blank(rows: usize, columns: usize) -> Self {
        Self::grid(Table::from_fn(rows, columns, |_| Square::empty()))
    }

    /// Options in ascending order, each with its text.
    pub(crate) fn options(options: Vec<(OptionId, String)>) -> Self {
        let listed =
            options.into_iter().map(|(option, text)| Listed { option, text, marked: false });
        Self { body: Body::Options(listed.collect()), line: None }
    }

    /// Variables with their values.
    pub(crate) fn values(values: Vec<NamedValue>) -> Self {
        Self { body: Body::Values(values), line: None }
    }

    /// Marks what differs from another solution of the same puzzle.
    pub fn mark_differences(&mut self, other: &Self) {
        match (&mut self.body, &other.body) {
            (Body::Options(own), Body::Options(others)) => {
                for listed in own {
                    listed.marked =
                        others.binary_search_by_key(&listed.option, |other| other.option).is_err();
                }
            }
            (Body::Values(own), Body::Values(others)) => {
                own.iter_mut().zip(others).for_each(|(own, other)| own.mark_differences(other));
            }
            (Body::Grids(own), Body::Grids(others)) => {
                for (layer, other) in own.layers.iter_mut().zip(&others.layers) {
                    let mut others = other.values().iter();
                    *layer = layer.map(|_, square| square.compared_with(others.next()));
                }
            }
            _ => {}
        }
    }

    /// The solution on one line: options between tabs, `name = value;` for each variable, or rows
    /// between ` / ` and layers between ` // `.
    pub fn line(&self) -> String {
        match (&self.line, &self.body) {
            (Some(line), _) => line.clone(),
            (None, Body::Options(options)) => {
                options.iter().map(|listed| listed.text.as_str()).collect::<Vec<_>>().join("\t")
            }
            (None, Body::Values(values)) => {
                Vec::from_iter(values.iter().map(NamedValue::line)).join(" ")
            }
            (None, Body::Grids(grids)) => {
                let mut line = String::new();
                for (cell, square) in grids.layers.iter().flat_map(Table::iter) {
                    line += match (cell.row, cell.column) {
                        _ if line.is_empty() || grids.boxes.is_some() => "",
                        (0, 0) => " // ",
                        (_, 0) => " / ",
                        _ => " ",
                    };
                    write!(line, "{square}").expect("a string takes any text");
                }
                line
            }
        }
    }
}
