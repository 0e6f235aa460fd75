#![no_main]

use quadrille_fuzz::rota;
use quadrille_models::engine::{Settings, Subproblem, Verification};

// A `%` parts the files. No certificate may prove a wrong count.
libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let names = ["formula.cnf", "solutions.txt", "proof.drat"];
    for (name, text) in names.iter().zip(text.split(|&byte| byte == b'%')) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    match rota().verify(&Subproblem::new(), &folder, &Settings::new(), |_| Ok(())) {
        Ok((Verification::Exactly(count), _)) => assert_eq!(count, 5),
        Ok((Verification::AtLeast(count), _)) => assert!(count <= 5),
        _ => {}
    }
});
