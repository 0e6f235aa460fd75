//! The manual's examples do what it says.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::run::{ROOT, output, text};

fn pages() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension() == Some("md".as_ref()))
        .chain([format!("{ROOT}/README.md").into()])
}

/// Runs the chosen commands of a page's `console` blocks in a shell, in a copy of the examples.
fn follow(page: &Path, is_chosen: fn(&str) -> bool) -> usize {
    let (manual, folder) = (fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
    for example in fs::read_dir(format!("{ROOT}/docs/examples")).unwrap().map(Result::unwrap) {
        fs::copy(example.path(), folder.path().join(example.file_name())).unwrap();
    }
    let binary = insta_cmd::get_cargo_bin("quadrille");
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let blocks = manual.split("```").filter_map(|block| block.strip_prefix("console\n$ "));
    let examples = blocks.flat_map(|block| block.split("\n$ "));
    let examples = examples.map(|example| example.split_once('\n').unwrap_or((example, "")));
    let examples = Vec::from_iter(examples.filter(|(command, _)| is_chosen(command)));
    for (command, shown) in &examples {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(&folder);
        let run = shell.env("PATH", &path).env_remove("CLICOLOR_FORCE").output().unwrap();
        assert_eq!(text(&run.stdout).trim_end(), shown.trim_end(), "{command}, in {page:?}");
    }
    if let Ok(picture) = fs::read_to_string(folder.path().join("picture.svg")) {
        assert_eq!(picture, fs::read_to_string(format!("{ROOT}/docs/pentominoes.svg")).unwrap());
    }
    examples.len()
}

#[test]
#[cfg(unix)]
fn each_console_block_shows_what_its_commands_print() {
    let pages = pages().filter(|path| !path.ends_with("minizinc.md"));
    let is_ours = |command: &str| {
        ["quadrille ", "printf ", "cat ", "(cat "].iter().any(|it| command.starts_with(it))
    };
    let examples: usize = pages.map(|page| follow(&page, is_ours)).sum();
    assert!(examples >= 50, "only {examples} examples were found");
}

#[test]
#[ignore = "needs python3, rate and minizinc"]
fn so_do_those_with_other_programs() {
    let page = |name| PathBuf::from(format!("{ROOT}/docs/{name}.md"));
    for (name, examples) in [("tutorial", 3), ("proving", 4), ("minizinc", 6), ("explanations", 4)]
    {
        assert_eq!(follow(&page(name), |_| true), examples);
    }
}

#[test]
fn each_link_and_each_path_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace([',', '\'', ':', '`'], "")
    };
    for page in pages() {
        let manual = fs::read_to_string(&page).unwrap();
        let prose = String::from_iter(manual.split("```").step_by(2));
        let links = prose.split("](").skip(1).filter_map(|it| it.split(')').next());
        for link in links.filter(|it| !it.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            assert!(file.exists(), "{link}, in {page:?}");
            assert!(
                heading.is_empty() || fs::read_to_string(file).is_ok_and(has_heading),
                "{link}, in {page:?}"
            );
        }
        let is_path = |name: &&str| {
            ["cli/", "engine/", "models/", ".ci/"].iter().any(|it| name.starts_with(it))
        };
        for path in prose.split('`').skip(1).step_by(2).filter(is_path) {
            let file = path.split(' ').next().unwrap();
            assert!(Path::new(ROOT).join(file).exists(), "{path}, in {page:?}");
        }
    }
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
fn the_architecture_names_functions_that_exist() {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let (mut file, mut steps) = (PathBuf::new(), 0);
    for line in page.lines() {
        if let [_, step, place, function, ..] = Vec::from_iter(line.split('|').map(str::trim))[..]
            && step.parse::<u8>().is_ok()
        {
            file = if place == "the same" {
                file
            } else {
                Path::new(ROOT).join(place.trim_matches('`'))
            };
            let function = format!("fn {}", function.trim_matches('`'));
            assert!(fs::read_to_string(&file).unwrap().contains(&function), "{line}");
            steps += 1;
        }
    }
    assert!(steps > 20);
}
