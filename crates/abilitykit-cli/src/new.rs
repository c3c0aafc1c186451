//! `abilitykit new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use abilitykit_lab::text::printable;
use clap::Args;

use crate::Failure;
use crate::style::GOOD;

const FILES: [(&str, &str); 2] = [
    ("rules.ron", include_str!("../starter/rules.ron")),
    ("rules.test.ron", include_str!("../starter/rules.test.ron")),
];

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  abilitykit new combat
  abilitykit new .

It writes rules.ron and rules.test.ron, and never replaces a file.")]
pub(crate) struct New {
    /// Where to write them; it is made if it is not there
    folder: PathBuf,
}

pub(crate) fn run(New { folder }: &New, out: &mut dyn Write) -> Result<(), Failure> {
    let files = FILES.map(|(name, text)| (folder.join(name), text));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let taken = taken.display();
        return Err(Failure::Other(format!("`{taken}` is there already; name another folder")));
    }
    for (path, text) in &files {
        fs::create_dir_all(folder)
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()))
            .map_err(|why| Failure::Other(format!("cannot write `{}`: {why}", path.display())))?;
    }
    let [rules, test] = files.map(|(path, _)| printable(&path.display().to_string()));
    let quote = if test.contains(|c: char| !c.is_alphanumeric() && !"/._-".contains(c)) {
        "\""
    } else {
        ""
    };
    Ok(writeln!(
        out,
        "{GOOD}wrote{GOOD:#} {rules} and {test}\n\n\
         Run the test on each save:  abilitykit test --watch {quote}{test}{quote}\n\
         See what happens in it:     abilitykit sim {quote}{test}{quote}"
    )?)
}
