#![no_main]

use quadrille_fuzz::check_records;
use quadrille_models::BoxShape;
use quadrille_models::kings::Kings;
use quadrille_models::sudoku::Reader;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let shape = BoxShape::new(text.len() / 4 % 3 + 1, text.len() / 12 % 3 + 1).unwrap();
    let reader = match text.len() % 4 {
        0 => return check_records(Kings::read(text, None, None), |it| it.shape().side() <= 9),
        1 => Reader::new().shape(shape),
        _ => Reader::new(),
    };
    check_records(reader.read(text), |it| it.shape().side() <= 9);
});
