//! Reading FlatZinc: each built-in predicate against its definition, the text's forms, and its faults.

use quadrille_models::minizinc::read_flatzinc;
use quadrille_models::{Model, Runner};

const VARIABLES: &str =
    "var -3..3: a :: output_var; var -3..3: b :: output_var; var -9..9: c :: output_var;
    var bool: p :: output_var; var bool: q :: output_var; var bool: r :: output_var;";

fn solutions(text: &str) -> Vec<String> {
    let model = read_flatzinc(text.as_bytes()).unwrap();
    let found = Runner::default().into_solutions(model.clone()).unwrap();
    let mut lines = Vec::from_iter(found.map(|it| model.line(&it.unwrap())));
    lines.sort();
    lines
}

type Definition = fn([i64; 3], [bool; 3]) -> bool;

#[rustfmt::skip]
const BUILTINS: [(&str, Definition); 37] = [
    ("int_abs(a, c)", |[a, _, c], _| a.abs() == c),
    ("int_eq(a, b)", |[a, b, _], _| a == b),
    ("int_ne_reif(a, 2, p)", |[a, ..], [p, ..]| (a != 2) == p),
    ("int_le(a, b)", |[a, b, _], _| a <= b),
    ("int_lt_reif(a, b, false)", |[a, b, _], _| a >= b),
    ("int_lin_eq([2, -3], [a, c], 1)", |[a, _, c], _| 2 * a - 3 * c == 1),
    ("int_lin_le_reif([2, 1, 1], [a, 4, b], 1, p)", |[a, b, _], [p, ..]| (2 * a + 4 + b <= 1) == p),
    ("int_lin_ne([1, 1], [a, a], 2)", |[a, ..], _| a != 1),
    ("int_plus(a, b, c)", |[a, b, c], _| a + b == c),
    ("int_times(a, b, c)", |[a, b, c], _| a * b == c),
    ("int_div(c, b, a)", |[a, b, c], _| c.checked_div(b) == Some(a)),
    ("int_mod(c, b, a)", |[a, b, c], _| c.checked_rem(b) == Some(a)),
    ("int_pow(a, b, c)", |[a, b, c], _| Some(c) == if b < 0 { 1_i64.checked_div(a.pow(-b as u32)) } else { Some(a.pow(b as u32)) }),
    ("int_min(a, b, c)", |[a, b, c], _| a.min(b) == c),
    ("int_max(a, b, c)", |[a, b, c], _| a.max(b) == c),
    ("array_int_maximum(c, [a, b, 1])", |[a, b, c], _| a.max(b).max(1) == c),
    ("array_int_minimum(c, [a])", |[a, _, c], _| a == c),
    ("array_int_element(a, [5, -1], c)", |[a, _, c], _| [(1, 5), (2, -1)].contains(&(a, c))),
    ("array_var_int_element(a, [b, a, 7], c)", |[a, b, c], _| [(1, b), (2, 2), (3, 7)].contains(&(a, c))),
    ("array_var_bool_element(a, [p, true], r)", |[a, ..], [p, _, r]| [(1, p), (2, true)].contains(&(a, r))),
    ("set_in(c, {-4, 0x3, 5})", |[.., c], _| [-4, 3, 5].contains(&c)),
    ("set_in_reif(c, -2..1, p)", |[.., c], [p, ..]| (-2..=1).contains(&c) == p),
    ("bool2int(p, a)", |[a, ..], [p, ..]| a == i64::from(p)),
    ("bool_not(p, q)", |_, [p, q, _]| p != q),
    ("bool_xor(p, q)", |_, [p, q, _]| p != q),
    ("bool_xor(p, q, r)", |_, [p, q, r]| p ^ q == r),
    ("bool_and(p, q, r)", |_, [p, q, r]| (p && q) == r),
    ("bool_or(p, q, r)", |_, [p, q, r]| (p || q) == r),
    ("bool_lt(p, q)", |_, [p, q, _]| !p && q),
    ("bool_le_reif(p, q, r)", |_, [p, q, r]| (!p || q) == r),
    ("bool_eq_reif(p, q, r)", |_, [p, q, r]| (p == q) == r),
    ("bool_clause([p], [q, r])", |_, [p, q, r]| p || !q || !r),
    ("bool_clause_reif([], [p, q], r)", |_, [p, q, r]| (!p || !q) == r),
    ("bool_lin_eq([2, 3], [p, q], c)", |[.., c], [p, q, _]| 2 * i64::from(p) + 3 * i64::from(q) == c),
    ("array_bool_and([], r)", |_, [.., r]| r),
    ("array_bool_or([p, q], r)", |_, [p, q, r]| (p || q) == r),
    ("array_bool_xor([p, q, r])", |_, [p, q, r]| p ^ q ^ r),
];

