//! Running the binary in the folder of the manual's examples.

use std::io::{Seek, Write};
use std::process::{Command, Output};

use quadrille_models::drawing::printable;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The binary with these arguments, which spaces part.
pub fn quadrille(arguments: &str) -> Command {
    let mut command = Command::new(insta_cmd::get_cargo_bin("quadrille"));
    command.args(arguments.split_whitespace()).current_dir(format!("{ROOT}/docs/examples"));
    command.env_remove("CLICOLOR_FORCE").env_remove("COLUMNS");
    command
}

pub fn output(arguments: &str, input: impl AsRef<[u8]>) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    quadrille(arguments).stdin(file).output().unwrap()
}

pub fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// Compares some runs, each with its arguments and its standard input, with a snapshot.
#[track_caller]
pub fn assert_runs(name: &str, runs: &[(&str, &str)]) {
    let mut transcript = String::new();
    for &(arguments, input) in runs {
        let Output { status, stdout, stderr } = output(arguments, input);
        let from = if input.is_empty() { String::new() } else { format!(" <<< {input:?}") };
        transcript += &format!("$ quadrille {}{from}\n{}", printable(arguments), text(&stdout));
        text(&stderr).lines().for_each(|line| transcript += &format!("2> {line}\n"));
        transcript += &format!("[{}]\n\n", status.code().unwrap());
    }
    insta::with_settings!({
        snapshot_path => format!("{ROOT}/snapshots/cli"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
        filters => vec![
            (r#"[\d.e]+ \+- [\d.e]+ seconds.*|"seconds":\{.*?\}|\d[\d.]* s\b"#, "TIME"),
            (r": [^:\n]*\(os error \d+\)", ": OS ERROR"),
        ],
    }, { insta::assert_snapshot!(name, transcript) });
}
