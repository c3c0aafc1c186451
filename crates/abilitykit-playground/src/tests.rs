//! The answers as the page gets them. `page/test` drives the page itself.

use std::fs;

use serde_json::{Value, json};

use crate::Session;

fn ask(session: &mut Session, request: &Value) -> Value {
    let mut reply = session.reply(request.to_string().as_bytes());
    assert_eq!(reply["error"], Value::Null);
    reply["ok"].take()
}

fn gallery() -> Value {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/gallery")).unwrap();
    let file = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap();
        json!({ "name": entry.file_name().to_str(), "text": text })
    };
    folder.map(Result::unwrap).map(file).collect()
}

fn one_file(text: &str) -> Value {
    json!([{ "name": "a.ron", "text": text }])
}

fn play(text: &str) -> Value {
    ask(
        &mut Session::default(),
        &json!({ "call": "play", "files": one_file(text), "scenario": "" }),
    )
}

#[test]
fn the_gallery_has_no_problems_and_its_expectations_hold() {
    let (mut session, files) = (Session::default(), gallery());
    assert_eq!(ask(&mut session, &json!({ "call": "check", "files": files })), json!([]));
    let expected =
        [("sprint", 2), ("venom", 3), ("armory", 1), ("blows", 3), ("duel", 0), ("raid", 0)];
    for (name, count) in expected {
        let scenario = format!("{name}.ron");
        let run =
            ask(&mut session, &json!({ "call": "play", "files": files, "scenario": scenario }));
        assert_eq!(run["scenario"], scenario);
        let expectations = run["expectations"].as_array().unwrap();
        let failures: Vec<_> = expectations.iter().map(|step| step["failure"].as_str()).collect();
        assert_eq!(failures, vec![None; count], "{name}");
    }
}

#[test]
fn the_gallery_is_formatted() {
    for file in gallery().as_array().unwrap() {
        let [name, text] = ["name", "text"].map(|key| file[key].as_str().unwrap());
        if name.ends_with(".ron") {
            assert_eq!(abilitykit_lab::editor::format(name, text).unwrap(), text);
        }
    }
}

#[test]
fn either_side_can_win_the_fights_of_the_gallery() {
    for scenario in ["duel.ron", "raid.ron"] {
        let request = json!({
            "call": "balance", "files": gallery(), "scenario": scenario,
            "runs": 100, "from": 0, "batches": 100,
        });
        let report = ask(&mut Session::default(), &request);
        let mut figures = report["figures"].as_array().unwrap().iter();
        let wins = figures.find(|figure| figure["measure"] == "wins").unwrap();
        assert!((0.25..0.75).contains(&wins["mean"].as_f64().unwrap()), "{scenario}: {wins}");
    }
}

#[test]
fn the_log_lists_a_cast_once_when_it_is_released() {
    let run = play(
        r#"(
            rules: (pools: { "hp": (max: 1) }, effects: { "wave": (cast: (windup: 1)) }),
            actors: { "a": (priorities: [(use: "wave")]) },
            steps: [Fight(seconds: 2.5, until_empty: "hp")],
        )"#,
    );
    let hits = run["hits"]["first"].as_array().unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| &hit["time"])), [1.0, 2.0]);
    assert!(hits.iter().all(|hit| hit["lines"][0]["text"] == "wave on a, released"));
}

#[test]
fn a_long_line_is_thinned_and_keeps_its_spike() {
    let run = play(
        r#"(
            rules: (
                attributes: { "x": () },
                effects: { "grow": (period: 0.01, changes: [(attribute: "x", by: 1)]) },
            ),
            actors: { "a": () },
            steps: [
                Apply(effect: "grow", target: "a"), Advance(33.335),
                SetBase(target: "a", attribute: "x", value: -50), Advance(66.665),
            ],
        )"#,
    );
    let line = run["plots"][0]["lines"][0].as_array().unwrap();
    assert!(line.len() < 2_100, "{} points", line.len());
    assert!(line.contains(&json!([33.335, -50.0])));
    assert_eq!(line.last(), Some(&json!([100.0, 6617.0])));
}

#[test]
fn places_count_utf16_units() {
    let text = r#"(attributes: { /* 🔥 */ "力量": (), "vigor": (base: "力量 + vigour") })"#;
    let units = |word| text[..text.rfind(word).unwrap()].encode_utf16().count();
    let (mut session, files) = (Session::default(), one_file(text));

    let problems = ask(&mut session, &json!({ "call": "check", "files": files }));
    let (from, to) = (units("vigour"), units("vigour") + 6);
    assert_eq!([&problems[0]["from"], &problems[0]["to"]], [from, to]);

    let offset = units("量");
    let request = json!({ "call": "complete", "files": files, "file": "a.ron", "offset": offset });
    let found = ask(&mut session, &request);
    assert_eq!([&found["from"], &found["to"]], [offset - 1, offset + 1]);
}

#[test]
fn a_file_that_is_gone_is_forgotten() {
    let root = json!({ "name": "a.ron", "text": r#"(include: ["b.ron"])"# });
    let mut session = Session::default();
    let mut check = |files| ask(&mut session, &json!({ "call": "check", "files": files }));
    assert_eq!(check(json!([root, { "name": "b.ron", "text": "()" }])), json!([]));
    assert!(check(json!([root]))[0]["message"].as_str().unwrap().contains("b.ron"));
}

#[test]
fn expectations_that_were_never_checked_are_not_shown_to_hold() {
    let steps = r#"Expect(target: "a", attribute: "x", value: 1),"#.repeat(150);
    let text =
        format!(r#"(rules: (attributes: {{"x": ()}}), actors: {{"a": ()}}, steps: [{steps}])"#);
    let run = play(&text);
    let expectations = run["expectations"].as_array().unwrap();
    assert!(expectations.len() >= 100);
    assert!(expectations.iter().all(|step| step["failure"].is_string()));
}

#[test]
fn a_study_gives_the_same_report_in_slices_as_at_once() {
    let (mut session, files) = (Session::default(), gallery());
    let mut slice = |from, batches| {
        let request = json!({
            "call": "balance", "files": files, "scenario": "duel.ron",
            "runs": 100, "from": from, "batches": batches,
        });
        ask(&mut session, &request)
    };
    let whole = slice(0, 100);
    assert_eq!((&whole["runs"], &whole["next"]), (&json!(100), &Value::Null));
    assert_eq!(slice(0, 1)["next"], 1);
    assert_eq!(slice(1, 100), whole);
}
