//! Running the program `minizinc` to flatten a model.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use quadrille_engine::text::ReadError;

use super::declarations::Declared;
use super::library;
use super::reader::{Reader, read_flatzinc, read_text};
use super::sources::Sources;
use crate::modelling::ConstraintModel;

/// A model that MiniZinc has flattened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flattened {
    /// Its visible variables are those that are declared at the top level.
    pub model: ConstraintModel,
    /// What MiniZinc has said on the way, such as warnings.
    pub remarks: String,
}

/// Why a MiniZinc model could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FlattenError {
    /// The program is not on the path.
    #[error(
        "a `.mzn` file needs the program `minizinc`, which is not on the path; \
         install it, as with `apt install minizinc`, or from minizinc.org"
    )]
    NoMiniZinc,
    /// One of the files cannot be read, for this cause.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, String),
    /// A file of FlatZinc has this fault.
    #[error("{}: {}", .0.display(), .1)]
    FlatZinc(PathBuf, ReadError),
    /// MiniZinc has refused the model, in these lines.
    #[error("{0}")]
    MiniZinc(String),
    /// The model has something that cannot be compiled, such as a float.
    #[error("{0}")]
    Unsupported(String),
    /// A temporary file or the program failed.
    #[error("cannot run `minizinc`: {0}")]
    Io(#[from] io::Error),
}

/// Reads the model in some `.mzn` files, with any `.dzn` or `.json` files among them as its data, or in
/// one `.fzn` file. Each definition is more data, such as `n = 8`.
pub fn read(files: &[PathBuf], definitions: &[String]) -> Result<Flattened, FlattenError> {
    let is = |file: &PathBuf, kinds: &[&str]| {
        file.extension().is_some_and(|it| kinds.iter().any(|kind| it.eq_ignore_ascii_case(kind)))
    };
    let Some(file) = files.iter().find(|it| !is(it, &["mzn", "dzn", "json"])) else {
        return flatten(files, definitions);
    };
    let refuse = |cause: &dyn ToString| FlattenError::File(file.clone(), cause.to_string());
    if !is(file, &["fzn"]) {
        return Err(refuse(&"the name must end in .mzn, .dzn, .json or .fzn"));
    } else if files.len() + definitions.len() > 1 {
        return Err(refuse(&"a flattened model takes no other files or data"));
    }
    let model = read_flatzinc(File::open(file).map_err(|it| refuse(&it))?);
    let model = model.map_err(|it| FlattenError::FlatZinc(file.clone(), it))?;
    Ok(Flattened { model, remarks: String::new() })
}

fn flatten(files: &[PathBuf], definitions: &[String]) -> Result<Flattened, FlattenError> {
    let folder = tempfile::tempdir()?;
    let configuration = library::register(folder.path(), Path::new("quadrille"))?;
    let mut arguments = vec![OsString::from("--solver"), configuration.into()];
    let sources = Sources::new(files, folder.path())?;
    arguments.extend_from_slice(&sources.arguments);
    arguments.extend(definitions.iter().flat_map(|it| ["-D".into(), it.into()]));

    let types = run(Command::new("minizinc").arg("--model-types-only").args(&arguments), &sources)?;
    let declared = Declared::new(&types.stdout).map_err(io::Error::from)?;
    let [extra, flat, paths] =
        ["quadrille-visible.mzn", "flat.fzn", "flat.paths"].map(|it| folder.path().join(it));
    fs::write(&extra, declared.constraints())?;
    // This file would otherwise be left beside the model.
    arguments.extend(["--output-paths-to-file".into(), paths.into()]);
    // Compressing chains of implications loses solutions in MiniZinc 2.6.
    let flags = ["--compile", "--no-chain-compression", "--keep-paths", "--no-output-ozn", "--fzn"];
    let said =
        run(Command::new("minizinc").args(flags).arg(&flat).args(&arguments).arg(extra), &sources)?;

    let text =
        read_text(File::open(flat)?).map_err(|it| FlattenError::Unsupported(it.to_string()))?;
    let model =
        Reader::of_model(declared).read(&text).map_err(|it| FlattenError::Unsupported(it.1))?;
    Ok(Flattened { model, remarks: remarks(&said, &sources) })
}

fn run(command: &mut Command, sources: &Sources) -> Result<Output, FlattenError> {
    match command.stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(FlattenError::NoMiniZinc),
        Ok(output) if !output.status.success() => {
            Err(FlattenError::MiniZinc(match remarks(&output, sources) {
                said if said.is_empty() => format!("it ended with {}", output.status),
                said => said,
            }))
        }
        outcome => Ok(outcome?),
    }
}

fn remarks(output: &Output, sources: &Sources) -> String {
    sources.naming_originals(
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).trim().into(),
    )
}
