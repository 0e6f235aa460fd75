//! From the inputs on the command line to a stream of puzzles.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read};
use std::iter;
use std::path::{Path, PathBuf};

use quadrille_engine::Problem;
use quadrille_engine::text::ReadError;
use quadrille_models::raw::Raw;
use quadrille_models::{Format, Records};

use crate::origin::Origin;
use crate::output::messages;
use crate::status::Failure;

pub type Input = Box<dyn Read + Send>;
pub type Instances<M> = Box<dyn Iterator<Item = Instance<M>> + Send>;

/// One puzzle to be answered.
#[derive(Debug)]
pub struct Instance<M> {
    pub origin: Origin,
    pub puzzle: Result<M, ReadError>,
    pub warning: Option<String>,
    /// The folder of its certificate, if it has one.
    pub certificate: Option<PathBuf>,
    /// Whether the next puzzle can be had without waiting for input.
    pub more_ready: bool,
}

impl<M: Send + 'static> Instance<M> {
    fn new(origin: Origin, puzzle: Result<M, ReadError>) -> Self {
        Self { origin, puzzle, warning: None, certificate: None, more_ready: false }
    }

    /// The instances for a puzzle that flags describe.
    pub fn only(puzzle: M) -> Instances<M> {
        Box::new(iter::once(Self::new(Origin::default(), Ok(puzzle))))
    }
}

/// The input arguments. Each is opened when its turn comes.
#[derive(Debug)]
pub struct Inputs {
    arguments: Vec<PathBuf>,
    quiet: bool,
    /// Whether an argument that is not a file may be a puzzle itself.
    has_puzzles: bool,
    format: Option<Format>,
}

impl Inputs {
    pub fn new(mut arguments: Vec<PathBuf>, quiet: bool) -> Self {
        if arguments.is_empty() {
            arguments.push("-".into());
        }
        Self { arguments, quiet, has_puzzles: false, format: None }
    }

    /// Says that the inputs are puzzles, perhaps in a given format.
    pub fn of_puzzles(self, format: Option<Format>) -> Self {
        Self { has_puzzles: true, format, ..self }
    }

    /// One raw problem for each input.
    pub fn problems(
        self,
        read: impl Fn(Input) -> Result<Problem, ReadError> + Send + 'static,
    ) -> Instances<Raw> {
        Box::new(self.arguments.clone().into_iter().map(move |path| {
            let (origin, input) = self.open(&path);
            let problem = input.and_then(&read);
            let warning = problem.as_ref().ok().and_then(idle_warning);
            Instance { warning, ..Instance::new(origin, problem.map(Raw::new)) }
        }))
    }

    /// The puzzles of each input, or those of them that `file#name` picks.
    pub fn records<M: Send + 'static>(
        self,
        read: impl Fn(Input) -> Records<'static, M> + Send + 'static,
    ) -> Instances<M> {
        Box::new(self.arguments.clone().into_iter().flat_map(move |argument| -> Instances<M> {
            let (path, name) = split_name(&argument);
            match self.open(path) {
                (origin, Ok(input)) => {
                    let records = self.format.into_iter().fold(read(input), Records::format);
                    let is_live = path == Path::new("-") || path.exists() && !path.is_file();
                    let records = if is_live { records.live() } else { records };
                    Box::new(pick(records, origin, name.map(String::from), self.quiet))
                }
                (origin, Err(error)) => Box::new(iter::once(Instance::new(origin, Err(error)))),
            }
        }))
    }

    /// Reads the only input, which is a part of a puzzle such as its board.
    pub fn part<T>(
        path: &Path,
        quiet: bool,
        read: fn(Input) -> Result<T, ReadError>,
    ) -> Result<T, Failure> {
        let (origin, input) = Self::new(vec![path.into()], quiet).open(path);
        input.and_then(read).map_err(|error| Failure::Input(origin, error))
    }

    fn open(&self, path: &Path) -> (Origin, Result<Input, ReadError>) {
        let text = path.to_string_lossy();
        let (source, input): (&str, Result<Input, ReadError>) = if text == "-" {
            if io::stdin().is_terminal() && !self.quiet {
                messages::say("note", "reading from the terminal; end with Ctrl-D, or name a file");
            }
            ("<stdin>", Ok(Box::new(io::stdin())))
        } else if self.has_puzzles && !path.exists() && looks_like_puzzle(&text) {
            ("<argument>", Ok(Box::new(Cursor::new(text.to_string()))))
        } else {
            (&text, open_file(path))
        };
        (Origin { in_batch: self.arguments.len() > 1, ..Origin::of_file(source) }, input)
    }
}

