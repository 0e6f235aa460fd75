//! The setter's verbs: variants, candidates, drawings and pages.

use crate::answers::assert_in_all_formats;
use crate::run::{ROOT, assert_runs, output, text};

#[test]
fn candidates_drawings_and_steps() {
    assert_in_all_formats(
        "setting",
        &[
            "candidates rota.dlx --forbid sunday",
            "sudoku candidates 12343412..2...4.",
            "sudoku candidates 11..............",
            "survo candidates --row-sums 10,11 --col-sums 7,7,7",
            "kings candidates kings.txt",
            "kings draw kings.txt",
            "survo draw survo.txt --graded",
            "sudoku draw variants.txt#small",
            "tiling draw --board placed.txt --pieces tetrominoes --reuse",
            "survo steps survo.txt",
        ],
    );
}

#[test]
fn what_cannot_be_done_is_refused() {
    let thermo = "1...............\nthermo r2c1 r2c2";
    assert_runs(
        "setting-refusals",
        &[
            ("sudoku steps", thermo),
            ("sudoku state", thermo),
            ("sudoku canon", thermo),
            ("sudoku count --classes --shard 1/2", thermo),
            ("sudoku count", "1...............\nthermos r2c1 r2c2"),
            ("sudoku count --force r2c2=2 --forbid r1c3=3,r1c3=4", thermo),
            ("sudoku draw --graded", "1..............."),
            ("sudoku lint", "................\ncage 4 r1c1 r1c2\ncage 7 r1c3 r1c4"),
            ("count rota.dlx --force saturday", ""),
            ("count --force a", "a\na\na"),
            ("draw rota.dlx", ""),
            ("candidates rota.dlx --format html", ""),
            ("queens candidates --size 30 --node-limit 10", ""),
            ("queens draw --size 4 --graded", ""),
            ("sudoku generate --givens 30:20", ""),
        ],
    );
}

#[test]
fn each_rule_is_drawn() {
    assert_runs("variant-pictures", &[("sudoku draw variants.txt#all --format svg", "")]);
}

#[test]
fn pages_hold_each_drawing_and_keep_text_as_text() {
    let puzzles = "#<script>&\n1.....2..3.....4\n11..............\n".to_owned()
        + &"1.....2..3.....4\n".repeat(3);
    for (verb, drawings) in [("draw", 5), ("solve", 4)] {
        let run = output(
            &format!("sudoku {verb} --format html --per-page 2 --title </title><b>"),
            &puzzles,
        );
        let page = text(&run.stdout);
        let counts =
            ["<svg", "<figure>", "<section>", "</section>"].map(|it| page.matches(it).count());
        assert_eq!(counts, [drawings, 5, 3, 3]);
        assert!(
            page.contains("<figcaption>&lt;script&gt;&amp;<") && page.contains("<figcaption>5<")
        );
        assert!(
            ["<script", "<b>", "http", "src="].iter().all(|it| !page.contains(it))
                && page.ends_with("</html>\n")
        );
    }
}

#[test]
fn barred_cells_stay_in_what_is_printed() {
    let board = "1.x.\n.x..\n....\n....\n";
    for verb in ["draw", "solve", "marginals", "candidates"] {
        assert_eq!(
            text(&output(&format!("kings {verb} --format text"), board).stdout)
                .matches('x')
                .count(),
            2,
            "{verb}"
        );
    }
    for form in ["text", "line", "json"] {
        let drawn = output(&format!("kings draw --format {form}"), board).stdout;
        assert_eq!(output("kings draw", drawn).stdout, b"1.x..x..........\n");
    }
}

#[test]
fn a_drawn_puzzle_keeps_the_rules_of_its_flags() {
    let files = format!("{ROOT}/docs/examples");
    let (regions, cages) =
        (format!("--regions {files}/regions.txt"), format!("--cages {files}/cages.txt"));
    for flags in ["--diagonal", "--anti-knight", &regions, &cages] {
        let count =
            |flags: &str, input: &[u8]| output(&format!("sudoku count {flags}"), input).stdout;
        let empty = [b'.'; 16];
        let expected = count(flags, &empty);
        assert!(!expected.is_empty() && expected != count("", &empty), "{flags}");
        for form in ["text", "line", "json"] {
            let drawn = output(&format!("sudoku draw --format {form} {flags}"), empty).stdout;
            assert_eq!(
                [count("", &drawn), count(flags, &drawn)],
                [expected.clone(), expected.clone()]
            );
        }
    }
}
