//! Rules as an asset: loading them with their includes, and following changes to the files.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::{fmt, io};

use bevy_app::App;
use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::prelude::*;
use bevy_asset::{
    AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext, ReadAssetBytesError,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use gameplay_effects::{Diagnostics, RonFile, Rules};
use modifiers_strategy::StrategyRegistry;

/// The [`Rules`] of a RON file and all that it includes.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct RulesAsset {
    rules: Rules,
    /// Bevy reloads the asset when one of these changes.
    includes: Vec<AssetPath<'static>>,
}

impl Deref for RulesAsset {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        &self.rules
    }
}

impl From<Rules> for RulesAsset {
    fn from(rules: Rules) -> Self {
        Self { rules, includes: Vec::new() }
    }
}

/// The asset that the game runs on. Put another handle here to swap the rules, as for a mod or a
/// level of difficulty. The old ones run until the new have loaded.
#[derive(Resource, Clone, Debug)]
pub struct RulesHandle(pub Handle<RulesAsset>);

pub(crate) fn register(app: &mut App, strategies: StrategyRegistry) {
    app.init_asset::<RulesAsset>().register_asset_loader(RulesLoader(strategies));
    app.init_asset::<WatchedFile>().register_asset_loader(WatchedFileLoader);
}

/// The rules of the [`RulesHandle`], if they have loaded or changed since this last ran.
pub(crate) fn fresh_rules(
    handle: Res<RulesHandle>,
    assets: Res<Assets<RulesAsset>>,
    mut events: MessageReader<AssetEvent<RulesAsset>>,
) -> Option<Rules> {
    let news = events.read().filter(|own| own.is_added(&handle.0) || own.is_modified(&handle.0));
    let is_fresh = news.count() > 0 || handle.is_changed();
    Some(assets.get(&handle.0).filter(|_| is_fresh)?.rules.clone())
}

#[derive(TypePath)]
struct RulesLoader(StrategyRegistry);

/// Why rules did not load. Bevy logs it.
#[derive(Debug, thiserror::Error)]
struct BrokenRules {
    diagnostics: Diagnostics,
    /// Each include, and whether it could be read.
    includes: Vec<(AssetPath<'static>, bool)>,
}

impl fmt::Display for BrokenRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Bevy's own words come first, and the excerpts of the file must line up.
        write!(f, "\n{}", self.diagnostics)
    }
}

impl AssetLoader for RulesLoader {
    type Asset = RulesAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<RulesAsset> {
        let mut root = Vec::new();
        reader.read_to_end(&mut root).await?;
        let name = context.path().path().to_string_lossy().into_owned();
        let source = context.path().source().clone_owned();
        let locate = |path: &str| AssetPath::from_path_buf(path.into()).with_source(source.clone());

        // Parsing cannot wait for a file. So each round notes the includes that it lacks, and the
        // next one has them.
        let mut files = Files::new();
        loop {
            let mut lacking = Vec::new();
            let report = self.file(&name, &root, &files, &mut lacking).check();
            if lacking.is_empty() {
                let rules = self.file(&name, &root, &files, &mut lacking).rules();
                let includes = files.iter().map(|(path, read)| (locate(path), read.is_ok()));
                let rules = rules.map_err(|diagnostics| BrokenRules {
                    diagnostics,
                    includes: includes.clone().collect(),
                })?;
                report.diagnostics().iter().for_each(|warning| log::warn!("\n{warning}"));
                return Ok(RulesAsset { rules, includes: includes.map(|own| own.0).collect() });
            }
            for path in lacking {
                let content = read_include(context, locate(&path)).await;
                files.insert(path, content);
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["rules.ron"]
    }
}

/// The bytes of each include by its path, or why there are none.
type Files = BTreeMap<String, Result<Vec<u8>, String>>;

impl RulesLoader {
    fn file<'a>(
        &self,
        name: &str,
        root: &'a [u8],
        files: &'a Files,
        lacking: &'a mut Vec<String>,
    ) -> RonFile<'a> {
        RonFile::new(name, root).with_strategies(self.0.clone()).with_includes(|path| {
            files.get(path).cloned().unwrap_or_else(|| {
                lacking.push(path.into());
                Ok(b"()".into())
            })
        })
    }
}

async fn read_include(
    context: &mut LoadContext<'_>,
    path: AssetPath<'static>,
) -> Result<Vec<u8>, String> {
    // The asset server refuses such a path, but a loader's own reads skip that check.
    if path.is_unapproved() {
        return Err("it is outside the asset folder".into());
    }
    context.read_asset_bytes(path).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            "there is no such file".into()
        }
        other => other.to_string(),
    })
}

/// Stands for a file, so that Bevy tells when that is saved.
#[derive(Asset, TypePath)]
pub(crate) struct WatchedFile;

#[derive(TypePath)]
struct WatchedFileLoader;

impl AssetLoader for WatchedFileLoader {
    type Asset = WatchedFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<WatchedFile> {
        Ok(WatchedFile)
    }
}

/// Tries broken rules again when one of their includes is saved or created.
///
/// Bevy learns of an asset's other files only from a load that succeeds. So it would miss the
/// mending of an include that was broken from the start, or that has just been added.
pub(crate) fn retry_broken_rules(
    (handle, server, assets): (Res<RulesHandle>, Res<AssetServer>, Res<Assets<RulesAsset>>),
    mut failures: MessageReader<AssetLoadFailedEvent<RulesAsset>>,
    mut events: MessageReader<AssetEvent<WatchedFile>>,
    mut watched: Local<Vec<(Handle<WatchedFile>, bool)>>,
) {
    let known = assets.get(&handle.0).map_or(&[][..], |asset| &asset.includes);
    for failure in failures.read().filter(|failure| failure.id == handle.0.id()) {
        if let AssetLoadError::AssetLoaderError(error) = &failure.error
            && let Some(BrokenRules { includes, .. }) = error.error().downcast_ref()
            && server.watching_for_changes()
        {
            let new =
                includes.iter().filter(|own| !own.0.is_unapproved() && !known.contains(&own.0));
            *watched = new.map(|(path, existed)| (server.load(path), *existed)).collect();
        }
    }
    watched.retain(|(file, _)| file.path().is_some_and(|path| !known.contains(path)));
    let is_news = |event: &&AssetEvent<WatchedFile>| {
        watched
            .iter()
            .any(|(file, existed)| event.is_modified(file) || !existed && event.is_added(file))
    };
    if events.read().filter(is_news).count() > 0
        && let Some(path) = handle.0.path()
    {
        server.reload(path);
    }
}
