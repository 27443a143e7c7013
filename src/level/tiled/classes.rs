//! Properties, with the defaults that a `.tiled-project` gives to classes. A map does not repeat those.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::documents::{TOO_OLD, parse_either};
use crate::level::budget::Budget;
use crate::level::error::{Result, fault};
use crate::level::files::{Files, beside};
use crate::level::item::{Properties, Property};
use crate::level::node::Node;

/// How deep classes may be members of each other. Tiled forbids a cycle.
const DEEPEST: usize = 32;

pub(super) struct Classes<'a> {
    budget: &'a Budget,
    /// The list of members of each.
    members: HashMap<String, Value>,
}

impl<'a> Classes<'a> {
    /// Those of the caller's project, or else of the nearest to a map.
    pub(super) fn find(map: &Path, files: &'a Files<'a>) -> Result<Self> {
        let paths = (files.options.project)
            .map_or_else(|| nearest_projects(map, files), |it| vec![it.into()]);
        let mut members = HashMap::new();
        for (index, path) in paths.iter().enumerate() {
            let own = read(path, files)
                .map_err(|error| error.within(format_args!("project {path:?}")))?;
            if index > 0 && own != members {
                return Err(fault!(
                    "the projects {:?} and {path:?} have different classes: choose one with `with_project`",
                    paths[0]
                ));
            }
            members = own;
        }
        let budget = &files.budget;
        Ok(Self { budget, members })
    }

    /// The defaults of a class, and over them the properties of each owner in turn.
    pub(super) fn properties(&self, class: &str, owners: &[Node<'_>]) -> Result<Properties> {
        let mut properties = self.defaults(class, &Value::Null, 0)?;
        for owner in owners {
            if owner.0["properties"].is_object() {
                return Err(fault!("{TOO_OLD}"));
            }
            for it in owner.list("properties")? {
                let value = self.value(&it.text("propertytype"), it.get("value").0, 0)?;
                let name = it.text("name");
                let length = name.len();
                // An item counts only what it keeps, but what is overridden took time too.
                if let Some(old) = properties.insert(name, value) {
                    self.budget.spend(1, length + old.memory())?;
                }
            }
        }
        Ok(properties)
    }

    /// The members of a class, with the values that `given` has for them.
    fn defaults(&self, class: &str, given: &Value, depth: usize) -> Result<Properties> {
        if depth > DEEPEST {
            return Err(fault!(
                "the class {class:?} is nested more than {DEEPEST} deep"
            ));
        }
        let members = self.members.get(class).and_then(Value::as_array);
        let member = |it: &Value| {
            let (name, mut value) = (Node(it).text("name"), it["value"].clone());
            overlay(&mut value, &given[&name]);
            let value = self.value(&Node(it).text("propertyType"), &value, depth + 1)?;
            self.budget.spend(1, name.len() + value.memory())?;
            Ok((name, value))
        };
        members.into_iter().flatten().map(member).collect()
    }

    fn value(&self, class: &str, value: &Value, depth: usize) -> Result<Property> {
        let mut property = Property::of(value);
        if let Property::Members(members) = &mut property {
            members.extend(self.defaults(class, value, depth)?);
        }
        Ok(property)
    }
}

fn overlay(under: &mut Value, over: &Value) {
    match (under, over) {
        (_, Value::Null) => {}
        (Value::Object(under), Value::Object(over)) => {
            for (name, value) in over {
                overlay(under.entry(name).or_insert(Value::Null), value);
            }
        }
        (under, over) => *under = over.clone(),
    }
}

/// Those of the first folder that has any, from a map's own upward.
fn nearest_projects(map: &Path, files: &Files<'_>) -> Vec<PathBuf> {
    let map = map.canonicalize().unwrap_or_default();
    let in_folder = |folder: &Path| {
        let names = files.names_in(folder).unwrap_or_default().into_iter();
        // Hidden files are what editors and other systems leave behind.
        let projects = names.filter(|it| it.ends_with(".tiled-project") && !it.starts_with('.'));
        Vec::from_iter(projects.map(|name| folder.join(name)))
    };
    let mut folders = map.ancestors().skip(1).map(in_folder);
    folders.find(|it| !it.is_empty()).unwrap_or_default()
}

fn read(path: &Path, files: &Files<'_>) -> Result<HashMap<String, Value>> {
    let project = files.json(&files.text(path)?)?;
    let project = Node(&project);
    // Before Tiled 1.9, the classes of objects were in a file of their own. A project names it
    // whether or not it was ever written.
    let name = project.text("objectTypesFile");
    let text = files
        .text(&beside(path, &name))
        .ok()
        .filter(|_| !name.is_empty());
    let types = text.map_or(Ok(Value::Null), |text| parse_either(&text, files));
    let types = types.map_err(|error| error.within(&name))?;
    let types = types
        .get("objecttypes")
        .unwrap_or(&types)
        .as_array()
        .into_iter()
        .flatten();
    let types = types.map(|it| (Node(it).text("name"), it["properties"].clone()));
    let classes = project
        .list("propertyTypes")?
        .map(|it| (it.text("name"), it.0["members"].clone()));
    Ok(types.chain(classes).filter(|it| !it.0.is_empty()).collect())
}
