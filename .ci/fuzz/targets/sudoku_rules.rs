#![no_main]

use quadrille_fuzz::{check_error, check_puzzle};
use quadrille_models::BoxShape;
use quadrille_models::sudoku::{Rules, Sudoku};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let regions = Rules::read_regions(text).map(|it| Rules::new().regions(it));
    let cages = Rules::read_cages(text).map(|it| Rules::new().cages(it));
    for rules in [regions, cages, Rules::read(text)]
        .into_iter()
        .filter_map(|it| it.inspect_err(check_error).ok())
    {
        let grid = Sudoku::empty(BoxShape::new(2, 2).unwrap());
        grid.with_rules(rules).iter().for_each(check_puzzle);
    }
});
