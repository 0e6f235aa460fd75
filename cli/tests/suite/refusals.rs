//! Bad input and bad usage: a place, a cause, and status 2.

use crate::run::assert_runs;

#[test]
fn bad_input() {
    assert_runs(
        "bad-input",
        &[
            ("count", "north east\nnorth eats"),
            ("count", "a b\na a"),
            ("count", "a\n\0"),
            ("count", ""),
            ("solve --format json", "a\u{202e}\x1b\u{9b}\na\u{202e}\x1b\u{9b}"),
            ("count .", ""),
            ("count missing.dlx rota.dlx", ""),
            ("count rota.dlx --force 6", ""),
            ("sudoku count --force 65", "11.............."),
            ("sudoku count", "1...\n..5.\n....\n...."),
            ("sudoku count sudokus.txt#sunday", ""),
            ("sudoku unique", "1..1............\n123\n1234341221434321"),
            ("sudoku count --format json", "123"),
            ("survo solve", ". . 3\n. 5 7\n4 6"),
            ("survo count --row-sums 3,7 --col-sums 4,7", ""),
            ("count", "# my problem\nA B\nA"),
            ("tiling count --board 2x2 --pieces -", "##\n--\n##"),
            ("kings count -", "1.0,,,\nx,x,x,x\n,,,\n,,,"),
            ("solve sudokus.txt", ""),
            (
                "count",
                "956312784342987561178645932581796423624538197739124658497863215815279346263......",
            ),
            ("count --secondary 2", "a b"),
            ("count --from matrix --secondary 3", "1 0"),
            ("sudoku count --from json", "1..............."),
            ("latin mate", "1 2\n2 ."),
        ],
    );
}

#[test]
fn bad_usage_and_limits_of_size() {
    let commands = [
        "count rota.dlx --memory lots",
        "marginals rota.dlx --format svg",
        "marginals rota.dlx --trace",
        "count rota.dlx --time-limit soon",
        "count rota.dlx --threads 0",
        "count rota.dlx --shard 4/3",
        "count rota.dlx --shard 1/10001",
        "count rota.dlx --checkpoint-every 5",
        "count rota.dlx --checkpoint rota.dlx",
        "count rota.dlx --checkpoint missing/file",
        "count rota.dlx --shard 1/2 --certificate missing",
        "sudoku count sudokus.txt --checkpoint missing/file",
        "merge rota.dlx",
        "merge .",
        "export rota.dlx rota.dlx",
        "queens count --size \x1b]0;title\x07\u{202e}",
        "queens count --size 1 --trace --memo on --threads 2",
        "survo rate survo.txt --trace --memo on --threads 2",
        "sudoku census --trace",
        "survo swap survo-open.txt --swaps 3:4 --stats",
        "latin pair 3 --backend links",
        "latin pair 14 --node-limit 1",
        "survo swap survo-open.txt --node-limit 0",
        "sudoku generate --seed 1 --node-limit 0 --format svg",
        "sudoku count --box 6x7",
        "queens count --size 1001",
        "kings count --layers 10",
        "latin field 6",
        "latin count --size 101",
        "product-sum best --size 2x13",
        "tiling count --board 2000x2000 --pieces domino",
    ];
    assert_runs("bad-usage", &commands.map(|command| (command, "")));
}
