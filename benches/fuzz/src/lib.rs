//! What the save targets share.

use abilitykit::save::Format;

/// A save's format, and the places to overwrite in it: where, how many bytes, and with what.
///
/// Starting from a real save takes the search past the frame at once, with no corpus.
#[derive(Debug)]
pub struct Damage<'a> {
    pub format: Format,
    /// Two bits for the target to choose by.
    pub choice: u8,
    edits: &'a [u8],
}

impl<'a> Damage<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        let (first, edits) = input.split_first().unwrap_or((&0, &[]));
        let format = if first & 1 == 0 { Format::Ron } else { Format::Binary };
        Self { format, choice: first >> 1 & 3, edits }
    }

    pub fn apply(&self, save: &[u8]) -> Vec<u8> {
        let (mut save, mut edits) = (save.to_vec(), self.edits);
        while let [low, high, cut, length, rest @ ..] = edits {
            let (new, later) = rest.split_at(rest.len().min(usize::from(length % 32)));
            let start = usize::from(u16::from_le_bytes([*low, *high])) % (save.len() + 1);
            let end = save.len().min(start + usize::from(*cut));
            save.splice(start..end, new.iter().copied());
            edits = later;
        }
        // The checksum would turn away every edit. One left as it is tests that it does.
        if self.format == Format::Binary && edits.is_empty() && save.len() >= 16 {
            let (head, body) = save.split_at_mut(16);
            head[4..12].copy_from_slice(&(body.len() as u64).to_le_bytes());
            head[12..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        }
        save
    }
}
