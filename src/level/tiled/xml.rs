//! Tiled's XML in the form of its JSON, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

use crate::level::budget::{Budget, cost};
use crate::level::error::{LevelError, Result, fault};
use crate::level::files::count;

/// As deep as serde_json lets JSON nest.
const DEEPEST: usize = 128;
/// Of one element. Tiled writes about 20, and the parser compares every two.
const MOST_ATTRIBUTES: usize = 128;

pub(super) fn parse_xml(text: &str, budget: &Budget) -> Result<Value> {
    budget.spend(count(text, b'<') - text.matches("</").count(), cost::RECORD)?;
    budget.spend(count(text, b'='), 6 * cost::VALUE)?;
    if text.contains("<!ENTITY") {
        return Err(fault!(
            "it defines XML entities, which Tiled does not write"
        ));
    }
    check_tags(text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| LevelError::new(error).within("not valid XML"))?;
    // An outline stays as text here, with a comma for each point.
    let outlines = document
        .descendants()
        .filter_map(|it| it.attribute("points"));
    budget.spend(outlines.map(|it| count(it, b',')).sum(), cost::VALUE)?;
    let root = document.root_element();
    Ok(typed(root, root.tag_name().name()))
}

/// Refuses what would take the parser too much stack or time.
fn check_tags(mut text: &str) -> Result<()> {
    let mut depth = 0usize;
    while let Some((_, tag)) = text.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
        if let Some((_, end)) = skipped.into_iter().find(|it| tag.starts_with(it.0)) {
            text = tag.split_once(end).unwrap_or_default().1;
            continue;
        }
        let (mut quote, mut attributes) = (None, 0);
        let end = tag.bytes().position(|byte| {
            match quote {
                None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
                Some(opening) if opening == byte => (quote, attributes) = (None, attributes + 1),
                _ => {}
            }
            quote.is_none() && byte == b'>'
        });
        let (tag, rest) = tag.split_at(end.unwrap_or(tag.len()));
        depth = match tag.starts_with('/') {
            true => depth.saturating_sub(1),
            false => depth + usize::from(!tag.ends_with('/')),
        };
        if depth > DEEPEST {
            return Err(fault!("the elements are nested more than {DEEPEST} deep"));
        } else if attributes > MOST_ATTRIBUTES {
            return Err(fault!(
                "an element has more than {MOST_ATTRIBUTES} attributes"
            ));
        }
        text = rest;
    }
    Ok(())
}

fn typed(element: Node<'_, '_>, kind: &str) -> Value {
    let mut object = convert(element);
    object.insert("type".into(), kind.into());
    object.into()
}

fn convert(element: Node<'_, '_>) -> Map<String, Value> {
    let mut object = Map::from_iter(
        element
            .attributes()
            .map(|it| (it.name().into(), it.value().into())),
    );
    for child in elements(element) {
        let (tag, whole) = (child.tag_name().name(), || Value::from(convert(child)));
        let mut push = |key: &str, value| match object.get_mut(key) {
            Some(Value::Array(list)) => list.push(value),
            _ => drop(object.insert(key.into(), Value::Array(vec![value]))),
        };
        match (element.tag_name().name(), tag) {
            ("template", _) | ("tile", "objectgroup") | (_, "tileoffset" | "grid") => {
                drop(object.insert(tag.into(), whole()))
            }
            ("data" | "chunk", "tile") => {
                push("data", child.attribute("gid").unwrap_or("0").into())
            }
            (_, "layer") => push("layers", typed(child, "tilelayer")),
            (_, "objectgroup" | "imagelayer" | "group") => push("layers", typed(child, tag)),
            (_, "tileset" | "object" | "tile" | "chunk" | "objecttype") => {
                push(&format!("{tag}s"), whole())
            }
            (_, "properties") => elements(child).for_each(|it| push(tag, named_property(it))),
            ("objecttype", "property") => push("properties", named_property(child)),
            (_, "data") => object.extend(convert(child)),
            (_, "image") => object.extend(
                child
                    .attributes()
                    .map(|it| (format!("image{}", it.name()), it.value().into())),
            ),
            (_, "polygon" | "polyline") => {
                object.insert(
                    tag.into(),
                    child.attribute("points").unwrap_or_default().into(),
                );
            }
            _ => drop(object.insert(tag.into(), true.into())),
        }
    }
    if matches!(element.tag_name().name(), "data" | "chunk") && elements(element).next().is_none() {
        object.insert("data".into(), text(element).into());
    }
    object
}

fn named_property(element: Node<'_, '_>) -> Value {
    let [name, class] = ["name", "propertytype"].map(|key| element.attribute(key));
    json!({"name": name, "propertytype": class, "value": property(element)})
}

fn property(element: Node<'_, '_>) -> Value {
    let value = element
        .attribute("value")
        .or(element.attribute("default"))
        .map_or_else(|| text(element), String::from);
    match element.attribute("type") {
        Some("class") => {
            let member = |it: Node<'_, '_>| {
                (
                    it.attribute("name").unwrap_or_default().to_owned(),
                    property(it),
                )
            };
            elements(element).flat_map(elements).map(member).collect()
        }
        Some("list") => elements(element).map(property).collect(),
        Some("bool" | "int" | "float" | "object") => value.parse().unwrap_or(value.into()),
        _ => value.into(),
    }
}

fn elements<'a, 'text>(parent: Node<'a, 'text>) -> impl Iterator<Item = Node<'a, 'text>> {
    parent.children().filter(Node::is_element)
}

fn text(element: Node<'_, '_>) -> String {
    element
        .children()
        .filter(Node::is_text)
        .filter_map(|it| it.text())
        .collect()
}
