//! The command, run as a designer runs it.

mod balance;
mod check;
mod explain;
mod fmt;
mod lsp;
mod manual;
mod names;
mod new;
mod plot;
mod sim;
mod test;
mod watch;

use std::fmt::{Display, Formatter};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// The rule sets that ship with the command.
const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rules");

/// How long a test waits for a command that runs on, before it fails in place of hanging.
const PATIENCE: Duration = Duration::from_secs(120);

/// A command that runs until this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    /// Standard output, of a run that must succeed and say nothing else.
    #[track_caller]
    fn ok(self) -> String {
        assert!(self.status == 0 && self.err.is_empty(), "{self}");
        self.out
    }
}

impl Display for Run {
    fn fmt(&self, f: &mut Formatter<'_>) -> std::fmt::Result {
        let Self { status, out, err } = self;
        let text = format!("status {status}\n--- out\n{out}--- err\n{err}");
        // Windows joins paths with the other slash.
        f.write_str(&if cfg!(windows) { text.replace('\\', "/") } else { text })
    }
}

fn command(folder: impl AsRef<Path>, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_abilitykit"));
    command.current_dir(folder).args(args).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run_with(folder: impl AsRef<Path>, args: &[&str], input: &str) -> Run {
    let mut child = command(folder, args).spawn().unwrap();
    // A command that refuses its arguments may end before it reads anything.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

/// Runs a command line whose arguments have no spaces.
fn run(folder: impl AsRef<Path>, line: &str) -> Run {
    run_with(folder, &line.split(' ').collect::<Vec<_>>(), "")
}

/// The same, with `input` as the file `-`.
fn pipe(input: &str, line: &str) -> Run {
    run_with(RULES, &line.split(' ').collect::<Vec<_>>(), input)
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// A short scenario with most kinds of event.
const AMBUSH: &str = r#"(
    rules: (
        attributes: { "speed": (base: 300), "luck": (base: 7) },
        pools: { "health": (max: 20) },
        flags: { "down": (base: "health == 0") },
        enums: { "gait": (values: ["walk", "crawl"]) },
        effects: {
            "venom": (
                duration: 1, period: 0.75, stacking: (limit: 2, expiry: OneStack, overflow: Refuse),
                modifiers: [
                    (attribute: "speed", op: PercentAdd, value: -0.1),
                    (attribute: "gait", op: Override, value: "crawl"),
                ],
                changes: [(attribute: "health", by: -7.5)],
            ),
        },
    ),
    actors: { "hero": (), "spider": () },
    steps: [
        Apply(effect: "venom", source: "spider", target: "hero"),
        Apply(effect: "venom", source: "spider", target: "hero"),
        Apply(effect: "venom", source: "spider", target: "hero"),
        Advance(1.25),
        Despawn("spider"),
        Advance(1.75),
    ],
)"#;

#[test]
fn wrong_usage_exits_with_2() {
    for line in [
        "frobnicate",
        "check",
        "sim duel.test.ron --format xml",
        "sim duel.test.ron --actor nobody",
        "sim duel.test.ron --attribute nothing",
        "sim duel.test.ron --plot duel.ron",
        "explain duel.test.ron hero",
        "hit arena.test.ron --effect nothing",
        "balance arena.test.ron --runs 0",
        "balance arena.test.ron --measure luck",
        "balance arena.test.ron --actor nobody",
        "balance arena.test.ron --sweep knight.armor",
        "balance arena.test.ron --sweep knight.health=1..2",
        "balance arena.test.ron --weight knight.power=0,5",
        "balance arena.test.ron arena.test.ron --weight knight",
        "explain duel.test.ron hero health --at -1",
        "explain duel.test.ron hero health --at 1,5",
    ] {
        let run = run(RULES, line);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.starts_with("error"),
            "{line}: {run}"
        );
    }
}

#[test]
fn every_help_has_examples() {
    for line in [
        "--help",
        "check --help",
        "test --help",
        "explain --help",
        "sim --help",
        "hit --help",
        "balance --help",
    ] {
        assert!(run(RULES, line).ok().contains("Examples:\n  abilitykit "), "{line}");
    }
}

#[test]
fn colours_are_for_terminals_unless_asked_for() {
    assert!(!pipe("(oops: 1)", "check -").err.contains('\u{1B}'));
    assert!(pipe("(oops: 1)", "check - --color always").err.starts_with("\u{1B}[1;31merror"));
}

#[test]
fn a_closed_pipe_is_no_failure_and_hides_none() {
    let failing =
        AMBUSH.replace("Advance(1.75)", r#"Expect(target: "hero", attribute: "luck", value: 0)"#);
    for (verb, status) in [("sim", 0), ("test", 1)] {
        let mut child = command(RULES, &[verb, "-"]).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(failing.as_bytes()).unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(status), "{verb}");
    }
}
