use proptest::prelude::*;
use quadrille_models::sudoku::{Reader, Sudoku};
use quadrille_models::{BoxShape, Model, Symbols};

use super::{pattern, read};
use crate::ask::{assert_refused, count, only, seeded};

const PUZZLE: &str =
    ".7.....1.1..3.5.6..5.4....3.1....4....45.78....5....9.6....2.5..3.7.8..9.8.....3.";
const SOLUTION: &str =
    "473869512128375964956421783812693475394517826765284391647932158231758649589146237";

/// Each record's line form, or `error`.
fn lines(text: &str) -> Vec<String> {
    let line = |puzzle: Sudoku| puzzle.drawing().line();
    let puzzles = Sudoku::read(text.as_bytes()).map(|record| record.and_then(|it| it.puzzle));
    puzzles.map(|puzzle| puzzle.map_or("error".into(), line)).collect()
}

/// Nine rows from a template, in which each `@` is a cell and each `%` the row's number.
fn rows(cells: &str, blank: &str, template: &str) -> Vec<String> {
    let row = |(number, row): (u32, &[u8])| {
        let mut cells = row
            .iter()
            .map(|&cell| if cell == b'.' { blank.into() } else { char::from(cell).to_string() });
        let fill =
            |c: char| if c == '@' { cells.next().unwrap_or_default() } else { c.to_string() };
        template.replace('%', &number.to_string()).chars().map(fill).collect()
    };
    (1..).zip(cells.as_bytes().chunks(9)).map(row).collect()
}

fn framed(rows: &[String], edge: &str, rule: &str) -> String {
    let bands: Vec<String> = rows.chunks(3).map(|band| band.join("\n")).collect();
    format!("{edge}\n{}\n{edge}\n", bands.join(&format!("\n{rule}\n")))
}

