use quadrille_models::engine::{Settings, Verdict};
use quadrille_models::tiling::{Board, Piece, Tiling};
use quadrille_models::{Model, Runner};

use crate::ask::{count, solutions};

fn named(size: &[usize], set: &str) -> Tiling {
    Tiling::new(Board::new(size).unwrap(), Piece::set(set).unwrap()).unwrap()
}

fn drawn(board: &str, pieces: &str) -> Tiling {
    Tiling::new(Board::read(board.as_bytes()).unwrap(), Piece::read(pieces.as_bytes()).unwrap())
        .unwrap()
}

#[test]
fn named_sets_give_the_published_counts() {
    assert_eq!(solutions(&named(&[3, 20], "pentominoes")).len(), 2 * 4);
    assert_eq!(count(&named(&[6, 10], "pentominoes")), 2339 * 4);
    assert_eq!(count(&named(&[2, 3, 10], "pentominoes")), 12 * 8);
    assert_eq!(solutions(&named(&[3, 3, 3], "soma")).len(), 240 * 48);
    assert_eq!(count(&named(&[4, 5], "tetrominoes")), 0);
}

#[test]
fn copies_of_a_piece_are_not_told_apart() {
    let board = "######\n".repeat(6);
    for pieces in ["D: any\n##", "D: 18\n##", "D: 2:20\n#\n#"] {
        assert_eq!(solutions(&drawn(&board, pieces)).len(), 6728);
    }
    assert_eq!(count(&drawn(&board, "D: 0:17\n##")), 0);
    assert_eq!(count(&drawn("####", "D: any\n##\n\nM: any\n#")), 5);
}

#[test]
fn holes_optional_cells_and_spare_cells() {
    assert_eq!(solutions(&drawn("###\n#.#\n###", "D: any\n##")).len(), 2);
    assert_eq!(solutions(&drawn("?#?", "##")).len(), 2);
    assert_eq!(count(&drawn("#####", "D: 2\n##")), 0);
    assert_eq!(solutions(&drawn("#####", "D: 2\n##").with_spare_cells(1)).len(), 3);
}

#[test]
fn flat_pieces_turn_over_and_solid_ones_do_not_mirror() {
    let (s, z) = (".##\n##.", "##.\n.##");
    assert_eq!(count(&drawn(s, z)), 1);
    assert_eq!([s, z].map(|piece| count(&drawn(s, piece).one_sided().unwrap())), [1, 0]);
    let (left, right) = ("##\n#.\n/\n..\n#.", "##\n#.\n/\n.#\n..");
    assert_eq!([left, right].map(|piece| count(&drawn(left, piece))), [1, 0]);
}

#[test]
fn the_check_rejects_gaps_and_overlaps() {
    let puzzle = drawn("####\n####", "D: any\n##");
    let tiling = &solutions(&puzzle)[0];
    assert!(puzzle.check(&tiling[1..].to_vec()).is_err());
    assert!(puzzle.check(&[&tiling[1..], &tiling[3..]].concat()).is_err());
}

#[test]
fn sheets_and_bare_names_read_like_plain_drawings() {
    let plain = drawn("##.#\n####", "A:\n#.\n##\n\nBox:\n##\n\n#\n#");
    for board in ["1,1,,1\n1,1,1,1\n,,,", "1;1;0;1\r\n1;1;1;1", "\"x\",\"x\",\"\",\"x\"\nx,x,x,x"] {
        assert_eq!(drawn(board, "A\nx.\nxx\n\nBox\nx,x\n,\n#\n#"), plain, "{board}");
    }
    assert_eq!(count(&drawn("###", "A\nA\nA")), 1);
}

#[test]
fn a_tiling_is_limited_by_its_real_placements() {
    let square = |side: usize| format!("{}\n", "#".repeat(side)).repeat(side);
    assert_eq!(count(&drawn(&square(100), &format!("{}\nM: any\n#", square(99)))), 4);
    let holed = square(400).replacen('#', ".", 1);
    assert!(drawn(&holed, &square(300)).encode().is_err());
}

#[test]
fn bad_drawings_are_refused_at_their_line() {
    let cases = [
        ("##\n#o", 2, "both `#` and `o`"),
        ("A: 2\nxx ..\n.x .x", 2, "layers side by side"),
        ("A: 2\nx x   . .\n. x   . x", 2, "layers side by side"),
        ("L\u{fffd}:\n#", 1, "not UTF-8"),
        ("L: two\n#", 1, "copies"),
        ("A:\n#\n\nA:\n##", 4, "also named"),
    ];
    for (text, line, cause) in cases {
        let error = Piece::read(text.as_bytes()).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
    }
    assert!(Board::read("...".as_bytes()).is_err() && Board::new(&[1001, 1000]).is_err());
}

#[test]
fn a_large_board_is_filled_from_one_corner() {
    let pieces = Piece::set("pentominoes").unwrap().into_iter();
    let pieces = pieces.map(|piece| piece.with_copies(0..=720).unwrap());
    let tiling = Tiling::new(Board::new(&[60, 60]).unwrap(), pieces.collect());
    let settings = Settings::new().threads(1).node_limit(300_000);
    assert!(matches!(Runner::new(settings).verdict(&tiling.unwrap()), Ok(Verdict::Multiple(..))));
}

#[test]
fn pieces_in_place_keep_the_tilings_that_have_them() {
    let tiling = |board: &str, pieces: &str| {
        Tiling::new(Board::read(board.as_bytes()).unwrap(), Piece::read(pieces.as_bytes()).unwrap())
    };
    let pieces = "L: any\n#.\n##\n\nD: 0:3\n##";
    let open = tiling("####\n####\n####", pieces).unwrap();
    let all = crate::ask::solutions(&open);
    for placed in all.iter().step_by(7).map(|it| [&it[0], &it[it.len() - 1]]) {
        let mut rows = vec![vec!['#'; 4]; 3];
        for placement in placed {
            placement.cells().iter().for_each(|it| {
                rows[it[1] as usize][it[2] as usize] = ['L', 'D'][placement.piece()]
            });
        }
        let board = String::from_iter(rows.join(&'\n'));
        match tiling(&board, pieces) {
            Ok(puzzle) => {
                let expected =
                    all.iter().filter(|it| placed.iter().all(|own| it.contains(own))).count();
                assert_eq!(count(&puzzle), expected as u64, "{board}");
                assert!(quadrille_models::Runner::default().count_classes(&puzzle).is_ok());
                assert_eq!(
                    tiling(
                        &quadrille_models::Model::draw_unsolved(&puzzle).unwrap().text(false),
                        pieces
                    ),
                    Ok(puzzle)
                );
            }
            Err(error) => assert!(error.to_string().contains("how its copies lie"), "{error}"),
        }
    }
    for (board, cause) in [
        ("QQ##", "no piece has that name"),
        ("LL##", "the shape of that piece"),
        ("DD#\nDD#", "how its copies lie"),
    ] {
        assert!(tiling(board, pieces).unwrap_err().to_string().contains(cause));
    }
}
