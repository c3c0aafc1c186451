//! `abilitykit fmt`.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use abilitykit::effects::RonFile;
use abilitykit_lab::editor::{FormatError, format};
use abilitykit_lab::text::{count, printable};
use clap::Args;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::NamedTempFile;

use crate::mirror::MOST_BYTES;
use crate::style::{BAD, GOOD, tell};
use crate::{Failure, input};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  abilitykit fmt rules.ron
  abilitykit fmt --check data/
  abilitykit fmt - < rules.ron

Only blanks and commas change. A file that is not well-formed is left as it is.")]
pub(crate) struct Fmt {
    /// Rules or scenario files, folders of them, or `-`
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not formatted
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(args: &Fmt, out: &mut dyn Write) -> Result<(), Failure> {
    let inputs = input::expand(&args.paths)?;
    let (mut changed, mut failed, mut lines) = (0, 0, String::new());
    for input::Input { path, .. } in &inputs {
        let name = input::name(path);
        let is_filter = input::is_standard(path) && !args.check;
        let outcome = read(path).map_err(|error| cannot("read", &name, &error)).and_then(|old| {
            let new = formatted(&name, &old)?;
            let written = match new != old {
                // The coloured stream would drop the file's own control characters.
                _ if is_filter => io::stdout().write_all(&new).and_then(|()| io::stdout().flush()),
                true if !args.check => replace(path, &new),
                _ => Ok(()),
            };
            written.map(|()| new != old).map_err(|error| cannot("write", &name, &error))
        });
        match outcome {
            Ok(true) if !is_filter => {
                changed += 1;
                let verb = if args.check { "not formatted" } else { "formatted" };
                lines += &format!("{verb}: {}\n", printable(&name));
            }
            Ok(_) => {}
            Err(message) => {
                failed += 1;
                tell(format_args!("{message}\n"));
            }
        }
    }
    let written = out.write_all(lines.as_bytes()).and_then(|()| out.flush());
    let verb = if args.check { "to format" } else { "changed" };
    let tally = format!("{}, {changed} {verb}", count(inputs.len(), "file"));
    if failed > 0 || (args.check && changed > 0) {
        tell(format_args!("{BAD}failed{BAD:#}: {tally}, {}", count(failed, "error")));
        return Err(Failure::Reported);
    }
    if args.check || !inputs.iter().any(|input| input::is_standard(&input.path)) {
        writeln!(out, "{GOOD}ok{GOOD:#}: {tally}")?;
    }
    Ok(written?)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if input::is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// The formatted file in its own encoding, or an error that is ready to print.
fn formatted(name: &str, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    let Some(text) = text.filter(|_| (bytes.len() as u64) < MOST_BYTES) else {
        let report = RonFile::new(name, bytes).check();
        return Err(report.diagnostics().iter().map(|cause| format!("{cause:#}")).collect());
    };
    let text = format(name, &text).map_err(|error| match error {
        FormatError::Malformed(cause) => format!("{cause:#}"),
        other => cannot("format", name, &other),
    })?;
    Ok(match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    })
}

/// Replaces a file whole or not at all. A link to it stays a link, and its permissions stay.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let mut copy = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    copy.write_all(content)?;
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.as_file().sync_all()?;
    Ok(copy.persist(&path).map(drop)?)
}

fn cannot(verb: &str, name: &str, why: &dyn std::error::Error) -> String {
    format!("{BAD}error{BAD:#}: {}", printable(&format!("cannot {verb} `{name}`: {why}")))
}
