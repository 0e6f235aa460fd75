#![no_main]

use quadrille_fuzz::check_records;
use quadrille_models::survo::Survo;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    check_records(Survo::read(text), |it| it.givens().values().len() <= 12);
});
