//! MiniZinc models. All but the first test need `minizinc` and Gecode.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::run::{quadrille, text};

const DECLARATIONS: &str = "include \"globals.mzn\"; array[0..3] of var 0..3: x; var bool: p;";

/// Each is tried as it is. Those up to the first empty one are also tried as the truth of `p`.
const CONSTRAINTS: [&str; 36] = [
    "alldifferent(x)",
    "alldifferent_except_0(x)",
    "table(x[1..2], [|0, 1|2, 3|2, 3|3, 9|])",
    "lex_less(x[0..1], x[2..3])",
    "lex_lesseq([x[0], x[1], x[2]], [x[2], x[3]])",
    "lex_less([x[0] > 1, p], [x[1] > 1, x[2] > 0, true])",
    "count(x, 2) <= x[0]",
    "increasing(x)",
    "x[x[0]] * x[1] - abs(x[2] - 2) = max(x) div 2",
    "if x[0] > 1 then x[1] elseif x[0] = 1 then x[2] + 1 else 3 endif = x[3]",
    "if p then x[1] > x[2] else x[3] = 0 endif",
    "xorall(e in x)(e > 1)",
    "pow(x[0], 2) > x[1]",
    "",
    "nvalue(x) = 2",
    "circuit(x)",
    "subcircuit(x)",
    "inverse(x, x)",
    "let { array[0..3] of var 0..3: y } in inverse(x, y) /\\ y[0] < y[1]",
    "table([p, x[0] > 1], [|true, false|false, false|])",
    "regular([e + 1 | e in x], 2, 4, [|1, 2, 0, 1|2, 0, 1, 1|], 1, {2})",
    "regular(x, 2, 0..3, array2d(1..2, 0..3, [1, 2, 0, 1, 2, 0, 1, 1]), 1, {2})",
    "regular_nfa([e + 1 | e in x], 2, 4, [|{1, 2}, {2}, {}, {1}|{1, 2}, {}, {1}, {2}|], 1, {2})",
    "global_cardinality(x, [0, 1], [x[0], 1])",
    "cumulative(array1d(x), [1, 2, 2, 1], [1, 1, 2, 1], 2)",
    "diffn([x[0], x[1]], [x[2], x[3]], [2, 1], [2, 3])",
    "bin_packing(2, [e + 1 | e in x], [1, 2, 1, 1])",
    "arg_max(x) = x[1]",
    "sort(x[0..1], x[2..3])",
    "value_precede_chain([1, 2, 3], x)",
    "let { array[1..3] of var bool: es } in connected([1, 2, 3], [2, 3, 1], [e > 1 | e in x[0..2]], es)",
    "let { var set of 0..3: s } in card(s) = x[0] /\\ x[1] in s /\\ not (x[2] in s)",
    "let { var opt 1..3: o } in (absent(o) <-> p) /\\ o ~= x[0]",
    "let { var 0..9: a; var 0..9: b } in 2 * a + 3 * b = sum(x) /\\ a != x[0]",
    "exists(i in 0..3 where x[i] > 1)(x[3 - i] = 0)",
    "sum(i in 0..3 where x[i] != i)(i * x[i]) = 4",
];

fn run(folder: &Path, model: &str, verb: &str) -> Output {
    fs::write(folder.join("model.mzn"), model).unwrap();
    quadrille(&format!("minizinc {verb} model.mzn")).current_dir(folder).output().unwrap()
}

fn minizinc(folder: &Path, arguments: &str) -> String {
    let mut command = Command::new("minizinc");
    command.args(arguments.split(' ')).args(["--no-chain-compression", "model.mzn"]);
    let output = command.env("MZN_SOLVER_PATH", folder).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).into()
}

#[test]
fn flatzinc_needs_no_other_program_and_minizinc_says_what_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let flat = "var 1..2: x :: output_var; var bool: p;\narray [1..1] of var bool: q :: output_array([1..1]) = [p];
        constraint int_eq_reif(x, 2, p); solve maximize x;";
    fs::write(folder.path().join("a.fzn"), flat).unwrap();
    fs::write(folder.path().join("a.mzn"), "var bool: p;").unwrap();
    let run = |arguments: &str| {
        quadrille(arguments).env("PATH", "").current_dir(&folder).output().unwrap()
    };
    assert_eq!(text(&run("minizinc best a.fzn").stdout), "2\nx = 2; q = [true];\n");
    assert_eq!(
        text(&run("minizinc flatzinc a.fzn").stdout),
        "x = 2;\nq = array1d(1..1, [true]);\n----------\n==========\n"
    );
    assert!(text(&run("minizinc export a.fzn").stdout).ends_with("| q[1] = true in options 2\n"));
    for (arguments, cause) in
        [("a.mzn", "not on the path"), ("a.fzn -D n=1", "no other files"), ("a.txt", "must end in")]
    {
        let refused = run(&format!("minizinc count {arguments}"));
        assert!(
            refused.status.code() == Some(2) && text(&refused.stderr).contains(cause),
            "{arguments}"
        );
    }
}