fn open_file(path: &Path) -> Result<Input, ReadError> {
    if path.is_dir() {
        return Err(ReadError::new("this is a directory").with_cure("name the files in it"));
    }
    let file = File::open(path)
        .map_err(|error| ReadError::new(format_args!("cannot open the file: {error}")))?;
    Ok(Box::new(file))
}

/// Tells a puzzle from the name of a missing file, which has a folder or is mostly small letters.
fn looks_like_puzzle(text: &str) -> bool {
    let letters = text.chars().filter(|&c| c.is_ascii_lowercase() && c != 'x').count();
    let has_extension = text.rsplit_once('.').is_some_and(|(_, end)| {
        end.len() >= 3 && end.chars().all(|c| c.is_ascii_lowercase()) && end.contains(|c| c != 'x')
    });
    let cells = text.chars().filter(|&c| c.is_ascii_digit() || c == '.').count();
    text.len() > 255
        || text.contains(['\n', '{']) && !has_extension
        || text.starts_with('.') && text.contains('~') && !text.contains('/')
        || text.starts_with("http") && text.contains("://")
        || text.contains(" / ")
        || (cells >= 81 && !has_extension)
        || (!text.contains(['/', '\\'])
            && text.len() >= 4
            && 4 * letters < text.len()
            && !has_extension)
}

/// Parts `file#name`, unless the whole is itself a file.
fn split_name(argument: &Path) -> (&Path, Option<&str>) {
    let text = argument.to_str().filter(|_| !argument.exists()).unwrap_or_default();
    let mut splits =
        text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    splits.find(|(path, _)| path.exists() || *path == Path::new("-")).unwrap_or((argument, None))
}

/// The records with the wanted name, or all. A name that no record has is an error.
fn pick<M: Send + 'static>(
    mut records: Records<'static, M>,
    file: Origin,
    wanted: Option<String>,
    quiet: bool,
) -> impl Iterator<Item = Instance<M>> {
    let mut found = false;
    iter::from_fn(move || {
        let next = records.find(|record| match (record, &wanted) {
            (Ok(record), Some(wanted)) => record.name.as_deref() == Some(wanted.trim()),
            _ => true,
        });
        let own = next.as_ref().and_then(|it| Some(it.as_ref().ok()?.line));
        let is_told = |note: &(usize, String)| !quiet && (wanted.is_none() || own == Some(note.0));
        for (line, note) in records.take_notes().into_iter().filter(is_told) {
            let place = Origin { line: Some(line), ..file.clone() };
            messages::say("note", format_args!("{place}{note}"));
        }
        let first = !std::mem::replace(&mut found, true);
        match next {
            Some(Ok(record)) => {
                let origin = Origin {
                    line: Some(record.line),
                    name: record.name,
                    in_batch: true,
                    ..file.clone()
                };
                Some(Instance {
                    more_ready: !records.is_drained(),
                    ..Instance::new(origin, record.puzzle)
                })
            }
            Some(Err(error)) => Some(Instance::new(
                Origin { in_batch: file.in_batch || !first, ..file.clone() },
                Err(error),
            )),
            None => wanted.as_ref().filter(|_| first).map(|wanted| {
                let error = ReadError::new(format_args!("no puzzle is named `{wanted}`"));
                Instance::new(
                    file.clone(),
                    Err(error.with_cure("a name is on a `#name` line before its puzzle")),
                )
            }),
        }
    })
}

fn idle_warning(problem: &Problem) -> Option<String> {
    let first = problem.idle_options().next()?;
    let others = match problem.idle_options().count() - 1 {
        0 => String::new(),
        others => format!("; the same goes for {others} more"),
    };
    Some(format!(
        "option {first} (`{}`) has no primary item, so it is never chosen{others}",
        problem.spell(first)
    ))
}
