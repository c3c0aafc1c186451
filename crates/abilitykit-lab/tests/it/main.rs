//! The lab's answers, against closed forms.

mod balance;
mod fights;
mod hits;

use abilitykit::effects::{RonFile, Scenario};

const CRIT: &str = include_str!("data/crit.ron");
const DUEL: &str = include_str!("data/duel.ron");

#[track_caller]
fn load(text: &str) -> Scenario {
    RonFile::new("test.ron", text).scenario().unwrap()
}

/// A scenario in which everyone has 100 health and 100 mana, and `hurt` takes `caller.amount`.
fn text(effects: &str, actors: &str, steps: &str) -> String {
    format!(
        r#"(
            rules: (
                attributes: {{ "power": (base: 10), "reach": (base: "2 * power") }},
                pools: {{ "health": (max: "10 * power"), "mana": (max: 100) }},
                effects: {{
                    "hurt": (changes: [(attribute: "health", by: "-caller.amount")]),
                    {effects}
                }},
            ),
            actors: {{ {actors} }},
            steps: [{steps}],
        )"#
    )
}
