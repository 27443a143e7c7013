//! The stored form of a character.
//!
//! Formats such as postcard store no names or lengths, so a reader cannot see whether the last field
//! is there. A record that has it stores `least_rise` negated, which is otherwise never so.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::Character;
use super::memory::{Memory, Stance};
use super::settings::Settings;
use crate::math::{Vec2, check, tolerance};
use crate::motion::obstacles::Passages;
use crate::serial::{Refusal, require};

const FIELDS: [&str; 5] = ["gait", "memory", "drops", "passages", "extension"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Character")]
struct Record {
    gait: Gait,
    memory: Option<Memory>,
    drops: bool,
    passages: Passages,
    #[serde(default)]
    extension: Option<Extension>,
}

#[derive(Serialize, Deserialize)]
struct Gait {
    up: Vec2,
    skin: f64,
    least_rise: f64,
    step_height: f64,
    snap_distance: f64,
}

#[derive(Serialize, Deserialize)]
struct Extension {
    corner_correction: f64,
    rides: bool,
    is_pushable: bool,
    stance: Option<Stance>,
}

impl Serialize for Character {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let settings = &self.settings;
        let record = Record {
            gait: Gait {
                up: settings.up,
                skin: settings.skin,
                least_rise: -settings.least_rise,
                step_height: settings.step_height,
                snap_distance: settings.snap_distance,
            },
            memory: self.memory.clone(),
            drops: self.drops,
            passages: self.passages.clone(),
            extension: Some(Extension {
                corner_correction: settings.corner_correction,
                rides: settings.rides,
                is_pushable: settings.is_pushable,
                stance: self.memory.as_ref().and_then(|it| it.stance),
            }),
        };
        record.serialize(to)
    }
}

/// It refuses what the builders would.
impl<'de> Deserialize<'de> for Character {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let record = from.deserialize_struct("Character", &FIELDS, RecordVisitor)?;
        record.checked().map_err(D::Error::custom)
    }
}

impl Record {
    fn checked(mut self) -> Result<Character, Refusal> {
        let is_unit = |it: Vec2| (it.length() - 1.0).abs() <= tolerance::ALONG;
        let mut settings = Settings::new(self.gait.up, self.gait.skin)?;
        (settings.up, settings.least_rise) = (self.gait.up, self.gait.least_rise);
        settings.step_height = check::size("the step height", self.gait.step_height)?;
        settings.snap_distance = check::size("the snap distance", self.gait.snap_distance)?;
        if let Some(it) = self.extension {
            settings.least_rise = -settings.least_rise;
            settings.corner_correction =
                check::size("the corner correction", it.corner_correction)?;
            (settings.rides, settings.is_pushable) = (it.rides, it.is_pushable);
            if let (Some(memory), Some(stance)) = (&mut self.memory, it.stance) {
                check::coordinate("the stance's reach", stance.reach)?;
                require(
                    is_unit(stance.normal),
                    "the stance's normal is not of unit length",
                )?;
                memory.stance = Some(stance);
            }
        }
        require(
            is_unit(settings.up),
            "the up direction is not of unit length",
        )?;
        require(
            (tolerance::NEARLY_PARALLEL..1.0).contains(&settings.least_rise),
            "`least_rise` is not the cosine of a slope",
        )?;
        Ok(Character {
            settings,
            memory: self.memory,
            drops: self.drops,
            passages: self.passages,
        })
    }
}

struct RecordVisitor;

impl<'de> Visitor<'de> for RecordVisitor {
    type Value = Record;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a character")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Record, A::Error> {
        Record::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Record, A::Error> {
        let missing = |index: usize| A::Error::missing_field(FIELDS[index]);
        let gait: Gait = seq.next_element()?.ok_or_else(|| missing(0))?;
        Ok(Record {
            memory: seq.next_element()?.ok_or_else(|| missing(1))?,
            drops: seq.next_element()?.ok_or_else(|| missing(2))?,
            passages: seq.next_element()?.ok_or_else(|| missing(3))?,
            extension: match gait.least_rise < 0.0 {
                true => seq.next_element()?.ok_or_else(|| missing(4))?,
                false => None,
            },
            gait,
        })
    }
}
