//! Debug output for a world and for one entity.

use alloc::vec::Vec;
use core::fmt::{self, from_fn};

use crate::{Entity, Name, World};

impl World {
    /// Something to print that shows an entity's name and the components that it has.
    ///
    /// ```
    /// # use ecs_core::World;
    /// let mut world = World::new();
    /// let entity = world.spawn((1u8, true));
    /// assert_eq!(format!("{:?}", world.inspect(entity)), "0v0 [u8, bool]");
    /// ```
    pub fn inspect(&self, entity: Entity) -> impl fmt::Debug + '_ {
        from_fn(move |f| {
            if !self.contains(entity) {
                return write!(f, "{entity} (dead)");
            }
            write!(f, "{entity} ")?;
            if let Ok(name) = self.get::<Name>(entity) {
                write!(f, "{:?} ", name.as_str())?;
            }
            let ids = self.storage.components(entity.slot());
            f.debug_list().entries(ids.map(|id| plain(&self.storage.column(id).name))).finish()
        })
    }
}

/// Shows the tick, the number of entities, how many have each component, and the resources.
impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let components = from_fn(|f| {
            let columns = self.storage.columns();
            let counts =
                columns.map(|(_, column)| (plain(&column.name), column.presence().count()));
            f.debug_map().entries(counts).finish()
        });
        let mut resources: Vec<_> = self.resources.types().map(|(_, name)| name).collect();
        resources.sort_unstable();
        f.debug_struct("World")
            .field("tick", &self.tick().get())
            .field("entities", &self.len())
            .field("components", &components)
            .field("resources", &resources.into_iter().map(plain).collect::<Vec<_>>())
            .finish()
    }
}

fn plain(text: &str) -> impl fmt::Debug + '_ {
    from_fn(move |f| f.write_str(text))
}
