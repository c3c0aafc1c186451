//! What each crate may know of: the crates below it, and for the lower ones no operating system.

use super::source::Source;
use crate::workspace::Crate;

/// Finds dependencies that `layers` does not allow.
pub(super) fn arrows(crates: &[Crate], layers: &[(&str, &[&str])]) -> Vec<String> {
    let mut breaches = Vec::new();
    for Crate { name, dependencies, .. } in crates {
        let Some((_, allowed)) = layers.iter().find(|(layer, _)| layer == name) else {
            breaches.push(format!("{name} is not in LAYERS"));
            continue;
        };
        let refused = dependencies
            .iter()
            .filter(|other| *other != name && !allowed.contains(&other.as_str()));
        breaches.extend(refused.map(|other| format!("{name} may not depend on {other}")));
    }
    breaches
}

/// Finds those of `crates` that are not `no_std`.
pub(super) fn no_std(sources: &[Source], crates: &[&str]) -> Vec<String> {
    let is_no_std = |name| {
        sources.iter().any(|file| file.root_of() == Some(name) && file.has_attribute(&["no_std"]))
    };
    crates
        .iter()
        .filter(|name| !is_no_std(name))
        .map(|name| format!("{name} must be #![no_std]"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::LAYERS;

    fn check(name: &str, dependency: &str) -> Vec<String> {
        arrows(
            &[Crate {
                name: name.into(),
                dependencies: vec![dependency.into()],
                ..Crate::default()
            }],
            LAYERS,
        )
    }

    #[test]
    fn only_downward_arrows_within_a_family_pass() {
        assert!(check("ecs-query", "ecs-core").is_empty());
        assert_eq!(check("ecs-core", "ecs-query"), ["ecs-core may not depend on ecs-query"]);
        assert_eq!(
            check("gameplay-stats", "ecs-core"),
            ["gameplay-stats may not depend on ecs-core"]
        );
        assert_eq!(
            check("ecs-query", "modifiers-core"),
            ["ecs-query may not depend on modifiers-core"]
        );
    }

    #[test]
    fn a_new_crate_must_be_given_a_layer() {
        assert_eq!(check("physics", "ecs-core"), ["physics is not in LAYERS"]);
    }

    #[test]
    fn a_lower_crate_is_no_std_under_every_feature() {
        let check = |text| no_std(&[Source::parse("crates/a/src/lib.rs", text).unwrap()], &["a"]);
        assert!(check("//! Docs.\n#![no_std]").is_empty());
        assert_eq!(check("// #![no_std]"), ["a must be #![no_std]"]);
        assert_eq!(check("#![cfg_attr(not(test), no_std)]"), ["a must be #![no_std]"]);
    }
}
