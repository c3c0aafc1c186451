//! What can go wrong in reaching entities, components, fields and resources.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::type_name;

use crate::{ComponentId, Entity};

/// Why an entity, or one of its components, could not be reached.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EntityError {
    /// The handle is stale.
    #[error("entity {entity} is not alive{}", Wanted(component.as_deref()))]
    Dead {
        /// The handle.
        entity: Entity,
        /// What was to be read or written, if anything.
        component: Option<Cow<'static, str>>,
    },
    /// The entity lacks the component.
    #[error("entity {entity} has no {}", Lacked(component))]
    Missing {
        /// The entity.
        entity: Entity,
        /// The component's name. It reads `A in (A, B)` if the entity has such a tuple instead.
        component: Cow<'static, str>,
    },
    /// The entity has what a query reads, but fails its filter.
    #[error("entity {entity} does not pass the filter `{filter}`")]
    Filtered {
        /// The entity.
        entity: Entity,
        /// The filter's type.
        filter: &'static str,
    },
    /// One entity was asked for twice in one mutable borrow.
    #[error("entity {entity} was asked for twice in one mutable borrow")]
    Repeated {
        /// The entity.
        entity: Entity,
    },
    /// The id is not of a component that this world defined at run time.
    #[error("component {} was not defined at run time in this world", id.index())]
    Undefined {
        /// The id.
        id: ComponentId,
    },
    /// A bundle has two components of one [exclusive](crate::World::exclusive) set.
    #[error("entity {entity} cannot have both `{}`, which are exclusive", components.join("` and `"))]
    #[non_exhaustive]
    Exclusive {
        /// The entity.
        entity: Entity,
        /// The names of the two.
        components: Vec<&'static str>,
    },
    /// A [`Parent`](crate::Parent) names an entity that is dead.
    #[error("entity {child} cannot be a child of {parent}, which is not alive")]
    #[non_exhaustive]
    DeadParent {
        /// The entity that was to get the component.
        child: Entity,
        /// The handle in the component.
        parent: Entity,
    },
    /// A [`Parent`](crate::Parent) names the entity itself, or one of its descendants.
    #[error("entity {child} cannot be a child of {parent}, as it would be its own ancestor")]
    #[non_exhaustive]
    Cycle {
        /// The entity that was to get the component.
        child: Entity,
        /// The handle in the component.
        parent: Entity,
    },
    /// A [`Parent`](crate::Parent) of a shared entity names a [local](crate::World::spawn_local) one.
    #[error("the shared entity {child} cannot be a child of the local entity {parent}")]
    #[non_exhaustive]
    LocalParent {
        /// The entity that was to get the component.
        child: Entity,
        /// The handle in the component.
        parent: Entity,
    },
    /// A [`Parent`](crate::Parent) was asked for mutably.
    #[error("`Parent` cannot be borrowed mutably; insert a new one to move an entity")]
    ParentBorrowed,
    /// An entity that was to be copied has a component that the world cannot clone.
    #[error("entity {entity} cannot be copied until `World::register_clone` names `{component}`")]
    #[non_exhaustive]
    NoClone {
        /// The entity.
        entity: Entity,
        /// The component's name.
        component: Cow<'static, str>,
    },
}

impl EntityError {
    #[inline]
    pub(crate) fn dead<T>(entity: Entity) -> Self {
        Self::Dead { entity, component: Some(type_name::<T>().into()) }
    }

    #[inline]
    pub(crate) fn missing<T>(entity: Entity) -> Self {
        Self::Missing { entity, component: type_name::<T>().into() }
    }
}

struct Lacked<'a>(&'a str);

impl core::fmt::Display for Lacked<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let Some((name, tuple)) = self.0.split_once(" in (") else {
            return write!(f, "`{}`", self.0);
        };
        write!(f, "`{name}`, but has `({tuple}` as one component; ")?;
        f.write_str("to nest bundles, use `Join` or `#[derive(Bundle)]`")
    }
}

struct Wanted<'a>(Option<&'a str>);

impl core::fmt::Display for Wanted<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.map_or(Ok(()), |name| write!(f, ", so `{name}` cannot be reached"))
    }
}

/// Why a set of components could not be declared [exclusive](crate::World::exclusive).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExclusiveError {
    /// An entity has, or once had, one of the components.
    #[error(
        "`{component}` has been in use already; declare its exclusive set before any entity gets it"
    )]
    TooLate {
        /// The component's type.
        component: &'static str,
    },
    /// One of the components is in a different set.
    #[error("`{component}` is in another exclusive set already, and can be in only one")]
    Overlap {
        /// The component's type.
        component: &'static str,
    },
    /// One of the components is [`Parent`](crate::Parent).
    #[error("`Parent` cannot be in an exclusive set")]
    Parent,
}

/// The world has no resource of the type asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the world has no resource `{name}`; add it with `World::insert_resource`")]
pub struct MissingResource {
    name: &'static str,
}

impl MissingResource {
    pub(crate) fn of<T>() -> Self {
        Self { name: type_name::<T>() }
    }

    /// The resource's type.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Why a run-time component could not be defined, or a field not be found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// The world already has a run-time component of this name.
    #[error("the component `{component}` is already defined")]
    AlreadyDefined {
        /// The component's name.
        component: String,
    },
    /// One field was named twice in a definition or in a borrow.
    #[error("the field `{field}` of `{component}` is listed twice")]
    Repeated {
        /// The component's name.
        component: String,
        /// The field's name.
        field: String,
    },
    /// The component has no such field.
    #[error("`{component}` has no field `{field}`; its fields are {known:?}")]
    Unknown {
        /// The component's name.
        component: String,
        /// The name asked for.
        field: String,
        /// The fields that it does have.
        known: Vec<String>,
    },
    /// The id is not of a component that this world defined at run time.
    #[error("component {} was not defined at run time in this world", id.index())]
    Undefined {
        /// The id.
        id: ComponentId,
    },
}
