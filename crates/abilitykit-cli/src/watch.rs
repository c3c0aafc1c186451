//! `--watch`: runs a command again whenever a file that it reads has changed.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use crate::mirror::{Mirror, name_of};
use crate::style::tell;
use crate::{Failure, input};

const POLL: Duration = Duration::from_millis(100);

/// Calls `command` once, or with `watches`, until the user stops it or the output is closed.
pub(crate) fn run(
    watches: bool,
    paths: &[PathBuf],
    out: &mut dyn Write,
    command: impl Fn(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if !watches {
        return command(out);
    }
    if paths.iter().any(|path| input::is_standard(path)) {
        return Err(Failure::Usage("standard input cannot be watched; name a file".into()));
    }
    let mut watched = Watched { paths, mirror: Mirror::new(), inputs: BTreeSet::new() };
    loop {
        // Saving may take several writes, so the files must first come to rest.
        while watched.has_changed() {
            thread::sleep(POLL);
        }
        if io::stdout().is_terminal() {
            write!(out, "\x1b[2J\x1b[H").and_then(|()| out.flush())?;
        }
        let result = command(out);
        out.flush()?;
        match result {
            Err(Failure::Output(error)) => return Err(error.into()),
            other => _ = crate::finish(other),
        }
        tell("watching for changes; Ctrl+C stops\n");
        while !watched.has_changed() {
            thread::sleep(POLL);
        }
    }
}

struct Watched<'a> {
    paths: &'a [PathBuf],
    mirror: Mirror,
    /// The files that `paths` stood for at the last look.
    inputs: BTreeSet<String>,
}

impl Watched<'_> {
    /// Whether any input, include or table has come, gone or changed since the last call.
    fn has_changed(&mut self) -> bool {
        let inputs = self.paths.chunks(1).flat_map(input::expand).flatten();
        let inputs: BTreeSet<_> = inputs.map(|input| name_of(&input.path)).collect();
        let mut files = self.mirror.project.related(inputs.iter().map(String::as_str));
        files.extend(inputs.union(&self.inputs).cloned());
        let mut has_changed = inputs != self.inputs;
        for file in files {
            has_changed |= self.mirror.refresh(&file);
        }
        self.inputs = inputs;
        // This finds what the files include now, and takes a copy to compare with.
        while has_changed && self.mirror.project.step() {}
        has_changed
    }
}
