use std::collections::HashSet;

use quadrille_models::SearchResult;
use quadrille_models::engine::{Settings, Stop};
use quadrille_models::latin::{Field, Latin, Pair};
use quadrille_models::{Model, Table};

use crate::ask::{assert_refused, count, only, solutions, table};

fn are_orthogonal(one: &Table<u32>, other: &Table<u32>) -> bool {
    let pairs: HashSet<_> = one.values().iter().zip(other.values()).collect();
    pairs.len() == one.values().len()
}

/// Whether a square has one symbol for each row, once in every row and column.
fn is_latin(square: &Table<u32>) -> bool {
    let order = square.rows();
    let rows = Table::from_fn(order, order, |cell| cell.row as u32);
    let columns = Table::from_fn(order, order, |cell| cell.column as u32);
    square.values().iter().collect::<HashSet<_>>().len() == order
        && are_orthogonal(square, &rows)
        && are_orthogonal(square, &columns)
}

#[test]
fn counts_are_those_of_oeis_a002860_a000166_and_a000186() {
    assert_eq!(
        [1, 2, 3, 4, 5].map(|n| count(&Latin::empty(n, n).unwrap())),
        [1, 2, 12, 576, 161_280]
    );
    let fixed =
        |rows, n| solutions(&Latin::empty(rows, n).unwrap().first_row_fixed().unwrap()).len();
    assert_eq!([2, 3, 4, 5, 8].map(|n| fixed(2, n)), [1, 2, 9, 44, 14_833]);
    assert_eq!([3, 4, 5, 6].map(|n| fixed(3, n)), [2, 24, 552, 21_280]);
}

