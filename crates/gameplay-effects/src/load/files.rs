//! Where included files come from.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

/// A place that files are read from.
pub(super) trait Files {
    /// Finds `include`, which is relative to the file numbered `from`.
    fn locate(&mut self, from: u32, include: &str) -> Located;

    /// Reads the file last located, which takes the next number; or says why it cannot.
    fn read(&mut self) -> Result<Vec<u8>, String>;

    /// The [`Located::identity`] of file 0.
    fn root(&self) -> String;
}

pub(super) struct Located {
    /// What messages call the file.
    pub(super) name: String,
    /// The same for every path to one file.
    pub(super) identity: String,
}

pub(super) type Resolver<'a> = Box<dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a>;

/// Files that the game supplies by path.
pub(super) struct Supplied<'a> {
    resolver: Resolver<'a>,
    paths: Vec<String>,
    located: String,
}

impl<'a> Supplied<'a> {
    pub(super) fn new(root: &str, resolver: Resolver<'a>) -> Self {
        Self { resolver, paths: [join("", root)].into(), located: String::new() }
    }
}

impl Files for Supplied<'_> {
    fn locate(&mut self, from: u32, include: &str) -> Located {
        self.located = join(&self.paths[from as usize], include);
        Located { name: self.located.clone(), identity: self.located.clone() }
    }

    fn read(&mut self) -> Result<Vec<u8>, String> {
        let bytes = (self.resolver)(&self.located)?;
        self.paths.push(self.located.clone());
        Ok(bytes)
    }

    fn root(&self) -> String {
        self.paths[0].clone()
    }
}

/// What separates folders in an include. A file written on Windows must load everywhere.
pub(super) const SEPARATORS: [char; 2] = ['/', '\\'];

/// The shortest path to `include` from beside the file `from`.
fn join(from: &str, include: &str) -> String {
    let folder = match from.rfind(SEPARATORS) {
        Some(end) if !include.starts_with(SEPARATORS) => &from[..=end],
        _ => "",
    };
    let whole = [folder, include].concat();
    let mut parts = Vec::new();
    for (index, part) in whole.split(SEPARATORS).enumerate() {
        match (part, parts.last()) {
            ("", _) if index > 0 => {}
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
