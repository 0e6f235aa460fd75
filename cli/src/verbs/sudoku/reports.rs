//! The findings of Sudoku's own verbs, in each format.

use quadrille_models::Model;
use quadrille_models::drawing::Drawing;
use quadrille_models::sudoku::{Automorphisms, Level, Mapping, Move, State, Step, Sudoku};
use serde_json::json;

use crate::output::{Part, Report};
use crate::status::Status;

/// `place` is the grid's place from 1 among those of all digits, if it is not alone.
pub fn state(state: &State, symbol: Option<&str>, place: Option<u32>) -> Part {
    let entries = state.entries();
    let rows: Vec<&[String]> = (0..entries.rows()).map(|row| entries.row(row)).collect();
    let heading =
        |(symbol, place)| format!("{}digit {symbol}\n", if place > 1 { "\n" } else { "" });
    let text = symbol.zip(place).map(heading).unwrap_or_default() + &state.text();
    Report::part(state.line(), text, [("value", json!(symbol)), ("state", json!(rows))])
}

pub fn step(
    puzzle: &Sudoku,
    number: u64,
    Step { level, depth, made, struck, text, .. }: &Step,
) -> Part {
    let name = |step: &Move| puzzle.name_move(step);
    let json = [
        ("level", json!(level.to_string())),
        ("depth", json!(depth)),
        ("made", json!(made.as_ref().and_then(name))),
        ("struck", json!(Vec::from_iter(struck.iter().map(name)))),
        ("text", json!(text)),
    ];
    let laid_out = format!("{number:3}  {level:7}  {}{text}\n", "| ".repeat(*depth));
    Report::part(format!("{level}\t{depth}\t{text}"), laid_out, json)
}

pub fn ending(word: &str, grid: &Drawing) -> Part {
    let json = [("ending", json!(word)), ("solution", json!(grid))];
    Report::part(
        format!("{word}\t{}", grid.line()),
        format!("\n{word}\n{}", grid.text(false)),
        json,
    )
}

pub fn level(level: Level) -> Part {
    Report::part(level.to_string(), format!("{level}\n"), [("level", json!(level.to_string()))])
}

pub fn automorphisms(Automorphisms { count, class_size, .. }: &Automorphisms) -> Part {
    let json = [
        ("automorphisms", json!(count.to_string())),
        ("class_size", json!(class_size.to_string())),
    ];
    let plural = if count.bits() > 1 { "s" } else { "" };
    let text = format!("{count} automorphism{plural}\n{class_size} puzzles in its class\n");
    Report::part(format!("{count}\t{class_size}"), text, json)
}

pub fn mapping(mapping: Option<Mapping>, [one, other]: [&Sudoku; 2]) -> Part {
    let Some(Mapping { transposes, rows, columns, numbers, .. }) = mapping else {
        let (line, text, json) = ("no".into(), "no\n".into(), vec![("equivalent", json!(false))]);
        return Part::Report(Box::new(Report { line, text, json, status: Status::No }));
    };
    let [rows, columns] =
        [rows, columns].map(|lines| Vec::from_iter(lines.iter().map(|line| line + 1)));
    let (from, to) = (one.symbol_names(), other.symbol_names());
    let digits: Vec<String> =
        numbers.iter().map(|&number| to[number as usize - 1].clone()).collect();
    let spaced = |lines: &[usize]| Vec::from_iter(lines.iter().map(usize::to_string)).join(" ");
    let (in_rows, in_columns, becomes) = (spaced(&rows), spaced(&columns), digits.join(" "));
    let (word, first) =
        if transposes { ("transposed", "transpose the first\n") } else { ("straight", "") };
    let text = format!(
        "yes\n{first}take its rows in the order    {in_rows}\nand its columns in the order  {in_columns}\nreplace the digits            {}\nby                            {becomes}\n",
        from.join(" ")
    );
    let json = [
        ("equivalent", json!(true)),
        ("transposed", json!(transposes)),
        ("rows", json!(rows)),
        ("columns", json!(columns)),
        ("digits", json!(digits)),
    ];
    Report::part(
        format!("yes\t{word}\trows {in_rows}\tcolumns {in_columns}\tdigits {becomes}"),
        text,
        json,
    )
}
