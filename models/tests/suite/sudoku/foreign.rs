//! The formats of other programs.

use quadrille_models::sudoku::Sudoku;
use serde_json::{Value, json};

use super::read;
use super::rule_lines::outline;

/// A 4x4 puzzle of f-puzzles with some further keys.
fn fpuzzle(keys: Value) -> Value {
    let mut grid = json!(vec![vec![json!({}); 4]; 4]);
    (grid[0][0], grid[0][1]) =
        (json!({"value": 1, "given": true}), json!({"value": 2, "centerPencilMarks": [3]}));
    let mut puzzle = json!({"size": 4, "title": "Diagonal #1 // a test", "grid": grid});
    keys.as_object().unwrap().iter().for_each(|(key, value)| puzzle[key] = value.clone());
    puzzle
}

#[test]
fn strings_of_interactive_sudoku_solver_are_translated() {
    for (entries, rules) in [
        (
            ".Thermo~R1C1~r2c2.Cage~0~R1C2~R1C3.Whisper~R1C1~R1C2",
            "thermo r1c1 r2c2, cage r1c2 r1c3, whisper 5 r1c1 r1c2",
        ),
        (
            ".WhiteDot~R1C1~R1C2~R2C2.GreaterThan~R3C3~R3C2",
            "white r1c1 r1c2, white r1c2 r2c2, greater r3c3 r3c2",
        ),
        (".LittleKiller~3~R3C1.LittleKiller~4~R1C2", "sum 3 r3c1 r4c2, sum 4 r1c2 r2c1"),
        (".LittleKiller~5~R2C4.LittleKiller~6~R4C3", "sum 5 r2c4 r1c3, sum 6 r4c3 r3c4"),
        (".Skyscraper~C2~~3.Sandwich~0~R3", "skyscraper 3 r4c2 r1c2, sandwich 0 r3"),
        (
            ".Diagonal~1.~R2C2_1_3.Quad~R1C1~2~2",
            "cage r1c4 r2c3 r3c2 r4c1, cell r2c2 1 3, quad r1c1 2 2",
        ),
        (".NoBoxes.Jigsaw~0001201122312333", "no-boxes, regions 0001201122312333"),
        (".StrictKropki\n  .AntiKnight.AntiKing", "strict-dots, anti-knight, anti-king"),
    ] {
        assert_eq!(outline(&format!(".Shape~4x4.~R1C1_1{entries}")), [format!(": {rules}")]);
    }
    assert_eq!(
        read(".Shape~4x4.Jigsaw~0001201122312333").rules().to_string().matches("cage").count(),
        4
    );
    assert_eq!(
        outline(".Shape~3x3.Jigsaw~001021221.RegionSumLine~R1C1~R1C2~R1C3"),
        [": no-boxes, regions 001021221, region-sum r1c1 r1c2 r1c3"]
    );
    assert_eq!(read(".Shape~16x16.~RgCa_16").givens().row(15)[9], 16);
    let link = "https://example.org/Interactive-Sudoku-Solver/?q=.Shape%7E4x4.%7ER1C1_1";
    assert_eq!(read(link), read("1..............."));
    assert_eq!(outline(".~R1C1_1.X~R1C2~R1C3\n.~R1C1_2.V~R1C2~R1C3").len(), 2);
}

#[test]
fn no_part_of_a_string_is_lost() {
    let start = ".Shape~4x4.Thermo~R1C1~R1C2";
    for rest in ["\n~R1C3.AntiKing", "~R1\nC3.AntiKing", "~R1C3.\nAntiKing"] {
        assert_eq!(outline(&format!("{start}{rest}")), [": thermo r1c1 r1c2 r1c3, anti-king"]);
    }
    assert_eq!(outline(&format!("7,{start},easy")), [": thermo r1c1 r1c2"]);
    for (rest, cause) in [
        (",R1C3.AntiKing", "goes on after"),
        (".Skyscraper~C1,-1~2", "goes on after"),
        (",.Shape~4x4.AntiKing", "two puzzles"),
        (",1...............", "two puzzles"),
    ] {
        let found = outline(&format!("{start}{rest}"));
        assert!(matches!(&found[..], [only] if only.contains(cause)), "{rest}: {found:?}");
    }
}

