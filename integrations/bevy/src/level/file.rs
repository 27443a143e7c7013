//! A level's files as an asset.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_reflect::TypePath;
use futures_lite::StreamExt;
use hitgrid::level::{Item, Level, Options, Role};

/// A Tiled map or world or an LDtk project, with the files that it names. It is loaded again when any of
/// them changes. A [`LevelRoot`](super::LevelRoot) spawns it.
#[derive(Asset, TypePath)]
pub struct LevelFile(pub(super) Arc<Files>);

pub(super) struct Files {
    pub path: PathBuf,
    project: Option<PathBuf>,
    /// By the paths that the library asks for. One that could not be read has the reason.
    contents: BTreeMap<PathBuf, Result<Vec<u8>, String>>,
}

impl Files {
    /// Of an asset that failed to load. Loading a level from it gives the cause.
    pub fn unread(path: PathBuf, cause: String) -> Self {
        Self {
            contents: BTreeMap::from([(path.clone(), Err(cause))]),
            project: None,
            path,
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.contents.get(path) {
            Some(outcome) => outcome.clone().map_err(io::Error::other),
            None => Err(io::Error::other("it is not among the asset's files")),
        }
    }

    /// Names the project that was found. The library searches for none behind a reader.
    pub fn with_project<'a>(&'a self, options: Options<'a>) -> Options<'a> {
        self.project.iter().fold(options, Options::with_project)
    }

    /// The files that a load asks for, and that have not been tried.
    fn missing(&self) -> BTreeSet<PathBuf> {
        let missing = RefCell::new(BTreeSet::new());
        let reader = |path: &Path| {
            if !self.contents.contains_key(path) {
                missing.borrow_mut().insert(path.to_owned());
            }
            self.read(path)
        };
        let options = Options::new()
            .with_reader(&reader)
            .with_roles(&|_: &Item| Role::Ignored);
        // Whether a fault matters depends on the rules, so it is reported when the level is spawned.
        _ = Level::load(
            &self.path,
            &mut hitgrid::World::new(),
            self.with_project(options),
        );
        missing.into_inner()
    }
}

#[derive(TypePath)]
pub(super) struct Loader(pub AssetServer);

impl AssetLoader for Loader {
    type Asset = LevelFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<LevelFile> {
        let (own, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = Files {
            path: own.path().to_owned(),
            project: self.nearest_project(&own).await?,
            contents: BTreeMap::from([(own.path().to_owned(), Ok(bytes))]),
        };
        // The library cannot wait for a file, so it is run until it asks for no new one.
        while let missing = files.missing()
            && !missing.is_empty()
        {
            for path in missing {
                // A change is reported by the path with no `..` in it.
                let plain = own.resolve(&AssetPath::from_path_buf(Path::new("/").join(&path)));
                let outcome = match plain.is_unapproved() {
                    true => Err("it is outside the folder of assets".to_owned()),
                    false => context
                        .read_asset_bytes(plain)
                        .await
                        .map_err(|it| it.to_string()),
                };
                files.contents.insert(path, outcome);
            }
        }
        Ok(LevelFile(Arc::new(files)))
    }

    fn extensions(&self) -> &[&str] {
        &[
            #[cfg(feature = "tiled")]
            "tmx",
            #[cfg(feature = "tiled")]
            "tmj",
            #[cfg(feature = "tiled")]
            "world",
            #[cfg(feature = "ldtk")]
            "ldtk",
        ]
    }
}

impl Loader {
    /// The Tiled project in a map's folder or above it, among the assets. The web has no folders to search.
    async fn nearest_project(&self, map: &AssetPath<'_>) -> io::Result<Option<PathBuf>> {
        if cfg!(target_family = "wasm") || map.get_extension() == Some("ldtk") {
            return Ok(None);
        }
        let source = self.0.get_source(map.source()).map_err(io::Error::other)?;
        let is_project = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".tiled-project") && !name.starts_with('.')
        };
        for folder in map.path().ancestors().skip(1) {
            let Ok(paths) = source.reader().read_directory(folder).await else {
                continue;
            };
            match &paths.filter(is_project).collect::<Vec<_>>().await[..] {
                [] => {}
                [project] => return Ok(Some(project.clone())),
                several => {
                    let cause = format!("one folder has several Tiled projects: {several:?}");
                    return Err(io::Error::other(cause));
                }
            }
        }
        Ok(None)
    }
}
