//! Boards and pieces as people draw them.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::ops::RangeInclusive;

use quadrille_engine::text::{Line, Lines, ReadError};

use super::Piece;
use super::board::{Board, MAX_CELLS, Site, point};
use super::shape::Point;
use crate::Cell;
use crate::reading::Cut;

impl Board {
    /// Reads a drawing in which `#` (or any one letter) is a cell, `?` a cell that may stay empty
    /// and `.` a hole. An empty line or a `/` parts the layers of a solid. In a board that is drawn with `#`,
    /// the letter of a piece shows that piece in place.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let lines: Vec<Line> = content(input).collect::<Result<_, _>>()?;
        let has_pieces = lines.iter().any(|line| line.text().contains('#'));
        let mut figure =
            DrawnShape { ink: has_pieces.then_some('#'), has_pieces, ..DrawnShape::default() };
        lines.iter().try_for_each(|line| figure.add(line))?;
        figure.check_layers()?;
        let sites: HashMap<Point, Site> = figure.sites().map(|it| (it.0, it.1)).collect();
        let extent = |axis: usize| sites.keys().map(|point| point[axis] as usize + 1).max();
        let [Some(layers), Some(rows), Some(columns)] = [0, 1, 2].map(extent) else {
            return Err(ReadError::new("the board has no cells").with_cure(LEGEND));
        };
        let site = |point| sites.get(&point).copied().unwrap_or(Site::Hole);
        let board = Self::from_fn([layers, rows, columns], site).map_err(ReadError::new)?;
        Ok(Self { letters: figure.sites().filter_map(|it| Some((it.0, it.2?))).collect(), ..board })
    }
}

