#![no_main]

use quadrille_fuzz::check_records;
use quadrille_models::latin::Latin;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    check_records(Latin::read(text), |it| it.givens().values().len() <= 25);
});