/// The same cells in many layouts.
fn layouts(cells: &str) -> Vec<String> {
    let with = |blank, template| rows(cells, blank, template);
    let (barred, listed) = ("| @ @ @ | @ @ @ | @ @ @ |", "[@, @, @, @, @, @, @, @, @]");
    let (plus, dots) = ("+-------+-------+-------+", ".".repeat(25));
    let mut layouts: Vec<String> = ["0", "_", "*", "x", "X", "-", "?", "·"]
        .iter()
        .flat_map(|blank| {
            [
                cells.replace('.', blank),
                with(blank, "@@@@@@@@@").join("\n"),
                framed(&with(blank, barred), plus, plus),
            ]
        })
        .collect();
    layouts.extend([
        format!("17 {cells} ED=2.6/1.2/1.2 # 20261225"),
        format!("#12 {cells}"),
        format!("id,puzzle,solution,clues\n0000183b305c,\"{cells}\",{SOLUTION},26"),
        format!("{SOLUTION};{cells}"),
        format!("<game data=\"{}\" created=\"1798175000000\" />", cells.replace('.', "0")),
        format!("{{\n \"puzzle\": \"{cells}\",\n \"solution\": \"{SOLUTION}\"\n}}"),
        format!("{{\n \"solution\": \"{SOLUTION}\",\n \"puzzle\": \"{cells}\"\n}}"),
        format!(
            "{{\"id\": 1, \"rows\": [{}], \"level\": 3}}",
            with(".", "\"@@@@@@@@@\"").join(", ")
        ),
        format!("grid = [{}]", with(".", "'@@@@@@@@@'").join(", ")),
        format!("Monday,{}", with("", "@,@,@,@,@,@,@,@,@").join(",")),
        format!("[code]{}[/code]", with(".", "@@@@@@@@@").join("\n")),
        format!("Try **{cells}** today"),
        format!("Try {}.", cells.replace('.', "0")),
        format!("Can you do {cells}?"),
        with(".", "r% @@@@@@@@@").join("\n"),
        with(".", "%. @@@@@@@@@").join("\n"),
        with("0", "%. @ @ @ @ @ @ @ @ @").join("\n"),
        with(".", "@ @ @ @ @ @ @ @ @ | %").join("\n"),
        with(".", "% | @ @ @ @ @ @ @ @ @ | %").join("\n"),
        format!(". 1 2 3 4 5 6 7 8 9\n{}", with(".", "% @ @ @ @ @ @ @ @ @").join("\n")),
        format!("{}  ED=7.2/1.2/1.2", with(".", "@@@@@@@@@").join("\n")),
        format!("grid:\n{}", with(".", "  - \"@@@@@@@@@\"").join("\n")),
        format!("grid:\n{}", with("0", "  - [@, @, @, @, @, @, @, @, @]").join("\n")),
        format!("[{}]", with("0", "[@. @. @. @. @. @. @. @. @.]").join("\n ")),
        framed(
            &with(".", "> | @ @ @ | @ @ @ | @ @ @ |"),
            &format!("> {plus}"),
            &format!("> {plus}"),
        ),
        format!("[code]{}  SE 7.2[/code]", framed(&with(".", barred), plus, plus).trim_end()),
        framed(&with(".", "| @ @ @ | @ @ @ | @ @ @ | <-- row %"), plus, plus),
        with(".", "@@@@@@@@@").join(" "),
        with(".", "@@@@@@@@@").join("/"),
        with("0", "@,@,@,@,@,@,@,@,@").join(","),
        with("", "@,@,@,@,@,@,@,@,@").join("\r\n"),
        with("", "@\t@\t@\t@\t@\t@\t@\t@\t@").join("\n"),
        with("", "\"@\";\"@\";\"@\";\"@\";\"@\";\"@\";\"@\";\"@\";\"@\"").join("\n"),
        format!("c1,c2,c3,c4,c5,c6,c7,c8,c9\n{}", with("", "@,@,@,@,@,@,@,@,@").join("\n")),
        format!(
            "| | | | | | | | | |\n|-|-|-|-|-|-|-|-|-|\n{}",
            with(" ", "|@|@|@|@|@|@|@|@|@|").join("\n")
        ),
        format!("[{}]", with("0", listed).join(", ")),
        format!("[{}]", with("-1", listed).join(", ")),
        format!("[\n  {}\n]", with("null", listed).join(",\n  ")),
        format!("[{}]", with("0", "[@ @ @ @ @ @ @ @ @]").join("\n ")),
        format!(
            "{{\"id\": 12, \"grid\": [\n{}\n]}}",
            with("0", listed)
                .join(",\n")
                .replace(", ", ",\n")
                .replace('[', "[\n")
                .replace(']', "\n]")
        ),
        format!("[\n{}\n]", with(".", " \"@@@@@@@@@\"").join(",\n")),
        framed(&with(".", barred), &dots, &dots),
        framed(&with(" ", barred), plus, plus),
        framed(&with(".", barred), plus, plus).replace('\n', "\n\n"),
        framed(&with(".", "@ @ @ | @ @ @ | @ @ @"), "", "------+-------+------").replace('\n', "\n\n"),
        framed(
            &with(".", "│ @ @ @ │ @ @ @ │ @ @ @ │"),
            "┌───────┬───────┬───────┐",
            "├───────┼───────┼───────┤",
        ),
        framed(&with(".", "@@@ @@@ @@@"), "", ""),
        format!(
            "    1 2 3   4 5 6   7 8 9\n{}",
            framed(&with(".", "% | @ @ @ | @ @ @ | @ @ @ |"), plus, plus)
        ),
        format!("  1 2 3   4 5 6   7 8 9\n{}", framed(&with(".", barred), plus, plus)),
        format!(
            "Posted 25.12.2026 by Ann, 26 clues:\n[code]\n{}\n[/code]\nThen r1c1=4... Enjoy!\nr1c3=4, (12)r4c5...",
            with(".", "@ @ @ @ @ @ @ @ @").join("\n")
        ),
        format!("3 3\n{}", with("0", "@ @ @ @ @ @ @ @ @").join("\n")),
        format!("-- 2 --\n20261225\n{}\nED=7.2/1.2/1.2", with(".", "@@@@@@@@@").join("\n")),
        format!("{dots}\n{}", framed(&with(".", barred), plus, plus)),
        format!("[code]{}[/code]", framed(&with(".", barred), "*-----------*", "|---+---+---|")),
        framed(&with(".", "%  @ @ @  @ @ @  @ @ @"), "", ""),
        format!("{cells}\nSolution:\n{SOLUTION}"),
        format!("2026-12-25\n{}\n2.6", with(".", "@@@@@@@@@").join("\n")),
        format!(
            "Grid 01\n{}\n\nSolution:\n{}",
            with("0", "@@@@@@@@@").join("\n"),
            rows(SOLUTION, "", "@@@@@@@@@").join("\n")
        ),
    ]);
    layouts
}

