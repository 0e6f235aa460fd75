//! Random expressions, each with a plain function that gives its value and owes nothing to the kit.

use std::collections::BTreeSet;
use std::rc::Rc;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::modelling::*;

/// None where a division or an element is undefined.
pub type Function = Rc<dyn Fn(&[i64]) -> Option<i64>>;
pub type Int = (IntExpr, Function);
pub type Bool = (BoolExpr, Function);

pub struct Source {
    pub rng: ChaCha8Rng,
    /// The variables, which the functions know by their places.
    pub ints: Vec<(IntVar, usize)>,
    pub bools: Vec<(BoolVar, usize)>,
    /// Expressions that have been made, to be used again.
    pub earlier: Vec<Int>,
}

fn of<E>(parts: &[(E, Function)], f: impl Fn(&[i64]) -> Option<i64> + 'static) -> Function {
    let parts = Vec::from_iter(parts.iter().map(|it| it.1.clone()));
    Rc::new(move |values| f(&parts.iter().map(|it| it(values)).collect::<Option<Vec<_>>>()?))
}

fn test<E>(parts: &[(E, Function)], f: impl Fn(&[i64]) -> bool + 'static) -> Function {
    of(parts, move |values| Some(f(values).into()))
}

fn each<E: Clone>(parts: &[(E, Function)]) -> Vec<E> {
    parts.iter().map(|it| it.0.clone()).collect()
}

fn floor(a: i64, b: i64) -> Option<i64> {
    (b != 0).then(|| (a as f64 / b as f64).floor() as i64)
}

/// Whether some things are connected, given which two of them touch.
fn hang_together(chosen: &[i64], touch: impl Fn(usize, usize) -> bool) -> bool {
    let chosen = Vec::from_iter((0..chosen.len()).filter(|&it| chosen[it] == 1));
    let mut reached = BTreeSet::from_iter(chosen.first().copied());
    for _ in &chosen {
        let near = chosen.iter().filter(|&&it| reached.iter().any(|&other| touch(it, other)));
        reached.extend(Vec::from_iter(near.copied()));
    }
    reached.len() == chosen.len()
}

impl Source {
    fn below(&mut self, end: usize) -> usize {
        self.rng.random_range(0..end)
    }

    fn number(&mut self) -> i64 {
        self.rng.random_range(-2..5)
    }

    /// A list of expressions, which is often of different variables.
    fn list(&mut self, lengths: std::ops::Range<usize>, depth: u32) -> Vec<Int> {
        let length = self.rng.random_range(lengths);
        if self.rng.random() && length <= self.ints.len() {
            let variables = Vec::from_iter(self.ints.sample(&mut self.rng, length).copied());
            return variables
                .into_iter()
                .map(|(it, at)| (it.into(), Rc::new(move |v: &[i64]| Some(v[at])) as _))
                .collect();
        }
        (0..length).map(|_| self.int(depth)).collect()
    }

    fn conditions(&mut self, lengths: std::ops::Range<usize>, depth: u32) -> Vec<Bool> {
        (0..self.rng.random_range(lengths)).map(|_| self.condition(depth)).collect()
    }

    pub fn int(&mut self, depth: u32) -> Int {
        if depth == 0 || self.below(3) == 0 {
            let (number, (variable, at)) =
                (self.number(), *self.ints.choose(&mut self.rng).unwrap());
            return match self.below(10) {
                0 => (number.into(), Rc::new(move |_| Some(number))),
                1 if !self.earlier.is_empty() => {
                    self.earlier.choose(&mut self.rng).unwrap().clone()
                }
                2 => (variable + number, Rc::new(move |v| Some(v[at] + number))),
                _ => (variable.into(), Rc::new(move |v| Some(v[at]))),
            };
        }
        let made = self.operation(depth - 1);
        self.earlier.push(made.clone());
        made
    }

