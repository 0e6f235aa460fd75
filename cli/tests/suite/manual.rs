//! The manual's examples do what it says.

use std::fs;
use std::process::Command;

use crate::run::{ROOT, output, text};

#[test]
fn each_console_block_shows_what_its_commands_print() {
    let pages = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([format!("{ROOT}/README.md").into()]).filter(|path| path.is_file());
    let mut examples = 0;
    for page in pages {
        let manual = fs::read_to_string(&page).unwrap();
        for block in manual.split("```").filter_map(|block| block.strip_prefix("console\n")) {
            for example in block.split("$ quadrille ").skip(1) {
                let (arguments, shown) = example.split_once('\n').unwrap();
                let run = output(arguments, "");
                let printed = [text(&run.stdout), text(&run.stderr)].concat();
                assert_eq!(printed, shown, "{arguments}, in {}", page.display());
                examples += 1;
            }
        }
    }
    assert!(examples >= 20, "only {examples} examples were found");
}

#[test]
fn completions_and_man_pages_have_the_flags_of_every_verb() {
    for shell in ["bash", "zsh", "fish"] {
        let script = output(&format!("completions {shell}"), "").stdout;
        let words = ["anti-knight", "row-sums", "checkpoint-every", "product-sum"];
        assert!(words.iter().all(|word| text(&script).contains(word)), "{shell}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(output(&format!("man {}", folder.path().display()), "").status.success());
    let page = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(page("quadrille-sudoku-count.1").contains("windoku"));
    assert_eq!(page("quadrille.1"), text(&output("man", "").stdout));
}

#[test]
#[ignore = "needs python3"]
fn the_tutorials_script_counts_langford_pairs() {
    let script = format!("{ROOT}/docs/examples/langford.py");
    let problem = Command::new("python3").args([&script, "8"]).output().expect("python3 runs");
    assert_eq!(text(&output("count", problem.stdout).stdout), "300\n");
}
