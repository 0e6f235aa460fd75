//! Reading and writing problems.

use std::io::Read;

use proptest::prelude::*;
use quadrille_engine::formats::{read_dlx, write_dlx, write_knuth};
use quadrille_engine::{Builder, OptionId, Problem, Settings, Solver, Subproblem, Verification};

use crate::methods::{memos, random_policies};
use crate::oracle;
use crate::problems::{Features, Spec, parse, seeded};

pub fn written(problem: &Problem, subproblem: &Subproblem) -> String {
    let mut text = Vec::new();
    write_dlx(problem, subproblem, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn rewritten(input: impl Read) -> String {
    written(&read_dlx(input).unwrap(), &Subproblem::new())
}

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "päivä #b 2:3|c | x\npäivä x:réd\n#b c |15\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let saved = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\t").into(),
        clean.replace(' ', "\u{a0}").into(),
        clean.replace('\n', "  \n\n | a comment\n// another\n//\n  ").into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}\x1a").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"| \xd1\xf3\xe4\xee\xea\xf3\n", clean.as_bytes()].concat(),
    ];
    for bytes in saved {
        assert_eq!(rewritten(&bytes[..]), clean, "{bytes:?}");
        assert_eq!(rewritten(Trickle(&bytes)), clean, "{bytes:?}");
    }
}

