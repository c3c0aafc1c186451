//! Two mistakes that compile because any type is a component, and that show in the names of types.

use alloc::format;
use alloc::string::String;
use core::any::type_name;

use super::Storage;
use crate::{Component, ComponentId, Entity, EntityError};

impl Storage {
    /// The error for a live entity that has no `T`. It points at any tuple of the entity's that has
    /// a `T` in it, as `spawn(((A, B), C))` leaves.
    #[inline]
    pub(crate) fn missing<T>(&self, entity: Entity) -> EntityError {
        let inside = if self.has_tuples { self.tuple_with(entity, type_name::<T>()) } else { None };
        EntityError::Missing {
            entity,
            component: inside.map_or(type_name::<T>().into(), Into::into),
        }
    }

    /// Refuses a filter on `T` where that is `&U`, or a tuple with a `&U`, and `U` was meant.
    ///
    /// A `&'static U` can be a component too, and no trait tells the two apart. So this waits until
    /// the filter would go wrong: the world has had a `U`, and never a `T`.
    ///
    /// # Panics
    /// In that case.
    #[inline]
    pub fn refuse_reference<T: Component>(&self, id: ComponentId) {
        if matches!(type_name::<T>().as_bytes(), [b'&', ..] | [b'(', b'&', ..])
            && !self.column(id).was_used()
        {
            self.refuse_filter(type_name::<T>());
        }
    }

    #[cold]
    fn refuse_filter(&self, filter: &str) {
        let used = self.columns.iter().filter(|it| it.type_id.is_some() && it.was_used());
        for name in used.map(|column| &*column.name) {
            assert!(
                !mentions(filter, &["&", "&mut "], name),
                "a filter names `{filter}`, which no entity has; write the component itself, as in `With<{name}>`",
            );
        }
    }

    #[cold]
    fn tuple_with(&self, entity: Entity, wanted: &str) -> Option<String> {
        let mut names = self.components(entity.slot()).map(|id| &*self.column(id).name);
        let tuple = names.find(|it| it.starts_with('(') && mentions(it, &["(", ", "], wanted))?;
        Some(format!("{wanted} in {tuple}"))
    }
}

/// Whether the type name `outer` has all of the name `inner` in it, right after one of `openers`.
fn mentions(outer: &str, openers: &[&str], inner: &str) -> bool {
    outer.match_indices(inner).any(|(at, _)| {
        openers.iter().any(|opener| outer[..at].ends_with(opener))
            && matches!(outer[at + inner.len()..].chars().next(), None | Some(',' | ')'))
    })
}
