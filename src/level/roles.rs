//! The role that an item has unless the caller says otherwise. Editors have no standard for this,
//! so it goes by the properties and names that level designers commonly use.

use super::item::{Item, Property, Role};

/// In lower case and singular. Where a name has several, the first here counts.
const WORDS: [(Role, &[&str]); 4] = [
    (Role::OneWay, &["oneway", "jumpthrough", "semisolid"]),
    (
        Role::Sensor,
        &[
            "sensor", "trigger", "zone", "ladder", "water", "lava", "spike", "hazard",
        ],
    ),
    (
        Role::Ignored,
        &[
            "none",
            "nonsolid",
            "notsolid",
            "nocollision",
            "nocollide",
            "ignore",
            "ignored",
            "background",
            "decor",
            "decoration",
            "shadow",
        ],
    ),
    (
        Role::Solid,
        &[
            "solid",
            "collision",
            "collide",
            "collider",
            "collidable",
            "wall",
            "ground",
            "terrain",
            "platform",
        ],
    ),
];

/// What a boolean property such as `solid` says, or the text of `collision` or `bodyType`.
pub(super) fn by_property(item: &Item) -> Option<Role> {
    let mut said = item
        .properties()
        .filter_map(|(name, value)| match (whole_word(name), value) {
            (Some(role), Property::Bool(true)) => Some(role),
            (Some(Role::Solid), Property::Bool(false)) => Some(Role::Ignored),
            (Some(Role::Solid), Property::Text(text)) => whole_word(text),
            (_, Property::Text(_)) if name == "bodyType" => Some(Role::Solid),
            _ => None,
        });
    let first = said.next()?;
    said.chain([first])
        .min_by_key(|role| WORDS.iter().position(|it| it.0 == *role))
}

/// What its own class or name says.
pub(super) fn by_name(item: &Item) -> Option<Role> {
    by_words(&item.class).or_else(|| by_words(&item.name))
}

/// What its layer's name says, or else a group's.
pub(super) fn by_layer(item: &Item) -> Option<Role> {
    item.layer.rsplit('/').find_map(by_words)
}

fn by_words(name: &str) -> Option<Role> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((after_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        after_lower = letter.is_lowercase();
    }
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let phrases = words.windows(2).chain(words.windows(1));
    let roles: Vec<Role> = phrases
        .filter_map(|words| whole_word(&words.concat()))
        .collect();
    WORDS
        .iter()
        .map(|it| it.0)
        .find(|role| roles.contains(role))
}

fn whole_word(text: &str) -> Option<Role> {
    let letters = text
        .to_lowercase()
        .replace(|it: char| !it.is_alphabetic(), "");
    let singular = letters.strip_suffix('s').unwrap_or(&letters);
    WORDS
        .iter()
        .find(|it| it.1.contains(&singular))
        .map(|it| it.0)
}
