//! `abilitykit balance` and `abilitykit hit`, on the duel that ships.

use std::fs;

use insta::assert_snapshot;
use serde_json::Value;

use crate::{RULES, folder, pipe, run};

fn duel() -> String {
    fs::read_to_string(format!("{RULES}/arena.test.ron")).unwrap()
}

#[test]
fn any_number_of_threads_gives_the_same_bytes_and_another_seed_does_not() {
    let csv = |more: &str| {
        run(RULES, &format!("balance arena.test.ron --runs 230 --format csv {more}")).ok()
    };
    let one = csv("--threads 1");
    assert!(
        one.starts_with("actor,measure,effect,mean,error,deviation,min,max\nblue,wins,,0."),
        "{one}"
    );
    assert_eq!(
        [csv("--threads 2"), csv("--threads 7"), csv("--bom")[3..].into()],
        [one.clone(), one.clone(), one.clone()]
    );
    assert_ne!(csv("--seed 1"), one);
}

#[test]
fn tables() {
    let table = |more: &str| {
        pipe(
            &duel().replace("\"armor\": 50", "\"armor\": 51"),
            &format!("balance arena.test.ron --runs 100{more}"),
        )
        .ok()
    };
    let lines = [
        "",
        " - --actor blue --actor witch",
        " --sweep knight.armor=0..100 --points 3 --measure wins",
        " --weight witch --actor red",
    ];
    assert_snapshot!(lines.map(table).join("\n"));
}

#[test]
fn filters_that_leave_nothing_say_so() {
    let run = run(RULES, "balance arena.test.ron --runs 1 --actor witch --measure wins");
    assert!(run.status == 2 && run.err.contains("`wins` is a team's"), "{run}");
}

#[test]
fn json_has_what_csv_has() {
    let line = "balance arena.test.ron --runs 20 --weight knight.power=5 --format";
    let json: Value = serde_json::from_str(&run(RULES, &format!("{line} json")).ok()).unwrap();
    let csv = run(RULES, &format!("{line} csv")).ok();
    let (heading, figures): (Vec<_>, _) =
        (csv.lines().next().unwrap().split(',').collect(), json["figures"].as_array().unwrap());
    assert!(
        heading.ends_with(&["within_noise", "weight", "weight_error"])
            && figures.len() == csv.lines().count() - 1
    );
    for (line, figure) in csv.lines().skip(1).zip(figures) {
        for (cell, column) in line.split(',').zip(&heading) {
            match &figure[column] {
                Value::Number(number) => {
                    assert!((cell.parse::<f64>().unwrap() - number.as_f64().unwrap()).abs() < 1e-9);
                }
                Value::Bool(flag) => assert_eq!(cell, flag.to_string()),
                other => assert_eq!(cell, other.as_str().unwrap_or_default()),
            }
        }
    }
}

#[test]
fn names_stay_text_in_every_kind_of_report() {
    let text = duel().replace("witch\"", "=魔女.<b>&\"");
    for more in [
        "",
        " arena.test.ron",
        " --sweep =魔女.<b>&.power=0..1e300",
        " --weight =魔女.<b>&.crit",
        " --measure uses --effect hex",
    ] {
        let svg = pipe(&text, &format!("balance - --runs 3 --plot -{more}")).ok();
        let picture = roxmltree::Document::parse(&svg).unwrap();
        assert!(
            !svg.contains("NaN")
                && !svg.contains("inf")
                && !picture.descendants().any(|node| node.has_tag_name("b")),
            "{more}"
        );
        assert_eq!(svg.contains("魔女.&lt;b&gt;&amp;"), !more.contains("uses"), "{more}");
    }
    assert!(pipe(&text, "balance - --runs 3 --format csv").ok().contains("\n'=魔女.<b>&,survives"));
}

#[test]
fn a_change_that_tips_the_duel_fails_its_test() {
    let rules = fs::read_to_string(format!("{RULES}/arena.ron"))
        .unwrap()
        .replace("1.2 * source", "2 * source");
    let folder = folder(&[
        ("arena.ron", &rules),
        ("arena.test.ron", &duel().replace("runs: 2000", "runs: 100")),
    ]);
    let run = run(&folder, "test .");
    assert!(
        run.status == 1 && run.err.contains("expected `wins` of `blue` to be 0.45 to 0.55"),
        "{run}"
    );
}

#[test]
fn an_error_in_a_run_is_the_same_on_any_thread() {
    let endless = duel().replace(
        r#"(use: "bolt", on: "enemies")"#,
        r#"(use: "hit", caller: {"amount": 0}, when: "has.state.stun")"#,
    );
    let [one, many] =
        [1, 5].map(|threads| pipe(&endless, &format!("balance - --threads {threads}")));
    assert!(one.status == 1 && one.err.contains("without end") && one.err == many.err, "{one}");
}

#[test]
fn a_hit_is_found_by_its_effect_and_time() {
    assert_snapshot!(run(RULES, "hit arena.test.ron --effect bash --at 5").ok());
    let [first, second] =
        [1, 2].map(|seed| run(RULES, &format!("hit arena.test.ron --all --seed {seed}")).ok());
    assert_ne!(first, second);
    assert_eq!(run(RULES, "hit arena.test.ron --at 500").status, 1);
}

#[test]
fn the_log_has_words_for_casts_and_rolls() {
    let log = run(RULES, "sim arena.test.ron --format csv").ok();
    for event in ["began", "released", "finished", "rolled", "out"] {
        assert!(log.contains(&format!(",{event},")), "{event}");
    }
    assert!(!log.contains(",other,"));
}

#[test]
fn a_slip_that_would_mislead_gets_its_warning_beside_the_figures() {
    let rules = fs::read_to_string(format!("{RULES}/arena.ron")).unwrap();
    let friends = duel().replace(r#"team: "red""#, r#"team: "blue""#);
    let folder = folder(&[("arena.ron", &rules), ("duel.ron", &friends)]);
    let run = run(&folder, "balance duel.ron --runs 1");
    assert!(run.status == 0 && run.err.starts_with("warning: nobody has an enemy"), "{run}");
}
