//! Each likely mistake is found, and a sound problem has none.

use quadrille_models::engine::{Problem, formats};
use quadrille_models::queens::Queens;
use quadrille_models::{Mistake, Model, lint};

fn parse(text: &str) -> Problem {
    formats::read_dlx(text.as_bytes()).unwrap()
}

#[test]
fn each_mistake_is_found_and_named() {
    let cases = [
        ("a b\na b\nb a", Mistake::EqualOptions, "option 2 (`b a`) equals option 1"),
        ("a\na |1\na |2", Mistake::EqualOptions, "but for its cost"),
        ("a b\na", Mistake::UnusedItem, "`b` is in no option, so there is no solution"),
        ("a | x\na", Mistake::UnusedItem, "`x` is in no option"),
        ("a | x\na x\nx", Mistake::NoPrimaryItem, "option 2 (`x`)"),
        ("3|a b\na\na b", Mistake::UnmetBounds, "`a` must be covered 3 times"),
        ("a b | x\na x:red\nb x:red", Mistake::NeedlessColour, "`red`"),
    ];
    for (text, mistake, message) in cases {
        let [finding] = &lint(&parse(text))[..] else { panic!("not one finding in {text}") };
        assert_eq!(finding.mistake(), mistake);
        assert!(finding.to_string().contains(message), "{finding}");
    }
}

#[test]
fn sound_problems_have_no_findings() {
    let coloured = parse("a b | x\na x:red\na x:blue\nb x:red\nb x");
    for problem in [
        coloured,
        parse("1:2|a 2|b 0:2|c\na b\na c\nb c"),
        Queens::new(5).unwrap().encode().unwrap().with_values(drop),
    ] {
        assert_eq!(lint(&problem), []);
    }
}
