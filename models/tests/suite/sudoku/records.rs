//! One record gives one answer, in text, JSON and XML; and what is passed over gets a note.

use proptest::prelude::*;
use quadrille_models::Format;
use quadrille_models::sudoku::{Rules, Sudoku};

use super::layouts::{PUZZLE, SOLUTION, lines, rows};
use crate::ask::{assert_refused, seeded};

fn notes(text: &str) -> Vec<usize> {
    let mut records = Sudoku::read(text.as_bytes());
    records.by_ref().for_each(drop);
    records.take_notes().into_iter().map(|(line, _)| line).collect()
}

#[test]
fn any_slip_in_a_line_of_a_batch_gives_one_answer() {
    let templates = ["@", "7,@,easy", "{\"id\": 7, \"puzzle\": \"@\"}"].map(String::from);
    for template in templates.into_iter().chain([format!("@,{SOLUTION}")]) {
        let line = |cells: &str| template.replace('@', cells) + "\n";
        for (at, slip) in
            (0..81).flat_map(|at| [" ", "", "\t", ",", "o", "$", "11"].map(|it| (at, it)))
        {
            let damaged = format!("{}{slip}{}", &PUZZLE[..at], &PUZZLE[at + 1..]);
            let text = line(PUZZLE) + &line(&damaged) + &line(PUZZLE);
            assert_eq!(lines(&text), [PUZZLE, "error", PUZZLE], "\n{text}");
        }
        for length in 5..80 {
            let text = line(PUZZLE) + &line(&PUZZLE[..length]) + &line(PUZZLE);
            assert_eq!(lines(&text).len(), 3, "\n{text}");
        }
    }
}

#[test]
fn a_json_record_without_a_puzzle_holds_its_place() {
    let record = |value: &str| format!("{{\"id\": 1, \"quiz\": {value}, \"level\": \"easy\"}}");
    let good = record(&format!("\"{PUZZLE}\""));
    for bad in [record("null"), record("\"\""), record("\"lost\"")] {
        assert_eq!(lines(&format!("[{good},{bad},\n{good}]")), [PUZZLE, "error", PUZZLE], "{bad}");
    }
    assert_eq!(lines(&format!("[\"{PUZZLE}\", \"\", \"{PUZZLE}\"]")), [PUZZLE, "error", PUZZLE]);
    for cut in 1..good.len() {
        let text = format!("{good}\n{}\n{good}\n", &good[..cut]);
        assert_eq!(lines(&text), [PUZZLE, "error", PUZZLE], "{text}");
    }
}

#[test]
fn a_long_json_array_is_read_as_it_arrives_and_its_fault_ends_it() {
    let text = format!("{{\"puzzles\": [{}", format!("\"{PUZZLE}\", ").repeat(3000));
    assert_eq!(lines(&text), [vec![PUZZLE; 3000], vec!["error"]].concat());
    let endless = std::io::Read::chain(text.as_bytes(), std::io::repeat(b' '));
    assert_eq!(Sudoku::read(endless).take(2999).flatten().count(), 2999);
}

#[test]
fn json_escapes_are_read() {
    let grid = serde_json::to_string(&rows(PUZZLE, ".", "@ @ @ @ @ @ @ @ @").join("\n")).unwrap();
    assert_eq!(lines(&format!("{{\"title\": \"\\u0031\", \"grid\": {grid}}}")), [PUZZLE]);
    assert_eq!(lines(&format!("[\"{}\"]", PUZZLE.replace('.', "\\u002e"))), [PUZZLE]);
}

#[test]
fn a_saved_game_is_its_givens() {
    let cell = |(given, entered)| {
        if given == '.' { format!("{entered}|1,2,|1|") } else { format!("{given}|-|0|") }
    };
    let data = String::from_iter(PUZZLE.chars().zip(SOLUTION.chars()).map(cell));
    let game = format!("<game created=\"1790000000000\" data=\"version: 1&#10;{data}\" />\n");
    let comment = format!("<!-- <game data=\"{SOLUTION}\" /> -->\n");
    let text = format!(
        "<?xml version='1.0'?>\n<opensudoku>\n{game}{comment}<game data=\"\"/>{game}</opensudoku>"
    );
    assert_eq!(lines(&text), [PUZZLE, "error", PUZZLE]);
    assert!(Sudoku::read(text.as_bytes()).map(|it| it.unwrap().line).eq([3, 5, 5]));
    assert_eq!(
        lines(&format!("{{\"puzzle\": \"{PUZZLE}\", \"state\": \"4{}\"}}", &PUZZLE[1..])),
        [PUZZLE]
    );
}