#[test]
#[ignore = "needs minizinc and Gecode"]
fn global_constraints_have_the_solutions_that_gecode_finds() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(quadrille("minizinc register").arg(folder).output().unwrap().status.success());
    let reified =
        CONSTRAINTS.iter().take_while(|it| !it.is_empty()).map(|it| format!("p <-> ({it})"));
    for constraint in
        CONSTRAINTS.iter().filter(|it| !it.is_empty()).map(|it| it.to_string()).chain(reified)
    {
        let model = format!("{DECLARATIONS} constraint {constraint}; output [\"\\(x) \\(p)\\n\"];");
        let count = run(folder, &model, "count");
        let [theirs, ours] = ["--solver gecode -G std -a", "--solver quadrille -a --non-unique"]
            .map(|it| minizinc(folder, it));
        let solutions = |output: &str| {
            Vec::from_iter(output.lines().filter(|it| it.starts_with('[')).map(String::from))
        };
        let (expected, mut found) = (BTreeSet::from_iter(solutions(&theirs)), solutions(&ours));
        found.sort();
        assert!(!expected.is_empty() && found.iter().eq(&expected), "{constraint}");
        assert_eq!(text(&count.stdout).trim(), expected.len().to_string(), "{constraint}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn every_declared_variable_is_visible_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let model = "enum Shade = {dark, light}; int: n = 1; array[Shade, 0..n] of var Shade: grid; var set of 2..3: s;
        var opt 1..2: o; var 5..5: fixed; var 1..2: free :: no_output; var int: twice = 2 * free;
        array[1..0] of var bool: none; constraint forall(e in grid)(e = light); output [\"\\(s)\"];";
    assert_eq!(text(&run(folder.path(), model, "count").stdout), "24\n");
    let all = run(folder.path(), model, "solve --all").stdout;
    let line = "grid = array2d(1..2, 0..1, [light, light, light, light]); s = {2,3}; o = <>; fixed = 5; free = 2; twice = 4; none = [];";
    assert!(text(&all).lines().any(|it| it == line), "{}", text(&all));
    assert!(
        text(&run(folder.path(), model, "marginals").stdout)
            .contains("24\tgrid[light,1] = light\n12\t(2 in s) = false\n")
    );
}

#[test]
#[ignore = "needs minizinc"]
fn a_file_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("part.mzn"), "var 1..5: x;").unwrap();
    let count = |name: &str, bytes: &[u8]| {
        let file = folder.path().join(name);
        fs::write(&file, bytes).unwrap();
        quadrille("minizinc count").arg(file).output().unwrap()
    };
    let model = "include \"part.mzn\"; % a comment\nconstraint x > 2;\n";
    let marked = format!("\u{feff}{model}");
    for (name, bytes) in [
        ("mac.mzn", model.replace('\n', "\r").into_bytes()),
        ("wide.mzn", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("marked.mzn", marked.into_bytes()),
        ("CAPITALS.MZN", model.into()),
    ] {
        assert_eq!(text(&count(name, &bytes).stdout), "3\n", "{name}");
    }
    let inner = "include \"part.mzn\"; % a comment\rconstraint x > 3;";
    fs::write(folder.path().join("inner.mzn"), inner).unwrap();
    assert_eq!(text(&count("outer.mzn", b"include \"inner.mzn\";").stdout), "2\n");
    let place = format!("{}:2", folder.path().join("wrong.mzn").display());
    assert!(text(&count("wrong.mzn", b"%\rconstraint y;").stderr).contains(&place));
    assert!(text(&count("empty.mzn", b"\n").stderr).contains("empty.mzn: it is empty"));
}

#[test]
#[ignore = "needs minizinc"]
fn nothing_is_left_beside_a_model() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(text(&run(folder.path(), "var 1..3: x;", "count").stdout), "3\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[ignore = "needs minizinc"]
fn a_parameter_may_have_any_type() {
    let model = "float: f = 2.5; set of float: s = 0.0..1.0; opt float: o = <>; string: t = \"t\";
        array[1..1, 1..2] of float: a = [|1.0, 2.0|]; var 1..ceil(f): x;";
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(text(&run(folder.path(), model, "count").stdout), "3\n");
}

#[test]
#[ignore = "needs minizinc"]
fn a_model_that_cannot_be_counted_is_refused_with_its_place() {
    let folder = tempfile::tempdir().unwrap();
    for (model, cause) in [
        ("var 0.0..1.0: unused;", "`unused` is a float"),
        ("array[1..2] of var opt 0.0..1.0: unused;", "`unused` is a float"),
        ("var int: x;", "`x` has no bounds"),
        (
            "predicate odd(var int: x); var 1..3: x;\nconstraint odd(x);",
            "model.mzn:2: Quadrille has no predicate `odd`",
        ),
        (
            "array[1..3] of var 0..100000: x;\nconstraint x[1] * x[2] = x[3] + 1 \\/ x[1] = 3;",
            "with the constraint at model.mzn:2",
        ),
        ("var 1..3: x;\nconstraint x < y;", "undefined identifier `y'"),
    ] {
        let refused = run(folder.path(), model, "count");
        assert!(
            refused.status.code() == Some(2) && text(&refused.stderr).contains(cause),
            "{}",
            text(&refused.stderr)
        );
    }
}