#[test]
fn every_layout_reads_alike_alone_and_repeated() {
    let sparse = format!("{}{}{}", ".".repeat(9), &PUZZLE[9..72], ".".repeat(9));
    for cells in [PUZZLE, &sparse] {
        for text in layouts(cells) {
            assert_eq!(lines(&text), [cells], "\n{text}");
            assert_eq!(lines(&format!("{text}\n\n{text}\n")), [cells; 2], "\n{text}");
        }
    }
}

#[test]
fn a_puzzle_that_lacks_a_cell_is_an_error_in_every_layout() {
    for text in layouts(&PUZZLE.replacen("45", "4Z", 1)) {
        let cuts = [" Z.", ", Z", ",\nZ", ",Z", "\tZ", ";\"Z\"", "|Z", " Z", "Z"];
        let short = text.replacen(cuts.iter().find(|&&cut| text.contains(cut)).unwrap(), "", 1);
        for text in [text, short] {
            assert_eq!(
                lines(&format!("{text}\n\n{SOLUTION}")).first().unwrap(),
                "error",
                "\n{text}"
            );
        }
    }
}

#[test]
fn a_missing_row_does_not_shift_the_grids_after_it() {
    let grid = rows(PUZZLE, "0", "@@@@@@@@@");
    let barred = rows(PUZZLE, ".", "| @ @ @ | @ @ @ | @ @ @ |")[1..].join("\n");
    assert_eq!(lines(&format!("  1 2 3   4 5 6   7 8 9\n{barred}")), ["error"]);
    let (short, whole) = (grid[1..].join("\n"), grid.join("\n"));
    assert_eq!(lines(&format!("{whole}\n{whole}")), [PUZZLE; 2]);
    assert_eq!(lines(&format!("{short}\n{whole}")), ["error"]);
    for between in ["\n", "\nGrid 02", "\n-----"] {
        assert_eq!(lines(&format!("{short}{between}\n{whole}")), ["error", PUZZLE], "{between}");
    }
    let (ruled, rule) = (rows(PUZZLE, ".", "@@@|@@@|@@@"), "---+---+---");
    let text = [&ruled[1..], &ruled].map(|rows| framed(rows, "", rule)).concat();
    assert_eq!(lines(&text.replace('\n', "\n\n")), ["error", PUZZLE]);
    let sheet = rows(PUZZLE, "", "@,@,@,@,@,@,@,@,@").join("\n");
    assert_eq!(lines(&format!("{sheet}\n,,,,,,,,\n{sheet}")), [PUZZLE; 2]);
}

#[test]
fn a_header_and_a_row_are_not_taken_for_each_other() {
    let table = rows(PUZZLE, " ", "|@|@|@|@|@|@|@|@|@|");
    let under = |header: &str| format!("{header}\n|-|-|-|-|-|-|-|-|-|\n{}", table[1..].join("\n"));
    assert_eq!(lines(&under(&table[0])), [PUZZLE]);
    for header in ["| | | | | | | | | |", "|1|2|3|4|5|6|7|8|9|"] {
        assert_eq!(lines(&under(header)), ["error"], "{header}");
    }
    for separator in [",", "\t"] {
        let sheet = rows(PUZZLE, "", "@,@,@,@,@,@,@,@,@").join("\n");
        let under = |first: &str| lines(&format!("{first}\n{sheet}").replace(',', separator));
        assert_eq!(under("7,,,,,,,,"), [PUZZLE]);
        assert_eq!(under(",7,,,,,,,"), ["error"]);
        assert_eq!(under(",7,,,,,,1,"), ["error"]);
    }
}

