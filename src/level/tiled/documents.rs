//! The tile sets and templates that a map names. Each is read once.
//!
//! A fault in one is kept for whatever uses it, since it may be only art, or not be used at all.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::tiles::{Tileset, Tilesets};
use super::xml::parse_xml;
use crate::level::error::{Result, fault};
use crate::level::files::{Files, beside};
use crate::level::node::Node;

pub(super) const TOO_OLD: &str =
    "it is JSON from before Tiled 1.2: open it in Tiled and save it again";

pub(super) struct Documents<'a> {
    pub files: &'a Files<'a>,
    tilesets: HashMap<PathBuf, Result<Rc<Tileset>>>,
    templates: HashMap<PathBuf, Result<Rc<Template>>>,
}

pub(super) struct Template {
    pub object: Value,
    pub tilesets: Tilesets,
}

/// XML or JSON, in the form of JSON.
pub(super) fn parse_either(text: &str, files: &Files<'_>) -> Result<Value> {
    match text.trim_start().starts_with('<') {
        true => parse_xml(text.trim_start(), &files.budget),
        false => files.json(text),
    }
}

/// `kind` is what the file must be: a map, tileset or template.
pub(super) fn parse(text: &str, kind: &str, files: &Files<'_>) -> Result<Value> {
    let root = parse_either(text, files)?;
    let node = Node(&root);
    let has_old_keys = |it: Node<'_>| {
        it.has("tileproperties") || it.0["tiles"].is_object() || it.0["properties"].is_object()
    };
    if (!node.has("type") && node.has("tilewidth"))
        || has_old_keys(node)
        || node.list("tilesets")?.any(has_old_keys)
    {
        return Err(fault!("{TOO_OLD}"));
    }
    match node.text("type") == kind {
        true => Ok(root),
        false => Err(fault!("it is not a Tiled {kind}")),
    }
}

impl<'a> Documents<'a> {
    pub(super) fn new(files: &'a Files<'a>) -> Self {
        Self {
            files,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
        }
    }

    /// `entries` lists those of a map or template, whose file is `owner`.
    pub(super) fn tilesets(&mut self, entries: Value, owner: &Path) -> Result<Tilesets> {
        let read = |entry: Value| {
            let [source, name] = ["source", "name"].map(|key| Node(&entry).text(key));
            let first = Node(&entry).whole("firstgid");
            let set = match source.as_str() {
                "" => Tileset::new(entry).map(Rc::new),
                source => self.tileset(beside(owner, source)),
            };
            let place = format!("tile set {:?}", source + &name);
            let first = first.map_err(|error| error.within(&place))?;
            Ok((first, set.map_err(|error| error.within(&place))))
        };
        match entries {
            Value::Array(entries) => entries.into_iter().map(read).collect(),
            _ => Ok(Tilesets::new()),
        }
    }

    fn tileset(&mut self, path: PathBuf) -> Result<Rc<Tileset>> {
        let files = self.files;
        let read = |path: &PathBuf| {
            Tileset::new(parse(&files.text(path)?, "tileset", files)?).map(Rc::new)
        };
        self.tilesets.entry(path).or_insert_with_key(read).clone()
    }

    pub(super) fn template(&mut self, source: &str, owner: &Path) -> Result<Rc<Template>> {
        let path = beside(owner, source);
        if !self.templates.contains_key(&path) {
            let template = self.read_template(&path).map(Rc::new);
            self.templates.insert(path.clone(), template);
        }
        let template = self.templates[&path].clone();
        template.map_err(|error| error.within(format_args!("template {source:?}")))
    }

    fn read_template(&mut self, path: &Path) -> Result<Template> {
        let mut root = parse(&self.files.text(path)?, "template", self.files)?;
        let entries = root
            .get_mut("tileset")
            .map(Value::take)
            .filter(Value::is_object);
        Ok(Template {
            tilesets: self.tilesets(entries.into_iter().collect(), path)?,
            object: root["object"].take(),
        })
    }
}
