//! What each folder of one crate may know of its other folders.
//!
//! A file knows a folder if it names it, names an item that the crate's root re-exports from it, or
//! calls on `self` a method that only that folder defines. The last needs no import, since any
//! folder can add methods to a type.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::source::Source;

/// Finds the files under `directory`, a crate's `src/`, that know a folder which `order` does not
/// allow them. Files directly in it are common to all folders.
pub(super) fn one_way(
    sources: &[Source],
    directory: &str,
    order: &[(&str, &[&str])],
) -> Vec<String> {
    let files = sources.iter().filter_map(|file| Some((file.path.strip_prefix(directory)?, file)));
    let files: Vec<_> = files.map(|(path, file)| (path, flatten(file.tokens()))).collect();
    let root = files.iter().find(|(path, _)| *path == "lib.rs");
    let exports = root.map(|(_, words)| exports(words)).unwrap_or_default();
    let mut definers = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (path, words) in &files {
        for pair in words.windows(2).filter(|pair| pair[0] == "fn") {
            definers.entry(&pair[1]).or_default().insert(folder_of(path));
        }
    }

    let mut breaches = BTreeSet::new();
    for (path, words) in &files {
        let own = folder_of(path);
        let Some((_, allowed)) = order.iter().find(|(folder, _)| *folder == own) else {
            if path.contains('/') {
                breaches.insert(format!("{directory}{own} is not in EFFECTS_FOLDERS"));
            }
            continue;
        };
        let is_refused = |other: &str| {
            other != own && !allowed.contains(&other) && order.iter().any(|known| known.0 == other)
        };
        let mut refuse = |name: &str, folder: &str| {
            breaches.insert(format!("{directory}{path} may not use `{name}`, of {folder}"));
        };
        for name in named_at_root(
            words,
            path.matches('/').count() + usize::from(!path.ends_with("/mod.rs")),
        ) {
            let folder = exports.get(name).copied().unwrap_or(name);
            if is_refused(folder) {
                refuse(name, folder);
            }
        }
        for call in words.windows(4).filter(|w| w[0] == "self" && w[1] == "." && w[3] == "(") {
            let mut folders = definers.get(&*call[2]).into_iter().flatten();
            if let Some(folder) = folders.clone().next().filter(|_| folders.all(|f| is_refused(f)))
            {
                refuse(&call[2], folder);
            }
        }
    }
    breaches.into_iter().collect()
}

/// The top module that a file belongs to.
fn folder_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap_or(path)
}

/// The tokens as words, with each bracket a word of its own and without the colons of paths.
fn flatten(tokens: TokenStream) -> Vec<String> {
    let words = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) => {
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ["{", "}"],
                Delimiter::Parenthesis => ["(", ")"],
                Delimiter::Bracket | Delimiter::None => ["[", "]"],
            };
            [vec![open.into()], flatten(group.stream()), vec![close.into()]].concat()
        }
        other => vec![other.to_string()],
    });
    words.filter(|word| word != ":").collect()
}

/// Each name that the crate's root imports, with the module that it comes from.
fn exports(words: &[String]) -> BTreeMap<&str, &str> {
    let imports = words.split(|word| word == ";").filter_map(|item| {
        let path = &item[item.iter().position(|word| word == "use")? + 1..];
        let start = path.iter().position(|word| word != "crate" && word != "self")?;
        path[start..].split_first()
    });
    imports.flat_map(|(module, names)| names.iter().map(move |name| (&**name, &**module))).collect()
}

/// The names that follow `crate::`, or as many `super::` as lead there from a module `depth` deep.
fn named_at_root(words: &[String], depth: usize) -> Vec<&str> {
    let (mut names, mut supers) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        supers = if word == "super" { supers + 1 } else { 0 };
        if word != "crate" && supers != depth {
            continue;
        }
        // Either one name follows, or a list of paths in braces.
        let mut open = 0;
        for pair in words[at..].windows(2) {
            match &*pair[1] {
                "{" => open += 1,
                "}" => open -= 1,
                name if open == 0 || open == 1 && (pair[0] == "{" || pair[0] == ",") => {
                    names.push(name);
                }
                _ => {}
            }
            if open <= 0 {
                break;
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::EFFECTS_FOLDERS;

    fn check(path: &str, text: &str) -> Vec<String> {
        let files = [
            ("lib.rs", "mod save; pub use rules::Rules; pub use save::{EffectsSave, LoadReport};"),
            ("save/take.rs", "impl Effects { fn take(&self) {} fn len(&self) {} }"),
            ("event.rs", "use crate::save::Saved; impl Log { fn len(&self) {} }"),
            (path, text),
        ];
        let sources =
            files.map(|(path, text)| Source::parse(&format!("src/{path}"), text).unwrap());
        one_way(&sources, "src/", EFFECTS_FOLDERS)
    }

    #[test]
    fn a_later_folder_is_refused_however_it_is_reached() {
        for (text, name) in [
            ("use crate::save::Saved;", "save"),
            ("use crate::{rules::{A, B}, save::Saved};", "save"),
            ("use crate::{Rules, LoadReport};", "LoadReport"),
            ("fn f() -> super::super::EffectsSave {}", "EffectsSave"),
            ("fn f(&self) { self.take(); }", "take"),
        ] {
            let breach = format!("src/engine/run.rs may not use `{name}`, of save");
            assert_eq!(check("engine/run.rs", text), [breach]);
        }
        assert_eq!(check("engine/mod.rs", "use super::save;").len(), 1);
    }

    #[test]
    fn earlier_folders_comments_and_names_that_only_look_alike_pass() {
        let text = "/// See [`crate::EffectsSave`].\nuse crate::{Rules, rules::save};\n\
            use super::save; pub(crate) fn f(&self) { self.len(); self.slot.take(); }";
        assert_eq!(check("engine/run.rs", text), [""; 0]);
        assert_eq!(check("scenario/mod.rs", "use crate::{LoadReport, load::File};"), [""; 0]);
    }

    #[test]
    fn a_new_folder_must_be_given_a_place() {
        assert_eq!(check("net/mod.rs", ""), ["src/net is not in EFFECTS_FOLDERS"]);
    }
}
