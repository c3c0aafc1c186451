//! Components defined at run time, for scripts, mods and editors.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use crate::storage::Column;
use crate::{ComponentId, Entity, EntityError, FieldError, FieldMut, Mut, World};

/// One field of a component defined at run time, from [`World::field_id`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldId {
    pub(crate) component: ComponentId,
    pub(crate) index: u32,
}

impl FieldId {
    /// The component that the field belongs to.
    pub fn component(self) -> ComponentId {
        self.component
    }
}

/// # Components defined at run time
impl World {
    /// Defines a component by name, with named `f64` fields that each get a column.
    ///
    /// Its id works wherever that of a Rust type does: in matchers, masks and change detection.
    ///
    /// ```
    /// # use ecs_core::World;
    /// let mut world = World::new();
    /// let body = world.define("body", ["x", "speed"])?;
    /// let (x, speed) = (world.field_id(body, "x")?, world.field_id(body, "speed")?);
    ///
    /// let ball = world.spawn(());
    /// world.insert_defined(ball, body)?;
    /// let [mut xs, mut speeds] = world.fields_mut([x, speed])?;
    /// *speeds.get_mut(ball)? = 3.0;
    /// *xs.get_mut(ball)? += speeds.get(ball)? * 0.5;
    /// assert_eq!(world.field(ball, x)?, 1.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is already defined, or a field is listed twice.
    pub fn define(
        &mut self,
        name: impl Into<String>,
        fields: impl IntoIterator<Item: Into<String>>,
    ) -> Result<ComponentId, FieldError> {
        let component = name.into();
        if self.defined(&component).is_some() {
            return Err(FieldError::AlreadyDefined { component });
        }
        let fields: Vec<String> = fields.into_iter().map(Into::into).collect();
        let mut seen = BTreeSet::new();
        if let Some(field) = fields.iter().find(|&field| !seen.insert(field.clone())) {
            return Err(FieldError::Repeated { component, field: field.clone() });
        }
        Ok(self.storage.define(component, fields))
    }

    /// The component that was defined under `name`.
    pub fn defined(&self, name: &str) -> Option<ComponentId> {
        let mut columns = self.storage.columns();
        columns
            .find(|(_, column)| column.type_id.is_none() && column.name == name)
            .map(|(id, _)| id)
    }

    /// Looks up a field by name.
    ///
    /// # Errors
    /// If the component was not defined at run time, or has no such field.
    pub fn field_id(&self, component: ComponentId, name: &str) -> Result<FieldId, FieldError> {
        let column = self.definition(component).ok_or(FieldError::Undefined { id: component })?;
        match column.field_names().position(|field| field == name) {
            Some(index) => Ok(FieldId { component, index: index as u32 }),
            None => Err(FieldError::Unknown {
                component: column.name.clone().into_owned(),
                field: name.into(),
                known: column.field_names().map(Into::into).collect(),
            }),
        }
    }

    /// The names of a defined component's fields, in order. Any other component has none.
    pub fn field_names(&self, component: ComponentId) -> impl Iterator<Item = &str> {
        self.storage.column(component).field_names()
    }

    /// Gives `entity` a defined component with every field 0, in place of any that it has.
    ///
    /// # Errors
    /// If the entity is dead, or the component was not defined at run time.
    pub fn insert_defined(&mut self, entity: Entity, id: ComponentId) -> Result<(), EntityError> {
        let column = self.definition(id).ok_or(EntityError::Undefined { id })?;
        if !self.contains(entity) {
            return Err(column.unreachable(&self.storage.slots, entity));
        }
        self.storage.put_zeros(entity.slot(), id);
        Ok(())
    }

    /// The value of one field.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    pub fn field(&self, entity: Entity, field: FieldId) -> Result<f64, EntityError> {
        self.storage.field(field).ok_or(EntityError::Undefined { id: field.component })?.get(entity)
    }

    /// A guard on the value of one field. Writing through it marks the whole component as changed.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    pub fn field_mut(
        &mut self,
        entity: Entity,
        field: FieldId,
    ) -> Result<Mut<'_, f64>, EntityError> {
        self.storage.field_mut(entity, field)
    }

    /// The columns of several fields at once, to read and write by handle.
    ///
    /// # Errors
    /// If a field is listed twice, or is of another world.
    pub fn fields_mut<const N: usize>(
        &mut self,
        fields: [FieldId; N],
    ) -> Result<[FieldMut<'_>; N], FieldError> {
        self.storage.fields_mut(fields)
    }

    fn definition(&self, id: ComponentId) -> Option<&Column> {
        Some(self.storage.column(id)).filter(|column| column.type_id.is_none())
    }
}