    fn operation(&mut self, depth: u32) -> Int {
        let (two, many) = (self.list(2..3, depth), self.list(1..6, depth));
        let (a, b) = (two[0].0.clone(), two[1].0.clone());
        match self.below(if b.as_number() == Some(0) { 13 } else { 17 }) {
            0 => (a + b, of(&two, |v| Some(v[0] + v[1]))),
            1 => (a - b, of(&two, |v| Some(v[0] - v[1]))),
            2 => (a * b, of(&two, |v| Some(v[0] * v[1]))),
            3 => ((-a).abs(), of(&two[..1], |v| Some(v[0].abs()))),
            4 => (min(each(&many)), of(&many, |v| v.iter().copied().min())),
            5 => (max(each(&many)), of(&many, |v| v.iter().copied().max())),
            6 => {
                let all = [&two[..1], &many].concat();
                (
                    element(each(&many), a),
                    of(&all, |v| v[1..].get(usize::try_from(v[0]).ok()?).copied()),
                )
            }
            7 => {
                let all = [&two[..1], &many].concat();
                (
                    count(each(&many), a),
                    of(&all, |v| Some(v[1..].iter().filter(|&&it| it == v[0]).count() as i64)),
                )
            }
            8 => {
                let all = self.conditions(0..7, depth);
                (sum(each(&all)), of(&all, |v| Some(v.iter().sum())))
            }
            9 => {
                let power = |v: &[i64]| match (v[0].clamp(-3, 3), v[1] % 4) {
                    (base, exponent @ 0..) => Some(base.pow(exponent as u32)),
                    (base, exponent) => 1_i64.checked_div(base.pow(-exponent as u32)),
                };
                (max([min([a, 3.into()]), (-3).into()]).pow(b % 4), of(&two, power))
            }
            10..13 => {
                let scale = *[1, 1, 1, 9, 1000].choose(&mut self.rng).unwrap();
                let weights = Vec::from_iter(
                    many.iter().map(|_| self.rng.random_range(-scale - 1..=2 * scale)),
                );
                let weighted =
                    sum(each(&many).into_iter().zip(&weights).map(|(it, &weight)| weight * it));
                (
                    weighted,
                    of(&many, move |v| Some(v.iter().zip(&weights).map(|(a, b)| a * b).sum())),
                )
            }
            13 => (a / b, of(&two, |v| v[0].checked_div(v[1]))),
            14 => (a % b, of(&two, |v| v[0].checked_rem(v[1]))),
            15 => (a.div_floor(b), of(&two, |v| floor(v[0], v[1]))),
            _ => (a.mod_floor(b), of(&two, |v| Some(v[0] - v[1] * floor(v[0], v[1])?))),
        }
    }

    pub fn condition(&mut self, depth: u32) -> Bool {
        match self.below(if depth == 0 { 3 } else { 8 }) {
            0 if let Some(&(variable, at)) = self.bools.choose(&mut self.rng) => {
                (variable.into(), Rc::new(move |v| Some(v[at])))
            }
            0..4 => self.comparison(depth),
            4 | 5 => self.connective(depth - 1),
            _ => self.global(depth - 1),
        }
    }

    fn comparison(&mut self, depth: u32) -> Bool {
        let (two, [x, y, z]) = (self.list(2..3, depth), [(); 3].map(|()| self.number()));
        let (a, b) = (two[0].0.clone(), two[1].0.clone());
        match self.below(9) {
            0 => (a.eq(b), test(&two, |v| v[0] == v[1])),
            1 | 2 => (a.ne(b), test(&two, |v| v[0] != v[1])),
            3 => (a.lt(b), test(&two, |v| v[0] < v[1])),
            4 => (a.le(b), test(&two, |v| v[0] <= v[1])),
            5 => (a.gt(b), test(&two, |v| v[0] > v[1])),
            6 => (a.ge(b), test(&two, |v| v[0] >= v[1])),
            7 => (a.is_in([x, y, z]), test(&two[..1], move |v| [x, y, z].contains(&v[0]))),
            _ => (a.is_within(x..=y + 2), test(&two[..1], move |v| (x..=y + 2).contains(&v[0]))),
        }
    }

