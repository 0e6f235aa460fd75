//! Which lines and fields are rules or other programs' puzzles, and so are not for the reader of grids.

use super::foreign::Foreign;
use crate::reading::Claims;
use crate::sudoku::rules::syntax;

pub(super) const CLAIMS: Claims = Claims { line, value, field };

fn line(text: &str) -> bool {
    Foreign::of(text).is_some() || is_rule(text)
}

fn is_rule(text: &str) -> bool {
    let start = text.trim_start();
    let is_json = start.starts_with(['{', '[']) && !start.starts_with("[*]");
    !is_json && syntax::is_rule(text)
}

/// A rule's bare name is often a title, a category or the symmetry of the givens.
fn value(key: &str, text: &str) -> bool {
    let is_bare = || syntax::words(text).nth(2).is_none();
    Foreign::of(text).is_some() || (key == "entry" || !is_bare()) && is_rule(text)
}

/// Rules that are not rule lines become lines that cannot be read, so their puzzle is refused.
fn field(key: &str, value: Option<&str>) -> Vec<String> {
    match value {
        Some("true") if syntax::is_rule(key) => vec![key.into()],
        Some(text) if syntax::is_label(key) => {
            let rules = text.lines().filter(|it| is_rule(it));
            rules.map(String::from).collect()
        }
        None if syntax::is_label(key) || syntax::is_plural(key) => vec![format!("{key} […]")],
        _ => Vec::new(),
    }
}
