//! The file beside a checkpoint that holds the memo's work, which is far too much for a line of JSON.
//!
//! It has a line with its version, and then words of 64 bits, each from its least byte up. These are
//! blocks, each after its length; a word of all ones; and the digest of the blocks. The first block is the
//! fingerprint of the problem that the memo was counting. So the file is true by itself, whatever the
//! checkpoint says, and a count that lacks it only takes longer.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::Fingerprint;
use crate::problem::{Matrix, Subproblem};

const SIGNATURE: &[u8; 17] = b"quadrille memo 1\n";
const END: u64 = u64::MAX;
/// The words that are turned into bytes at a time.
const CHUNK: usize = 1 << 13;

pub(crate) type Block<'a> = Cow<'a, [u64]>;
pub(crate) type Blocks = std::vec::IntoIter<Vec<u64>>;

/// A file that has been read as far as its problem.
#[derive(Debug)]
pub(super) struct SavedMemo {
    pub(super) path: PathBuf,
    reader: Reader,
    problem: Vec<u64>,
}

#[derive(Debug)]
struct Reader {
    file: BufReader<File>,
    /// No block is longer than the file.
    most_words: u64,
    digest: Fingerprint,
}

impl SavedMemo {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let metadata = Some(fs::metadata(path)?).filter(|it| it.is_file());
        let most_words = metadata.ok_or(io::ErrorKind::InvalidData)?.len() / 8;
        let (mut file, mut signature) = (BufReader::new(File::open(path)?), [0; SIGNATURE.len()]);
        file.read_exact(&mut signature)?;
        let mut reader = Reader { file, most_words, digest: Fingerprint::default() };
        let problem = if signature == *SIGNATURE { reader.block()? } else { None };
        Ok(Self { path: path.into(), reader, problem: problem.ok_or(io::ErrorKind::InvalidData)? })
    }

    pub(super) fn is_of(&self, matrix: &Matrix) -> bool {
        self.problem == fingerprint(matrix)
    }

    /// The other blocks, if the file is whole.
    pub(super) fn read(mut self) -> io::Result<Blocks> {
        let mut blocks = Vec::new();
        while let Some(block) = self.reader.block()? {
            blocks.push(block);
        }
        let digest = std::mem::take(&mut self.reader.digest).into_words();
        let is_whole = self.reader.words(digest.len())? == digest;
        is_whole.then(|| blocks.into_iter()).ok_or(io::ErrorKind::InvalidData.into())
    }
}

impl Reader {
    fn block(&mut self) -> io::Result<Option<Vec<u64>>> {
        match self.words(1)?[0] {
            END => Ok(None),
            length if length > self.most_words => Err(io::ErrorKind::InvalidData.into()),
            length => {
                let block = self.words(length as usize)?;
                self.digest.words(&block);
                Ok(Some(block))
            }
        }
    }

    fn words(&mut self, length: usize) -> io::Result<Vec<u64>> {
        let mut words = Vec::with_capacity(length);
        while words.len() < length {
            let mut chunk = vec![[0; 8]; CHUNK.min(length - words.len())];
            self.file.read_exact(chunk.as_flattened_mut())?;
            words.extend(chunk.into_iter().map(u64::from_le_bytes));
        }
        Ok(words)
    }
}

pub(super) fn write(
    file: &mut dyn Write,
    matrix: &Matrix,
    blocks: &mut dyn Iterator<Item = Block<'_>>,
) -> io::Result<()> {
    file.write_all(SIGNATURE)?;
    let mut put = |words: &[u64]| {
        let bytes = |words: &[u64]| Vec::from_iter(words.iter().map(|word| word.to_le_bytes()));
        words.chunks(CHUNK).try_for_each(|words| file.write_all(bytes(words).as_flattened()))
    };
    let mut digest = Fingerprint::default();
    for block in [fingerprint(matrix).into()].into_iter().chain(blocks) {
        put(&[block.len() as u64])?;
        put(&block)?;
        digest.words(&block);
    }
    put(&[END])?;
    put(&digest.into_words())
}

fn fingerprint(matrix: &Matrix) -> Vec<u64> {
    Fingerprint::of_problem(matrix, &Subproblem::new()).into_words()
}