#[test]
fn a_format_can_be_named() {
    let read = |text: &'static str, format| Sudoku::read(text.as_bytes()).format(format);
    assert_refused(read("[1 0 0 0]", Format::Json), 1, "the JSON is broken");
    assert_refused(read("<a b=c>", Format::Xml), 1, "the XML is broken");
    assert_refused(read("1 . . .\n. . . .\n. . . .\n. . . .", Format::Csv), 1, "4 cells");
    assert!(read("<p>1.....2..3.....4</p>", Format::Xml).next().unwrap().unwrap().puzzle.is_ok());
}

#[test]
fn a_grid_is_passed_over_only_if_it_belongs_to_a_puzzle_and_then_with_a_note() {
    let (other, unrelated) = (PUZZLE.replacen('7', ".", 1), SOLUTION.replacen("47", "74", 1));
    let passed = [
        (format!("{PUZZLE}\n{other}\nSolutions\n{SOLUTION}\n{SOLUTION}"), 4),
        (format!("Answer: {SOLUTION}\n{PUZZLE}\n{other}"), 1),
        (format!("{PUZZLE}\n# {PUZZLE}\n{other}"), 2),
        (format!("{PUZZLE}\n{}\n{other}", rows(PUZZLE, ".", "// @ @ @ @ @ @ @ @ @").join("\n")), 2),
        (format!("[Puzzle]\n{PUZZLE}\n[State]\n4{}\n[Hard]\n{other}", &PUZZLE[1..]), 4),
    ];
    for (text, line) in passed {
        assert_eq!(
            (lines(&text), notes(&text)),
            (vec![PUZZLE.into(), other.clone()], vec![line]),
            "{text}"
        );
    }
    assert_eq!(lines(&format!("my answer: {unrelated}\n{PUZZLE}")), [&unrelated, PUZZLE]);
    assert_eq!(notes(&format!("#monday 2026-12-25\n{PUZZLE}\n{SOLUTION}")).len(), 0);
}

#[test]
fn another_code_page_is_prose_in_a_title_and_refused_in_a_cell() {
    let title = [&b"\xd1\xf3\xe4\xee\xea\xf3 \xed\xe0 12\r\n"[..], PUZZLE.as_bytes()].concat();
    assert!(Sudoku::read(&title[..]).map(|it| it.unwrap().puzzle.is_ok()).eq([true]));
    for text in [PUZZLE.into(), rows(PUZZLE, ".", "@ @ @ @ @ @ @ @ @").join("\n")] {
        let bytes = Vec::from_iter(text.bytes().map(|it| if it == b'.' { 0xb7 } else { it }));
        let errors =
            Vec::from_iter(Sudoku::read(&bytes[..]).map(|it| it.unwrap().puzzle.unwrap_err()));
        assert!(errors.len() == 1 && errors[0].to_string().contains("as UTF-8"), "{errors:?}");
    }
}

#[test]
fn a_damaged_small_grid_holds_its_place() {
    let good = "1,0,3,0\n0,4,0,2\n2,0,4,0\n0,3,0,1\n\n";
    for bad in [good.replacen(",2", "", 1), good.replacen("1,0,3,0\n", "", 1)] {
        let own = "1.3..4.22.4..3.1";
        assert_eq!(lines(&[good, &bad, good].concat()), [own, "error", own], "\n{bad}");
    }
}

#[test]
fn a_full_grid_that_is_short_is_not_mended_by_its_number() {
    for start in ["2. ", "3,", "| 3 | "] {
        assert_eq!(lines(&format!("{start}{}", &SOLUTION[1..])), ["error"], "{start}");
    }
    assert_eq!(lines(&format!("['{PUZZLE}', '{}']", &SOLUTION[9..])), [PUZZLE, "error"]);
}

