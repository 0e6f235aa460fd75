//! The variables that a MiniZinc model declares at its top level, which are its visible ones.
//!
//! Flattening drops a variable that has no constraint, renames those that are equal, and turns sets and
//! optional values into Booleans. So the model is flattened with one more constraint for each name,
//! which hands over all of that name's flat variables.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Deserialize;

use super::reader::{Reader, Value};
use crate::modelling::flat::FlatModel;
use crate::modelling::output::{Axis, Element, Labels, Output};

/// A type as `--model-types-only` gives it. That does not tell variables from parameters.
#[derive(Debug, Deserialize)]
struct Type {
    #[serde(rename = "type")]
    base: String,
    #[serde(default)]
    set: bool,
    #[serde(default)]
    optional: bool,
    /// The type of each index.
    #[serde(default)]
    dims: Vec<String>,
    enum_type: Option<String>,
}

#[derive(Debug)]
pub(super) struct Declared {
    types: IndexMap<String, Type>,
    /// What the extra constraints have handed over so far: each enum's names, and each variable's
    /// ranges and elements after its place.
    labels: HashMap<String, Arc<[String]>>,
    found: Vec<(usize, Vec<i64>, Vec<Element>)>,
}

impl Declared {
    /// Reads the output of `--model-types-only`.
    pub(super) fn new(json: &[u8]) -> Result<Self, serde_json::Error> {
        let mut all: serde_json::Value = serde_json::from_slice(json)?;
        let mut types = IndexMap::new();
        for (name, own) in all["var_types"]["vars"].take().as_object().into_iter().flatten() {
            types.insert(name.clone(), Type::deserialize(own)?);
        }
        types.retain(|_, it: &mut Type| !["string", "ann"].contains(&&*it.base));
        Ok(Self { types, labels: HashMap::default(), found: Vec::new() })
    }

    /// The extra constraints. Their predicates are in the library.
    pub(super) fn constraints(&self) -> String {
        let (mut text, mut enums) = (String::new(), BTreeSet::new());
        for (place, (name, own)) in self.types.iter().enumerate() {
            if !["int", "bool"].contains(&&*own.base) {
                // A float, a tuple or a record can be a parameter, but not a visible variable.
                let _ = writeln!(
                    text,
                    "constraint if not is_fixed('{name}') then quadrille_unsupported({place}) endif;"
                );
                continue;
            }
            let range = |axis| match own.dims.len() {
                1 => format!("quadrille_ends(index_set('{name}'))"),
                axes => format!("quadrille_ends(index_set_{axis}of{axes}('{name}'))"),
            };
            let ranges = String::from_iter((1..=own.dims.len()).map(|axis| range(axis) + " ++ "));
            let all = if own.dims.is_empty() {
                format!("['{name}']")
            } else {
                format!("array1d('{name}')")
            };
            let kind = match own {
                Type { set: true, base, .. } if base == "bool" => continue,
                Type { set: true, .. } => "sets",
                Type { optional: true, .. } => "optionals",
                _ => "values",
            };
            // Only the type is asked about. MiniZinc 2.6 can crash if a condition has a variable in it.
            let none = format!("[quadrille_e | quadrille_i in 1..0, quadrille_e in {all}]");
            let _ = writeln!(
                text,
                "constraint if quadrille_is_variable({none}) then quadrille_{kind}({place}, {ranges}[], {all}) endif;"
            );
            enums.extend(
                own.dims
                    .iter()
                    .chain(&own.enum_type)
                    .filter_map(|it| self.types.get_full(it))
                    .map(|it| (it.0, it.1)),
            );
        }
        for (place, name) in enums {
            let _ = writeln!(
                text,
                "constraint quadrille_enum({place}, [show(quadrille_e) | quadrille_e in '{name}']);"
            );
        }
        text
    }

    fn labels(&self, name: Option<&String>) -> Labels {
        name.and_then(|it| self.labels.get(it)).cloned().map_or(Labels::Numbers, Labels::Names)
    }
}

impl Reader<'_> {
    /// Reads a constraint if it is one of the extra ones.
    pub(super) fn read_declared(
        &mut self,
        name: &str,
        arguments: &[Value],
    ) -> Option<Result<(), String>> {
        let (declared, place) =
            (self.declared.as_mut()?, usize::try_from(arguments.first()?.int().ok()?).ok()?);
        let (own_name, own) = declared.types.get_index(place)?;
        match (name, arguments) {
            ("quadrille_unsupported", _) => Some(Err(format!(
                "`{own_name}` is a {}, and only integers and Booleans can be counted",
                own.base
            ))),
            ("quadrille_enum", [_, Value::List(names)]) => {
                let text = |it: &Value| {
                    if let Value::Text(text) = it { Some(text.to_string()) } else { None }
                };
                declared.labels.insert(own_name.clone(), names.iter().filter_map(text).collect());
                Some(Ok(()))
            }
            ("quadrille_output", [_, ranges, members, integers, booleans]) => {
                Some(self.read_elements(place, ranges, members, [integers, booleans]))
            }
            _ => None,
        }
    }

    fn read_elements(
        &mut self,
        place: usize,
        ranges: &Value,
        members: &Value,
        [integers, booleans]: [&Value; 2],
    ) -> Result<(), String> {
        let (integers, booleans) = (self.variables(integers)?, self.variables(booleans)?);
        let Some(declared) = &mut self.declared else { return Ok(()) };
        let mut flags = booleans.iter().copied();
        let elements = match &declared.types[place] {
            Type { set: true, .. } => {
                let set =
                    |it: &Value| Ok(Element::Set(it.set()?.values().zip(&mut flags).collect()));
                members.list()?.iter().map(set).collect::<Result<_, String>>()?
            }
            Type { optional: true, .. } => flags
                .zip(integers)
                .map(|(occurs, value)| Element::Optional { occurs, value })
                .collect(),
            _ => flags.chain(integers).map(Element::Value).collect(),
        };
        declared.found.push((place, ranges.ints()?, elements));
        Ok(())
    }

    /// The model, with the declared variables made visible.
    pub(super) fn finish(mut self) -> FlatModel {
        let Some(mut declared) = self.declared else { return self.model };
        declared.found.sort_by_key(|it| it.0);
        for (place, ranges, elements) in std::mem::take(&mut declared.found) {
            let Some((name, own)) = declared.types.get_index(place) else { continue };
            let axis = |(ends, kind): (&[i64], _)| {
                Axis::new(ends[0], ends[1], declared.labels(Some(kind)))
            };
            let axes = ranges.chunks_exact(2).zip(&own.dims).map(axis).collect();
            let labels = if own.base == "bool" {
                Labels::Booleans
            } else {
                declared.labels(own.enum_type.as_ref())
            };
            let output = Output::from_one(name, axes, elements, labels);
            self.model.show(output.expect("an array has an element for each index"));
        }
        self.model
    }
}
