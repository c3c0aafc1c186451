//! `--watch`.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc;
use std::{fs, thread};

use crate::{PATIENCE, Running, command, folder, pipe};

/// Starts a command, and gives a function that waits for it to print a line with some text.
fn watch(folder: &Path, args: &[&str]) -> impl Fn(&str) + use<> {
    let (output, writer) = io::pipe().unwrap();
    let child = command(folder, args).stdout(writer.try_clone().unwrap()).stderr(writer).spawn();
    let child = Running(child.unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    move |wanted| {
        let _ = &child;
        while !lines.recv_timeout(PATIENCE).expect(wanted).contains(wanted) {}
    }
}

#[test]
fn check_follows_includes_and_tables_as_they_come_and_go() {
    let folder = folder(&[("rules.ron", r#"(include: ["later/gear.ron"])"#)]);
    let path = |name| folder.path().join(name);
    let wait_for = watch(folder.path(), &["check", "--watch", "rules.ron"]);
    wait_for("there is no such file");

    fs::create_dir(path("later")).unwrap();
    fs::write(path("t.csv"), "level,hp\n1,10\n2,20\n").unwrap();
    fs::write(path("later/gear.ron"), r#"(tables: { "t": (file: "../t.csv") })"#).unwrap();
    wait_for("ok: 3 files");

    // An editor's way to save, with a text of the same size.
    fs::write(path("copy"), "level,hp\n1,10\n2,xx\n").unwrap();
    fs::rename(path("copy"), path("t.csv")).unwrap();
    wait_for("expected a number, found `xx`");
}

#[test]
fn test_finds_new_scenarios_in_a_folder() {
    let folder = folder(&[]);
    let wait_for = watch(folder.path(), &["test", "--watch", "."]);
    wait_for("there is no .ron file");
    fs::write(folder.path().join("a.ron"), "(steps: [Advance(1)])").unwrap();
    wait_for("1 passed, 0 failed");
}

#[test]
fn standard_input_cannot_be_watched() {
    let run = pipe("", "check --watch -");
    assert!(run.status == 2 && run.err.contains("cannot be watched"), "{run}");
}
