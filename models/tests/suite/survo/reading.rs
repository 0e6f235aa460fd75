use proptest::prelude::*;
use quadrille_models::survo::Survo;

use super::puzzles;
use crate::ask::{assert_refused, count, only, seeded, solutions, table};

fn read(text: &str) -> Survo {
    only(Survo::read(text.as_bytes()))
}

#[test]
fn layouts_read_alike() {
    let expected = Survo::open(vec![9, 12], vec![9, 7, 5]).unwrap();
    let expected = expected.with_givens(table(3, &[0, 1, 0, 4, 0, 0])).unwrap();
    let layouts = [
        ". 1 .  9\n4 . . 12\n9 7 5\n",
        "0 1 0 9 / 4 * _ 12 / 9 7 5  # easy",
        ",1,,9\r\n4,,,12\r\n9,7,5,\r\n,,,\r\n",
        "\t1\t\t9\n4\t\t\t12\n9\t7\t5\t21\n",
        "Puzzle 12/2006\n2006\n\n? 1 ? = 9\n\n4 - x = 12\n\n9 7 5 21\nBy S. M., in 2006",
        "sep=;\n;\"Monday, 1\";;\n;;A;B;C;;Sum\n;Row 1;;1;;;9\n;Row 2;4;;;;12\n;Sum;9;7;5;;21",
        ",0,1,2,3\n0,,1.0,,9.0\n1,4.0,,,12.0\n2,9.0,7.0,5.0,\n",
        "| | 1 | 2 | 3 | Sum |\n|:-:|--:|--:|--:|--:|\n| 1 | | 1 | | **9** |\n| 2 | 4 | | | **12** |\n| | 9 | 7 | 5 | |",
        "┌───────┬────┐\n│ . 1 . │  9 │\n│ 4 . . │ 12 │\n├───────┼────┤\n│ 9 7 5 │ 21 │\n└───────┴────┘",
        "    A  B  C\n1   *  1  *   9\n2   4  *  *  12\n    9  7  5\n",
        "    A  B  C\n1      1      9\n2   4        12\n    9  7  5\n",
        "[[0 1 0 9]\n [4 0 0 12]\n [9 7 5 0]]",
        "[[null, 1, null, 9], [4, null, null, 12], [9, 7, 5]]",
        "0.0e+00 1.0e+00 0.0e+00 9.0e+00\n4.0e+00 0.0e+00 0.0e+00 1.2e+01\n9.0e+00 7.0e+00 5.0e+00",
        "n/a,1,N/A,9\n4,-1,n/a,12\n9,7,5",
        "n/a 1 n/a 9 / 4 n/a n/a 12 / 9 7 5",
        "{\"table\": [\n[0, 1, 0, 9],\n[4, 0, 0, 12],\n[9, 7, 5]], \"by\": \"S. M. 1 2 3\"}",
        "2 x 3\n. 1 . 9\n4 . . 12\n9 7 5 .",
        "2026-12-25\n;1,0;;9,0\n4,0;;;12,0\n9,0;7,0;5,0;NA",
        "┌─┬─┬─┐\n│.│1│.│ 9\n├─┼─┼─┤\n│4│.│.│ 12\n└─┴─┴─┘\n 9 7 5",
        "|a|b|c|sum|\n|-|-|-|-|\n||1||9|\n|4|||12|\n|9|7|5||",
        "  1 2 3\na . 1 . 9\nb 4 . . 12\nSum 9 7 5 21\n",
    ];
    for text in layouts {
        assert_eq!(text.parse().as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn a_first_column_that_counts_is_labels_only_if_the_sums_say_so() {
    assert_eq!(read("1 . . 9\n2 . . 12\n3 7 11").givens().values(), [1, 0, 0, 2, 0, 0]);
    assert_eq!(read("1 . . 3\n2 . . 7\n4 6 10").givens().values(), [0; 4]);
    assert_refused(Survo::read("1 . . 3\n2 . . 7\n4 7 10".as_bytes()), 1, "can be read as");
    assert_refused(Survo::read("1 . . 3\n2 . . 8\n4 6".as_bytes()), 1, "check its sums");
}

#[test]
fn a_bad_table_does_not_hide_its_neighbours() {
    let text = "First\n. . 3\n. . 7\n4 6 10\nSecond\n. . 3\n. . 8\n4 6\n. . 4\n. . 6\n3 7\n. o 3\n. . 7\n4 6\n\n. 1 / 1";
    let records = Survo::read(text.as_bytes()).map(Result::unwrap);
    let outcomes: Vec<_> =
        records.map(|it| (it.line, it.puzzle.ok().map(|it| count(&it)))).collect();
    assert_eq!(outcomes, [(2, Some(1)), (6, Some(0)), (9, Some(1)), (12, None), (16, Some(1))]);
}

#[test]
fn faults_are_named() {
    for (text, line, cause) in [
        (". . 3\n. 5 7\n4 6", 2, "r2c2"),
        (". . 3\n. . 7", 2, "no line of column sums"),
        (". . 3\n. . 7\n4 6 11", 3, "grand total"),
        ("O . . 9\n. . . 12\n9 7 5", 1, "`O`"),
        (". . . 9\n. . 12\n9 7 5", 2, "row 2 has 3 entries"),
        (",,,9\n,,,12\n9,7", 3, "2 column sums for 3 columns"),
        (",#N/A,,9\n,,,12\n9,7,5", 1, "`#N/A`"),
        ("1 0 0 6\n5 0 15\n0 0 0 24\n12 15 18", 2, "row 2 has 3 entries"),
        ("1 0 0 6\n5 4 15\n0 0 0 24\n12 15 18", 2, "row 2 has 3 entries"),
        ("o o o 6\n. . . 15\n. . . 24\n12 15 18", 2, "those of 3 rows"),
        (". . 3\n. . 7\n4l 6 10", 3, "`4l`"),
        ("◇ ◇ 3 9\n◇ 6 ◇ 12\n9 7 5", 1, "`◇`"),
        ("0,0,3;0,0,7;4,6", 1, "only this line"),
        (". . .\n. . 7\n4 6", 1, "its sum is missing"),
    ] {
        assert_refused(Survo::read(text.as_bytes()), line, cause);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_read_or_refused(text in "[.0-6a*#,;/| \t\n-]{0,24}") {
        for record in Survo::read(text.as_bytes()).flatten() {
            match record.puzzle {
                Ok(puzzle) => prop_assert_eq!(solutions(&puzzle).len() as u64, count(&puzzle)),
                Err(error) => prop_assert!(error.line().is_some()),
            }
        }
    }

    #[test]
    fn printed_puzzles_read_back(puzzles in prop::collection::vec(puzzles(1..=6), 1..4), gap in "\n?") {
        for print in [|it: &Survo| it.drawing().line() + "\n", |it: &Survo| it.drawing().text(false), |it: &Survo| serde_json::to_string(&it.drawing()).unwrap() + "\n"] {
            let text = puzzles.iter().map(print).collect::<Vec<_>>().join(&gap);
            let read: Vec<_> = Survo::read(text.as_bytes()).map(|it| it.unwrap().puzzle.unwrap()).collect();
            prop_assert_eq!(&read, &puzzles, "{}", text);
        }
    }

    #[test]
    fn labels_and_totals_change_nothing(
        puzzle in puzzles(2..=5),
        (mark, blank) in prop::sample::select(&[(" ", "."), (",", ""), (";", "0"), ("\t", ""), (" | ", " ")]),
        labels in 0..3_u8,
        [has_header, has_total] in any::<[bool; 2]>(),
    ) {
        let label = |place: usize| match labels {
            0 => None,
            1 => Some((place + 1).to_string()),
            _ => Some(char::from(b'A' + place as u8).to_string()),
        };
        let (givens, corner) = (puzzle.givens(), (labels > 0).then(String::new));
        let mut rows: Vec<Vec<String>> = Vec::new();
        rows.extend(has_header.then(|| corner.clone().into_iter().chain((0..givens.columns()).flat_map(label)).collect()));
        for (row, sum) in puzzle.row_sums().iter().enumerate() {
            let cells = givens.row(row).iter().map(|&it| if it == 0 { blank.into() } else { it.to_string() });
            rows.push(label(row).into_iter().chain(cells).chain([sum.to_string()]).collect());
        }
        let total = has_total.then(|| puzzle.row_sums().iter().sum());
        let sums = puzzle.column_sums().iter().copied().chain(total).map(|it: u32| it.to_string());
        rows.push(corner.into_iter().chain(sums).collect());
        let frame = if mark == " | " { "|" } else { "" };
        let text: String = rows.iter().map(|row| format!("{frame}{}{frame}\n", row.join(mark))).collect();
        let read: Vec<_> = Survo::read(text.as_bytes()).map(|it| it.unwrap().puzzle).collect();
        prop_assert_eq!(read, [Ok(puzzle)], "{}", text);
    }
}

#[test]
fn a_table_that_is_too_tall_is_one_error() {
    let text = ". . 3\n".repeat(173) + ". . 7\n4 6\n\n. . 3\n. . 7\n4 6\n";
    let records = Survo::read(text.as_bytes()).map(|record| record.unwrap().puzzle.is_ok());
    assert_eq!(Vec::from_iter(records), [false, true]);
}
