//! The rules and scenarios in the manual's page on combat. Its Rust runs as doctests.

use abilitykit::effects::RonFile;

const PAGE: &str = include_str!("../../../../docs/combat.md");

#[test]
fn each_scenario_of_the_combat_page_passes_under_the_rules_before_it() {
    let page = PAGE.replace("\r\n", "\n");
    let mut blocks = page.split("```ron\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let (actors, mut rules, mut played) = (blocks.next().unwrap(), Vec::new(), 0);
    for block in blocks {
        if !block.starts_with("steps:") {
            rules.push(format!("({block})"));
            continue;
        }
        let names: Vec<_> = (0..rules.len()).map(|index| index.to_string()).collect();
        let text = format!("(rules: (include: {names:?}), {actors} {block})");
        let file = RonFile::new("combat.md", &text)
            .with_includes(|name| name.parse().map(|index: usize| rules[index].clone()));
        let outcome = file.scenario().and_then(|scenario| scenario.run());
        outcome.unwrap_or_else(|errors| panic!("{errors}"));
        played += 1;
    }
    assert!(played > 0 && played == rules.len(), "each block of rules has a scenario");
}