impl Piece {
    /// Reads drawings like a board's, with an empty line after each and `/` between layers.
    ///
    /// A line such as `L:`, `L: 2`, `L: 0:1` or `L: any` may come first, with the name and the
    /// number of copies; a name alone needs no colon. Without it, the name is the drawing's letter
    /// or its number in the file.
    pub fn read(input: impl Read) -> Result<Vec<Self>, ReadError> {
        let lines: Vec<Line> = content(input).collect::<Result<_, _>>()?;
        let mut drafts: Vec<(&Line, _, DrawnShape)> = Vec::new();
        let mut open = false;
        for (place, line) in lines.iter().enumerate() {
            let is_empty = marks(line).next().is_none();
            let name = lines.get(place + 1).filter(|below| !open && is_name(line, below));
            let heading = line.text().split_once(':').or(name.map(|_| (line.text(), "")));
            if heading.is_some() || !(open || is_empty) {
                drafts.push((line, heading, DrawnShape::default()));
            }
            let Some((.., figure)) = drafts.last_mut() else { continue };
            if !is_empty && heading.is_none() {
                figure.add(line)?;
            }
            open = !is_empty || figure.marks.is_empty();
        }
        let mut pieces: Vec<Self> = Vec::new();
        let mut first_lines: HashMap<String, usize> = HashMap::new();
        for (first, heading, figure) in &drafts {
            let is_shared = |ink| drafts.iter().filter(|it| it.2.ink == Some(ink)).nth(1).is_some();
            let letter = figure.ink.filter(|&ink| ink.is_alphabetic() && !is_shared(ink));
            let unnamed = letter.map_or((pieces.len() + 1).to_string(), String::from);
            let piece = piece(first, heading.unwrap_or((&unnamed, "")), figure)?;
            if let Some(line) = first_lines.insert(piece.name.clone(), first.number()) {
                let cause = format!("the piece on line {line} is also named `{}`", piece.name);
                let cure = "rename one, or give copies, as in `L: 2`";
                return Err(first.blame(cause).with_cure(cure));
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

/// A line's characters but white space, each after its column. In a row of a sheet, a field is a column.
fn marks(line: &Line) -> impl Iterator<Item = (usize, &str)> {
    let text = line.text();
    let is_row = |fields: &Vec<&str>| fields.iter().all(|it| it.chars().nth(1).is_none());
    let fields = Cut::CSV[..2].iter().find_map(|cut| cut.cells(text).filter(is_row));
    let characters = text.matches(|_| true).take(if fields.is_some() { 0 } else { usize::MAX });
    fields.into_iter().flatten().chain(characters).enumerate().filter(|it| !it.1.trim().is_empty())
}

/// Whether a line is one word that the drawing below is not drawn with.
fn is_name(line: &Line, below: &Line) -> bool {
    let (word, ink) = (line.text().trim(), marks(below).find(|it| !".-_0/".contains(it.1)));
    let is_other =
        |ink: &str| !word.contains(ink) || word.replace(ink, "").replace('0', "").len() > 1;
    let is_word = word.chars().all(char::is_alphanumeric) && !word.trim_matches('0').is_empty();
    is_word && !below.text().contains(':') && ink.is_some_and(|it| is_other(it.1))
}

fn piece(
    first: &Line,
    (name, copies): (&str, &str),
    figure: &DrawnShape,
) -> Result<Piece, ReadError> {
    first.check_encoding(name)?;
    figure.check_layers()?;
    let cause = "this is not a number of copies; write a number, a range such as `0:1`, or `any`";
    let copies = read_copies(copies.trim()).ok_or_else(|| first.error(copies.trim(), cause))?;
    if figure.sites().any(|(_, site, _)| site == Site::Optional) {
        return Err(first.blame("this piece has a `?`, which is for boards"));
    }
    let piece = Piece::new(name.trim(), figure.sites().map(|it| it.0));
    piece.and_then(|piece| piece.with_copies(copies)).map_err(|error| first.blame(error))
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
struct DrawnShape {
    /// Every character but white space, at its place in the text, with any piece's letter.
    marks: Vec<(Point, Site, Option<char>)>,
    /// Whether other letters than the ink are pieces in place.
    has_pieces: bool,
    /// The character that cells are drawn with. Allowing one only keeps prose from being a shape.
    ink: Option<char>,
    layer: usize,
    row: usize,
    /// The first line that has spaces within it and is no row of a sheet.
    spaced: Option<Line>,
}

impl DrawnShape {
    fn add(&mut self, line: &Line) -> Result<(), ReadError> {
        let text = line.text().trim_end();
        if matches!(text.trim(), "" | "/") {
            self.layer += usize::from(std::mem::take(&mut self.row) > 0);
            return Ok(());
        }
        if text.contains("\t\t") || text.trim_start_matches(' ').starts_with('\t') {
            return Err(line.blame("a tab leaves the next cell's place open").with_cure(LEGEND));
        }
        if self.spaced.is_none() && text.trim_start().contains(' ') && !text.contains([',', ';']) {
            self.spaced = Some(line.clone());
        }
        for (column, part) in marks(line) {
            let mark = part.chars().next().unwrap_or_default();
            let letter =
                Some(mark).filter(|&it| self.has_pieces && it.is_alphanumeric() && it != '0');
            let site = match mark {
                '.' | '-' | '_' | '0' => Site::Hole,
                '?' => Site::Optional,
                _ if letter.is_some() || *self.ink.get_or_insert(mark) == mark => Site::Required,
                _ => {
                    let ink = self.ink.unwrap_or(mark);
                    let cause = format!("cells are drawn with both `{ink}` and `{mark}`; {LEGEND}");
                    return Err(line.error(part, cause));
                }
            };
            if self.marks.len().max(column) >= MAX_CELLS {
                return Err(line.blame(format_args!("a drawing spans at most {MAX_CELLS} cells")));
            }
            self.marks.push((point(self.layer, Cell { row: self.row, column }), site, letter));
        }
        self.row += 1;
        Ok(())
    }

    /// Refuses blocks of one width with only spaces between them, as other programs draw layers.
    fn check_layers(&self) -> Result<(), ReadError> {
        let columns = Vec::from_iter(BTreeSet::from_iter(self.marks.iter().map(|it| it.0[2])));
        let pitch = if columns.windows(2).any(|pair| pair[1] == pair[0] + 1) { 1 } else { 2 };
        let widths: Vec<_> = columns.chunk_by(|a, b| b - a <= pitch).map(<[i32]>::len).collect();
        let are_alike = widths.len() > 1 && widths.iter().all(|&it| it > 1 && it == widths[0]);
        let cause =
            "these may be layers side by side; put a `/` line between layers, and `.` in gaps";
        self.spaced.as_ref().filter(|_| are_alike).map_or(Ok(()), |line| Err(line.blame(cause)))
    }

    /// The cells, less any indent. If every other column is empty, the drawing is only spaced out.
    fn sites(&self) -> impl Iterator<Item = (Point, Site, Option<char>)> {
        let columns = || self.marks.iter().map(|it| it.0[2]);
        let indent = columns().min().unwrap_or(0);
        let pitch = if columns().all(|column| (column - indent) % 2 == 0) { 2 } else { 1 };
        let cells = self.marks.iter().filter(|it| it.1 != Site::Hole);
        cells.map(move |&([layer, row, at], site, letter)| {
            ([layer, row, (at - indent) / pitch], site, letter)
        })
    }
}
