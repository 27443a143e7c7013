//! The files that a map names. Each is read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::tiles::{Tileset, Tilesets};
use super::xml::parse_xml;
use crate::level::error::{Result, fault};
use crate::level::node::{Node, parse_json};
use crate::level::options::Options;

pub(super) struct Files<'a> {
    options: Options<'a>,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Rc<Template>>,
}

pub(super) struct Template {
    pub object: Value,
    pub tilesets: Tilesets,
}

impl<'a> Files<'a> {
    pub(super) fn new(options: Options<'a>) -> Self {
        Self {
            options,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
        }
    }

    /// `kind` is what the file must be: a map, tileset or template.
    pub(super) fn read(&self, path: &Path, kind: &str) -> Result<Value> {
        let text = self.options.read_text(path)?;
        let is_json = matches!(
            path.extension()
                .unwrap_or_default()
                .to_ascii_lowercase()
                .to_str(),
            Some("tmj" | "tsj" | "tj" | "json")
        );
        let root = if is_json {
            parse_json(&text)
        } else {
            parse_xml(&text)
        }?;
        match Node(&root).text("type") == kind {
            true => Ok(root),
            false => Err(fault!("it is not a Tiled {kind}")),
        }
    }

    /// `entries` are a map's or template's, whose file is `owner`.
    pub(super) fn tilesets<'n>(
        &mut self,
        entries: impl Iterator<Item = Node<'n>>,
        owner: &Path,
    ) -> Result<Tilesets> {
        let read = |entry: Node<'_>| {
            let (source, name) = (entry.text("source"), entry.text("name"));
            let set = match source.as_str() {
                "" => Tileset::new(entry.0.clone()).map(Rc::new),
                source => self.tileset(beside(owner, source)),
            };
            let both = set.and_then(|set| Ok((entry.whole("firstgid")?, set)));
            both.map_err(|error| error.within(format_args!("tile set {:?}", source + &name)))
        };
        entries.map(read).collect()
    }

    fn tileset(&mut self, path: PathBuf) -> Result<Rc<Tileset>> {
        if !self.tilesets.contains_key(&path) {
            let set = Tileset::new(self.read(&path, "tileset")?)?;
            self.tilesets.insert(path.clone(), Rc::new(set));
        }
        Ok(Rc::clone(&self.tilesets[&path]))
    }

    pub(super) fn template(&mut self, source: &str, owner: &Path) -> Result<Rc<Template>> {
        let path = beside(owner, source);
        if !self.templates.contains_key(&path) {
            let root = self.read(&path, "template")?;
            let entry = Node(&root)
                .has("tileset")
                .then(|| Node(&root).get("tileset"));
            let (object, tilesets) = (
                root["object"].clone(),
                self.tilesets(entry.into_iter(), &path)?,
            );
            self.templates
                .insert(path.clone(), Rc::new(Template { object, tilesets }));
        }
        Ok(Rc::clone(&self.templates[&path]))
    }
}

fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(relative)
}