#[test]
fn a_bare_line_is_a_puzzle_even_if_it_solves_the_last() {
    assert_eq!(lines(&format!("{PUZZLE}\n{SOLUTION}\n")), [PUZZLE, SOLUTION]);
    assert_eq!(lines(&format!("solution: {SOLUTION}\n")), [SOLUTION]);
    assert_eq!(lines(&format!("[\"{PUZZLE}\", \"{PUZZLE}\"]")), [PUZZLE; 2]);
    assert_eq!(lines(&format!("{},{SOLUTION}", &PUZZLE[1..])), ["error"]);
}

#[test]
fn what_cannot_be_read_is_not_passed_over() {
    let marked_up = ["<div>@@@@@@@@@</div>", "@ & @ & @ & @ & @ & @ & @ & @ & @ \\\\"];
    let cells = rows(PUZZLE, "", &"<td>@</td>".repeat(9)).join("\n");
    let side_by_side =
        rows(PUZZLE, ".", "@@@@@@@@@").into_iter().map(|row| format!("{row} {row}\n"));
    let marked_up = marked_up.map(|template| rows(PUZZLE, "0", template).join("\n"));
    for text in marked_up.into_iter().chain([
        PUZZLE.replace('.', "o"),
        rows(PUZZLE, "+", "@@@@@@@@@").join("\n"),
        "123".into(),
        "3.0206E+78".into(),
        cells,
        side_by_side.collect::<String>().repeat(2),
        format!(
            "000000007\n{}",
            rows(&format!("{}{}", ".".repeat(9), &PUZZLE[9..]), ".", "@@@@@@@@@").join("\n")
        ),
    ]) {
        assert_eq!(
            lines(&format!("{PUZZLE}\n{text}\n{PUZZLE}")),
            [PUZZLE, "error", PUZZLE],
            "{text}"
        );
    }
}

#[test]
fn decoration_and_other_fields_are_no_puzzles() {
    let record =
        format!("{{\"solution\": \"{SOLUTION}\", \"puzzle\": \"{PUZZLE}\", \"title\": \"#1\"}}");
    assert_eq!(lines(&format!("[{record}, {record}]")), [PUZZLE; 2]);
    for prose in ["Chapter one ................ 3", "ID 0000000000000012", &"*".repeat(81), "1465"]
    {
        assert_eq!(lines(&format!("{prose}\n{PUZZLE}")), [PUZZLE], "{prose}");
    }
    assert_eq!(lines(&rows(PUZZLE, ".", "> @ @ @ @ @ @ @ @ @").join("\n")), [PUZZLE]);
}

#[test]
fn a_grid_is_found_within_a_sheet_or_refused() {
    let sheet = |cells: &str, template: &str| {
        let empty = template.replace('@', "");
        format!("{empty}\n{}\n", rows(cells, "", template).join("\n"))
    };
    for template in [",@,@,@,@,@,@,@,@,@", ",,@,@,@,@,@,@,@,@,@", "\t@\t@\t@\t@\t@\t@\t@\t@\t@\t"] {
        assert_eq!(lines(&sheet(PUZZLE, template)), [PUZZLE], "{template}");
        assert_eq!(
            lines(&sheet(&format!("{:.>81}", &PUZZLE[9..]), template)),
            ["error"],
            "{template}"
        );
    }
}

