#![no_main]

use quadrille_fuzz::{check_error, check_puzzle};
use quadrille_models::minizinc::read_flatzinc;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    read_flatzinc(text).inspect_err(check_error).iter().for_each(check_puzzle);
});
