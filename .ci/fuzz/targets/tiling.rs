#![no_main]

use quadrille_fuzz::{check_error, check_puzzle};
use quadrille_models::tiling::{Board, Piece, Tiling};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let board = Board::read(text).inspect_err(check_error).ok();
    let board = board.filter(|it| it.size().iter().product::<usize>() <= 40);
    let pieces = Piece::read(text).inspect_err(check_error).ok().filter(|it| it.len() <= 8);
    if board.is_some() || pieces.is_some() {
        let board = board.unwrap_or_else(|| Board::new(&[3, 4]).unwrap());
        let pieces = pieces.unwrap_or_else(|| Piece::set("trominoes").unwrap());
        Tiling::new(board, pieces).iter().for_each(check_puzzle);
    }
});
