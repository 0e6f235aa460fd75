//! Reading FlatZinc: its names, and its items in turn.

use std::io::Read;
use std::rc::Rc;

use foldhash::HashMap;
use quadrille_engine::Goal;
use quadrille_engine::text::{Line, Lines, ReadError, offset};

use super::declarations::Declared;
use super::origin::Origin;
use super::syntax::{Declaration, Fault, Item, Parser, Term};
use crate::modelling::ConstraintModel;
use crate::modelling::domain::Domain;
use crate::modelling::flat::{FlatModel, Var};
use crate::modelling::output::{Axis, Element, Labels, Output};

/// The most bytes of FlatZinc that are read.
const MAX_BYTES: usize = 2 << 30;

/// What a name or a term stands for.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Int(i64),
    Variable(Var),
    Set(Domain),
    List(Rc<[Value]>),
    Float,
    Text(Rc<str>),
}

#[derive(Default)]
pub(super) struct Reader<'a> {
    pub(super) model: FlatModel,
    names: HashMap<&'a str, Value>,
    rules: HashMap<String, usize>,
    /// Present if the text comes from a model whose declarations are known. They say what is visible.
    pub(super) declared: Option<Declared>,
}

/// Reads a model in FlatZinc. The variables that are marked for output are the visible ones.
pub fn read_flatzinc(input: impl Read) -> Result<ConstraintModel, ReadError> {
    let text = read_text(input)?;
    Reader::default().read(&text).map_err(|(part, cause)| {
        let at = offset(&text, part).min(text.trim_end().len());
        let start = text[..at].rfind('\n').map_or(0, |it| it + 1);
        let own = text[start..].lines().next().unwrap_or_default();
        let line = Line::new(1 + text[..start].matches('\n').count(), own);
        line.error(line.text().get(at - start..at - start + part.len()).unwrap_or_default(), cause)
    })
}

pub(super) fn read_text(input: impl Read) -> Result<String, ReadError> {
    Lines::new(input).try_fold(String::new(), |text, line| match text + line?.text() + "\n" {
        text if text.len() <= MAX_BYTES => Ok(text),
        _ => Err(ReadError::new("the FlatZinc is longer than 2 GB, which is the limit")),
    })
}

impl<'a> Reader<'a> {
    pub(super) fn of_model(declared: Declared) -> Self {
        Self { declared: Some(declared), ..Self::default() }
    }

