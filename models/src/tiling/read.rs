//! Boards and pieces as people draw them.

use std::collections::HashMap;
use std::io::Read;
use std::ops::RangeInclusive;

use quadrille_engine::text::{Line, Lines, ReadError};

use super::Piece;
use super::board::{Board, MAX_CELLS, Site, point};
use super::shape::Point;
use crate::Cell;

impl Board {
    /// Reads a drawing in which `#` (or any one letter) is a cell, `?` a cell that may stay empty
    /// and `.` a hole. An empty line or a `/` parts the layers of a solid.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let mut figure = Figure::default();
        for line in content(input) {
            figure.add(&line?)?;
        }
        let sites: HashMap<Point, Site> = figure.sites().collect();
        let extent = |axis: usize| sites.keys().map(|point| point[axis] as usize + 1).max();
        let [Some(layers), Some(rows), Some(columns)] = [0, 1, 2].map(extent) else {
            return Err(ReadError::new("the board has no cells").with_cure(LEGEND));
        };
        let site = |point| sites.get(&point).copied().unwrap_or(Site::Hole);
        Self::from_fn([layers, rows, columns], site).map_err(ReadError::new)
    }
}

impl Piece {
    /// Reads drawings like a board's, with an empty line after each and `/` between layers.
    ///
    /// A line such as `L:`, `L: 2`, `L: 0:1` or `L: any` may come first, with the name and the
    /// number of copies. Without it, the name is the drawing's letter or its number in the file.
    pub fn read(input: impl Read) -> Result<Vec<Self>, ReadError> {
        let mut drafts: Vec<(Line, Figure)> = Vec::new();
        let mut open = false;
        for line in content(input) {
            let line = line?;
            let (is_empty, is_heading) = (line.text().trim().is_empty(), line.text().contains(':'));
            if is_heading || !(open || is_empty) {
                drafts.push((line.clone(), Figure::default()));
            }
            let Some((_, figure)) = drafts.last_mut() else { continue };
            if !is_empty && !is_heading {
                figure.add(&line)?;
            }
            open = !is_empty || figure.marks.is_empty();
        }
        let mut pieces: Vec<Self> = Vec::new();
        let mut first_lines: HashMap<String, usize> = HashMap::new();
        for (first, figure) in &drafts {
            let is_shared =
                |ink| drafts.iter().filter(|(_, other)| other.ink == Some(ink)).nth(1).is_some();
            let letter = figure.ink.filter(|&ink| ink.is_alphabetic() && !is_shared(ink));
            let piece =
                piece(first, figure, letter.map_or((pieces.len() + 1).to_string(), String::from))?;
            if let Some(line) = first_lines.insert(piece.name.clone(), first.number()) {
                return Err(first
                    .blame(format_args!("the piece on line {line} is also named `{}`", piece.name))
                    .with_cure("rename one, or give a number of copies, as in `L: 2`"));
            }
            pieces.push(piece);
        }
        if pieces.is_empty() {
            return Err(ReadError::new("there are no pieces").with_cure(LEGEND));
        }
        Ok(pieces)
    }
}

const LEGEND: &str = "draw a cell as `#` and a gap as `.`; start a comment with `//`";

fn content(input: impl Read) -> impl Iterator<Item = Result<Line, ReadError>> {
    Lines::new(input)
        .filter(|line| !line.as_ref().is_ok_and(|line| line.text().trim_start().starts_with("//")))
}

fn piece(first: &Line, figure: &Figure, unnamed: String) -> Result<Piece, ReadError> {
    let (name, copies) = first.text().split_once(':').unwrap_or((&unnamed, ""));
    let copies = read_copies(copies.trim()).ok_or_else(|| {
        first
            .error(copies.trim(), "this is not a number of copies")
            .with_cure("write a number, a range such as `0:1`, or `any`")
    })?;
    if figure.sites().any(|(_, site)| site == Site::Optional) {
        return Err(first.blame("this piece has a `?`, which is for boards"));
    }
    let cubes = figure.sites().map(|(point, _)| point);
    Piece::new(name.trim(), cubes)
        .and_then(|piece| piece.with_copies(copies))
        .map_err(|error| first.blame(error))
}

fn read_copies(text: &str) -> Option<RangeInclusive<u32>> {
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    match text {
        "" => Some(1..=1),
        "any" => Some(Piece::ANY_NUMBER),
        _ => Some(least.trim().parse().ok()?..=most.trim().parse().ok()?),
    }
}

/// A drawing, as it is read line by line.
#[derive(Debug, Default)]
struct Figure {
    /// Every character but white space, at its place in the text.
    marks: Vec<(Point, Site)>,
    /// The character that cells are drawn with. Allowing one only keeps prose from being a shape.
    ink: Option<char>,
    layer: usize,
    row: usize,
}

impl Figure {
    fn add(&mut self, line: &Line) -> Result<(), ReadError> {
        if matches!(line.text().trim(), "" | "/") {
            self.layer += usize::from(std::mem::take(&mut self.row) > 0);
            return Ok(());
        }
        let indent = line.text().len() - line.text().trim_start().len();
        let has_tabs_in_a_row = line.text().contains("\t\t");
        for (column, (start, mark)) in line.text().trim_end().char_indices().enumerate() {
            let part = &line.text()[start..start + mark.len_utf8()];
            let site = match mark {
                '\t' if start < indent || has_tabs_in_a_row => {
                    return Err(line
                        .error(part, "a tab leaves it open where the next cell is")
                        .with_cure(LEGEND));
                }
                _ if mark.is_whitespace() => continue,
                '.' | '-' | '_' | '0' => Site::Hole,
                '?' => Site::Optional,
                _ if *self.ink.get_or_insert(mark) == mark => Site::Required,
                _ => {
                    let ink = self.ink.unwrap_or(mark);
                    return Err(line
                        .error(part, format_args!("cells are drawn with both `{ink}` and `{mark}`"))
                        .with_cure(LEGEND));
                }
            };
            if self.marks.len().max(column) >= MAX_CELLS {
                return Err(line.blame(format_args!("a drawing spans at most {MAX_CELLS} cells")));
            }
            self.marks.push((point(self.layer, Cell { row: self.row, column }), site));
        }
        self.row += 1;
        Ok(())
    }

    /// The cells, less any indent. If every other column is empty, the drawing is only spaced out.
    fn sites(&self) -> impl Iterator<Item = (Point, Site)> {
        let columns = || self.marks.iter().map(|(point, _)| point[2]);
        let indent = columns().min().unwrap_or(0);
        let pitch = if columns().all(|column| (column - indent) % 2 == 0) { 2 } else { 1 };
        let cells = self.marks.iter().filter(|(_, site)| *site != Site::Hole);
        cells.map(move |&([layer, row, column], site)| {
            ([layer, row, (column - indent) / pitch], site)
        })
    }
}
