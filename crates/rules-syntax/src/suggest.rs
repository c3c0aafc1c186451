//! The known word that a misspelt one was meant to be.

use alloc::vec::Vec;

/// The first known word that is fewest edits from `written`, if it is near enough to be meant.
pub(crate) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Only the start of a long word is compared, which bounds the work on any input.
    let letters =
        |word: &str| word.chars().flat_map(char::to_lowercase).take(48).collect::<Vec<_>>();
    let written = letters(written);
    let scored = known.into_iter().map(|word| (edits(&written, &letters(word)), word));
    let (edits, word) = scored.min_by_key(|&(edits, _)| edits)?;
    (edits <= written.len().div_ceil(3)).then_some(word)
}

/// Counts insertions, deletions, substitutions and swaps of neighbours.
fn edits(a: &[char], b: &[char]) -> usize {
    let width = b.len() + 1;
    let mut table: Vec<_> = (0..width).collect();
    for i in 0..a.len() {
        table.push(i + 1);
        for j in 0..b.len() {
            let (here, above) = (table.len(), table.len() - width);
            let replaced = table[above - 1] + usize::from(a[i] != b[j]);
            let is_swap = i > 0 && j > 0 && (a[i], a[i - 1]) == (b[j - 1], b[j]);
            let swapped = if is_swap { table[above - width - 2] + 1 } else { replaced };
            table.push(replaced.min(swapped).min(table[above].min(table[here - 1]) + 1));
        }
    }
    table[table.len() - 1]
}