    pub(super) fn read(mut self, text: &'a str) -> Result<ConstraintModel, Fault<'a>> {
        let (mut parser, mut line, mut counted) = (Parser(text), 1, 0);
        while let Some(item) = parser.item()? {
            match item {
                Item::Declaration(it) => self.declare(&it).map_err(|cause| (it.name, cause))?,
                Item::Constraint { name, arguments, annotations } => {
                    line += text[counted..offset(text, name)].matches('\n').count();
                    counted = offset(text, name);
                    let origin =
                        Origin::of(&annotations).constraint().unwrap_or_else(|| {
                            match self.declared {
                                Some(_) => "what MiniZinc made of the model".into(),
                                None => format!("`{name}` on line {line}"),
                            }
                        });
                    self.constrain(name, &arguments, &annotations, &origin).map_err(|cause| {
                        (
                            name,
                            if self.declared.is_some() {
                                format!("{origin}: {cause}")
                            } else {
                                cause
                            },
                        )
                    })?
                }
                Item::Solve(word, objective) => {
                    self.set_objective(word, objective).map_err(|cause| (word, cause))?;
                    return match parser.item()? {
                        None => Ok(ConstraintModel::of_flat(self.finish())),
                        Some(_) => Err((word, "the `solve` item must be the last".into())),
                    };
                }
            }
        }
        Err((parser.0, "the text ends without a `solve` item; it may have been cut short".into()))
    }

    fn set_objective(&mut self, word: &str, objective: Option<Term<'a>>) -> Result<(), String> {
        let goal = match word {
            "satisfy" | "minimize" => Goal::Least,
            "maximize" => Goal::Greatest,
            _ => {
                return Err(format!(
                    "`satisfy`, `minimize` or `maximize` must come here, not `{word}`"
                ));
            }
        };
        if let Some(objective) = objective {
            self.model.objective = Some((goal, self.variable(&self.value(&objective)?)?));
        }
        Ok(())
    }

    /// The place of a rule with some name.
    pub(super) fn rule(&mut self, name: &str) -> usize {
        if !self.rules.contains_key(name) {
            self.rules.insert(name.into(), self.model.rules.len());
            self.model.rules.push(name.into());
        }
        self.rules[name]
    }

    fn declare(&mut self, declaration: &Declaration<'a>) -> Result<(), String> {
        let Declaration { name, indices, is_variable, is_set, kind, annotations, value } =
            declaration;
        let is_introduced =
            annotations.iter().any(|it| matches!(it, Term::Name("var_is_introduced")));
        let origin = Origin::of(annotations);
        let own_name = origin.declared_name().or((!is_introduced).then_some(*name));
        let described = || match (own_name, origin.place()) {
            (None, Some(place)) => format!("a variable at {place}"),
            _ => format!("`{}`", own_name.unwrap_or(name)),
        };
        let domain = match (kind, self.value(kind)) {
            _ if !is_variable => Domain::all(),
            _ if *is_set => {
                return Err(format!(
                    "{} is a set variable; flatten with Quadrille's library, or name the `.mzn` file",
                    described()
                ));
            }
            (Term::Name("int"), _) => Domain::all(),
            (Term::Name("bool"), _) => Domain::range(0, 1),
            (Term::Name("float") | Term::Float, _) => {
                return Err(format!(
                    "{} is a float, and only integers and Booleans can be counted",
                    described()
                ));
            }
            (_, Ok(Value::Set(domain))) => domain,
            _ => return Err(format!("`{name}` has no type that FlatZinc knows")),
        };
        let value = match (value, indices) {
            (None, None) if *is_variable => {
                let variable = self.model.variable(domain, own_name.map(Into::into));
                self.model.variables[variable].place = origin.place().map(Into::into);
                Value::Variable(variable)
            }
            (None, _) => return Err(format!("`{name}` needs a value")),
            (Some(value), _) => {
                let value = self.value(value)?;
                let elements =
                    if indices.is_some() { value.list()? } else { std::slice::from_ref(&value) };
                if indices.as_ref().is_some_and(
                    |it| !matches!(it, Term::Range(1, last) if *last == elements.len() as i64),
                ) {
                    return Err(format!(
                        "`{name}` has {0} elements, so its indices must be 1..{0}",
                        elements.len()
                    ));
                }
                for element in elements.iter().filter(|_| domain != Domain::all()) {
                    self.narrow(element, &domain, name)?;
                }
                value
            }
        };
        if self.declared.is_none() {
            self.mark_output(declaration, &value)?;
        }
        self.names
            .insert(name, value)
            .map_or(Ok(()), |_| Err(format!("`{name}` is declared twice")))
    }

    /// Keeps a value within the domain of another name for it.
    fn narrow(&mut self, value: &Value, domain: &Domain, name: &str) -> Result<(), String> {
        let variable = self.variable(value)?;
        let own = &mut self.model.variables[variable].domain;
        match own.value() {
            Some(fixed) if domain.contains(fixed) => {}
            Some(_) => _ = self.model.variable(Domain::default(), Some(name.into())),
            None => *own = own.intersection(domain),
        }
        Ok(())
    }

    fn mark_output(
        &mut self,
        Declaration { name, kind, annotations, .. }: &Declaration<'a>,
        value: &Value,
    ) -> Result<(), String> {
        let axis = |range: &Term<'_>| match *range {
            Term::Range(first, last) => Some(Axis::new(first, last, Labels::Numbers)),
            Term::Set(ref set) if set.is_empty() => Some(Axis::new(1, 0, Labels::Numbers)),
            _ => None,
        };
        for annotation in annotations {
            let (axes, elements) = match annotation {
                Term::Name("output_var") => (Some(Vec::new()), std::slice::from_ref(value)),
                Term::Call("output_array", shape) if let [Term::List(ranges)] = &shape[..] => {
                    (ranges.iter().map(axis).collect(), value.list()?)
                }
                _ => continue,
            };
            let elements = elements.iter().map(|it| self.variable(it).map(Element::Value));
            let labels =
                if matches!(kind, Term::Name("bool")) { Labels::Booleans } else { Labels::Numbers };
            let elements = elements.collect::<Result<_, _>>()?;
            let output = axes.and_then(|axes| Output::from_one(name, axes, elements, labels));
            self.model.show(output.ok_or(format!("the output's ranges do not fit `{name}`"))?);
        }
        Ok(())
    }

    pub(super) fn value(&self, term: &Term<'_>) -> Result<Value, String> {
        Ok(match term {
            Term::Int(number) => Value::Int(*number),
            Term::Float => Value::Float,
            Term::Set(set) => Value::Set(set.clone()),
            Term::Range(least, most) => Value::Set(Domain::range(*least, *most)),
            Term::Name(name) => {
                self.names.get(name).cloned().ok_or_else(|| format!("`{name}` is not declared"))?
            }
            Term::List(terms) => {
                Value::List(terms.iter().map(|it| self.value(it)).collect::<Result<_, _>>()?)
            }
            Term::Text(text) => Value::Text(text.as_str().into()),
            Term::Call(name, _) => {
                return Err(format!("`{name}` is called within an argument, which is not flat"));
            }
        })
    }

    pub(super) fn variable(&mut self, value: &Value) -> Result<Var, String> {
        match *value {
            Value::Variable(variable) => Ok(variable),
            _ => value.int().map(|number| self.model.constant(number)),
        }
    }

    pub(super) fn variables(&mut self, list: &Value) -> Result<Vec<Var>, String> {
        list.list()?.iter().map(|it| self.variable(it)).collect()
    }
}

impl Value {
    pub(super) fn int(&self) -> Result<i64, String> {
        if let Self::Int(number) = self { Ok(*number) } else { Err(self.misplaced("an integer")) }
    }

    pub(super) fn set(&self) -> Result<Domain, String> {
        if let Self::Set(set) = self { Ok(set.clone()) } else { Err(self.misplaced("a fixed set")) }
    }

    pub(super) fn list(&self) -> Result<&[Value], String> {
        if let Self::List(values) = self { Ok(values) } else { Err(self.misplaced("an array")) }
    }

    pub(super) fn ints(&self) -> Result<Vec<i64>, String> {
        self.list()?.iter().map(Self::int).collect()
    }

    fn misplaced(&self, wanted: &str) -> String {
        let own = match self {
            Self::Int(_) => "an integer",
            Self::Variable(_) => "a variable",
            Self::Set(_) => "a set",
            Self::List(_) => "an array",
            Self::Float => "a float",
            Self::Text(_) => "a string",
        };
        format!("{own} stands where {wanted} must")
    }
}
