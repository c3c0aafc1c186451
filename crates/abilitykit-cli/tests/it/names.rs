//! Names stay text in all that the command writes.

use serde_json::Value;

use crate::{pipe, run_with};

const NAMES: [&str; 7] = [
    "=1+2",
    " @SUM(A1)",
    "-2,\"3\"",
    "</text><b a='1'>&amp;",
    "\u{1B}[2J\u{9B}\u{7}",
    "two\nlines\u{202E}\u{FFFF}",
    "力量 👨‍🔧",
];

/// A scenario in which an actor, an effect, an enum and its value all have this name.
fn scenario(name: &str) -> String {
    r#"(
        rules: (
            enums: {NAME: (values: ["plain", NAME])},
            effects: {NAME: (cooldown: 1, modifiers: [(attribute: NAME, op: Override, value: NAME)])},
        ),
        actors: {NAME: ()},
        steps: [
            Apply(effect: NAME, target: NAME), Apply(effect: NAME, target: NAME), Advance(1),
            Expect(target: NAME, attribute: NAME, value: "plain"),
        ],
    )"#
    .replace("NAME", &format!("{name:?}"))
}

#[test]
fn on_a_terminal() {
    for name in NAMES {
        let input = scenario(name);
        let explained =
            run_with(".", &["explain", "--color=always", "--", "-", name, name], &input);
        assert_eq!(explained.status, 0, "{explained}");
        let runs =
            ["test -", "sim -", "sim - --format csv", "sim - --format json", "sim - --plot -"];
        // Without `always`, the stream would drop an escape sequence and hide the fault.
        for run in runs
            .map(|line| pipe(&input, &format!("{line} --color always")))
            .iter()
            .chain([&explained])
        {
            let printed = format!("{}{}", run.out, run.err);
            assert!(
                !printed.contains("\u{1B}[2J")
                    && !printed.contains(['\u{9B}', '\u{7}', '\u{202E}']),
                "{run}"
            );
        }
    }
}

#[test]
fn in_csv() {
    for name in NAMES {
        let out = pipe(&scenario(name), "sim - --format csv").ok();
        let records: Vec<_> =
            csv::Reader::from_reader(out.as_bytes()).records().map(Result::unwrap).collect();
        assert_eq!(records.len(), 4, "{out}");
        for field in records.iter().flatten() {
            assert!(!field.trim_start().starts_with(['=', '+', '-', '@']), "{out}");
        }
    }
    assert!(pipe(&scenario("=1+2"), "sim - --format csv").ok().contains("0,'=1+2,applied,'=1+2,"));
}

#[test]
fn in_json() {
    for name in NAMES {
        let rows: Value =
            serde_json::from_str(&pipe(&scenario(name), "sim - --format json").ok()).unwrap();
        assert!(
            ["actor", "effect", "attribute", "value"].iter().all(|key| rows[2][key] == name),
            "{rows}"
        );
    }
}

#[test]
fn in_svg() {
    for name in NAMES {
        let svg = pipe(&scenario(name), "sim - --plot -").ok();
        let document = roxmltree::Document::parse(&svg).unwrap();
        for element in document.descendants().filter(|node| node.is_element()) {
            assert!(["svg", "title", "rect", "text", "path"].contains(&element.tag_name().name()));
        }
        let is_shown = document.descendants().any(|node| node.text() == Some(name));
        assert_eq!(is_shown, !name.contains(char::is_control), "{svg}");
    }
}
