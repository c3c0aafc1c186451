//! Delivery of removed components to the readers that asked for them.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;

use crate::Entity;

/// An identity that others can watch without keeping it alive.
#[derive(Clone, Debug, Default)]
pub struct Token(Arc<()>);

impl Token {
    /// A reference that knows when the last clone of this token is dropped.
    pub fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.0)
    }

    /// Whether `watch` came from this token.
    #[inline]
    pub fn is(&self, watch: &Weak<()>) -> bool {
        Arc::as_ptr(&self.0) == watch.as_ptr()
    }
}

impl PartialEq for Token {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// One list per reader, so that a slow reader misses nothing and no reader costs nothing.
#[derive(Debug, Default)]
pub(crate) struct Inboxes(Vec<(Weak<()>, Vec<Entity>)>);

impl Inboxes {
    #[inline]
    pub(crate) fn post(&mut self, entity: Entity) {
        if !self.0.is_empty() {
            self.post_to_readers(entity);
        }
    }

    #[inline(never)]
    fn post_to_readers(&mut self, entity: Entity) {
        self.0.retain_mut(|(reader, inbox)| {
            inbox.push(entity);
            reader.strong_count() > 0
        });
    }

    /// The inbox of `reader`, which is opened on first use.
    pub(crate) fn of(&mut self, reader: &Token) -> &mut Vec<Entity> {
        let at = self.0.iter().position(|(watch, _)| reader.is(watch)).unwrap_or_else(|| {
            self.0.retain(|(watch, _)| watch.strong_count() > 0);
            self.0.push((reader.watch(), Vec::new()));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inbox_goes_with_its_reader() {
        let mut inboxes = Inboxes::default();
        let reader = Token::default();
        inboxes.of(&reader);
        inboxes.post(Entity::DANGLING);
        assert_eq!(inboxes.of(&reader), &[Entity::DANGLING]);
        drop(reader);
        inboxes.post(Entity::DANGLING);
        assert!(inboxes.0.is_empty());
    }
}
