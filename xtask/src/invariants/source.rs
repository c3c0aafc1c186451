//! Rust files as tokens, so that a word in a comment or a string is not taken for code.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use proc_macro2::{TokenStream, TokenTree};

/// One Rust file.
pub(super) struct Source {
    /// From the repository's root, with `/` between its parts.
    pub(super) path: String,
    tokens: TokenStream,
}

impl Source {
    pub(super) fn parse(path: &str, text: &str) -> Result<Self> {
        let tokens = text.parse().map_err(|error| anyhow!("{path} is not Rust: {error}"))?;
        Ok(Self { path: path.to_owned(), tokens })
    }

    pub(super) fn tokens(&self) -> TokenStream {
        self.tokens.clone()
    }

    /// Whether `word` is a keyword or a name anywhere in the code, macros included.
    pub(super) fn mentions(&self, word: &str) -> bool {
        mentions(self.tokens.clone(), word)
    }

    /// Whether the file opens with a `#![...]` that starts with the first of `words` and mentions the others.
    pub(super) fn has_attribute(&self, words: &[&str]) -> bool {
        let tokens: Vec<TokenTree> = self.tokens.clone().into_iter().collect();
        let mut attributes = tokens.chunks(3).map_while(|chunk| match chunk {
            [TokenTree::Punct(_), TokenTree::Punct(bang), TokenTree::Group(body)]
                if bang.as_char() == '!' =>
            {
                Some(body.stream())
            }
            _ => None,
        });
        attributes.any(|body| {
            body.clone().into_iter().next().is_some_and(|name| name.to_string() == words[0])
                && words.iter().all(|word| mentions(body.clone(), word))
        })
    }

    /// The directory under `crates/` of the library or program whose root this file is.
    pub(super) fn root_of(&self) -> Option<&str> {
        let (name, rest) = self.path.strip_prefix("crates/")?.split_once('/')?;
        matches!(rest, "src/lib.rs" | "src/main.rs").then_some(name)
    }
}

fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == word,
        TokenTree::Group(group) => mentions(group.stream(), word),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// Every Rust file under these directories of `root`, but for build output.
pub(super) fn read_all(root: &Path, directories: &[&str]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    let mut pending: Vec<String> =
        directories.iter().map(|directory| (*directory).to_owned()).collect();
    while let Some(directory) = pending.pop() {
        for entry in fs::read_dir(root.join(&directory))
            .with_context(|| format!("cannot list {directory}"))?
        {
            let entry = entry?;
            let path = format!("{directory}/{}", entry.file_name().display());
            let is_build_output =
                entry.file_name() == "target" && entry.path().with_file_name("Cargo.toml").exists();
            if entry.file_type()?.is_dir() && !is_build_output {
                pending.push(path);
            } else if path.ends_with(".rs") {
                let text = fs::read_to_string(entry.path())
                    .with_context(|| format!("cannot read {path}"))?;
                sources.push(Source::parse(&path, &text)?);
            }
        }
    }
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_in_nested_directories_are_read() {
        let sources = read_all(&crate::shell::root(), &["xtask"]).unwrap();
        assert!(sources.iter().any(|source| source.path == "xtask/src/invariants/source.rs"));
    }
}
