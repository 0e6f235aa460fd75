//! Reading rule lines.

use std::io::Write;
use std::time::Duration;

use quadrille_models::sudoku::{Cage, Reader, Rules, Sudoku};
use quadrille_models::{BoxShape, Cell, Model};

use super::read;
use crate::ask::count;

const GRID: &str = "1...............";

/// Each puzzle's name and rules, or its error.
pub fn outline(text: &str) -> Vec<String> {
    let outline = |record: Result<quadrille_models::Record<Sudoku>, _>| match record
        .and_then(|it| Ok((it.name, it.puzzle?)))
    {
        Ok((name, puzzle)) => format!(
            "{}: {}",
            name.unwrap_or_default(),
            puzzle.rules().to_string().trim().replace('\n', ", ")
        ),
        Err(error) => format!("{error}"),
    };
    Sudoku::read(text.as_bytes()).map(outline).collect()
}

#[test]
fn rules_belong_to_the_grid_before_them() {
    let text = format!(
        "#a\n{GRID}\nv r1c1 r1c2\nThe key is r2c2, they say.\n// so\nDIAGONAL\n{GRID}\n#c\n{GRID}\nx r1c1 r1c2\n#d\nanti-king\n\nv r9c8 r9c9"
    );
    assert_eq!(
        outline(&text),
        ["a: v r1c1 r1c2, diagonal", ": ", "c: x r1c1 r1c2", "d: anti-king", ": v r9c8 r9c9"]
    );
    let classic = ".".repeat(81);
    assert_eq!(
        outline(&format!("{classic}\n{classic}\nx r1c1 r1c2\n{classic}\n")),
        [": ", ": x r1c1 r1c2", ": "]
    );
    let rows = "1 . | . .\n. . | . .\n----+----\n. . | . .\n. . | . .\n";
    assert_eq!(
        outline(&format!("{rows}x r1c1 r1c2\n\n{rows}\nv r1c1 r1c2")),
        [": x r1c1 r1c2", ": ", ": v r1c1 r1c2"]
    );
}

#[test]
fn rules_read_alike_however_they_are_saved() {
    let clean = read(&format!("{GRID}\ncage 7 r1c2 r1c3\nquad r2c2 1 2"));
    for rules in [
        "Cage 7 R1C2 R1C3\r\n  QUAD r2c2 2 1  \r\n",
        "cage,7,r1c2,r1c3,,\n\"quad\";\"r2c2\";1;2",
        "- cage 7 = r1c2 + r1c3 # the top\n2. quad: r2c2\t1\t2 // the middle",
        "| cage | 7 | r1c2 r1c3 |\n[*]quad r2c2 1 2",
        "cage(7) r1c2,\n  r1c3\nRules: quad r2c2 1 2",
    ] {
        assert_eq!(read(&format!("{GRID}\n{rules}")), clean, "{rules}");
    }
    assert_eq!(read(&format!("{GRID} cage 7 r1c2 r1c3; quad r2c2 1 2")), clean);
    assert_eq!(read(&format!("puzzle,rules\n{GRID},\"cage 7 r1c2 r1c3\",quad r2c2 1 2")), clean);
    assert_eq!(read(&format!("> {GRID}\n> cage 7 r1c2 r1c3\n> quad r2c2 1 2")), clean);
    assert_eq!(read(&serde_json::to_string(&clean.drawing()).unwrap()), clean);
    assert_eq!(read(&clean.drawing().text(false)), clean);
    let jigsaw = read(&format!("{GRID}\nregions aaabcabbccdbcddd"));
    assert_eq!(read(&jigsaw.drawing().text(false)), jigsaw);
}

