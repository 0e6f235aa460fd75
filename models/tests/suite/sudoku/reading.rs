use proptest::prelude::*;
use quadrille_models::sudoku::{Reader, Sudoku};
use quadrille_models::{BoxShape, Model, Symbols};

use super::layouts::{PUZZLE, SOLUTION, framed, layouts, lines, rows};
use super::{pattern, read};
use crate::ask::{assert_refused, count, only, seeded};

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
        assert_eq!(under("2026,,,,,,,,"), [PUZZLE]);
        assert_eq!(under("7,,,,,,,,"), ["error"]);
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
    for text in [
        PUZZLE.replace('.', "o"),
        rows(PUZZLE, "+", "@@@@@@@@@").join("\n"),
        "123".into(),
        "3.0206E+78".into(),
        rows(PUZZLE, "o", "@@@@@@@@@").join("\n"),
        format!("Try {}.", &PUZZLE[1..].replace('.', "0")),
        format!("{}.", &PUZZLE[1..].replace('.', "0")),
        "Order 1000200030004000".into(),
        format!("Total,{}", "123456,7890123,".repeat(6) + "123"),
        format!("1 2 3 4 5 6 7 8 9\n{}", rows(PUZZLE, ".", "@ @ @ @ @ @ @ @ @")[1..].join("\n")),
        rows(&PUZZLE.replace('9', "."), "", "@,@,@,@,@,@,@,@,")[..8].join("\n"),
        format!(
            "{PUZZLE} A{}",
            &("AAABBBCCC".repeat(3) + &"DDDEEEFFF".repeat(3) + &"GGGHHHIII".repeat(3))[..80]
        ),
        format!(
            "000000007\n{}",
            rows(&format!("{}{}", ".".repeat(9), &PUZZLE[9..]), ".", "@@@@@@@@@").join("\n")
        ),
    ] {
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
        assert_eq!(lines(&sheet(&format!("{:.<81}", &PUZZLE[..72]), template)), ["error"]);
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
fn empty_rows_of_a_sheet_are_margins_where_only_one_place_fits() {
    let (gap, template) = (",,,,,,,,\n", "@,@,@,@,@,@,@,@,@");
    let sheet = |cells: &str| rows(cells, "", template).join("\n") + "\n";
    let (whole, short) = (sheet(PUZZLE), format!("{:.<81}", &PUZZLE[..72]));
    for (above, below) in [(0, 1), (0, 2), (1, 0), (2, 7)] {
        assert_eq!(lines(&(gap.repeat(above) + &whole + &gap.repeat(below))), [PUZZLE]);
    }
    assert_eq!(lines(&(sheet(&short) + gap + gap)), [&*short]);
    assert_eq!(lines(&format!("{gap}{}", sheet(&short))), ["error"]);
    assert_eq!(lines(&format!("{whole}{gap}{gap}").repeat(9)), [PUZZLE; 9]);
    let titled = |rows: &str| format!("Next one,,,,,,,,\n{rows}{gap}{gap}");
    let cut = whole.split_once('\n').unwrap().1.replace(gap, "");
    let text = titled(&whole) + "Broken,,,,,,,,\n" + &cut + &titled(&whole);
    assert_eq!(lines(&text), [PUZZLE, "error", PUZZLE]);
}

#[test]
fn grids_side_by_side_are_read_from_left_to_right() {
    let other = PUZZLE.replacen('7', ".", 1);
    for (blank, template, gap) in [
        (".", "@@@@@@@@@", " "),
        (".", "@ @ @ @ @ @ @ @ @", "    "),
        ("", "@,@,@,@,@,@,@,@,@", ",,"),
    ] {
        let pair = |right: &str| {
            let rows = rows(PUZZLE, blank, template).into_iter().zip(rows(right, blank, template));
            String::from_iter(rows.map(|(left, right)| format!("{left}{gap}{right}\n")))
        };
        assert_eq!(lines(&pair(&other)), [PUZZLE, &other], "{template}");
        assert_eq!(lines(&pair(&other).repeat(2)), [PUZZLE, &other, PUZZLE, &other], "{template}");
        assert_eq!(lines(&pair(SOLUTION)), [PUZZLE], "{template}");
    }
}

#[test]
fn a_cell_without_candidates_is_never_taken_for_a_free_one() {
    let cells = |first: &str| {
        let marks = SOLUTION
            .chars()
            .skip(1)
            .map(|it| if it == '9' { "9".into() } else { format!("{it}9") });
        Vec::from_iter([first.to_owned()].into_iter().chain(marks))
    };
    let grid = |first| Vec::from_iter(cells(first).chunks(9).map(|row| row.join(" "))).join("\n");
    assert_eq!([grid("45"), grid("none")].map(|text| count(&read(&text))), [1, 0]);
    for blank in ["_", ".", "-", "0"] {
        assert_refused(Sudoku::read(grid(blank).as_bytes()), 1, "no candidates or all");
    }
    let json = |first| {
        let lists = Vec::from_iter(
            cells(first).iter().map(|it| Vec::from_iter(it.bytes().map(|it| it - b'0'))),
        );
        [
            serde_json::to_string(&lists).unwrap(),
            serde_json::to_string_pretty(&Vec::from_iter(lists.chunks(9))).unwrap(),
        ]
    };
    assert_eq!(json("45").map(|text| read(&text)), [read(&grid("45")), read(&grid("45"))]);
    assert_eq!(json("").map(|text| lines(&text)), [["error"]; 2]);
    let struck = |marks: &str| format!(":0000:x:{PUZZLE}:{marks}::");
    assert_eq!(["", "511 213", "511 411"].map(|marks| count(&read(&struck(marks)))), [1, 1, 0]);
    assert_refused(Sudoku::read(struck("41").as_bytes()), 1, "`41`");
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
        "[[1,null,null,null],[null,null,2,null],[null,3,null,null],[null,null,null,4]]",
        "[1, 0, 0, 0]\n[0, 0, 2, None]\n[0, 3, 0, 0]\n[0, 0, 0, 4]",
        "int g[4][4] = {\n{1,0,0,0},\n{0,0,2,0},\n{0,3,0,0},\n{0,0,0,4},\n};",
        "2fabf49f53bd 1000002003000004  1.2",
        "{\"puzzle\": \"1...\\n..2.\\n.3..\\n...4\"}",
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
        assert_refused(Sudoku::read(grid.as_bytes()), 1, "36");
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
