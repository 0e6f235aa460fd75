//! What each verb and model prints, in each format.

use crate::run::{assert_runs, output, text};

/// Each command in the three formats that are text.
pub fn assert_in_all_formats(name: &str, commands: &[&str]) {
    let formats =
        |command| ["text", "line", "json"].map(|form| format!("{command} --format {form}"));
    let commands: Vec<String> = commands.iter().flat_map(formats).collect();
    assert_runs(name, &commands.iter().map(|command| (command.as_str(), "")).collect::<Vec<_>>());
}

#[test]
fn help() {
    assert_runs("help", &[("--help", ""), ("count --help", ""), ("tiling solve -h", "")]);
}

#[test]
fn raw_problems() {
    assert_in_all_formats(
        "raw",
        &[
            "count rota.dlx",
            "solve rota.dlx --limit 2",
            "solve rota.dlx --force 1,2",
            "unique rota.dlx",
            "unique rota.dlx --force 2 --forbid 5",
            "best rota.dlx --all",
            "best rota.dlx --maximize --limit 2",
        ],
    );
}

#[test]
fn counting() {
    assert_in_all_formats(
        "counting",
        &[
            "queens solve --size 6 --all --classes",
            "queens count --size 8 --shard 1/3",
            "queens count --size 8 --shard 1/3 --classes",
            "tiling count --board 16x16 --pieces domino --reuse --shard 2/3",
            "count rota.dlx --by-cost",
            "count rota.dlx --by-cost --node-limit 0",
            "queens count --size 3 --by-cost",
            "sample rota.dlx -n 3 --seed 1",
            "queens sample --size 3 --seed 1",
            "marginals rota.dlx",
            "queens marginals --size 4",
            "tiling marginals --board 2x3 --pieces domino --reuse",
            "tiling marginals --board 1x3 --pieces domino --reuse",
            "queens estimate --size 8 --seed 1",
            "queens estimate --size 20 --seed 1 --probes 3 --threads 1",
            "queens estimate --size 20 --seed 1 --probes 100 --threads 1",
            "tiling estimate --board 20x20 --pieces pentominoes --reuse --seed 1 --probes 20",
        ],
    );
}

#[test]
fn symmetries() {
    assert_in_all_formats(
        "symmetries",
        &[
            "symmetries triples.dlx",
            "symmetries triples.dlx --force 1",
            "symmetries rota.dlx",
            "queens symmetries --size 4",
            "count triples.dlx --classes",
            "count triples.dlx --classes --node-limit 0",
            "count triples.dlx --orbits off",
            "solve triples.dlx --all --classes --threads 1",
        ],
    );
}

#[test]
fn explanations() {
    assert_in_all_formats(
        "explanations",
        &[
            "explain rota.dlx",
            "explain rota.dlx --force 1,2",
            "explain rota.dlx --force 1 --forbid 1",
            "explain rota.dlx --force 2 --forbid 5,1",
            "sudoku explain 12343412..2...4.",
            "sudoku explain 1....2...3..4...",
            "sudoku explain 12.....3......3.",
            "sudoku explain 11..............",
            "survo explain survo.txt",
            "survo explain --row-sums 6,15,24 --col-sums 6,15,24",
            "kings explain kings.txt",
            "queens explain --size 3",
            "queens explain --size 4",
            "queens explain --size 30 --node-limit 9",
            "tiling explain --board mutilated.txt --pieces domino --reuse",
            "tiling explain --board 3x21 --pieces pentominoes",
            "latin explain --size 3 --first-row-fixed",
        ],
    );
}

#[test]
fn two_pieces_that_have_run_together_get_a_warning() {
    let warns = |flags: &str, pieces: &str| {
        let run = output(&format!("tiling count --board 1x3 --pieces - {flags}"), pieces);
        text(&run.stderr).contains("is not connected")
    };
    assert!(warns("", "#.##"));
    assert!(!warns("", "#\n\n##") && !warns("--quiet", "#.##"));
}

