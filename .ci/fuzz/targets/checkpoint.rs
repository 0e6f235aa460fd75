#![no_main]

use quadrille_fuzz::{rota, short_search};
use quadrille_models::engine::{LongRun, Solver, merge_checkpoints};
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // With a right digest, a change reaches the code behind that.
    let body: Vec<u8> =
        text.split_inclusive(|&byte| byte == b'\n').take(2).flatten().copied().collect();
    let digest: String = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("checkpoint");
    for text in [text, &[&body[..], b"sha256 ", digest.as_bytes()].concat()] {
        std::fs::write(&file, text).unwrap();
        let _ = merge_checkpoints([&file]);
        let run = LongRun::new().checkpoint(&file);
        if Solver::with_settings(&rota(), short_search()).count_long(&run, || None).is_err() {
            assert_eq!(std::fs::read(&file).unwrap(), text, "a refused file stays as it was");
        }
    }
});
