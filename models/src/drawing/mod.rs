//! A solution as something to show. A model says what is in each square; the forms (one line,
//! text, JSON and SVG) are written here once, for all models.

mod decor;
mod heat;
mod html;
mod json;
mod marks;
mod picture;
mod square;
mod text;
mod values;

use std::fmt::Write;
use std::sync::Arc;

use quadrille_engine::OptionId;

use crate::{BoxShape, Cell, Table};
pub(crate) use decor::{Decor, Mark, Pen, Point};
pub use html::Pages;
pub use picture::svg_sheet;
pub use square::Square;
pub use text::{is_obeyed, printable};
pub(crate) use values::{Entry, NamedValue};

/// A solution, ready to be shown. It serialises to the `solution` object of the JSON output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    body: Body,
    line: Option<String>,
    /// How hard a puzzle is.
    grade: Option<String>,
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
    decor: Option<Arc<Decor>>,
    /// The rules of an unsolved puzzle: as lines that read back, and as sentences for its solver.
    rule_lines: Vec<String>,
    legend: Vec<&'static str>,
    /// For the rows, and for the columns.
    sums: Option<(Vec<u32>, Vec<u32>)>,
}

impl GridLayers {
    fn regions(&self) -> Option<&Table<char>> {
        self.decor.as_ref()?.regions.as_ref()
    }

    /// The boxes that are to be ruled.
    fn ruled_boxes(&self) -> Option<BoxShape> {
        self.boxes.filter(|_| self.decor.as_ref().is_none_or(|decor| decor.has_boxes))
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
                rule_lines: Vec::new(),
                legend: Vec::new(),
                sums: None,
            })),
            line: None,
            grade: None,
        }
    }

    /// Replaces the one-line form.
    #[must_use]
    pub fn with_line(self, line: String) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Gives a puzzle its grade. The text and the line have that as a comment.
    pub(crate) fn with_grade(self, grade: String) -> Self {
        let line = self.line();
        let (first, rules) = line.split_at(line.find('\n').unwrap_or(line.len()));
        Self { line: Some(format!("{first} // {grade}{rules}")), grade: Some(grade), ..self }
    }

    /// How hard the puzzle is, if it has been graded.
    pub fn grade(&self) -> Option<&str> {
        self.grade.as_deref()
    }

    /// Puts the squares' [signs](Square::signed) in the one-line form too.
    pub(crate) fn with_signs_in_line(self) -> Self {
        let signed = self
            .clone()
            .with_squares(|_, square| square.sign.map_or(square.clone(), Square::symbol));
        self.with_line(signed.line())
    }

    /// Replaces the squares of a grid.
    pub(crate) fn with_squares(mut self, mut square: impl FnMut(Cell, &Square) -> Square) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            grids.layers.iter_mut().for_each(|layer| *layer = layer.map(&mut square));
        }
        Self { line: None, ..self }
    }

    /// Rules the grid into boxes. Its one-line form is then its squares in a row, without spaces.
    #[must_use]
    pub fn in_boxes(mut self, shape: BoxShape) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            grids.boxes = Some(shape);
        }
        self
    }

    pub(crate) fn with_decor(mut self, decor: Arc<Decor>) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            grids.decor = Some(decor);
        }
        self
    }

    pub(crate) fn with_rules(mut self, lines: Vec<String>, legend: Vec<&'static str>) -> Self {
        if let Body::Grids(grids) = &mut self.body {
            (grids.rule_lines, grids.legend) = (lines, legend);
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
        Self { body: Body::Options(listed.collect()), line: None, grade: None }
    }

    /// Variables with their values.
    pub(crate) fn values(values: Vec<NamedValue>) -> Self {
        Self { body: Body::Values(values), line: None, grade: None }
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