    fn connective(&mut self, depth: u32) -> Bool {
        let (two, many) = (self.conditions(2..3, depth), self.conditions(0..7, depth));
        let (a, b) = (two[0].0.clone(), two[1].0.clone());
        match self.below(8) {
            0 => (!a, test(&two[..1], |v| v[0] == 0)),
            1 => (a & b, test(&two, |v| v[0] + v[1] == 2)),
            2 => (a | b, test(&two, |v| v[0] + v[1] > 0)),
            3 => (a ^ b, test(&two, |v| v[0] != v[1])),
            4 => (a.iff(b), test(&two, |v| v[0] == v[1])),
            5 => (a.implies(b), test(&two, |v| v[0] <= v[1])),
            6 => (any(each(&many)), test(&many, |v| v.contains(&1))),
            _ => (all(each(&many)), test(&many, |v| !v.contains(&0))),
        }
    }

    pub fn global(&mut self, depth: u32) -> Bool {
        let (many, few) = (self.list(0..6, depth), self.list(0..4, 0));
        match self.below(9) {
            0 | 1 => (
                all_different(each(&many)),
                test(&many, |v| BTreeSet::from_iter(v).len() == v.len()),
            ),
            2 => {
                let tuple = |_| Vec::from_iter(few.iter().map(|_| self.rng.random_range(-1..4)));
                let tuples = Vec::from_iter((0..4_usize.pow(few.len() as u32)).map(tuple));
                (table(each(&few), &tuples), test(&few, move |v| tuples.contains(&v.to_vec())))
            }
            3 => {
                let salt = self.number();
                let passes =
                    move |v: &[i64]| v.iter().fold(salt, |sum, it| 7 * sum + it * it) % 3 != 1;
                (predicate(each(&few), passes), test(&few, passes))
            }
            4 => {
                let transition =
                    |_| (self.below(3) as i64, self.rng.random_range(-1..4), self.below(3) as i64);
                let transitions = Vec::from_iter((0..14).map(transition));
                let made = automaton(each(&many), 0, [1, 2], transitions.clone());
                let read = move |states: Vec<i64>, value: &i64| {
                    transitions
                        .iter()
                        .filter(|it| states.contains(&it.0) && it.1 == *value)
                        .map(|it| it.2)
                        .collect()
                };
                (made, test(&many, move |v| v.iter().fold(vec![0], &read).iter().any(|&it| it > 0)))
            }
            5 => {
                let (both, cut) = ([&many[..], &few].concat(), many.len());
                // What lies past the shorter list is not looked at, so it must not be undefined.
                let made = lex_le(each(&many), each(&few)) & sum(each(&both)).ge(-1_000_000_000);
                (
                    made,
                    test(&both, move |v| {
                        v[..cut] <= v[cut..] && v.iter().sum::<i64>() >= -1_000_000_000
                    }),
                )
            }
            6 => {
                let is_circuit = |v: &[i64]| {
                    let (mut at, mut seen) = (0, BTreeSet::new());
                    while (0..v.len() as i64).contains(&at) && seen.insert(at) {
                        at = v[at as usize];
                    }
                    v.len() != 1 && at == 0 && seen.len() == v.len()
                };
                (circuit(each(&many)), test(&many, is_circuit))
            }
            7 => {
                let chosen = self.conditions(1..8, 0);
                let edges = Vec::from_iter(
                    (0..8).map(|_| (self.below(chosen.len()), self.below(chosen.len()))),
                );
                let made = connected(each(&chosen), edges.clone());
                (
                    made,
                    test(&chosen, move |v| {
                        hang_together(v, |a, b| edges.contains(&(a, b)) || edges.contains(&(b, a)))
                    }),
                )
            }
            _ => {
                let chosen = self.conditions(0..8, 0);
                let ends = Vec::from_iter(chosen.iter().map(|_| [self.below(6), self.below(6)]));
                let made = connected_edges(
                    each(&chosen).into_iter().zip(&ends).map(|(it, ends)| (it, ends[0], ends[1])),
                );
                (
                    made,
                    test(&chosen, move |v| {
                        hang_together(v, |a, b| ends[a].iter().any(|it| ends[b].contains(it)))
                    }),
                )
            }
        }
    }
}
