//! The files that the server knows: the editor's buffers, laid over those in its folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use abilitykit_lab::editor::Project;
use lsp_types::{InitializeParams, Uri, WorkspaceFoldersChangeEvent};
use walkdir::{DirEntry, WalkDir};

use super::convert::{path_of_uri, uri_of_path};
use crate::mirror::{Mirror, name_of, path_of};

/// The most files and folders that one search looks at.
const ENTRIES: usize = 200_000;

pub(super) struct Workspace {
    mirror: Mirror,
    folders: Vec<PathBuf>,
    /// The editor's own name for each open file, and the version of its text.
    open: BTreeMap<String, (Uri, i32)>,
    /// Whether the editor can put the caret inside a completion.
    pub(super) has_snippets: bool,
}

impl Workspace {
    pub(super) fn new(params: &InitializeParams) -> Self {
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        #[expect(deprecated, reason = "an editor without workspace folders gives only this")]
        let folders = folders.chain(&params.root_uri).filter_map(path_of_uri);
        let completion =
            params.capabilities.text_document.as_ref().and_then(|c| c.completion.as_ref());
        let has_snippets = completion.and_then(|c| c.completion_item.as_ref()?.snippet_support);
        Self {
            mirror: Mirror::new(),
            folders: folders.collect::<BTreeSet<_>>().into_iter().collect(),
            open: BTreeMap::new(),
            has_snippets: has_snippets.unwrap_or(false),
        }
    }

    pub(super) fn project(&mut self) -> &mut Project {
        &mut self.mirror.project
    }

    pub(super) fn text(&self, file: &str) -> &str {
        self.mirror.project.text(file).unwrap_or_default()
    }

    /// What the project calls a document. One that was never saved is taken for RON.
    pub(super) fn name(uri: &Uri) -> String {
        path_of_uri(uri).map_or_else(|| format!("{}.ron", uri.as_str()), |path| name_of(&path))
    }

    pub(super) fn uri(&self, file: &str) -> Option<Uri> {
        let open = self.open.get(file).map(|(uri, _)| uri.clone());
        open.or_else(|| uri_of_path(&path_of(file)))
    }

    pub(super) fn version(&self, file: &str) -> Option<i32> {
        self.open.get(file).map(|&(_, version)| version)
    }

    /// Takes the text of an open document, and gives its name.
    pub(super) fn edit(&mut self, uri: Uri, version: i32, text: String) -> String {
        let name = Self::name(&uri);
        let is_new = self.mirror.project.text(&name).is_none();
        self.open.insert(name.clone(), (uri, version));
        self.mirror.overlay(&name, text);
        if is_new {
            self.scan();
        }
        name
    }

    /// Goes back to the disk's text of a document, and gives its name.
    pub(super) fn close(&mut self, uri: &Uri) -> String {
        let name = Self::name(uri);
        self.open.remove(&name);
        self.mirror.refresh(&name);
        name
    }

    pub(super) fn change_folders(&mut self, change: &WorkspaceFoldersChangeEvent) {
        for gone in change.removed.iter().filter_map(|folder| path_of_uri(&folder.uri)) {
            self.folders.retain(|folder| *folder != gone);
        }
        self.folders.extend(change.added.iter().filter_map(|folder| path_of_uri(&folder.uri)));
        self.scan();
    }

    /// The open files, and those that are loaded along with one.
    pub(super) fn near_open_files(&self) -> BTreeSet<String> {
        self.mirror.project.related(self.open.keys().map(String::as_str))
    }

    /// Finds the files that the project lacks. Returns `false` if it had to stop at [`ENTRIES`].
    pub(super) fn scan(&mut self) -> bool {
        // What includes a file outside the editor's folders is most likely beside it or above it.
        let strays = self.open.values().filter_map(|(uri, _)| path_of_uri(uri));
        let strays: Vec<_> = strays
            .filter(|path| !self.folders.iter().any(|folder| path.starts_with(folder)))
            .collect();
        let above: BTreeSet<_> = strays.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let walks = above.into_iter().map(|folder| WalkDir::new(folder).max_depth(1));
        let walks: Vec<_> = walks.chain(self.folders.iter().map(WalkDir::new)).collect();
        let mut entries = (walks.into_iter())
            .flat_map(|walk| walk.follow_links(true).into_iter().filter_entry(is_source))
            .flatten();
        for entry in entries.by_ref().take(ENTRIES).filter(|entry| is_ron(entry.path())) {
            let name = name_of(entry.path());
            if self.mirror.project.text(&name).is_none() {
                self.mirror.refresh(&name);
            }
        }
        entries.next().is_none()
    }

    /// Takes in what has changed on disk in the known files, and says whether anything has.
    pub(super) fn refresh(&mut self) -> bool {
        let mut files = self.near_open_files();
        files.extend(self.mirror.project.files().map(String::from));
        let closed = files.iter().filter(|file| !self.open.contains_key(*file));
        closed.filter(|file| self.mirror.refresh(file)).count() > 0
    }
}

/// Whether an entry is neither hidden nor the output of a build.
fn is_source(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let is_output = || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() == 0
        || !(name.as_encoded_bytes().starts_with(b".") || entry.file_type().is_dir() && is_output())
}

fn is_ron(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ron"))
}
