//! The manual's walk through a duel shows what the command prints and draws.

use std::fs;
use std::path::Path;

use crate::{RULES, folder, run};

#[test]
fn each_command_gives_the_text_and_the_picture_below_it() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let read = |folder: &Path, name: &str| {
        fs::read_to_string(folder.join(name)).unwrap().replace('\r', "")
    };
    let [rules, duel] = ["arena.ron", "arena.test.ron"].map(|name| read(RULES.as_ref(), name));
    let draft = duel.replace(r#""power": 62"#, r#""power": 55"#);
    let folder = folder(&[("arena.ron", &rules), ("arena.test.ron", &duel), ("draft.ron", &draft)]);

    let page = read(&docs, "balance.md");
    let blocks: Vec<_> = page.split("```console\n$ abilitykit ").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (line, shown) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
        assert_eq!(run(&folder, line).ok(), shown, "{line}");
        if let Some((_, picture)) = line.split_once("--plot ") {
            let is_current = read(folder.path(), picture) == read(&docs.join("images"), picture);
            assert!(is_current, "draw docs/images/{picture} again with `abilitykit {line}`");
        }
    }
}
