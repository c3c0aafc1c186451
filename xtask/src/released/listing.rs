//! Finds the lines of released API listings that today's lack.

use std::collections::BTreeSet;

use super::Move;

/// The lines of `released` that `current` has no equal of. Each is all crates' listings in one.
///
/// Two lines are equal if they differ only in private modules, which no program can name, or in
/// the crate of an item that has moved. A type may also gain an auto trait that it lacked.
pub(super) fn gone<'a>(released: &'a str, current: &str, moves: &[Move]) -> Vec<&'a str> {
    let modules = |listing: &str| -> BTreeSet<String> {
        listing.lines().filter_map(|line| Some(line.strip_prefix("pub mod ")?.to_owned())).collect()
    };
    let public = &modules(released) | &modules(current);
    let plain = |line: &str| {
        let words = line.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
        words.map(|word| plain_path(word, &public, moves)).collect::<String>()
    };
    let current: BTreeSet<String> = current.lines().map(plain).collect();
    let is_promise = |line: &&str| !(line.starts_with("impl") && line.contains(" !core::"));
    released.lines().filter(is_promise).filter(|line| !current.contains(&plain(line))).collect()
}

/// Whether the release defined this item itself, as opposed to re-exporting it or not having it.
pub(super) fn defines(released: &str, Move { name, from, .. }: &Move) -> bool {
    let path = format!("{from}::{name}");
    let mut lines = released.lines().filter(|line| !line.starts_with("pub use "));
    lines.any(|line| line.split([' ', '<', '(']).any(|word| word.trim_end_matches(':') == path))
}

/// A path into one of our crates, without its private modules and in the crate that defines it
/// now. `word` ends with the character that follows the path, and any other word stays as it is.
fn plain_path(word: &str, public: &BTreeSet<String>, moves: &[Move]) -> String {
    let mut parts: Vec<&str> = word.split("::").collect();
    if parts.len() < 2 || !public.contains(parts[0]) {
        return word.to_owned();
    }
    let mut depth = 1;
    while depth + 1 < parts.len() && parts[depth].starts_with(|c: char| !c.is_uppercase()) {
        if public.contains(&parts[..=depth].join("::")) {
            depth += 1;
        } else {
            parts.remove(depth);
        }
    }
    let name = parts[1].trim_end_matches(|c: char| !(c.is_alphanumeric() || c == '_'));
    if let Some(moved) = moves.iter().find(|moved| moved.from == parts[0] && moved.name == name) {
        parts[0] = &moved.to;
    }
    parts.join("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = "pub mod a\npub mod b\npub struct a::Note\n\
        pub fn a::Note::line(&self) -> u32\npub fn b::read() -> a::note::Note\n";

    fn moved() -> [Move; 1] {
        [Move { name: "Note".into(), from: "a".into(), to: "c".into() }]
    }

    #[test]
    fn a_changed_signature_is_gone_and_a_new_line_is_no_fault() {
        let current = RELEASED.replace("u32", "u64") + "pub fn a::more()\n";
        assert_eq!(gone(RELEASED, &current, &[]), ["pub fn a::Note::line(&self) -> u32"]);
    }

    #[test]
    fn a_private_module_may_be_renamed_and_a_public_one_may_not() {
        assert!(gone(RELEASED, &RELEASED.replace("::note::", "::text::notes::"), &[]).is_empty());
        let released = "pub mod a\npub mod a::text\npub fn a::text::read()\n";
        let current = released.replace("text::read", "read");
        assert_eq!(gone(released, &current, &[]), ["pub fn a::text::read()"]);
    }

    #[test]
    fn a_moved_item_must_be_re_exported_and_keep_its_lines_in_its_new_crate() {
        let current = RELEASED.replace("a::", "c::") + "pub mod c\npub use a::Note\n";
        assert!(gone(RELEASED, &current, &moved()).is_empty());
        assert_eq!(gone(RELEASED, &current, &[]).len(), 3);
        let renamed = current.replace("line", "row");
        assert_eq!(gone(RELEASED, &renamed, &moved()), ["pub fn a::Note::line(&self) -> u32"]);
    }

    #[test]
    fn only_what_the_release_defined_can_move() {
        assert!(defines(RELEASED, &moved()[0]));
        assert!(!defines("pub use a::Note\npub struct a::Notes\n", &moved()[0]));
    }

    #[test]
    fn an_auto_trait_may_be_gained_and_not_lost() {
        let [has, lacks] = ["", "!"].map(|not| format!("impl {not}core::marker::Send for a::Note"));
        assert!(gone(&lacks, &has, &[]).is_empty());
        assert_eq!(gone(&has, &lacks, &[]), [&has]);
    }
}
