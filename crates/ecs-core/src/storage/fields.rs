//! Access to the fields of components defined at run time.

#![allow(unsafe_code, reason = "it reads and writes the values of field columns")]

use core::fmt;
use core::ptr::NonNull;

use super::{Column, Storage, Values};
use crate::entities::Slots;
use crate::grid::{BLOCK, bit};
use crate::{Entity, EntityError, FieldError, FieldId, Mut, Tick};

/// One field's column, from [`World::fields_mut`](crate::World::fields_mut).
pub struct FieldMut<'w> {
    field: Field<'w>,
    now: Tick,
}

impl FieldMut<'_> {
    /// The field's value for `entity`.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<f64, EntityError> {
        self.field.get(entity)
    }

    /// A guard on that value. Writing through it marks the whole component as changed.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<Mut<'_, f64>, EntityError> {
        // SAFETY: `fields_mut` made this the only view of the field, from an exclusive borrow, and
        // the guard borrows the view.
        unsafe { self.field.guard(entity, self.now) }
    }
}

impl fmt::Debug for FieldMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldMut({}.{})", self.field.column.name, self.field.name)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'w> {
    slots: &'w Slots,
    column: &'w Column,
    name: &'w str,
    values: &'w Values,
}

impl<'w> Field<'w> {
    /// # Safety
    /// The field derives from a `&mut World` whose tick is `now`, and nothing else reaches it while
    /// the guard lives.
    #[inline]
    unsafe fn guard(self, entity: Entity, now: Tick) -> Result<Mut<'w, f64>, EntityError> {
        let mut place = self.find(entity)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { self.column.tracker(entity.slot(), now).guard(place.as_mut()) })
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Result<f64, EntityError> {
        // SAFETY: the value exists, and a guard on it would borrow this view or the storage.
        self.find(entity).map(|place| unsafe { place.read() })
    }

    #[inline]
    fn find(&self, entity: Entity) -> Result<NonNull<f64>, EntityError> {
        let word = self.column.presence.word(entity.slot() / BLOCK);
        if !self.slots.contains(entity) || word & bit(entity.slot()) == 0 {
            return Err(self.column.unreachable(self.slots, entity));
        }
        // SAFETY: fields are `f64`s that share their column's presence.
        Ok(unsafe { self.values.at(entity.slot(), word) })
    }
}

impl Column {
    pub(crate) fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }
}

impl Storage {
    #[inline]
    pub(crate) fn field(&self, id: FieldId) -> Option<Field<'_>> {
        let column = self.column(id.component);
        let (name, values) = column.fields.get(id.index as usize)?;
        Some(Field { slots: &self.slots, column, name, values })
    }

    pub(crate) fn field_mut(
        &mut self,
        entity: Entity,
        id: FieldId,
    ) -> Result<Mut<'_, f64>, EntityError> {
        let field = self.field(id).ok_or(EntityError::Undefined { id: id.component })?;
        // SAFETY: the guard borrows the storage exclusively.
        unsafe { field.guard(entity, self.tick) }
    }

    pub(crate) fn fields_mut<const N: usize>(
        &mut self,
        ids: [FieldId; N],
    ) -> Result<[FieldMut<'_>; N], FieldError> {
        for (at, &id) in ids.iter().enumerate() {
            let field = self.field(id).ok_or(FieldError::Undefined { id: id.component })?;
            if ids[..at].contains(&id) {
                let component = field.column.name.clone().into_owned();
                return Err(FieldError::Repeated { component, field: field.name.into() });
            }
        }
        Ok(ids.map(|id| FieldMut { field: self.field(id).expect("checked above"), now: self.tick }))
    }
}
