//! The grammar of FlatZinc.
//!
//! The crates that read it will not do: `flatzinc` takes one statement at a time and gives no places,
//! and `flatzinc-serde` drops the domains of an array's elements and the shape of its output.

use crate::modelling::domain::Domain;

/// Only annotations nest.
const MAX_DEPTH: usize = 100;

/// A fault, after the part of the text that has it.
pub(super) type Fault<'a> = (&'a str, String);

#[derive(Clone, Debug)]
pub(super) enum Term<'a> {
    /// `true` and `false` too.
    Int(i64),
    /// A number with a fraction, or a set of those.
    Float,
    Set(Domain),
    /// A range, which keeps its ends even if it is empty.
    Range(i64, i64),
    Text(String),
    Name(&'a str),
    List(Vec<Term<'a>>),
    Call(&'a str, Vec<Term<'a>>),
}

#[derive(Debug)]
pub(super) enum Item<'a> {
    Declaration(Declaration<'a>),
    Constraint {
        name: &'a str,
        arguments: Vec<Term<'a>>,
        annotations: Vec<Term<'a>>,
    },
    /// With `minimize`, `maximize` or `satisfy`.
    Solve(&'a str, Option<Term<'a>>),
}

#[derive(Debug)]
pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    /// The index set, if it is an array.
    pub(super) indices: Option<Term<'a>>,
    pub(super) is_variable: bool,
    pub(super) is_set: bool,
    /// A domain, or the name of a type.
    pub(super) kind: Term<'a>,
    pub(super) annotations: Vec<Term<'a>>,
    pub(super) value: Option<Term<'a>>,
}

/// The text that is left.
pub(super) struct Parser<'a>(pub(super) &'a str);

impl<'a> Parser<'a> {
    /// The next item, unless the text has ended. Declarations of predicates are passed over.
    pub(super) fn item(&mut self) -> Result<Option<Item<'a>>, Fault<'a>> {
        while self.eat("predicate") {
            while !self.eat(";") {
                self.token()?;
            }
        }
        let item = if self.peek().is_empty() {
            return Ok(None);
        } else if self.eat("constraint") {
            let name = self.name()?;
            self.expect("(")?;
            Item::Constraint {
                name,
                arguments: self.terms(")", 0)?,
                annotations: self.annotations()?,
            }
        } else if self.eat("solve") {
            self.annotations()?;
            let word = self.name()?;
            Item::Solve(word, if word == "satisfy" { None } else { Some(self.term(0)?) })
        } else {
            Item::Declaration(self.declaration()?)
        };
        self.expect(";").map(|()| Some(item))
    }

    fn declaration(&mut self) -> Result<Declaration<'a>, Fault<'a>> {
        let mut indices = None;
        if self.eat("array") {
            self.expect("[")?;
            indices = Some(self.term(0)?);
            ["]", "of"].into_iter().try_for_each(|it| self.expect(it))?;
        }
        let (is_variable, is_set) = (self.eat("var"), self.eat("set") && self.eat("of"));
        let kind = self.term(0)?;
        self.expect(":")?;
        let (name, annotations) = (self.name()?, self.annotations()?);
        let value = self.eat("=").then(|| self.term(0)).transpose()?;
        Ok(Declaration { name, indices, is_variable, is_set, kind, annotations, value })
    }

    fn annotations(&mut self) -> Result<Vec<Term<'a>>, Fault<'a>> {
        std::iter::from_fn(|| self.eat("::").then(|| self.term(0))).collect()
    }

    /// Terms between commas, up to a closing bracket.
    fn terms(&mut self, end: &str, depth: usize) -> Result<Vec<Term<'a>>, Fault<'a>> {
        let mut terms = Vec::new();
        while !self.eat(end) {
            terms.push(self.term(depth + 1)?);
            if self.peek() != end {
                self.expect(",")?;
            }
        }
        Ok(terms)
    }

