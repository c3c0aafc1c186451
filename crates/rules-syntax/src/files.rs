//! Where the files of a load come from.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// The first file of a load, and the place where its includes are found.
pub struct Root<'a> {
    pub(crate) name: String,
    /// The bytes, or why there are none.
    pub(crate) content: Result<Cow<'a, [u8]>, String>,
    pub(crate) files: Box<dyn Files + 'a>,
}

impl<'a> Root<'a> {
    /// A file in memory, which can include nothing.
    pub fn new(name: String, content: &'a [u8]) -> Self {
        let refuse = |_: &str| Err("text in memory has no includes without `with_includes`".into());
        let files = Box::new(Supplied::new(&name, Box::new(refuse)));
        Self { name, content: Ok(content.into()), files }
    }

    /// A file on disk.
    #[cfg(feature = "std")]
    pub fn open(path: &std::path::Path) -> Self {
        Self::on_disk(path, crate::disk::read_file(path))
    }

    /// What `reader` yields, taken as the content of a file on disk.
    #[cfg(feature = "std")]
    pub fn from_reader(path: &std::path::Path, reader: impl std::io::Read) -> Self {
        Self::on_disk(path, crate::disk::read_all(reader))
    }

    #[cfg(feature = "std")]
    fn on_disk(path: &std::path::Path, content: Result<Vec<u8>, String>) -> Self {
        let files = Box::new(crate::disk::Disk::new(path));
        Self { name: alloc::format!("{}", path.display()), content: content.map(Cow::Owned), files }
    }

    /// Takes included files from `read`.
    pub fn with_includes(self, read: impl FnMut(&str) -> Result<Vec<u8>, String> + 'a) -> Self {
        Self { files: Box::new(Supplied::new(&self.name, Box::new(read))), ..self }
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Debug for Root<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Root").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A place that files are read from.
pub(crate) trait Files {
    /// Finds `include`, which is relative to the file numbered `from`.
    fn locate(&mut self, from: u32, include: &str) -> Located;

    /// Reads the file last located, which takes the next number; or says why it cannot.
    fn read(&mut self) -> Result<Vec<u8>, String>;

    /// The [`Located::identity`] of file 0.
    fn root(&self) -> String;
}

pub(crate) struct Located {
    /// What messages call the file.
    pub(crate) name: String,
    /// The same for every path to one file.
    pub(crate) identity: String,
}

type Resolver<'a> = Box<dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a>;

/// Files that the game supplies by path.
struct Supplied<'a> {
    resolver: Resolver<'a>,
    paths: Vec<String>,
    located: String,
}

impl<'a> Supplied<'a> {
    fn new(root: &str, resolver: Resolver<'a>) -> Self {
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
pub(crate) const SEPARATORS: [char; 2] = ['/', '\\'];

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
