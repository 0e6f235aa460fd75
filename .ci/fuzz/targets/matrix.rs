#![no_main]

use quadrille_fuzz::check_problem;
use quadrille_models::engine::formats;

libfuzzer_sys::fuzz_target!(|text: &[u8]| check_problem(formats::read_matrix(text)));