    fn term(&mut self, depth: usize) -> Result<Term<'a>, Fault<'a>> {
        let token = self.token()?;
        Ok(match token {
            _ if depth > MAX_DEPTH => {
                return Err((
                    token,
                    format!("this is nested more than {MAX_DEPTH} deep, the limit"),
                ));
            }
            "true" | "false" => Term::Int((token == "true").into()),
            "[" => Term::List(self.terms("]", depth)?),
            "{" => {
                let number = |it| if let Term::Int(number) = it { Some(number) } else { None };
                let members: Option<Vec<_>> =
                    self.terms("}", depth)?.into_iter().map(number).collect();
                members.map_or(Term::Float, |it| Term::Set(Domain::of_values(it)))
            }
            _ if token.len() > 1 && token.starts_with('"') => Term::Text(
                serde_json::from_str(token).unwrap_or_else(|_| token.trim_matches('"').into()),
            ),
            _ if is_name(token) && self.eat("(") => Term::Call(token, self.terms(")", depth)?),
            _ if is_name(token) => Term::Name(token),
            _ if self.eat("..") => match (number(token)?, number(self.token()?)?) {
                (Some(least), Some(most)) => Term::Range(least, most),
                _ => Term::Float,
            },
            _ => number(token)?.map_or(Term::Float, Term::Int),
        })
    }

    fn name(&mut self) -> Result<&'a str, Fault<'a>> {
        let token = self.token()?;
        if is_name(token) {
            Ok(token)
        } else {
            Err((token, format!("a name must come here, not `{token}`")))
        }
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Fault<'a>> {
        match self.token()? {
            token if token == wanted => Ok(()),
            token => Err((token, format!("FlatZinc needs `{wanted}` here, not `{token}`"))),
        }
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let is_next = self.peek() == wanted;
        self.0 = &self.0[if is_next { wanted.len() } else { 0 }..];
        is_next
    }

    fn token(&mut self) -> Result<&'a str, Fault<'a>> {
        let (before, token) = (self.0, self.peek());
        self.0 = &self.0[token.len()..];
        if token.is_empty() {
            Err((&before[..0], "the text ends within an item".into()))
        } else {
            Ok(token)
        }
    }

    /// The next token, after any white space and comments. It is empty at the end.
    fn peek(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        while self.0.starts_with('%') {
            self.0 = self.0[self.0.find('\n').unwrap_or(self.0.len())..].trim_start();
        }
        let bytes = self.0.as_bytes();
        let goes_on = |at: usize| match bytes[at] {
            b'.' => {
                bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
                    && bytes[at - 1] != b'.'
                    && !is_name(self.0)
            }
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !is_name(self.0),
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        let length = match bytes {
            [b':', b':', ..] | [b'.', b'.', ..] => 2,
            [b'"', rest @ ..] => {
                let mut is_escaped = false;
                let ends = |&byte: &u8| {
                    let was_escaped = is_escaped;
                    is_escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                };
                rest.iter().take_while(|&&it| it != b'\n').position(ends).map_or(1, |it| it + 2)
            }
            [first, ..] if first.is_ascii_alphanumeric() || b"_-+".contains(first) => {
                (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
            }
            _ => self.0.chars().next().map_or(0, char::len_utf8),
        };
        &self.0[..length]
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
}

/// An integer, or none for a float.
fn number(token: &str) -> Result<Option<i64>, Fault<'_>> {
    let integer = match token.trim_start_matches(['-', '+']).get(..2) {
        Some("0x") => i64::from_str_radix(&token.replacen("0x", "", 1), 16),
        Some("0o") => i64::from_str_radix(&token.replacen("0o", "", 1), 8),
        _ => token.parse(),
    };
    match integer {
        Ok(number) => Ok(Some(number)),
        Err(_)
            if !token.contains(['.', 'e', 'E'])
                && token.parse::<f64>().is_ok_and(f64::is_finite) =>
        {
            Err((token, format!("`{token}` overflows 64 bits")))
        }
        Err(_) if token.parse::<f64>().is_ok() => Ok(None),
        Err(_) => Err((token, format!("a value must come here, not `{token}`"))),
    }
}
