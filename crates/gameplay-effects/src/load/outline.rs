//! Where each field and item was written, kept for errors that are found after its file is read.

use alloc::vec::Vec;

use gameplay_stats::RuleStep;

use super::source::Span;

/// A value's file and end. `Carry(0.3)` and its parentheses share these, and no other two do.
type Key = (u32, u32);

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// A value, a step into it, and the value there.
    links: Vec<(Key, RuleStep, Span)>,
    is_sorted: bool,
}

impl Outline {
    pub(super) fn link(&mut self, parent: Span, step: RuleStep, child: Span) {
        self.links.push(((parent.file, parent.end), step, child));
        self.is_sorted = false;
    }

    /// The value that `path` leads to from `start`. A step to what was not written is passed over.
    pub(super) fn follow(&mut self, start: Span, path: &[RuleStep]) -> Span {
        if !self.is_sorted {
            self.links.sort_by_key(|&(parent, ..)| parent);
            self.is_sorted = true;
        }
        path.iter().fold(start, |span, wanted| {
            let key = (span.file, span.end);
            let first = self.links.partition_point(|&(parent, ..)| parent < key);
            let mut children = self.links[first..].iter().take_while(|link| link.0 == key);
            children.find(|(_, step, _)| step == wanted).map_or(span, |&(.., child)| child)
        })
    }
}
