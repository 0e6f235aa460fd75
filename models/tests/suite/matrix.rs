//! A matrix of zeros and ones reads the same however it was saved.

use quadrille_models::engine::{MAX_ITEMS, Problem, Subproblem, formats};
use quadrille_models::raw::read_matrix;

fn written(problem: &Problem) -> String {
    let mut text = Vec::new();
    formats::write_dlx(problem, &Subproblem::new(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_matrix_reads_the_same_in_any_layout() {
    let layouts = [
        "1 0 1\n0 1 0\n",
        "101\n010",
        "# rows are options\n1,0,1\r\n,,\r\n0,1,0\r\n",
        "1;;1\n;1;\n",
        "sep=;\n1;0;1\n0;1;0\n",
        "1E+00,0,1,\n0,1,0,\n",
        "c1,c2,c3,,\n1,,1,,\n,1,,,\n",
        "1\t\t1\n\t1\t\n",
        "TRUE,FALSE,TRUE\nFALSE,TRUE,FALSE\n",
        "1.000e+00 0.000e+00 1.000e+00\n0.0 1.0 0.0\n",
        "c1,c2,c3\n1,0,1\n0,1,0\n",
        "\"\",\"c1\",\"c2\",\"c3\"\n\"1\",1,0,1\n\"2\",0,1,0\n",
        "c1 c2 c3\nA 1 0 1\nB 0 1 0\n",
        "A 1 0 1\nB 0 1 0\n",
        "[[1 0 1]\n [0 1 0]]",
        "array([[1., 0.,\n        1.],\n       [0., 1., 0.]], dtype=float32)",
        "[[ True False  True]\n [False  True False]]",
        "[[1,0,1],[0,1,0]]",
        "[\n  [\n    1,\n    0,\n    1\n  ],\n  [0, 1, 0]\n]",
        "matrix = [\n    [1, 0, 1],\n    [0, 1, 0],\n]",
        "| c1 | c2 | c3 |\n|---|:-:|---|\n| 1 | 0 | 1 |\n| 0 | 1 | |",
        "Duty roster,,,\n,,,\nname,c1,c2,c3\nAnna,1,0,1\nBert,0,1,0",
        "Roster\nExported 2026-12-25,,\n1,0,1\n0,1,0",
        "The roster of week 5\n\n1 0 1\n0 1 0",
        ",,c1,c2,c3\n,,1,0,1\n,,0,1,0",
        "\"first\nname\",c1,c2,c3\nAnna,1,0,1\nBert,0,1,0",
        "name,c1,c2,c3\n#1,1,0,1\n# Anna,1,1,1\nBert,0,1,0",
        "#old 1 1 1\n1 0 1\n0 1 0",
        "My roster\n1 0 1\n0 1 0",
        "{\"name\": \"p\", \"rows\": [[1, 0, 1], [0, 1, 0]]}",
        "#1 1 0 1\n#2 0 1 0",
        "#,c1,c2,c3\n1,1,0,1\n2,0,1,0",
        "1,0,1\n#1,1,1\n0,1,0",
        "1,0;0,0;1,0\n0,0;1,0;0,0",
    ];
    for text in layouts {
        let problem = read_matrix(text.as_bytes(), &[]).unwrap();
        assert_eq!(written(&problem), "c1 c2 c3\nc1 c3\nc2\n", "{text}");
    }
}

#[test]
fn a_bad_matrix_is_refused_at_its_line() {
    let cases = [
        ("1 0\n1 0 1", 2, "3 entries, but the matrix has 2 columns"),
        ("1 0\n\n2 0", 3, "`2` is not 0 or 1"),
        ("1,0\n01,1", 2, "`01` is not 0 or 1"),
        ("a,a\n1,0", 1, "declared twice"),
        ("a,b\nn/a,1\n1,0", 2, "`n/a` is not 0 or 1"),
        ("[[1 0]\n [0 ... 1]]", 2, "3 entries"),
        ("name,a,b\n#Anna,1,0\nBert,0,1", 2, "may be a label or a comment"),
        ("1,0\n#2,0,1\n0,1", 2, "3 entries"),
        (",a,b\n#1,1,0\n#2,O,1", 3, "`O` is not 0 or 1"),
        ("1 . .\n. 1 1", 1, "`.` is not 0 or 1"),
        ("1O0\n101\n010", 1, "is not 0 or 1"),
        ("{\"index\":[0,1],\"data\":[[1,0],[0,1]]}", 1, "is not 0 or 1"),
        ("a,b\nyes,no\n1,0", 2, "is not 0 or 1"),
        ("a,\u{fffd}\n1,0", 1, "not UTF-8"),
        ("1,0\n#N/A,1", 2, "`#N/A` is not 0 or 1"),
    ];
    for (text, line, cause) in cases {
        let error = read_matrix(text.as_bytes(), &[]).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_matrix_without_rows_or_with_a_stray_column_is_refused() {
    let cause = |text: &str| read_matrix(text.as_bytes(), &[]).unwrap_err().cause().to_owned();
    assert_eq!(cause("a,b\n"), "the matrix has no rows");
    assert_eq!(cause("1,1,\n1,1,\n0,1,\n"), "the last column is empty in every row");
    assert_eq!(cause(",1,\n,,1\n"), "the first column is empty in every row");
}

#[test]
fn columns_are_made_secondary_by_number_or_name() {
    let read = |text: &str, columns: &[&str]| read_matrix(text.as_bytes(), columns);
    let problem = read("a,my van,c\n1,1,0\n1,0,1", &["my van", "3"]).unwrap();
    assert_eq!(written(&problem), "a | my_van c\na my_van\na c\n");
    assert!(read("1 0", &["3"]).unwrap_err().cause().contains("no column `3`"));
    assert!(read("0,1,2\n1,0,1", &["2"]).unwrap_err().cause().contains("number of another"));
}

#[test]
fn too_many_columns_are_refused_before_any_item_is_made() {
    let error = read_matrix("1".repeat(MAX_ITEMS + 1).as_bytes(), &[]).unwrap_err();
    assert!(error.cause().contains("20000000 items"));
}
