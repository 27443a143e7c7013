//! Reading files, from the disk or the caller's reader, within the budget.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::budget::{Budget, MOST_FILE_BYTES, cost};
use super::error::{LevelError, Result, fault};
use super::options::Options;

pub(super) struct Files<'a> {
    pub options: &'a Options<'a>,
    pub budget: Budget,
}

impl<'a> Files<'a> {
    pub(super) fn new(options: &'a Options<'a>) -> Self {
        let budget = Budget::default();
        Self { options, budget }
    }

    pub(super) fn text(&self, path: &Path) -> Result<String> {
        self.budget.check()?;
        let bytes = self.options.reader.unwrap_or(&from_disk)(path).map_err(LevelError::new)?;
        self.budget.read_bytes(bytes.len())?;
        let mut text = String::from_utf8(bytes)
            .map_err(|error| LevelError::new(error).within("the file is not UTF-8"))?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        match text.trim().is_empty() {
            true => Err(fault!("the file is empty")),
            false => Ok(text),
        }
    }

    pub(super) fn json(&self, text: &str) -> Result<Value> {
        self.budget.spend(count(text, b'{'), cost::RECORD)?;
        self.budget.spend(count(text, b'['), 4 * cost::VALUE)?;
        self.budget.spend(count(text, b':'), 2 * cost::VALUE)?;
        self.budget.spend(count(text, b','), cost::VALUE)?;
        serde_json::from_str(text).map_err(not_json)
    }

    /// The names in a folder, sorted. The caller's reader cannot list one.
    pub(super) fn names_in(&self, folder: &Path) -> Option<Vec<String>> {
        let entries = self
            .options
            .reader
            .is_none()
            .then(|| Path::new(".").join(folder).read_dir());
        let names = entries?
            .ok()?
            .filter_map(|it| it.ok()?.file_name().into_string().ok());
        let mut names = Vec::from_iter(names);
        names.sort();
        Some(names)
    }
}

fn from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MOST_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn count(text: &str, byte: u8) -> usize {
    text.bytes().filter(|&it| it == byte).count()
}

pub(super) fn not_json(error: serde_json::Error) -> LevelError {
    LevelError::new(error).within("not valid JSON")
}

/// The path that a file gives, which may have been written on Windows.
pub(super) fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent()
        .unwrap_or(file)
        .join(relative.replace('\\', "/"))
}