#[test]
fn an_error_points_at_its_word() {
    let cases = [
        ("north east\r\n\r\nnorth eats", 3, "eats", "did you mean `east`?"),
        ("north east\r\r\n\r\r\rnorth eats", 5, "eats", "did you mean `east`?"),
        ("a b a", 1, "a", "declared twice"),
        ("a b\nb a b", 2, "b", "in this option twice"),
        ("a\na:red", 2, "a:red", "cannot have a colour"),
        ("a | x\na x:", 2, "x:", "`item:colour`"),
        ("a | x\na x:\u{fffd}", 2, "x:\u{fffd}", "save the file as UTF-8"),
        ("a b // items\na b", 1, "//", "a comment needs its own line"),
        ("< a b >\na b;", 1, "< a b >", "angle brackets"),
        ("a 3:2|b", 1, "3:2|b", "u at most v"),
        ("99999999999999999999|a", 1, "99999999999999999999|a", "v at most"),
        ("a|b", 1, "a|b", "spaces around the lone bar"),
        ("a | 2|x", 1, "2|x", "cannot have bounds"),
        ("a | x | y", 1, "|", "second bar"),
        ("a\na |1.5", 2, "|1.5", "not a cost"),
        ("a\na | note", 2, "|", "a comment needs its own line"),
        ("a | x\na x:red|5", 2, "x:red|5", "a space before a cost"),
        ("a\na|5", 2, "a|5", "a space before a cost"),
        ("a\na |9223372036854775808", 2, "|9223372036854775808", "overflow"),
        ("a\na |9223372036854775807 |1", 2, "|1", "overflow"),
    ];
    for (text, line, word, message) in cases {
        let error = read_dlx(text.as_bytes()).unwrap_err();
        let (excerpt, span) = error.excerpt().unwrap();
        assert_eq!((error.line(), &excerpt[span]), (Some(line), word), "{text}");
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn what_is_not_a_problem_is_refused() {
    let cause = |bytes: &[u8]| read_dlx(bytes).unwrap_err().cause().to_owned();
    assert_eq!(cause(b"| only a comment\n"), "there is no item line");
    for binary in [&b"a\nb\0"[..], b"PK\x03\x04\x14\0"] {
        assert_eq!(cause(binary), "this is binary data, not text");
    }
    assert!(read_dlx(std::io::repeat(b'a')).unwrap_err().cause().contains("longer than 256 MB"));
}

#[test]
fn odd_names_colours_and_bounds_are_read() {
    for (text, count) in [
        ("p // q\n// p\nq\np\n//", "2"),
        ("p q | s\np s::\nq s::\nq s:|\nq s:a:b", "1"),
        ("p q |s t\np s t\nq\nq s", "1"),
        ("a 0|b\na b\na", "1"),
        ("a |// x\na x\na", "2"),
        ("a b |// x\n// a\nb //\nb", "1"),
        ("2:|a\na\na\na", "4"),
    ] {
        let problem = parse(text);
        let again = parse(&written(&problem, &Subproblem::new()));
        assert_eq!([problem, again].map(|it| Solver::new(&it).count().to_string()), [count; 2]);
    }
}

fn for_knuth(problem: &Problem, subproblem: &Subproblem) -> std::io::Result<String> {
    let mut text = Vec::new();
    write_knuth(problem, subproblem, &mut text).map(|()| String::from_utf8(text).unwrap())
}

#[test]
fn names_and_colours_are_shortened_for_knuth() {
    let problem = parse("wednesday i1 1:|päivä | van\nwednesday van:north |3\ni1 van:a päivä\nvan");
    let text = "| i2 is wednesday\n| i3 is päivä\n| van:b is van:north\ni2 i1 i3 | van\ni2 van:b |3\ni1 van:a i3\n";
    assert_eq!(for_knuth(&problem, &Subproblem::new()).unwrap(), text);
    let colourful = parse(&String::from_iter(
        (0..=93).map(|it| if it == 0 { "a | x\n".into() } else { format!("a x:c{it}\n") }),
    ));
    assert!(
        for_knuth(&colourful, &Subproblem::new()).unwrap_err().to_string().contains("92 colours")
    );
}

#[test]
fn an_option_is_spelt_as_it_was_written() {
    let problem = parse("a b\n  b\ta |1 |+2\n");
    assert_eq!(problem.spell(OptionId::new(0)).to_string(), "b a |1 |+2");
}

#[test]
fn a_name_that_is_the_end_of_a_dos_file_reads_back() {
    for text in ["\x1a\t\n\x1a\t\n", "a \x1a\na\n \x1a\n"] {
        let again = parse(&written(&parse(text), &Subproblem::new()));
        assert_eq!(Solver::new(&again).count().to_string(), "1");
    }
    assert!(Builder::<()>::new().primary("a\0").is_err());
}

#[test]
fn angle_brackets_are_names_where_an_option_has_them() {
    assert_eq!(Solver::new(&parse("< > =\n< =\n>\n> <\n=")).count().to_string(), "2");
    let unused = parse(&written(&parse("1|< >\n>"), &Subproblem::new()));
    assert_eq!((unused.item_count(), unused.option_count()), (2, 1));
}

#[test]
fn awkward_problems_read_back() {
    let mut builder = Builder::new();
    let items = ["//", "given3", "\u{feff}x"].map(|name| builder.primary(name).unwrap());
    for option in [&items[..], &items[..1], &items[1..2], &items[2..], &[]] {
        builder.option((), option.iter().copied()).unwrap();
    }
    let problem = builder.build();
    let whole = parse(&written(&problem, &Subproblem::new()));
    assert_eq!((whole.option_count(), Solver::new(&whole).count().to_string()), (5, "2".into()));
    let forced = parse(&written(&problem, &Subproblem::new().force([OptionId::new(2)])));
    assert_eq!(Solver::new(&forced).count().to_string(), "1");
    let empty = parse(&written(&Builder::new().build(), &Subproblem::new()));
    assert_eq!(Solver::new(&empty).count().to_string(), "1");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn an_exported_subproblem_has_the_same_count(seed: u64) {
        let spec = Spec::tiny(seed, Features::ALL);
        let exported = parse(&written(&spec.problem(), &spec.subproblem()));
        prop_assert_eq!(Solver::new(&exported).count().to_string(), oracle::by_subsets(&spec).len().to_string());
    }

    #[test]
    fn a_barred_item_rules_out_its_options_everywhere(seed: u64, item: prop::sample::Index) {
        let mut spec = Spec::tiny(seed, Features::ALL);
        *item.get_mut(&mut spec.bounds) = (0, 0);
        let (count, folder) = (oracle::by_subsets(&spec).len(), tempfile::tempdir().unwrap());
        let (problem, subproblem) = (spec.problem(), spec.subproblem());
        for settings in random_policies(seed).into_iter().chain(memos(seed)) {
            prop_assert_eq!(spec.solver(settings).count().to_string(), count.to_string());
        }
        let _ = spec.solver(Settings::new()).certified_count(folder.path()).unwrap();
        let checked = problem.verify(&subproblem, folder.path(), &Settings::new(), |_| Ok(())).unwrap();
        prop_assert_eq!(checked.0, Verification::Exactly(count as u64));
        for text in [written(&problem, &subproblem), for_knuth(&problem, &subproblem).unwrap()] {
            prop_assert_eq!(Solver::new(&parse(&text)).count().to_string(), count.to_string());
        }
    }

    #[test]
    fn any_text_is_refused_with_a_cause_or_reads_back(text in "[ab12:|/ \t\n\r-]{0,24}") {
        match read_dlx(text.as_bytes()) {
            Ok(problem) => {
                let again = parse(&written(&problem, &Subproblem::new()));
                prop_assert_eq!(Solver::new(&again).count(), Solver::new(&problem).count());
            }
            Err(error) => prop_assert!(error.line().is_some() || error.cause().contains("no item line")),
        }
    }
}