#[test]
fn the_rules_of_a_json_object_are_its_puzzles_in_any_order() {
    let clean = read(&format!("{GRID}\ndiagonal\nv r2c1 r2c2"));
    let grids = [
        format!(r#""puzzle": "{GRID}""#),
        r#""grid": [[1,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]"#.into(),
    ];
    for rules in
        [r#""rules": ["diagonal", "v r2c1 r2c2"]"#, r#""diagonal": true, "rule": "v r2c1 r2c2""#]
    {
        for (grid, turn) in grids.iter().flat_map(|grid| (0..4).map(move |turn| (grid, turn))) {
            let mut fields =
                [grid, r#""solution": "1234341243212143""#, rules, r#""symmetry": "windoku""#];
            fields.rotate_left(turn);
            for gap in [", ", ",\n"] {
                let object = format!("{{{}}}", fields.join(gap));
                assert_eq!(read(&object), clean, "{object}");
                assert_eq!(
                    outline(&format!("[{object}, {{{grid}}}]")),
                    [": diagonal, v r2c1 r2c2", ": "],
                    "{object}"
                );
            }
        }
    }
    for other in [
        r#""cages": [{"sum": 3, "cells": ["r1c1", "r1c2"]}]"#,
        r#""rules": [{"type": "x"}]"#,
        r#""antiking": true"#,
    ] {
        let found = outline(&format!("{{{}, {other}}}", grids[0]));
        assert!(
            matches!(&found[..], [only] if only.contains("is not a rule")),
            "{other}: {found:?}"
        );
    }
    let classic = ".".repeat(81);
    let found =
        outline(&format!(r#"{{"rules": ["diagonal"], "puzzles": ["{classic}", "{classic}"]}}"#));
    assert!(found[2].contains("exactly one puzzle"), "{found:?}");
}

#[test]
fn rules_above_a_grid_are_a_heading_or_an_error() {
    for gap in ["\n", "\n\n"] {
        assert_eq!(outline(&format!("Diagonal{gap}{GRID}\n\nWindoku{gap}{GRID}")), [": ", ": "]);
    }
    assert_eq!(outline("Diagonal"), [": diagonal"]);
    for rule in ["diagonal", "Thermo r1c1 r1c2"] {
        let found = outline(&format!("#a\n{rule}\n{GRID}\n\n{GRID}"));
        assert!(found[0].contains("stand above a grid") && found[1..] == [": "], "{found:?}");
    }
}

#[test]
fn a_bad_rule_gets_its_line_and_its_cause() {
    for (rule, cause) in [
        ("thermos r1c1 r1c2", "the nearest is `thermo CELLS`"),
        ("german whisper 5 r1c1 r1c2", "the nearest is `whisper"),
        ("antiknight", "the nearest is `anti-knight`"),
        ("non consecutive", "the nearest is `non-consecutive`"),
        ("sandwitch 5 r1", "the nearest is `sandwich"),
        ("15 r1c1 r1c2", "the nearest is `cage"),
        ("arrow r1c1 r5c5", "r5c5, which is outside a 4x4 grid"),
        ("white r1c1 r2c2", "do not share a side"),
        ("thermo r1c1", "needs 2"),
        ("thermo r1c1 r1x2", "`r1x2` is not a cell"),
        ("thermo A1 A2", "`A1` is not a cell"),
        ("thermo r1c1 r1c2 (the short one)", "`the` is not a cell"),
        ("sum r1c1 r1c2", "`r1c1` is not a number"),
        ("sum 99999999999 r1c1", "is not a number"),
        ("cage 3 r1c1 r1c1", "r1c1 twice"),
        ("cell r1c1 13", "the digits are 1 to 4"),
        ("quad r4c4 1", "the top left of no 2x2 square"),
        ("quad r1c1 1 2 3 4 1", "a word too many"),
        ("sandwich 0 r5", "row 5, which is outside"),
        ("sandwich 0 row 3", "`row` is not a row or a column"),
        ("skyscraper 2 r1c1 r1c3", "not the two ends"),
        ("regions aaaabbbbccccdddc", "has 5 cells"),
        ("diagonal 1", "a word too many"),
        ("anti-knight, anti-king", "a word too many"),
        ("anti-knight: true", "a word too many"),
        ("anti-knight (as in chess)", "a word too many"),
        ("cage15 r1c2 r1c3", "the nearest is `cage"),
        ("regions", "lacks one word"),
    ] {
        let found = outline(&format!("{GRID}\nv r1c1 r1c2\n{rule}\n{GRID}"));
        assert!(
            found[0].starts_with("line 3: ") && found[0].contains(cause) && found[1] == ": ",
            "{rule}: {found:?}"
        );
    }
    assert!(outline(&"x r1c1 r1c2\n".repeat(10_001))[0].contains("limit"));
    assert!(outline("no-boxes\nregion-sum r1c1 r1c2")[0].contains("needs boxes or regions"));
}

#[test]
fn prose_and_rows_of_blanks_are_no_rules() {
    for prose in [
        "Arrow Sudoku by Ann",
        "Cell r1c1 is the key",
        "Hint: r2c2",
        "Thermo 1",
        "Diagonal Sudoku",
        "Grid 01",
        "r1c2=5",
    ] {
        assert_eq!(outline(&format!("{GRID}\n{prose}")), [": "], "{prose}");
    }
    assert_eq!(read("x 1 x x\nx x x x\nx x 2 x\nx x x x").rules(), Rules::new());
}

#[test]
fn a_cage_line_is_encoded_as_a_cage_from_a_file_is() {
    let spelt = |puzzle: &Sudoku| {
        puzzle
            .encode()
            .map(|it| Vec::from_iter(it.options().map(|option| it.spell(option).to_string())))
    };
    let cages = Rules::new().diagonal().cages([Cage::new(7, [Cell::new(0, 1), Cell::new(0, 2)])]);
    let lines = read(&format!("{GRID}\ncage 7 r1c3 r1c2\ndiagonal"));
    assert_eq!(spelt(&read(GRID).with_rules(cages).unwrap()), spelt(&lines));
}

#[test]
fn a_readers_rules_add_to_a_puzzles_own() {
    let reader = Reader::new().shape(BoxShape::new(2, 2).unwrap()).rules(Rules::new().diagonal());
    let puzzle = reader.read("thermo r1c1 r1c2".as_bytes()).only().unwrap();
    assert_eq!(
        (count(&puzzle), puzzle.drawing().line()),
        (24, "................\nthermo r1c1 r1c2".into())
    );
}

#[test]
fn pencil_marks_read_back_from_a_drawing() {
    for text in ["12 34 . .\n. . . .\n. . 123 .\n. none . 4", "1|2 . 3 . . . . . . . . . . . . ."] {
        let puzzle = read(text);
        assert_eq!(read(&puzzle.drawing().text(false)), puzzle);
        assert_eq!(count(&read(&puzzle.drawing().line())), count(&puzzle));
    }
}

#[test]
fn a_live_input_is_answered_at_a_pause_and_a_late_rule_is_an_error() {
    let (input, mut writer) = std::io::pipe().unwrap();
    let mut records =
        Reader::new().shape(BoxShape::new(2, 2).unwrap()).read(input).live().map(Result::unwrap);
    writeln!(writer, "{GRID}").unwrap();
    assert_eq!(records.next().unwrap().puzzle, Ok(read(GRID)));
    writeln!(writer, "diagonal\n").unwrap();
    assert!(records.next().unwrap().puzzle.unwrap_err().cause().contains("came after its grid"));
    // Once there has been a rule, only an empty line or the next puzzle ends one.
    std::thread::spawn(move || {
        writeln!(writer, "{GRID}").unwrap();
        std::thread::sleep(Duration::from_millis(50));
        writeln!(writer, "diagonal").unwrap();
    });
    assert_eq!(count(&records.next().unwrap().puzzle.unwrap()), 12);
}
