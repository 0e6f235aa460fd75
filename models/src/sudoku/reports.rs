//! The answers to Sudoku's own questions, in each form.

use serde_json::{Value, json};

use super::{Automorphisms, Level, Mapping, State};
use crate::ask::{Conclusion, Report};

#[derive(Debug)]
pub(super) struct StateGrid {
    pub(super) state: State,
    pub(super) symbol: Option<String>,
    /// Its place from 1 among the grids of all digits, if it is not alone.
    pub(super) place: Option<u32>,
}

impl Report for StateGrid {
    fn line(&self) -> String {
        self.state.line()
    }

    fn text(&self) -> String {
        let heading =
            |(symbol, place)| format!("{}digit {symbol}\n", if place > 1 { "\n" } else { "" });
        self.symbol.as_ref().zip(self.place).map(heading).unwrap_or_default() + &self.state.text()
    }

    fn data(&self) -> Value {
        let entries = self.state.entries();
        let rows: Vec<&[String]> = (0..entries.rows()).map(|row| entries.row(row)).collect();
        json!({"value": self.symbol, "state": rows})
    }
}

impl Report for Level {
    fn line(&self) -> String {
        self.to_string()
    }

    fn data(&self) -> Value {
        json!({"level": self.to_string()})
    }
}

impl Report for Automorphisms {
    fn line(&self) -> String {
        format!("{}\t{}", self.count, self.class_size)
    }

    fn text(&self) -> String {
        let plural = if self.count.bits() > 1 { "s" } else { "" };
        format!("{} automorphism{plural}\n{} puzzles in its class", self.count, self.class_size)
    }

    fn data(&self) -> Value {
        json!({"automorphisms": self.count.to_string(), "class_size": self.class_size.to_string()})
    }
}

#[derive(Debug)]
pub(super) struct Equivalence {
    pub(super) mapping: Option<Mapping>,
    /// Those of the first puzzle, and of the second.
    pub(super) symbols: [Vec<String>; 2],
}

type RowsAndColumns = [Vec<usize>; 2];

impl Equivalence {
    /// Whether the map transposes, its rows and columns from 1, and the symbol that each digit becomes.
    fn parts(&self) -> Option<(bool, RowsAndColumns, Vec<&str>)> {
        let Mapping { transposes, rows, columns, numbers, .. } = self.mapping.as_ref()?;
        let lines = [rows, columns].map(|lines| lines.iter().map(|line| line + 1).collect());
        let digits = numbers.iter().map(|&number| &*self.symbols[1][number as usize - 1]);
        Some((*transposes, lines, digits.collect()))
    }
}

impl Report for Equivalence {
    fn line(&self) -> String {
        let Some((transposes, lines, digits)) = self.parts() else { return "no".into() };
        let ([rows, columns], digits) = (lines.map(spaced), digits.join(" "));
        let word = if transposes { "transposed" } else { "straight" };
        format!("yes\t{word}\trows {rows}\tcolumns {columns}\tdigits {digits}")
    }

    fn text(&self) -> String {
        let Some((transposes, lines, digits)) = self.parts() else { return "no".into() };
        let ([rows, columns], from, to) =
            (lines.map(spaced), self.symbols[0].join(" "), digits.join(" "));
        let first = if transposes { "transpose the first\n" } else { "" };
        format!(
            "yes\n{first}\
             take its rows in the order    {rows}\n\
             and its columns in the order  {columns}\n\
             replace the digits            {from}\n\
             by                            {to}"
        )
    }

    fn data(&self) -> Value {
        self.parts().map_or(
            json!({"equivalent": false}),
            |(transposes, [rows, columns], digits)| {
                json!({
                    "equivalent": true,
                    "transposed": transposes,
                    "rows": rows,
                    "columns": columns,
                    "digits": digits,
                })
            },
        )
    }

    fn conclusion(&self) -> Conclusion {
        if self.mapping.is_some() { Conclusion::Answered } else { Conclusion::No }
    }
}

fn spaced(lines: Vec<usize>) -> String {
    Vec::from_iter(lines.iter().map(usize::to_string)).join(" ")
}
