//! The walk from a file through all that it includes.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashMap;
use typed_arena::Arena;

use crate::decode::decode;
use crate::files::{Files, Located, Root};
use crate::limits;
use crate::problem::{Place, Problem, Quoted};
use crate::reader::{Name, Reader};
use crate::source::Span;
use crate::syntax::{self, Node};

/// Keeps the texts and trees of one load, since any file may use what any other defines.
#[derive(Default)]
pub struct Store<'n> {
    texts: Arena<Arc<str>>,
    trees: Arena<Node<'n>>,
}

impl<'n> Store<'n> {
    /// Keeps a tree until the load ends.
    pub fn keep(&'n self, tree: Node<'n>) -> &'n Node<'n> {
        self.trees.alloc(tree)
    }
}

impl fmt::Debug for Store<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}

/// The tree of one RON file.
#[derive(Clone, Copy, Debug)]
pub struct Parsed<'n> {
    /// The outermost value.
    pub root: &'n Node<'n>,
    /// False if a fault left the file's structure in doubt, so that the tree is only a guess.
    pub is_sound: bool,
}

/// Opens each file of a load once, within the limits.
pub struct Walk<'n> {
    /// Where the trees are kept.
    pub store: &'n Store<'n>,
    files: Box<dyn Files + 'n>,
    /// By identity, the number of each file that was asked for, if it could be read as text.
    seen: HashMap<String, Option<u32>>,
    /// The identity and number of each file that is being read, outermost first.
    open: Vec<(String, u32)>,
    bytes: usize,
}

impl<'n> Walk<'n> {
    /// Starts a load, and parses its first file.
    pub fn start<C>(
        root: Root<'n>,
        store: &'n Store<'n>,
        reader: &mut Reader<C>,
    ) -> (Self, Option<Parsed<'n>>) {
        let Root { name, content, files } = root;
        let open = [(files.root(), 0)].into();
        let mut walk = Self { store, files, seen: HashMap::new(), open, bytes: 0 };
        let file = match content {
            Ok(bytes) => walk.decode(reader, name, &bytes, None),
            Err(why) => {
                let place = unread(reader, name, None);
                reader.gap(Problem::error(place, format!("cannot read the file: {why}")))
            }
        };
        let parsed = file.and_then(|file| walk.parse(reader, file));
        (walk, parsed)
    }

    /// Parses the file at `path`, unless this load has it already. Call [`leave`](Self::leave) once
    /// its own includes are done.
    pub fn enter<C>(&mut self, reader: &mut Reader<C>, path: &Name) -> Option<Parsed<'n>> {
        let located = self.files.locate(path.span.file, &path.text);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == located.identity) {
            let cycle = self.open[first..].iter().chain([&self.open[first]]);
            let names: Vec<_> = cycle.map(|&(_, file)| reader.sources.name(file)).collect();
            let message = format!("files include one another in a cycle: {}", names.join(" -> "));
            return reader.refuse(Problem::error(path.span, message));
        }
        if self.seen.contains_key(&located.identity) {
            return None;
        }
        let identity = located.identity.clone();
        let file = self.fetch(reader, located, path)?;
        let parsed = self.parse(reader, file)?;
        self.open.push((identity, file));
        Some(parsed)
    }

    /// Reads the file at `path` as plain text, and gives its number among the sources.
    pub fn text<C>(&mut self, reader: &mut Reader<C>, path: &Name) -> Option<u32> {
        let located = self.files.locate(path.span.file, &path.text);
        match self.seen.get(&located.identity) {
            None => self.fetch(reader, located, path),
            // Each use reads it again, and so counts toward the limit.
            Some(&file) => {
                self.bytes += reader.sources.file(file?).text.len();
                file.filter(|_| self.bytes <= limits::TOTAL_BYTES)
                    .or_else(|| reader.gap(too_much(path)))
            }
        }
    }

    /// Goes back to the file that included the one last entered.
    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// Reads the file just located, and gives its number.
    fn fetch<C>(&mut self, reader: &mut Reader<C>, located: Located, path: &Name) -> Option<u32> {
        let refusal = |message: String| Problem::error(path.span, message);
        let file = if self.open.len() > limits::INCLUDE_DEPTH {
            reader.gap(refusal(format!(
                "includes are nested more than {} deep",
                limits::INCLUDE_DEPTH
            )))
        } else if reader.sources.names().len() >= limits::FILES {
            reader.gap(refusal(format!("the rules have more than {} files", limits::FILES)))
        } else if self.bytes > limits::TOTAL_BYTES {
            reader.gap(too_much(path))
        } else {
            match self.files.read() {
                Ok(bytes) => self.decode(reader, located.name, &bytes, Some(path.span)),
                Err(why) => {
                    let message = format!("cannot include {}: {why}", Quoted(&located.name));
                    let help = path.text.contains(char::is_control).then(|| {
                        "a single backslash starts an escape; write `/` between folders".into()
                    });
                    reader.gap(Problem { help, ..refusal(message) })
                }
            }
        };
        self.seen.insert(located.identity, file);
        file
    }

    /// Adds a file to the sources, and gives its number if it is text.
    fn decode<C>(
        &mut self,
        reader: &mut Reader<C>,
        name: String,
        bytes: &[u8],
        included_at: Option<Span>,
    ) -> Option<u32> {
        self.bytes += bytes.len();
        if bytes.len() > limits::FILE_BYTES {
            let problem = Problem::error(
                unread(reader, name, included_at),
                format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20),
            );
            return reader.gap(problem.help("split it, and `include` the parts"));
        }
        let fault = match decode(bytes) {
            Ok(text) => return Some(reader.sources.add(name, &text, included_at)),
            Err(fault) => fault,
        };
        let place = match fault.before {
            Some(text) => {
                let file = reader.sources.add(name, &format!("{text}\u{FFFD}"), included_at);
                let end = reader.sources.file(file).text.len();
                Span::new(file, end - '\u{FFFD}'.len_utf8()..end).into()
            }
            None => unread(reader, name, included_at),
        };
        reader.gap(Problem::error(place, fault.cause).help(fault.help))
    }

    fn parse<C>(&self, reader: &mut Reader<C>, file: u32) -> Option<Parsed<'n>> {
        let text = self.store.texts.alloc(reader.sources.file(file).text.clone());
        let sound = syntax::parse(text, file, &mut reader.problems);
        let is_sound = sound.is_some();
        reader.has_gaps |= !is_sound;
        let root = sound.or_else(|| syntax::salvage(text, file))?;
        Some(Parsed { root: self.store.keep(root), is_sound })
    }
}

impl fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walk").field("open", &self.open).finish_non_exhaustive()
    }
}

fn too_much(path: &Name) -> Problem {
    let most = limits::TOTAL_BYTES >> 20;
    Problem::error(path.span, format!("the files add up to more than {most} MiB"))
}

/// Records a file that has no text to show.
fn unread<C>(reader: &mut Reader<C>, name: String, included_at: Option<Span>) -> Place {
    Place::File(reader.sources.add(name, "", included_at))
}
