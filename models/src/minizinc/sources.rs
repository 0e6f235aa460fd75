//! A model's files, as the program `minizinc` is given them.
//!
//! It refuses a byte-order mark and an extension in capitals, and it lets a comment run on past a lone
//! CR, which silently drops constraints. So if any file is like that, it gets clean copies of all.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::flattener::FlattenError;
use super::reader::read_text;

pub(super) struct Sources {
    pub(super) arguments: Vec<OsString>,
    /// Each copy, with its original.
    copies: Vec<[PathBuf; 2]>,
}

/// A file that is named, or that another includes from its own folder.
struct Source {
    path: PathBuf,
    text: String,
    is_clean: bool,
}

impl Source {
    fn read(file: &Path) -> Result<Self, FlattenError> {
        let failed = |cause: String| FlattenError::File(file.into(), cause);
        let bytes = fs::read(file).map_err(|it| failed(it.to_string()))?;
        let text = read_text(&bytes[..]).map_err(|it| failed(it.to_string()))?;
        let is_clean =
            text.lines().eq(String::from_utf8_lossy(&bytes).lines()) && in_lower_case(file) == file;
        // A leading `./` keeps a file's name from being read as a flag.
        let is_flag = file.to_string_lossy().starts_with('-');
        Ok(Self { path: Path::new(if is_flag { "." } else { "" }).join(file), text, is_clean })
    }

    /// Its text, cut at each quotation mark. A part that names an included file comes with that file.
    fn parts(&self) -> impl Iterator<Item = (&str, Option<PathBuf>)> {
        let before = [""].into_iter().chain(self.text.split('"'));
        self.text.split('"').zip(before).map(|(part, before)| {
            let file =
                before.trim_end().ends_with("include").then(|| self.path.with_file_name(part));
            (part, file.filter(|it| it.is_file()))
        })
    }
}

impl Sources {
    /// Makes any copies in `folder`.
    pub(super) fn new(files: &[PathBuf], folder: &Path) -> Result<Self, FlattenError> {
        let identity = |file: &Path| fs::canonicalize(file).unwrap_or_else(|_| file.into());
        let (mut all, mut pending) = (IndexMap::new(), VecDeque::from_iter(files.iter().cloned()));
        while let Some(file) = pending.pop_front() {
            if let Entry::Vacant(entry) = all.entry(identity(&file)) {
                pending.extend(entry.insert(Source::read(&file)?).parts().filter_map(|it| it.1));
            }
        }
        let named = files.iter().map(|file| identity(file));
        if let Some(file) =
            files.first().filter(|_| all.values().all(|it| it.text.trim().is_empty()))
        {
            return Err(FlattenError::File(file.clone(), "it is empty".into()));
        } else if all.values().all(|it| it.is_clean) {
            let arguments = named.map(|it| all[&it].path.clone().into()).collect();
            return Ok(Self { arguments, copies: Vec::new() });
        }
        let copies =
            Vec::from_iter(all.values().enumerate().map(|(place, Source { path, .. })| {
                let name = Path::new(path.file_name().unwrap_or_default());
                [folder.join(place.to_string()).join(in_lower_case(name)), path.clone()]
            }));
        let copy_of =
            |file: PathBuf| all.get_index_of(&file).map_or(file, |it| copies[it][0].clone());
        for (source, [copy, _]) in all.values().zip(&copies) {
            // A search path would not do, since MiniZinc does not report the variables of files that it finds there.
            let quoted =
                |file: PathBuf| file.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
            let parts = source
                .parts()
                .map(|(part, file)| file.map_or(part.into(), |it| quoted(copy_of(identity(&it)))));
            fs::create_dir(copy.with_file_name(""))?;
            fs::write(copy, Vec::from_iter(parts).join("\""))?;
        }
        Ok(Self { arguments: named.map(|it| copy_of(it).into()).collect(), copies })
    }

    /// A message of MiniZinc's, with the originals named in place of their copies.
    pub(super) fn naming_originals(&self, message: String) -> String {
        self.copies.iter().fold(message, |message, [copy, original]| {
            message.replace(&*copy.to_string_lossy(), &original.to_string_lossy())
        })
    }
}

/// A path with its extension in small letters.
fn in_lower_case(file: &Path) -> PathBuf {
    file.with_extension(file.extension().unwrap_or_default().to_ascii_lowercase())
}
