//! The variables and arrays that a solution shows, under the user's names.

use std::sync::Arc;

use serde_json::Value;

use super::flat::Var;
use crate::drawing::{Entry, NamedValue};

/// One variable, or an array of them.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub(crate) name: String,
    pub(crate) axes: Vec<Axis>,
    /// The first index that needs no mention.
    pub(crate) usual_first: i64,
    /// The last axis varies fastest.
    pub(crate) elements: Vec<Element>,
    pub(crate) labels: Labels,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) first: i64,
    pub(crate) length: usize,
    pub(crate) labels: Labels,
}

#[derive(Clone, Debug)]
pub(crate) enum Element {
    Value(Var),
    /// A value that may be absent. It is 0 then.
    Optional {
        occurs: Var,
        value: Var,
    },
    /// Each possible member, with whether it is one.
    Set(Vec<(i64, Var)>),
}

/// How values are written.
#[derive(Clone, Debug)]
pub(crate) enum Labels {
    Numbers,
    Booleans,
    /// The names of 1, 2, ...
    Names(Arc<[String]>),
}

impl Labels {
    fn data(&self, value: i64) -> Value {
        let place = usize::try_from(value).ok().and_then(|it| it.checked_sub(1));
        match self {
            Self::Booleans => (value != 0).into(),
            Self::Names(names) if let Some(name) = place.and_then(|it| names.get(it)) => {
                name.as_str().into()
            }
            Self::Numbers | Self::Names(_) => value.into(),
        }
    }

    pub(crate) fn text(&self, value: i64) -> String {
        match self.data(value) {
            Value::String(name) => name,
            other => other.to_string(),
        }
    }
}

impl Axis {
    pub(crate) fn new(first: i64, last: i64, labels: Labels) -> Self {
        let length = if last < first { 0 } else { last.abs_diff(first).saturating_add(1) };
        Self { first, length: length.try_into().unwrap_or(usize::MAX), labels }
    }
}

impl Output {
    /// An output whose indices usually count from 1. None unless the axes fit the elements.
    pub(crate) fn from_one(
        name: &str,
        axes: Vec<Axis>,
        elements: Vec<Element>,
        labels: Labels,
    ) -> Option<Self> {
        let size = axes.iter().fold(1, |size, axis| axis.length.saturating_mul(size));
        (size == elements.len()).then(|| Self {
            name: name.into(),
            axes,
            usual_first: 1,
            elements,
            labels,
        })
    }

    /// Each variable with its name, such as `x[2,3]`, and the way to write its values.
    pub(crate) fn scalars(&self) -> impl Iterator<Item = (Var, String, &Labels)> {
        self.elements.iter().enumerate().flat_map(|(place, element)| {
            let name = self.name_element(place);
            let member = |&(value, variable): &(i64, Var)| {
                (variable, format!("({} in {name})", self.labels.text(value)), &Labels::Booleans)
            };
            match *element {
                Element::Set(ref members) => members.iter().map(member).collect(),
                Element::Value(variable) => vec![(variable, name, &self.labels)],
                Element::Optional { occurs, value } => vec![
                    (occurs, format!("occurs({name})"), &Labels::Booleans),
                    (value, format!("({name} default {})", self.labels.text(0)), &self.labels),
                ],
            }
        })
    }

    fn name_element(&self, mut place: usize) -> String {
        let mut indices = Vec::new();
        for Axis { first, length, labels } in self.axes.iter().rev() {
            indices.insert(0, labels.text(first.saturating_add((place % length) as i64)));
            place /= length;
        }
        match indices.is_empty() {
            true => self.name.clone(),
            false => format!("{}[{}]", self.name, indices.join(",")),
        }
    }

    /// Its value in a solution, with `_` for what is hidden. None if all of it is.
    pub(crate) fn show(&self, value: impl Fn(Var) -> Option<i64>) -> Option<NamedValue> {
        let plain = |it| Entry::new(self.labels.text(it), self.labels.data(it));
        let entry = |element: &Element| match *element {
            Element::Optional { occurs, .. } if value(occurs) == Some(0) => {
                Some(Entry::new("<>".into(), Value::Null))
            }
            Element::Value(it) | Element::Optional { value: it, .. } => value(it).map(plain),
            Element::Set(ref members) => {
                let members = members.iter().filter(|it| value(it.1) == Some(1)).map(|it| it.0);
                let texts = Vec::from_iter(members.clone().map(|it| self.labels.text(it)));
                let data = members.map(|it| self.labels.data(it)).collect();
                Some(Entry::new(format!("{{{}}}", texts.join(",")), data))
            }
        };
        let entries = Vec::from_iter(self.elements.iter().map(entry));
        (entries.is_empty() || entries.iter().any(Option::is_some)).then(|| {
            let hidden = || Entry::new("_".into(), Value::Null);
            let is_usual = |axis: &Axis| axis.first == self.usual_first;
            NamedValue {
                name: self.name.clone(),
                axes: self.axes.iter().map(|axis| (axis.first, axis.length)).collect(),
                has_usual_indices: self.axes.iter().all(is_usual),
                entries: entries.into_iter().map(|it| it.unwrap_or_else(hidden)).collect(),
            }
        })
    }
}
