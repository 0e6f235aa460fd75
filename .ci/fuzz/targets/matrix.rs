#![no_main]

use quadrille_fuzz::check_problem;
use quadrille_models::raw;

libfuzzer_sys::fuzz_target!(|text: &[u8]| check_problem(raw::read_matrix(text, &[])));
