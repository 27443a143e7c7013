//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::engines::Entrant;
use crate::scenes::catalog::{self, Entry};
use crate::scenes::scenery;

pub const USAGE: &str = "\
Races hitgrid against its peers and prints Markdown tables.
Exits with 1 if an exact peer's answers differ, and with 2 on bad input.

  --suites LIST     main, by-hand, concave, cliffs, queries, scale, characters, crowd,
                    scenery or all [main]
  --scenes LIST     only these scenes, by their names in the tables
  --sizes LIST      body counts, in place of each scene's own
  --threads LIST    pool sizes [1,2]; queries are always asked from one thread
  --engines LIST    only these: hitgrid, rapier, box2d, box2d-recycling, broccoli,
                    and in the by-hand suite hitgrid, list, hitgrid-pairs, list-pairs
  --alone           run hitgrid without the peers
  --postcodes FILE  a scene file of circles, to add to the cliffs
  --levels LIST     Tiled or LDtk files, for the characters suite; FILE#NAME#NAME names
                    the layers or classes that are solid
  --chart FILE      write an SVG chart of the scale suite
  --help            print this

A list has commas and no spaces: --scenes circles,mixed";

pub const POSTCODES: &str = "postcodes";

#[derive(Clone, Copy, PartialEq)]
pub enum Suite {
    Main,
    ByHand,
    /// The second table of the by-hand suite.
    ByHandPairs,
    Concave,
    Cliffs,
    Queries,
    Scale,
    Characters,
    Crowd,
    Scenery,
}

impl Suite {
    fn named(name: &str) -> Result<&'static [Self], String> {
        Ok(match name {
            "main" => &[Self::Main],
            "by-hand" => &[Self::ByHand, Self::ByHandPairs],
            "concave" => &[Self::Concave],
            "cliffs" => &[Self::Cliffs],
            "queries" => &[Self::Queries],
            "scale" => &[Self::Scale],
            "characters" => &[Self::Characters],
            "crowd" => &[Self::Crowd],
            "scenery" => &[Self::Scenery],
            "all" => &[
                Self::Main,
                Self::ByHand,
                Self::ByHandPairs,
                Self::Concave,
                Self::Cliffs,
                Self::Queries,
                Self::Scale,
                Self::Characters,
                Self::Crowd,
                Self::Scenery,
            ],
            _ => return Err(format!("no suite is called {name:?}")),
        })
    }

    fn entries(self) -> Vec<Entry> {
        match self {
            Self::Main => catalog::MAIN.to_vec(),
            Self::ByHand | Self::ByHandPairs => catalog::DISCS.to_vec(),
            Self::Concave => catalog::CONCAVE.to_vec(),
            Self::Cliffs => catalog::CLIFFS.to_vec(),
            Self::Queries => catalog::QUERIED.to_vec(),
            Self::Characters | Self::Crowd | Self::Scenery => Vec::new(),
            Self::Scale => at_sizes(catalog::SCALED, catalog::SCALE_SIZES),
        }
    }

    fn entrants(self) -> &'static [Entrant] {
        use Entrant::{
            Box2d, Box2dRecycling, Broccoli, Hitgrid, HitgridPairs, List, ListPairs, Rapier,
        };
        match self {
            Self::Main | Self::Cliffs => &[Hitgrid, Rapier, Box2d, Broccoli, Box2dRecycling],
            Self::ByHand => &[Hitgrid, List],
            Self::ByHandPairs => &[HitgridPairs, ListPairs],
            Self::Concave => &[Hitgrid, Rapier, Broccoli],
            Self::Characters => &[Hitgrid, Rapier],
            Self::Crowd => &[Hitgrid, Box2d],
            Self::Scenery => &[Hitgrid],
            Self::Queries => &[Hitgrid, Rapier, Box2d],
            Self::Scale => &[Hitgrid, Rapier, Box2d, Broccoli],
        }
    }
}