#[test]
fn a_drawn_seed_is_printed_and_repeats_the_run() {
    let command = "tiling sample --board 12x12 --pieces domino --reuse";
    let first = output(command, "");
    let seed = text(&first.stderr).split(' ').nth(2).unwrap();
    assert_eq!(output(&format!("{command} --seed {seed}"), "").stdout, first.stdout);
    assert_ne!(output(command, "").stdout, first.stdout);
}

#[test]
fn lint_and_other_formats() {
    assert_runs(
        "lint-and-export",
        &[
            ("lint", "a b | x\na\na\nx"),
            ("lint --format json", "2|a\na"),
            ("count", "a | x\na\nx"),
            ("count --quiet", "a | x\na\nx"),
            ("export --from matrix", "north,east\n1,0\n1,1"),
            ("export --from libexact", "r 1 2\nc 1 2\ne 1 1"),
            ("export --to cnf", "a b\na\nb\na b"),
            ("solve rota.dlx --trace --stats", ""),
        ],
    );
}

#[test]
fn models() {
    assert_in_all_formats(
        "models",
        &[
            "sudoku solve sudokus.txt#monday",
            "sudoku unique 12343412..2...4.",
            "survo unique survo.txt",
            "kings unique kings.txt",
            "queens solve --size 4",
            "tiling solve --board board.txt --pieces pieces.txt",
            "tiling solve --board 3x3x3 --pieces soma --threads 1",
            "latin solve --size 2x3 --first-row-fixed",
            "latin pair 3",
            "latin pair 2",
            "latin field 3",
            "product-sum best --size 2x3",
        ],
    );
}

#[test]
fn sudoku_verbs() {
    assert_in_all_formats(
        "sudoku",
        &[
            "sudoku solve ................ --regions regions.txt --cages cages.txt",
            "sudoku state 1.....2..3.....4",
            "sudoku state 1.....2..3...... --grid linear --value 3",
            "sudoku steps 12343412........ --depth 1",
            "sudoku rate sudokus.txt",
            "sudoku generate --box 2x2 -n 2 --seed 1 --symmetry half-turn",
            "sudoku minimize 1234341221434321",
            "sudoku canon 1.....2..3.....4",
            "sudoku canon 11..............",
            "sudoku equivalent 1.....2..3.....4 .2..4......3..1.",
            "sudoku equivalent 1.....2..3.....4 1...............",
            "sudoku automorphisms 1234341221434321",
            "sudoku census --box 2x2 --classes",
        ],
    );
}

#[test]
fn a_stopped_search_never_passes_for_a_finished_one() {
    assert_in_all_formats(
        "stopped",
        &[
            "queens count --size 8 --limit 5",
            "queens count --size 30 --node-limit 9",
            "queens count --size 30 --shard 2/3 --node-limit 9",
            "queens count --size 30 --classes --node-limit 9",
            "queens sample --size 30 --seed 1 --node-limit 9",
            "queens marginals --size 30 --node-limit 9",
            "queens estimate --size 30 --seed 1 --node-limit 9",
            "queens solve --size 30 --node-limit 9",
            "queens unique --size 30 --node-limit 9",
            "product-sum best --size 4x4 --node-limit 9",
            "latin pair 6 --node-limit 9",
        ],
    );
}

#[test]
fn pictures() {
    assert_runs(
        "pictures",
        &[
            ("survo solve survo.txt --format svg", ""),
            ("survo generate 1x2 --seed 1 --format svg", ""),
            ("tiling marginals --board 1x3 --pieces domino --spare 1 --format svg", ""),
            ("tiling solve --board 2x2x2 --pieces - --format svg", "<b>&\": 2\n##\n##"),
        ],
    );
}

#[test]
fn a_name_never_reaches_a_terminal_as_an_escape() {
    let name = "a\x1b[2J\u{9b}b";
    for arguments in [
        "solve --format text",
        "solve --format json",
        "marginals --format json",
        "solve --trace --format svg",
        "lint",
        "explain --format text",
        "explain --format json",
    ] {
        let run = output(arguments, format!("{name}\n{name}\n{name}"));
        let printed = [text(&run.stdout), text(&run.stderr)].concat();
        assert!(printed.contains("[2J") && !printed.contains(['\x1b', '\u{9b}']), "{printed:?}");
    }
}