#[test]
fn each_builtin_has_the_solutions_of_its_definition() {
    for (call, holds) in BUILTINS {
        let mut expected = Vec::new();
        for number in 0..7 * 7 * 19 * 8 {
            let [a, b, c] = [number / 8 % 7 - 3, number / 56 % 7 - 3, number / 392 - 9];
            let [p, q, r] = [1, 2, 4].map(|bit| number & bit > 0);
            let line = format!("a = {a}; b = {b}; c = {c}; p = {p}; q = {q}; r = {r};");
            expected.extend(holds([a, b, c], [p, q, r]).then_some(line));
        }
        expected.sort();
        assert!(
            solutions(&format!("{VARIABLES} constraint {call}; solve satisfy;")) == expected,
            "{call}"
        );
    }
}

#[test]
fn assigned_variables_and_arrays_keep_their_domains_and_shapes() {
    let text = "\u{feff}% a comment; with a semicolon\r\npredicate mine(array [int] of var int: x);\r\n\
        int: two = 2; set of int: odd = {1,3}; var 0..9: x :: note(\"; \\\" %\", [f(1.5e-3, 1.0..2.0)]);\r\n\
        var 0..5: y :: output_var = x;\r\nvar 1..2: hidden;\r\n\
        array [1..2] of var 2..9: z :: output_array([0..0, 1..2])\r\n  = [x, two];\r\n\
        constraint set_in(x, odd); solve :: seq_search([]) satisfy;";
    assert_eq!(solutions(text), ["y = 3; z = array2d(0..0, 1..2, [3, 2]);"]);
    assert!(solutions("var 1..2: x :: output_var = 3; solve satisfy;").is_empty());
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    let deep = format!("solve :: {} satisfy;", "f(".repeat(5000));
    for (item, cause) in [
        ("var float: f;", "`f` is a float"),
        ("var 0.0..1.0: f;", "`f` is a float"),
        ("var set of 1..3: s;", "`s` is a set variable"),
        ("var 1..3: x;", "`x` is declared twice"),
        ("var 1..99999999999999999999: y;", "overflows"),
        ("array [1..3] of int: a = [1, 2];", "must be 1..2"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "do not fit"),
        ("constraint gecode_nooverlap(x);", "no predicate `gecode_nooverlap`"),
        ("constraint int_le(x);", "no predicate `int_le` with such"),
        ("constraint int_le(x, y);", "`y` is not declared"),
        ("constraint int_le(x, 0.5);", "a float stands"),
        ("constraint int_le_reif(x, 2, x);", "where a Boolean must"),
        ("constraint int_lin_eq([1, 2], [x], 0);", "differ in number"),
        ("constraint int_le(x, 2) solve satisfy;", "needs `;` here"),
        ("constraint int_le(x, 2);", "without a `solve` item"),
        ("constraint int_le(x, ", "ends within an item"),
        ("solve satisfy; constraint int_le(x, 2);", "must be the last"),
        (&deep, "nested"),
    ] {
        let error = read_flatzinc(format!("var 1..3: x;\n{item}\n").as_bytes()).unwrap_err();
        assert!(error.line() == Some(2) && error.cause().contains(cause), "{item:.50}: {error}");
    }
}

#[test]
fn bounds_are_inferred_or_the_variable_is_named() {
    let model = |constraint| {
        format!("var 1..3: x; var int: y :: output_var; constraint {constraint}; solve satisfy;")
    };
    assert_eq!(solutions(&model("int_times(x, x, y)")), ["y = 1;", "y = 4;", "y = 9;"]);
    let endless = read_flatzinc(model("int_le(x, y)").as_bytes()).unwrap();
    assert!(
        Runner::default().count(&endless).unwrap_err().to_string().starts_with("`y` has no bounds")
    );
}