#[derive(Default)]
pub struct Options {
    pub suites: Vec<Suite>,
    pub threads: Vec<usize>,
    pub postcodes: Option<PathBuf>,
    pub chart: Option<PathBuf>,
    pub levels: Vec<PathBuf>,
    pub help: bool,
    scenes: Vec<String>,
    sizes: Vec<usize>,
    engines: Vec<Entrant>,
    alone: bool,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self {
            suites: vec![Suite::Main],
            threads: vec![1, 2],
            ..Self::default()
        };
        while let Some(flag) = args.next() {
            let mut value = || args.next().ok_or(format!("{flag} needs a value"));
            match flag.as_str() {
                "--suites" => options.suites = list(&value()?, Suite::named)?.concat(),
                "--scenes" => options.scenes = list(&value()?, |name| Ok(name.into()))?,
                "--sizes" => options.sizes = list(&value()?, positive)?,
                "--threads" => options.threads = list(&value()?, positive)?,
                "--postcodes" => options.postcodes = Some(value()?.into()),
                "--levels" => options.levels = list(&value()?, |path| Ok(path.into()))?,
                "--chart" => options.chart = Some(value()?.into()),
                "--engines" => options.engines = list(&value()?, Entrant::named)?,
                "--alone" => options.alone = true,
                "--help" | "-h" => options.help = true,
                _ => return Err(format!("no flag is called {flag:?}; try --help")),
            }
        }
        options.check()?;
        Ok(options)
    }

    /// Refuses a flag that would have no effect.
    fn check(&self) -> Result<(), String> {
        if self.chart.is_some() && !self.suites.contains(&Suite::Scale) {
            return Err("--chart needs the scale suite".into());
        }
        if !self.levels.is_empty() && !self.suites.contains(&Suite::Characters) {
            return Err("--levels needs the characters suite".into());
        }
        if self.postcodes.is_some() && !self.suites.contains(&Suite::Cliffs) {
            return Err("--postcodes needs the cliffs suite".into());
        }
        if self
            .suites
            .iter()
            .all(|&suite| self.entrants(suite).is_empty())
        {
            return Err("the chosen suites have none of the chosen engines".into());
        }
        let entries = self.suites.iter().flat_map(|suite| suite.entries());
        let mut known: Vec<_> = entries.map(|entry| entry.name).collect();
        known.extend(self.postcodes.is_some().then_some(POSTCODES));
        if self.suites.contains(&Suite::Scenery) {
            known.extend(scenery::WORKS);
        }
        known.sort_unstable();
        known.dedup();
        match self
            .scenes
            .iter()
            .find(|name| !known.contains(&name.as_str()))
        {
            Some(name) => Err(format!(
                "the chosen suites have no scene called {name:?}, only {}",
                known.join(", ")
            )),
            None => Ok(()),
        }
    }

    pub fn wants(&self, scene: &str) -> bool {
        self.scenes.is_empty() || self.scenes.iter().any(|name| name == scene)
    }

    /// The chosen scenes of a suite, at the chosen sizes.
    pub fn entries(&self, suite: Suite) -> Vec<Entry> {
        let mut entries = suite.entries();
        entries.retain(|entry| self.wants(entry.name));
        if self.sizes.is_empty() {
            return entries;
        }
        entries.dedup_by_key(|entry| entry.name);
        at_sizes(&entries, &self.sizes)
    }

    pub fn entrants(&self, suite: Suite) -> Vec<Entrant> {
        let mut entrants = suite.entrants().to_vec();
        entrants.retain(|entrant| self.engines.is_empty() || self.engines.contains(entrant));
        entrants.retain(|entrant| !self.alone || entrant.is_ours());
        entrants
    }
}

fn at_sizes(entries: &[Entry], sizes: &[usize]) -> Vec<Entry> {
    entries
        .iter()
        .flat_map(|entry| sizes.iter().map(|&bodies| entry.sized(bodies)))
        .collect()
}

fn list<T>(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    text.split(',').map(parse).collect()
}

fn positive(text: &str) -> Result<usize, String> {
    text.parse()
        .map(NonZeroUsize::get)
        .map_err(|_| format!("{text:?} is not a positive whole number"))
}
