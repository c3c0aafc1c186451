//! `unsafe` stays in the few files that are listed for it.

use super::source::Source;

/// Finds `unsafe` outside the `listed` files, and listed files that give no reason or have no need.
pub(super) fn confined(sources: &[Source], listed: &[&str]) -> Vec<String> {
    let users: Vec<&Source> = sources.iter().filter(|file| file.mentions("unsafe")).collect();
    let mut breaches = Vec::new();
    for file in &users {
        let gives_reason = ["allow", "expect"]
            .iter()
            .any(|level| file.has_attribute(&[level, "unsafe_code", "reason"]));
        if !listed.contains(&file.path.as_str()) {
            breaches.push(format!("{} uses `unsafe` but is not in UNSAFE_MODULES", file.path));
        } else if !gives_reason {
            breaches.push(format!(
                "{} must start with #![allow(unsafe_code, reason = \"...\")]",
                file.path
            ));
        }
    }
    let stale = listed.iter().filter(|path| !users.iter().any(|file| file.path == **path));
    breaches.extend(stale.map(|path| format!("{path} is in UNSAFE_MODULES but has no `unsafe`")));
    breaches
}

/// Finds crates that have no `listed` module, yet do not forbid `unsafe`.
pub(super) fn forbidden_elsewhere(sources: &[Source], listed: &[&str]) -> Vec<String> {
    let has_module =
        |name| listed.iter().any(|path| path.starts_with(&format!("crates/{name}/src/")));
    sources
        .iter()
        .filter(|file| file.root_of().is_some_and(|name| !has_module(name)))
        .filter(|file| !file.has_attribute(&["forbid", "unsafe_code"]))
        .map(|file| format!("{} must start with #![forbid(unsafe_code)]", file.path))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXCUSED: &str = "#![allow(unsafe_code, reason = \"speed\")] fn f() { unsafe {} }";

    fn check(text: &str, listed: &[&str]) -> Vec<String> {
        confined(&[Source::parse("a.rs", text).unwrap()], listed)
    }

    #[test]
    fn a_listed_file_with_a_reason_passes() {
        assert!(check(EXCUSED, &["a.rs"]).is_empty());
        assert!(check(&EXCUSED.replace("allow", "expect"), &["a.rs"]).is_empty());
    }

    #[test]
    fn an_unlisted_file_fails_even_with_a_reason_or_in_a_macro() {
        for text in [EXCUSED, "macro_rules! m { () => { unsafe {} } }"] {
            assert_eq!(check(text, &[]), ["a.rs uses `unsafe` but is not in UNSAFE_MODULES"]);
        }
    }

    #[test]
    fn a_listed_file_must_give_its_reason_at_the_top() {
        for text in ["#![allow(unsafe_code)] unsafe fn f() {}", &EXCUSED.replace("#!", "#")] {
            assert_eq!(
                check(text, &["a.rs"]),
                ["a.rs must start with #![allow(unsafe_code, reason = \"...\")]"]
            );
        }
    }

    #[test]
    fn a_file_that_became_safe_must_leave_the_list() {
        assert_eq!(
            check("fn f() {}", &["a.rs"]),
            ["a.rs is in UNSAFE_MODULES but has no `unsafe`"]
        );
    }

    #[test]
    fn the_word_in_a_comment_or_string_is_not_code() {
        assert!(check("/// unsafe\nconst A: &str = \"unsafe\"; // unsafe", &[]).is_empty());
    }

    #[test]
    fn a_crate_forbids_unsafe_unless_one_of_its_modules_is_listed() {
        let check = |text, path| {
            forbidden_elsewhere(&[Source::parse("crates/a/src/lib.rs", text).unwrap()], &[path])
        };
        assert!(check("", "crates/a/src/raw.rs").is_empty());
        assert!(check("#![forbid(unsafe_code)]", "crates/b/src/raw.rs").is_empty());
        assert_eq!(
            check("#![deny(unsafe_code)]", "crates/a/tests/allocations.rs"),
            ["crates/a/src/lib.rs must start with #![forbid(unsafe_code)]"]
        );
    }
}
