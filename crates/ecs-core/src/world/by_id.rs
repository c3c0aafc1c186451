//! Access to components by run-time id rather than by type, and the ticks of their changes.

use crate::grid::{BLOCK, bit};
use crate::stamps::Event;
use crate::{Component, ComponentId, ComponentMask, Entity, EntityError, Parent, Tick, World};

/// # Components by id, and their changes
impl World {
    /// The id of `T` in this world.
    pub fn component_id<T: Component>(&mut self) -> ComponentId {
        self.storage.register::<T>()
    }

    /// The type name of a component, or the name under which it was defined.
    pub fn component_name(&self, id: ComponentId) -> Option<&str> {
        self.storage.columns().nth(id.index()).map(|(_, column)| &*column.name)
    }

    /// The components that `entity` has.
    ///
    /// # Errors
    /// If the entity is dead.
    pub fn mask(&self, entity: Entity) -> Result<ComponentMask, EntityError> {
        self.check_alive(entity)?;
        Ok(self.storage.components(entity.slot()).collect())
    }

    /// Removes and drops a component.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    pub fn remove_by_id(&mut self, entity: Entity, id: ComponentId) -> Result<(), EntityError> {
        if id == self.storage.id::<Parent>() {
            self.detach::<(Parent,)>(entity);
        }
        let done = self.contains(entity) && self.storage.discard(entity, id);
        if done { Ok(()) } else { Err(self.unreachable(entity, id)) }
    }

    /// Marks a component as changed without writing to it.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    pub fn mark_changed(&mut self, entity: Entity, id: ComponentId) -> Result<(), EntityError> {
        let done = self.contains(entity) && self.storage.mark_changed(entity.slot(), id);
        if done { Ok(()) } else { Err(self.unreachable(entity, id)) }
    }

    /// The tick with which writes are stamped now.
    #[inline]
    pub fn tick(&self) -> Tick {
        self.storage.tick
    }

    /// Ends the present tick and returns it: every write so far is no later, and every write from
    /// here on is. Systems and prepared queries do this for themselves.
    #[inline]
    pub fn advance_tick(&mut self) -> Tick {
        let ended = self.storage.tick;
        self.storage.tick = ended.next();
        ended
    }

    /// Whether `entity` has the component, and it was added or written after `tick`.
    pub fn changed_since(&self, entity: Entity, id: ComponentId, tick: Tick) -> bool {
        self.happened_since(Event::Changed, entity, id, tick)
    }

    /// Whether `entity` has the component, and it was added after `tick`.
    pub fn added_since(&self, entity: Entity, id: ComponentId, tick: Tick) -> bool {
        self.happened_since(Event::Added, entity, id, tick)
    }

    fn happened_since(&self, event: Event, entity: Entity, id: ComponentId, tick: Tick) -> bool {
        let mask = self.storage.column(id).mask_since(event, entity.slot() / BLOCK, tick.into());
        self.contains(entity) && mask & bit(entity.slot()) != 0
    }

    fn unreachable(&self, entity: Entity, id: ComponentId) -> EntityError {
        match self.component_name(id) {
            Some(_) => self.storage.column(id).unreachable(&self.storage.slots, entity),
            None => EntityError::Undefined { id },
        }
    }
}
