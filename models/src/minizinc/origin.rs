//! Where in a MiniZinc model a flat variable or constraint comes from.
//!
//! `--keep-paths` gives each a path: steps of the form `file|line|column|line|column|kind|...;` from
//! an item of the model down to it. A step into a loop has `name=value` as its kind.

use super::syntax::Term;

pub(super) struct Origin<'t> {
    /// The name that the model gives to the constraint.
    name: Option<&'t str>,
    path: &'t str,
}

struct Step<'t> {
    file: &'t str,
    lines: (u32, u32),
    kind: &'t str,
}

impl<'t> Origin<'t> {
    pub(super) fn of(annotations: &'t [Term<'_>]) -> Self {
        let text = |wanted: &str| {
            annotations.iter().find_map(|it| match it {
                Term::Call(name, own)
                    if *name == wanted
                        && let [Term::Text(text)] = &own[..] =>
                {
                    Some(&text[..])
                }
                _ => None,
            })
        };
        Self { name: text("mzn_constraint_name"), path: text("mzn_path").unwrap_or_default() }
    }

    /// Such as `the constraint at queens.mzn:4 (i=2, j=5)`.
    pub(super) fn constraint(&self) -> Option<String> {
        match self.name {
            Some(name) => Some(format!("the constraint \"{name}\"{}", self.loops())),
            None => self.place().map(|place| format!("the constraint at {place}")),
        }
    }

    /// A variable's name, if it is declared at the top level.
    pub(super) fn declared_name(&self) -> Option<&'t str> {
        self.steps().next()?.kind.strip_prefix("id|")
    }

    /// The innermost line within the model's item, with the values of the loops around it.
    pub(super) fn place(&self) -> Option<String> {
        let Step { file, lines: (first, last), .. } = self.steps().next()?;
        let within = self.steps().filter(|it| (first..=last).contains(&it.lines.0));
        let name = file.rsplit(['/', '\\']).next().filter(|it| !it.is_empty())?;
        Some(format!("{name}:{}{}", within.last().map_or(first, |it| it.lines.0), self.loops()))
    }

    fn loops(&self) -> String {
        let is_loop = |kind: &&str| kind.contains('=') && !kind.contains('|');
        match Vec::from_iter(self.steps().map(|it| it.kind).filter(is_loop)).join(", ") {
            values if values.is_empty() => values,
            values => format!(" ({values})"),
        }
    }

    /// The steps up to the first that is in another file.
    fn steps(&self) -> impl Iterator<Item = Step<'t>> {
        let step = |text: &'t str| {
            let mut fields = text.splitn(6, '|');
            let (file, first, last) = (fields.next()?, fields.next()?, fields.nth(1)?);
            Some(Step {
                file,
                lines: (first.parse().ok()?, last.parse().ok()?),
                kind: fields.nth(1)?,
            })
        };
        let own = self.path.split('|').next();
        self.path.split(';').map_while(step).take_while(move |it| Some(it.file) == own)
    }
}
