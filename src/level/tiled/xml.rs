//! Tiled's XML in the form of its JSON, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

use crate::level::error::{LevelError, Result, fault};

/// As deep as serde_json lets JSON nest.
const DEEPEST: usize = 128;

pub(super) fn parse_xml(text: &str) -> Result<Value> {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| LevelError::new(error).within("not valid XML"))?;
    if document
        .descendants()
        .any(|node| node.ancestors().nth(DEEPEST).is_some())
    {
        return Err(fault!("the elements are nested more than {DEEPEST} deep"));
    }
    let root = document.root_element();
    Ok(typed(root, root.tag_name().name()))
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
            ("template", _) | ("tile", "objectgroup") | (_, "tileoffset") => {
                drop(object.insert(tag.into(), whole()))
            }
            ("data" | "chunk", "tile") => {
                push("data", child.attribute("gid").unwrap_or("0").into())
            }
            (_, "layer") => push("layers", typed(child, "tilelayer")),
            (_, "objectgroup" | "imagelayer" | "group") => push("layers", typed(child, tag)),
            (_, "tileset" | "object" | "tile" | "chunk") => push(&format!("{tag}s"), whole()),
            (_, "properties") => elements(child).for_each(|it| {
                push(
                    tag,
                    json!({"name": it.attribute("name"), "value": property(it)}),
                )
            }),
            (_, "data") => object.extend(convert(child)),
            (_, "image") => object.extend(
                child
                    .attributes()
                    .map(|it| (format!("image{}", it.name()), it.value().into())),
            ),
            (_, "polygon" | "polyline") => {
                let point = |text: &str| {
                    text.split_once(',')
                        .map_or(json!({"x": text}), |(x, y)| json!({"x": x, "y": y}))
                };
                let points = child
                    .attribute("points")
                    .unwrap_or_default()
                    .split_whitespace();
                object.insert(tag.into(), points.map(point).collect());
            }
            _ => drop(object.insert(tag.into(), true.into())),
        }
    }
    if matches!(element.tag_name().name(), "data" | "chunk") && elements(element).next().is_none() {
        object.insert("data".into(), text(element).into());
    }
    object
}

fn property(element: Node<'_, '_>) -> Value {
    let value = element
        .attribute("value")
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