#[test]
fn a_rule_between_grids_and_a_restatement_are_no_puzzles() {
    let grid = rows(PUZZLE, ".", "@@@@@@@@@").join("\n");
    for dots in [16, 36].map(|dots| ".".repeat(dots)) {
        assert_eq!(lines(&format!("{grid}\n\n{dots}\n\n{grid}\n\n{dots}")), [PUZZLE; 2]);
    }
    let json = serde_json::to_string(&read(PUZZLE).drawing()).unwrap();
    assert_eq!(lines(&format!("{json}\n{json}\n")), [PUZZLE; 2]);
}

#[test]
fn pencil_marks_are_constraints() {
    assert_eq!(count(&read("12 34 . .\n. . . .\n. . . .\n. . . .")), 96);
    assert_eq!(count(&read("1|2 3|4 | . .\n. . | . .\n. . | . .\n. . | . .")), 96);
    let marked = read("1|2 . | . .\n. . | . .\n. . | . .\n. . | . .");
    assert!(marked.candidates(quadrille_models::Cell::new(0, 0)).iter().eq([1, 2]));
    let places = |cell: usize| {
        let own = char::from(SOLUTION.as_bytes()[cell]);
        ('1'..='9').map(move |it| if it == own || it == '9' { it } else { '.' })
    };
    let marks: String = (0..81).flat_map(places).collect();
    assert_eq!(read(&marks).check(read(SOLUTION).givens()), Ok(()));
    assert_eq!(count(&read(&marks)), 1);
    let words: Vec<&str> = (0..81).map(|cell| &marks[9 * cell..][..9]).collect();
    let grid = Vec::from_iter(words.chunks(9).map(|row| row.join(" "))).join("\n");
    assert_eq!(read(&grid).clues(), read(&marks).clues());
    assert_eq!(count(&read(&format!(".........{}", &marks[9..]))), 0);
    assert_refused(Sudoku::read(format!("2{}", &marks[1..]).as_bytes()), 1, "r1c1");
}

#[test]
fn large_grids_are_answered_in_their_own_symbols() {
    for (boxes, alphabet) in [
        (4, "123456789ABCDEFG"),
        (4, "0123456789abcdef"),
        (4, "ABCDEFGHIJKLMNOP"),
        (5, "ABCDEFGHIJKLMNOPQRSTUVWXY"),
        (4, ""),
        (5, ""),
    ] {
        let (grid, side) = (pattern(BoxShape::new(boxes, boxes).unwrap()), boxes * boxes);
        let symbol = |number: u32| {
            alphabet.chars().nth(number as usize - 1).map_or(number.to_string(), String::from)
        };
        let gap = if alphabet.is_empty() { " " } else { "" };
        let full: Vec<String> = grid.values().iter().map(|&number| symbol(number)).collect();
        for blank in [".", "0"].into_iter().filter(|&blank| !alphabet.contains(blank)) {
            let cells: Vec<&str> = full
                .iter()
                .enumerate()
                .map(|(at, it)| if at % 3 == 0 { blank } else { it })
                .collect();
            let in_rows =
                |gap| cells.chunks(side).map(|row| row.join(gap)).collect::<Vec<_>>().join("\n");
            for text in [cells.join(gap), in_rows(gap), in_rows(" "), in_rows(",")] {
                let puzzle = read(&text);
                assert_eq!(puzzle.check(&grid), Ok(()), "{text}");
                assert_eq!(puzzle.line(&grid), full.join(gap));
            }
        }
        assert_eq!(read(&full.join(gap)).givens(), &grid);
    }
}

#[test]
fn each_large_grid_keeps_its_own_case() {
    let [capital, small] = ["1AG", "1ag"].map(|givens| format!("{givens:.<256}"));
    assert_eq!(lines(&format!("{capital}\n{small}\n")), [capital, small]);
}