#[test]
fn fpuzzles_are_translated_from_json_and_from_links() {
    let pair = json!(["R1C1", "R1C2"]);
    for (keys, rules) in [
        (
            json!({"arrow": [{"cells": ["R1C1"], "lines": [["R1C1", "R1C2", "R2C2"], ["R1C1", "R2C1"]]}]}),
            "arrow r1c1 r1c2 r2c2, arrow r1c1 r2c1",
        ),
        (
            json!({"killercage": [{"cells": pair, "value": "3"}, {"cells": pair}], "odd": [{"cell": "R2C2"}]}),
            "cage 3 r1c1 r1c2, cage r1c1 r1c2, cell r2c2 1 3",
        ),
        (
            json!({"nonconsecutive": true, "negative": ["ratio", "xv"], "antiking": false, "clone": []}),
            "strict-white, strict-black, strict-xv",
        ),
        (
            json!({"whispers": [{"lines": [pair]}], "xv": [{"cells": pair, "value": "V"}]}),
            "whisper 2 r1c1 r1c2, v r1c1 r1c2",
        ),
        (
            json!({"littlekillersum": [{"cell": "R5C2", "direction": "UR", "value": "4"}]}),
            "sum 4 r4c3 r3c4",
        ),
        (
            json!({"skyscraper": [{"cell": "R2C5", "value": "3"}], "sandwichsum": [{"cell": "R0C2", "value": "0"}, {"cell": "R0C1"}]}),
            "skyscraper 3 r2c4 r2c1, sandwich 0 c2",
        ),
        (
            json!({"diagonal-": true, "quadruple": [{"cells": ["R2C2", "R1C1", "R1C2", "R2C1"], "values": [4]}]}),
            "cage r1c1 r2c2 r3c3 r4c4, quad r1c1 4",
        ),
    ] {
        let puzzle = fpuzzle(keys);
        let data = lz_str::compress_to_base64(&puzzle.to_string());
        let encoded = data.replace('+', "%2B").replace('/', "%2F");
        for text in [
            puzzle.to_string(),
            format!("\n{puzzle:#}"),
            format!("// saved\n```json\n{puzzle:#}\n```\n"),
            format!("Try [this](https://www.f-puzzles.com/?load={data})!"),
            format!("sudokupad.app/fpuzzles{}", data.replace("//", "/")),
            format!("https://sudokupad.app/?puzzleid=fpuz{encoded}&setting=1"),
        ] {
            assert_eq!(outline(&text), [format!(": {rules}")], "{text}");
            assert_eq!(read(&text).givens().values()[..2], [1, 0]);
        }
    }
}

#[test]
fn an_fpuzzle_that_is_not_plain_json_is_never_read_without_its_rules() {
    let text = format!("{:#}", fpuzzle(json!({"antiking": true})));
    for text in [format!("Try this:\n{text}"), text.replace("true\n}", "true,\n}")] {
        let found = outline(&text);
        assert!(found[0].contains("JSON") && !found.contains(&": ".into()), "{found:?}");
    }
}

#[test]
fn a_note_says_what_of_an_fpuzzle_was_not_read() {
    let text = fpuzzle(json!({"antiking": true, "ruleset": "Fog.", "circle": [{}], "line": [{"fromConstraint": "Renban"}]})).to_string();
    let mut records = Sudoku::read(text.as_bytes());
    assert!(records.next().unwrap().unwrap().puzzle.is_ok());
    let (_, note) = &records.take_notes()[0];
    assert!(
        ["anti-king", "`circle`", "`ruleset`"].iter().all(|it| note.contains(it))
            && !note.contains("`line`"),
        "{note}"
    );
}

#[test]
fn killer_strings_and_jigsaws_on_one_line_are_read() {
    let killer = format!("2x2:d:k:768:768:{}", "0:".repeat(14));
    assert_eq!(outline(&killer), [": diagonal, cage 3 r1c1 r1c2"]);
    assert_eq!(
        read("1............... aaabcabbccdbcddd"),
        read("1...............\nregions aaabcabbccdbcddd")
    );
}

#[test]
fn what_we_lack_is_refused_by_name() {
    let bomb = lz_str::compress_to_base64(&" ".repeat(5 << 20));
    for (text, cause) in [
        (".Thermo~R1C1~R1C2.Zipper~R2C1~R2C2~R2C3".into(), "Zipper"),
        (".Or.~R1C1_1.~R1C1_2.End".into(), "`Or`"),
        (".GlobalEntropy".into(), "GlobalEntropy"),
        (".Shape~6x6~9".into(), "Shape~6x6~9"),
        (".Sum~0_=_1_-1~R1C1~R1C2".into(), "coefficients"),
        (".X~R1C1~R3C3".into(), "shares a side with no other"),
        (".Shape~4x4.~R5C1_1".into(), "outside"),
        (".Shape~4x4.LittleKiller~3~R1C9".into(), "outside"),
        ("3x3::k:1:2:".into(), "has 2 cells"),
        (
            fpuzzle(json!({"clone": [{}], "fogofwar": ["R1C1"]})).to_string(),
            "`clone` or `fogofwar`",
        ),
        (
            fpuzzle(json!({"ratio": [{"cells": ["R1C1", "R1C2"], "value": "3"}]})).to_string(),
            "a `ratio` of 3",
        ),
        (
            fpuzzle(json!({"killercage": [{"cells": ["R1C1"], "value": "<5"}]})).to_string(),
            "in place of a number",
        ),
        (fpuzzle(json!({"thermometer": [{}]})).to_string(), "lacks its `lines`"),
        (fpuzzle(json!({"size": 9})).to_string(), "not a square of the given `size`"),
        (format!("{:#}", json!([fpuzzle(json!({}))])), "not one puzzle"),
        ("https://f-puzzles.com/?id=abcdef".into(), "does not hold its puzzle"),
        ("https://f-puzzles.com/?load=N4IgzglgXgpiBcBOANCA".into(), "cut short"),
        (format!("https://f-puzzles.com/?load={bomb}"), "limit"),
    ] {
        let found = outline(&text);
        assert!(
            found.len() == 1 && found[0].starts_with("line 1") && found[0].contains(cause),
            "{cause}: {found:?}"
        );
    }
}