#[test]
fn a_partial_square_is_read_and_completed() {
    for text in [
        "1..\n.3.\n...",
        "1 . . / . 3 . / . . .",
        "1,,\n,3,\n0,0,0\n",
        "1\t\t\n\t3\t\n\t\t\n",
        "\t\nProblem 3 (2026)\n1 . .\n. 3 .\n. . .\nSet by Ann\n\t\n",
        "1,,\r\r\n,3,\r\r\n,,\r\r\n",
        "PUZZLE\n1 . .\n. 3 .\n. . .",
        "a,b,c,\n1,,,\n,3,,\n,,,",
        "sep=;\n1;;\n;3;\n;;",
        "My square,,\n1,,\n,3,\n,,",
        "sep=,\n\"My square\",,\na,b,c\n1,,\n,3,\n,,",
        "1,0,0,\n0,3,0,\n0,0,0,",
        "Square 1\n\n1..\n.3.\n...",
        "0,1,2\n1.0,,\n,3.0,\n,,",
        "0,1.0,,\n1,,3.0,\n2,,,",
        ",0,1,2\n0,1.0,,\n1,,3.0,\n2,,,",
        "    0   1   2\n0 1.0 NaN NaN\n1 NaN 3.0 NaN\n2 NaN NaN NaN",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,NA,NA\n\"2\",NA,3,NA\n\"3\",NA,NA,NA",
        "|   | 1 | 2 | 3 |\n|--:|--:|--:|--:|\n| 1 | 1 |   |   |\n| 2 |   | 3 |   |\n| 3 |   |   |   |",
        "* | 1 2 3\n--+------\n1 | 1 . .\n2 | . 3 .\n3 | . . .",
        "  A B C\na 1 . .\nb . 3 .\nc . . .",
        "1. 1 . .\n2. . 3 .\n3. . . .",
        "[[1, null, null], [null, 3, null], [null, null, null]]",
        "[\n [1, 0, 0],\n [0, 3, 0],\n [0, 0, 0]\n]",
        "3\n1 . .\n. 3 .\n. . .",
        "3 3\n\n1..\n.3.\n...",
        "order 3\n 0 -1 -1\n-1  2 -1\n-1 -1 -1",
        "0 . .\n. 2 .\n. . .",
        "A . .\n. C .\n. . .",
        "Mine\na..\n.c.\n...",
        "1 . .\n\n. 3 .\n\n. . .\n",
        "1 | 1 . .\n2 | . 3 .\n3 | . . .",
        "My square,,,,\n,,,,\n,1,0,0,\n,0,3,0,\n,0,0,0,\n,,,,",
        "1,,\n,3,\n,,\n,,\n,,",
        "{\"name\": \"Mine\", \"square\": [[1, 0, 0], [0, 3, 0], [0, 0, 0]]}",
        "[1, 0, 0]\n[0, 3, None]\n[0, 0, 0]",
        "(1, 0, 0),\n(0, 3, 0),\n(0, 0, 0),",
        "Smith, 2024\n1 . .\n. 3 .\n. . .",
        ",A,B,C,,\nr1,1,,,,\nr2,,3,,,\nr3,,,,,",
        ",Mine,,,\n,,,,\n,,Col 1,Col 2,Col 3\n,Row 1,1,,\n,Row 2,,3,\n,Row 3,,,",
        "+---+---+---+\n| 1 |   |   |\n+---+---+---+\n|   | 3 |   |\n+---+---+---+\n|   |   |   |",
        "|  |  |  |\n|--|--|--|\n| 1 |  |  |\n|  | 3 |  |\n|  |  |  |",
        "1 . . # 2024/25\n. 3 null\n. . .",
    ] {
        let read = text.parse::<Latin>().map(|puzzle| puzzle.givens().clone());
        assert_eq!(read, Ok(table(3, &[1, 0, 0, 0, 3, 0, 0, 0, 0])), "{text}");
    }
    let puzzle: Latin = "1.. / .3. / ...".parse().unwrap();
    assert_eq!(solutions(&puzzle), [table(3, &[1, 2, 3, 2, 3, 1, 3, 1, 2])]);
    assert!(puzzle.check(&table(3, &[1, 2, 3, 2, 3, 1, 3, 2, 1])).is_err());
    assert_refused(Latin::read("1 . .\n. .\n. . .".as_bytes()), 2, "row 2 has 2 cells");
    assert_refused(Latin::read("1---\n----\n----\n----".as_bytes()), 1, "`1---`");
    assert_refused(Latin::read("1 . .\n. 3 .\n\0".as_bytes()), 3, "binary");
    assert_refused(Latin::read("1".repeat(300_000).as_bytes()), 1, "256 kB");
    assert_refused(Latin::read(",,,\n,1,,\n,,3,\n,,,\n,,,".as_bytes()), 1, "may be 4x4");
    assert_refused(Latin::read("1...............".as_bytes()), 1, "need spaces");
    for (text, line, cause) in [
        ("A B C\nB C A\nC A D", 3, "r3c3 holds D"),
        ("ABCD\nBADC\nCDA\nDCBA", 3, "row 3 has 3 cells"),
        ("ABCD\nBADC\nCDAB\nDCBl", 4, "r4c4 holds l"),
        (",A,B\nr1,1,\nr2,,1\nr3,2,", 2, "no more rows than columns"),
        (&("1,".repeat(9000) + &"\n1,".repeat(9000)), 1, "1 to 100 columns"),
        ("1,,3,\n,3,,\n,,,", 1, "or 3x3 cells from r1c1"),
        ("1,,3,,\n,3,,,\n,,1,,", 1, "or 3x3 cells from r1c1"),
        ("1 . 2 .\n2 . . 3\n3 . . .", 1, "or 3x3 cells from r1c2"),
        ("1 . . .\n. 1 . .\n\n. . 1 .\n. . . .", 1, "an empty line parts"),
        ("4\n1 . . .\n. 1 . .\n. . 1 .", 2, "should have 4 rows"),
        (",,,\n,1,2,\n,,3,\n,,,2", 1, "or 3x3 cells from r2c2"),
        ("Title,,\n,,\n1,,\n,3,", 2, "a gap under its title"),
    ] {
        assert_refused(Latin::read(text.as_bytes()), line, cause);
    }
    for cell in ["about 1", "#DIV/0!", "#N/A"] {
        assert_refused(Latin::read(format!("{cell},,\n,3,\n,,1").as_bytes()), 1, cell);
    }
    let named = only(Latin::read("Row 1,,,\nRow 2,1,,\nRow 3,,3,".as_bytes()));
    assert_eq!(solutions(&named), solutions(&"... / 1.. / .3.".parse::<Latin>().unwrap()));
    assert!("1 . / . .".parse::<Latin>().is_ok() && "1\n\n1".parse::<Latin>().is_err());
}

#[test]
fn a_square_is_answered_in_its_own_symbols() {
    for full in ["A B C / B C A / C A B", "a b / b a", "0 1 2 / 1 2 0 / 2 0 1"] {
        let puzzle: Latin = format!("{}.", &full[..full.len() - 1]).parse().unwrap();
        assert_eq!(Vec::from_iter(solutions(&puzzle).iter().map(|it| puzzle.line(it))), [full]);
    }
}