#[test]
fn what_stands_beside_a_puzzle_is_no_second_one() {
    let zeros = PUZZLE.replace('.', "0");
    let mask = zeros.replace(|c| c != '0', "1");
    let strings = Vec::from_iter((0..9).map(|row| &zeros[9 * row..][..9]));
    for text in [
        format!("{{\"board\": \"{zeros}\", \"fixed\": \"{mask}\"}}"),
        format!("[Puzzle]\n{PUZZLE}\n[Colours]\n{}", "000000000\n".repeat(9)),
        format!("{PUZZLE}\n\n{}", ",,,,,,,,,\n".repeat(20_000)),
        format!("{strings:?}"),
    ] {
        assert_eq!(lines(&text), [PUZZLE], "{text:.400}");
    }
}

#[test]
fn regions_may_have_any_letters() {
    let read = |text: &str| Rules::read_regions(text.as_bytes()).unwrap();
    assert_eq!(
        read("Regions\nrrss\nrtss\nrttu\ntuuu").values(),
        Vec::from_iter("rrssrtssrttutuuu".chars())
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    /// A space before a line keeps it from the reader's fast path, and means nothing else.
    #[test]
    fn plain_lines_and_names_are_read_as_any_row_is(picks in prop::collection::vec(0..12_usize, 1..12)) {
        let (grid, hidden) = (rows(PUZZLE, ".", "@@@@@@@@@").join("\n"), format!("# {PUZZLE}"));
        let kinds = [
            PUZZLE, PUZZLE, SOLUTION, &PUZZLE[..70], &grid, &hidden,
            "#name", "# solution", "// a remark", "", "123", "[Puzzle]",
        ];
        let read = |indent: &str| {
            let text = String::from_iter(picks.iter().map(|&it| format!("{indent}{}\n", kinds[it])));
            let records = Sudoku::read(text.as_bytes()).flatten();
            (Vec::from_iter(records.map(|it| (it.name, it.line, it.puzzle.ok()))), notes(&text))
        };
        prop_assert_eq!(read(""), read(" "));
    }
}

#[test]
fn a_column_of_labels_with_a_slip_is_not_taken_for_cells() {
    for label in ["", "NaN"] {
        let sheet = format!(",A,B,C,D\n{label},1,,,\n2,,,1,\n3,,1,,\n4,,,,1\n,,,,\n");
        assert_eq!(lines(&sheet), ["error"]);
    }
}

#[test]
fn a_flat_list_past_the_largest_grid_is_one_error() {
    for (cell, count) in [("0", 40 * 40), ("null", 64 * 64), ("12", 49 * 49), ("0", 300_000)] {
        let list = format!("[{}]", vec![cell; count].join(", "));
        assert_eq!(lines(&list), ["error"], "{cell} {count}");
        assert_eq!(lines(&format!("[{list},\n\"{PUZZLE}\"]")), ["error", PUZZLE], "{cell} {count}");
    }
    assert_eq!(lines(&format!("{:?}", ["1..............."; 2000])).len(), 2000);
}

#[test]
fn an_empty_small_grid_is_read_from_a_value() {
    for empty in [16, 36].map(|cells| ".".repeat(cells)) {
        assert_eq!(lines(&format!("{{\"puzzle\": \"{empty}\"}}")), [empty]);
    }
}

#[test]
fn solutions_after_too_many_puzzles_are_refused() {
    let text =
        |puzzles| format!("{PUZZLE}\n").repeat(puzzles) + &format!("Solutions\n{SOLUTION}\n");
    assert_eq!(lines(&text(1000)), [PUZZLE; 1000]);
    let far = format!("{PUZZLE}\n") + &text(1001).replace(PUZZLE, &format!("9{}", ".".repeat(80)));
    assert_eq!(lines(&far)[1002], "error");
    let grids = lines(&("Solutions\n".to_owned() + &format!("{SOLUTION}\n").repeat(1500)));
    assert_eq!(grids, [SOLUTION; 1500]);
}

#[test]
fn an_endless_value_of_xml_is_refused() {
    let endless = std::io::Read::chain(&b"<?xml version=\"1.0\"?>\n<a>"[..], std::io::repeat(b'x'));
    assert!(Sudoku::read(endless).only().unwrap_err().to_string().contains("256 MB"));
}
