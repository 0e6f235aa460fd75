//! The problems that are timed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::Outcome;
use crate::process::quadrille;

/// Each instance's name, and the arguments that export it.
const FROM_MODELS: [(&str, &str); 9] = [
    ("pentominoes-6x10", "tiling export --board 6x10 --pieces pentominoes"),
    ("pentominoes-2x3x10", "tiling export --board 2x3x10 --pieces pentominoes"),
    ("dominoes-8x8", "tiling export --board 8x8 --pieces domino --reuse"),
    ("tetrominoes-6x6", "tiling export --board 6x6 --pieces tetrominoes --reuse"),
    ("queens-14", "queens export --size 14"),
    ("derangements-11", "latin export --size 2x11 --first-row-fixed"),
    ("latin-6", "latin export --size 6 --first-row-fixed"),
    ("kings-2x3-three-layers", "kings export --box 2x3 --layers 3"),
    ("survo-semimagic-4x4", "survo export --row-sums 34,34,34,34 --col-sums 34,34,34,34"),
];

pub fn from_models(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let export = |(name, arguments): (&str, &str)| -> Outcome<PathBuf> {
        let path = folder.join(format!("{name}.dlx"));
        match quadrille(arguments.split(' ')).stdout(File::create(&path)?).status()?.success() {
            true => Ok(path),
            false => Err(format!("`{arguments}` failed").into()),
        }
    };
    FROM_MODELS.into_iter().map(export).collect()
}

/// The given files, and the `.dlx` files of the given folders.
pub fn found_in(inputs: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for input in inputs {
        if input.is_file() {
            files.push(input.clone());
            continue;
        }
        let entries =
            fs::read_dir(input).map_err(|error| format!("{}: {error}", input.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "dlx"));
        paths.sort();
        files.extend(paths);
    }
    Ok(files)
}

/// A problem's text, split up without the engine's help.
pub struct Text<'a> {
    /// Each item's bounds as they are written, and its name.
    pub primary: Vec<(&'a str, &'a str)>,
    pub secondary: Vec<&'a str>,
    pub options: Vec<&'a str>,
}

impl<'a> Text<'a> {
    pub fn split(text: &'a str) -> Outcome<Self> {
        let mut lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('|') && !line.starts_with("// "));
        let mut items = lines.next().ok_or("there is no item line")?.split_whitespace();
        let primary = items
            .by_ref()
            .take_while(|&item| item != "|")
            .map(|item| item.split_once('|').unwrap_or(("", item)))
            .collect();
        Ok(Self { primary, secondary: items.collect(), options: lines.collect() })
    }

    pub fn has_costs(&self) -> bool {
        self.options.iter().any(|option| option.contains('|'))
    }

    /// The same problem with new names, and with its items, options and their words shuffled.
    pub fn scrambled(mut self) -> String {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        self.primary.shuffle(rng);
        self.secondary.shuffle(rng);
        self.options.shuffle(rng);
        let names = self.primary.iter().map(|item| item.1).chain(self.secondary.iter().copied());
        let names: HashMap<&str, String> =
            names.enumerate().map(|(number, name)| (name, format!("i{number}"))).collect();
        let rename = |word: &str| {
            let (name, colour) = word.split_at(word.find(':').unwrap_or(word.len()));
            names.get(name).map_or(word.to_owned(), |name| format!("{name}{colour}"))
        };

        let primary = self.primary.iter().map(|&(bounds, name)| {
            format!("{bounds}{}{}", if bounds.is_empty() { "" } else { "|" }, rename(name))
        });
        let items: Vec<String> = primary
            .chain(["|".into()])
            .chain(self.secondary.iter().map(|name| rename(name)))
            .collect();
        let mut lines = vec![items.join(" ")];
        for option in &self.options {
            let mut words: Vec<String> = option.split_whitespace().map(rename).collect();
            words.shuffle(rng);
            words.sort_by_key(|word| word.starts_with('|'));
            lines.push(words.join(" "));
        }
        lines.join("\n") + "\n"
    }
}