#[test]
fn lines_that_count_are_cells_unless_the_shape_says_otherwise() {
    let counts = |text: &str| {
        Vec::from_iter(Latin::read(text.as_bytes()).map(|it| count(&it.unwrap().puzzle.unwrap())))
    };
    assert_eq!(counts("1 2 3 4\n2 . . .\n3 . . .\n4 . . ."), [4]);
    assert_eq!(counts("1 2 3 4\n2 . . .\n3 . . ."), [4]);
    assert_eq!(
        counts("1 . 2 . / 2 . . 3 / 3 . . ."),
        counts("[[1,0,2,0],\n[2,0,0,3],\n[3,0,0,0]]")
    );
    assert_eq!(counts("Two rows,,,\n1,2,3,4\n2,,,"), [3]);
    assert_eq!(counts("1 2 3 4\n2 . . .\n\n1 2 3 4\n. . . ."), [3, 9]);
    assert_eq!(counts("2\n1 .\n. .\n2\n. .\n. ."), [1, 2]);
    assert_eq!(counts("1,2,3,4,\n2,0,0,0,\n3,0,0,0,\n4,0,0,0,"), [4]);
    assert_eq!(counts("1,2,3,4,\n2,0,0,0,"), [3]);
    assert_eq!(counts("id,a,b,c,d\n1,1,2,3,4\n2,2,,,"), [3]);
    assert_eq!(counts("AB\nBA"), [1]);
    assert_eq!(counts("0 1 2\n1 2 0\n2 0 1\n\n. 1\n1 ."), [1, 1]);
    assert_eq!(counts("123\n...\n...\n1..\n...\n...\n...\n...\n..."), [2, 4, 12]);
    assert_eq!(counts("\t\t\n\t1\t\n\t\t\n\t\t\n1\t2\t\n\t\t\n\t\t\n"), [4, 2]);
}

#[test]
fn an_overlong_line_is_one_bad_record() {
    let text = format!("1 . / . .\n{}\n1 . / . .", "1 ".repeat(200_000));
    assert!(
        Latin::read(text.as_bytes()).map(|it| it.unwrap().puzzle.is_ok()).eq([true, false, true])
    );
}

#[test]
fn a_cyclic_square_has_a_mate_just_when_its_order_is_odd() {
    for order in 1..=9 {
        let square =
            Table::from_fn(order, order, |cell| ((cell.row + cell.column) % order + 1) as u32);
        match Latin::new(square.clone()).unwrap().mate(&Settings::new()).unwrap().0 {
            SearchResult::Found(mate) => assert!(is_latin(&mate) && are_orthogonal(&square, &mate)),
            sought => assert!(sought == SearchResult::None && order % 2 == 0),
        }
    }
}

#[test]
fn there_is_a_pair_of_every_order_but_two_and_six() {
    for order in 1..=100 {
        match Pair::find(order, &Settings::new()).unwrap().0 {
            SearchResult::Found(pair) => {
                assert!(is_latin(pair.first()) && is_latin(pair.second()), "{order}");
                assert!(
                    pair.first().rows() == order && are_orthogonal(pair.first(), pair.second())
                );
            }
            sought => assert!(sought == SearchResult::None && [2, 6].contains(&order), "{order}"),
        }
    }
    let (stopped, _) = Pair::find(6, &Settings::new().node_limit(1000)).unwrap();
    assert_eq!(stopped, SearchResult::Unknown(Stop::NodeLimit));
}

#[test]
fn fields_exist_for_prime_powers_and_give_orthogonal_squares() {
    let fields: Vec<Field> = (0..=32).flat_map(Field::new).collect();
    let orders: Vec<usize> = fields.iter().map(Field::order).collect();
    assert_eq!(orders, [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 25, 27, 29, 31, 32]);
    for field in fields {
        let squares: Vec<_> = field.squares().collect();
        assert_eq!(squares.len(), field.order() - 1);
        for (place, square) in squares.iter().enumerate() {
            assert!(
                is_latin(square)
                    && squares[..place].iter().all(|other| are_orthogonal(square, other))
            );
        }
    }
}

#[test]
fn in_the_field_of_nine_i_squared_is_minus_one_and_six_squares_are_sudokus() {
    let field = Field::new(9).unwrap();
    assert_eq!((field.products().row(3)[3], field.sums().row(2)[1]), (2, 0));
    assert_eq!(field.squares().filter(|square| field.is_sudoku(square)).count(), 6);
}
