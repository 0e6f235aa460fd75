use quadrille_models::drawing::Drawing;
use quadrille_models::sudoku::Sudoku;
use quadrille_models::tiling::{Board, Piece, Tiling};
use quadrille_models::{BoxShape, Model, Runner};

use crate::ask::{solutions, table};

fn maps(puzzle: &impl Model) -> Vec<(String, Drawing)> {
    Runner::default().marginals(puzzle).unwrap().maps
}

#[test]
fn a_digits_map_counts_the_solutions_that_have_it_in_each_cell() {
    let givens = table(4, &[1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let puzzle = Sudoku::new(BoxShape::new(2, 2).unwrap(), givens).unwrap();
    let (grids, maps) = (solutions(&puzzle), maps(&puzzle));
    assert_eq!(maps.len(), 4);
    for (digit, (title, map)) in (1..).zip(maps) {
        let count = |cell| grids.iter().filter(|grid| grid.values()[cell] == digit).count();
        let shown = map.text(false).replace('.', "0");
        assert!(
            shown
                .split_whitespace()
                .filter_map(|word| word.parse::<usize>().ok())
                .eq((0..16).map(count))
        );
        assert_eq!(title, format!("digit {digit}"));
    }
}

#[test]
fn many_solutions_show_as_shares() {
    let dominoes = Piece::read(&b"D: any\n##"[..]).unwrap();
    let maps = maps(&Tiling::new(Board::new(&[16, 16]).unwrap(), dominoes).unwrap());
    assert_eq!(
        maps.iter().map(|(title, _)| title.as_str()).collect::<Vec<_>>(),
        ["piece D as ##", "piece D as #/#"]
    );
    assert!(maps.iter().all(|(_, map)| map.line().starts_with("50.0% ")));
}

#[test]
fn a_puzzle_that_cannot_even_be_encoded_has_a_total_of_zero() {
    let clash = crate::ask::only(quadrille_models::survo::Survo::read(
        "1 1 . 6\n. . . 15\n5 7 9".as_bytes(),
    ));
    assert_eq!(Runner::default().marginals(&clash).unwrap().marginals.total().bits(), 0);
}
