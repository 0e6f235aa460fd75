//! A model's files, as the program `minizinc` is given them.
//!
//! It refuses a byte-order mark and an extension in capitals, and it lets a comment run on past a lone
//! CR, which silently drops constraints. So it gets a clean copy of such a file.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use super::flattener::FlattenError;
use super::reader::read_text;

pub(super) struct Sources {
    pub(super) arguments: Vec<OsString>,
    /// Each copy, with its original.
    copies: Vec<[PathBuf; 2]>,
}

impl Sources {
    /// Makes any copies in `folder`.
    pub(super) fn new(files: &[PathBuf], folder: &Path) -> Result<Self, FlattenError> {
        let (mut arguments, mut copies, mut is_empty) = (Vec::new(), Vec::new(), true);
        for (place, file) in files.iter().enumerate() {
            let failed = |cause: String| FlattenError::File(file.clone(), cause);
            let bytes = fs::read(file).map_err(|it| failed(it.to_string()))?;
            let text = read_text(&bytes[..]).map_err(|it| failed(it.to_string()))?;
            is_empty &= text.trim().is_empty();
            // A leading `./` keeps a file's name from being read as a flag.
            let is_flag = file.to_string_lossy().starts_with('-');
            let file = if is_flag { Path::new(".").join(file) } else { file.clone() };
            let plain =
                file.with_extension(file.extension().unwrap_or_default().to_ascii_lowercase());
            if plain == file && text.lines().eq(String::from_utf8_lossy(&bytes).lines()) {
                arguments.push(file.into());
                continue;
            }
            let own_folder = folder.join(place.to_string());
            let copy = own_folder.join(plain.file_name().unwrap_or_default());
            fs::create_dir(own_folder)?;
            fs::write(&copy, with_absolute_includes(&text, &path::absolute(&file)?))?;
            arguments.push(copy.clone().into());
            copies.push([copy, file]);
        }
        match files.first() {
            Some(file) if is_empty => Err(FlattenError::File(file.clone(), "it is empty".into())),
            _ => Ok(Self { arguments, copies }),
        }
    }

    /// A message of MiniZinc's, with the originals named in place of their copies.
    pub(super) fn naming_originals(&self, message: String) -> String {
        self.copies.iter().fold(message, |message, [copy, original]| {
            message.replace(&*copy.to_string_lossy(), &original.to_string_lossy())
        })
    }
}

/// The text of a file, naming in full the files that it includes from its own folder. A search path
/// would not do, since MiniZinc does not report the variables of files that it finds there.
fn with_absolute_includes(text: &str, file: &Path) -> String {
    let mut parts = Vec::from_iter(text.split('"').map(String::from));
    for place in 1..parts.len() {
        let included = file.with_file_name(&parts[place]);
        if parts[place - 1].trim_end().ends_with("include") && included.is_file() {
            parts[place] = included.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        }
    }
    parts.join("\"")
}