#[test]
fn small_grids_read_alike() {
    let layouts = [
        "1... ..2. .3.. ...4",
        "1000\r\n0020\r\n0300\r\n0004\r\n",
        "#name\n1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4\n",
        "a.....b..c.....d",
        "7,1.....2..3.....4,easy",
        "```\n1000\n0020\n0300\n0004\n```",
        "*** Puzzle 7 ***\n    1 2 3 4\nA | 1 . . . |\nB | . . 2 . |\nC | . 3 . . |\nD | . . . 4 |",
    ];
    for text in layouts {
        assert_eq!(read(text).givens(), read("1.....2..3.....4").givens(), "{text}");
    }
    let linked = "https://example.org/sudoku.htm\n0000\n0010\n0020\n0000\n\n";
    assert_eq!(lines(&linked.repeat(2)), ["......1...2....."; 2]);
    assert_eq!(lines("[[4, 1, 0],\n [0, 3, 0, 0],\n [0, 0, 2, 1],\n [1, 2, 4, 0]]"), ["error"]);
    let six = "451326\n362415\n136254\n245163\n513642\n624531";
    assert_eq!(lines(six), [six.replace('\n', "")]);
    let letters =
        Reader::new().symbols(Symbols::new("WORD").unwrap()).read("W.....O..R.....D".as_bytes());
    assert_eq!(only(letters).givens(), read(layouts[0]).givens());
}

#[test]
fn a_cut_line_does_not_swallow_the_puzzles_after_it() {
    let text = "1..\n1...............\n12..............\n";
    for reader in [Reader::new(), Reader::new().shape(BoxShape::new(2, 2).unwrap())] {
        assert!(
            reader
                .read(text.as_bytes())
                .map(|it| it.unwrap().puzzle.is_ok())
                .eq([false, true, true])
        );
    }
}

#[test]
fn errors_on_a_long_line_keep_only_a_stretch_of_it() {
    let text = format!("[{}]", vec![format!("\"{PUZZLE}\""); 500].join(", "));
    let records = Reader::new().shape(BoxShape::new(2, 2).unwrap()).read(text.as_bytes());
    let errors = Vec::from_iter(records.map(|record| record.unwrap().puzzle.unwrap_err()));
    assert_eq!(errors.len(), 500);
    for (text, span) in errors.iter().map(|error| error.excerpt().unwrap()) {
        assert!(text.len() < 5000 && &text[span] == PUZZLE);
    }
    assert_refused(Sudoku::read("1".repeat(300_000).as_bytes()), 1, "too long");
}

#[test]
fn faults_are_named() {
    assert_refused(Sudoku::read("1...\n..5.\n....\n....".as_bytes()), 2, "symbols 1234");
    assert_refused(Sudoku::read(".".repeat(80).as_bytes()), 1, "80");
    assert_refused(Sudoku::read(".".repeat(37 * 37).as_bytes()), 1, "the largest");
    assert_refused(Sudoku::read(format!("40{}", " .".repeat(48)).as_bytes()), 1, "36x36");
    for (blank, side) in [(".", 40), (". ", 49), ("0", 64), (".", 100)] {
        let grid = format!("{}\n", blank.repeat(side)).repeat(side);
        assert_refused(Sudoku::read(grid.as_bytes()), 1, "the limit is 36x36");
    }
    assert_refused(Sudoku::read("1...............\n".repeat(16).as_bytes()), 1, "--box 4x4");
    let clash = read("1..1............").contradiction().unwrap();
    assert!(clash.contains("r1c1") && clash.contains("r1c4"), "{clash}");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_is_read_or_refused(text in "([.0-4]{0,5}|[|+#x ,:\t\n\\[\\]é-]|\n|Grid){0,60}") {
        for record in Sudoku::read(text.as_bytes()).flatten() {
            match record.puzzle {
                Ok(puzzle) => prop_assert!(puzzle.givens().values().len() <= text.len()),
                Err(error) => prop_assert!(error.line().is_some()),
            }
        }
    }

    #[test]
    fn any_change_to_a_layout_is_read_or_refused(layout: prop::sample::Index, at: prop::sample::Index, change in "[]\\[.0-9|#,a \n│]{0,3}") {
        let mut text: Vec<char> = layout.get(&layouts(PUZZLE)).chars().collect();
        let at = at.index(text.len());
        text.splice(at..=at, change.chars());
        prop_assert!(!lines(&String::from_iter(text)).is_empty());
    }
}
