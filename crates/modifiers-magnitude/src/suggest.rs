//! The known name nearest to a misspelt one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The end of a message about an unknown name.
pub(crate) fn did_you_mean(nearest: Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// The first candidate with the fewest edits from `name`, if it is close enough to be a typo.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: Vec<char> = name.chars().flat_map(char::to_lowercase).collect();
    let (edits, best) = known
        .into_iter()
        .map(|candidate| (edits(&name, candidate), candidate))
        .min_by_key(|&(edits, _)| edits)?;
    (edits <= name.len().div_ceil(2)).then_some(best)
}

/// Counts insertions, deletions, substitutions and swaps of neighbours.
fn edits(name: &[char], candidate: &str) -> usize {
    let mut above: Vec<usize> = (0..=name.len()).collect();
    let (mut two_above, mut last) = (Vec::new(), None);
    for letter in candidate.chars() {
        let mut row = alloc::vec![above[0] + 1];
        for (i, &own) in name.iter().enumerate() {
            let mut cost =
                (above[i] + usize::from(own != letter)).min(above[i + 1].min(row[i]) + 1);
            if i > 0 && last == Some(own) && name[i - 1] == letter {
                cost = cost.min(two_above[i - 1] + 1);
            }
            row.push(cost);
        }
        two_above = core::mem::replace(&mut above, row);
        last = Some(letter);
    }
    above[name.len()]
}
