//! Derives for the bundles, query items and system parameters of the abilitykit ECS.
//!
//! The `abilitykit` crate has them under its `derive` feature. With `ecs-core` and `ecs-query` alone,
//! depend on this crate at the same version. If you have renamed a dependency, put its path on the
//! struct: `#[ecs(crate = my_kit::ecs)]`.
//!
//! Each derive only converts a struct to and from a tuple of its fields. So the field types must be as
//! visible as the struct is.

mod bundle;
mod input;
mod param;
mod query;

use proc_macro::TokenStream;

use input::Input;

/// Declares a derive twice, since its output must name a crate that the user depends on: once for
/// the single crates, and once for the facade, which exports that one under the plain name.
macro_rules! derive {
    ($(#[$doc:meta])* $Name:ident $name:ident, $Facade:ident $facade:ident, $home:ident, $expand:path) => {
        $(#[$doc])*
        #[proc_macro_derive($Name, attributes(ecs))]
        pub fn $name(item: TokenStream) -> TokenStream {
            expand(item, syn::parse_quote!(::$home), $expand)
        }

        #[doc(hidden)]
        #[proc_macro_derive($Facade, attributes(ecs))]
        pub fn $facade(item: TokenStream) -> TokenStream {
            expand(item, syn::parse_quote!(::abilitykit::ecs), $expand)
        }
    };
}

derive! {
    /// Makes a struct a bundle. Each field is a component, or a bundle whose components it adds.
    ///
    /// ```
    /// # use ecs_derive::Bundle;
    /// struct Health(u32);
    /// struct Speed(f32);
    /// struct Rage(u32);
    ///
    /// #[derive(Bundle)]
    /// struct Body(Health, Speed);
    ///
    /// #[derive(Bundle)]
    /// struct Orc {
    ///     body: Body,
    ///     rage: Rage,
    /// }
    ///
    /// let mut world = ecs_core::World::new();
    /// let orc = world.spawn(Orc { body: Body(Health(30), Speed(2.0)), rage: Rage(0) });
    /// assert!(world.has::<Health>(orc) && world.has::<Rage>(orc));
    /// ```
    ///
    /// A field that names a generic parameter counts as a component, unless it has `#[ecs(bundle)]`.
    /// `#[ecs(component)]` keeps a tuple or a bundle as one component.
    Bundle derive_bundle, FacadeBundle facade_bundle, ecs_core, bundle::expand
}

derive! {
    /// Makes a struct something that a query can fetch. The struct is also what each match yields.
    ///
    /// A field is `&'a T`, `Mut<'a, T>`, `Entity`, an `Option` or a tuple of those, or another such
    /// struct. It can also be `&'a mut T`, which marks the component as changed for each match.
    ///
    /// ```
    /// # use ecs_core::Mut;
    /// # use ecs_derive::QueryData;
    /// # use ecs_query::WorldQueries;
    /// struct Position(f32);
    /// struct Speed(f32);
    ///
    /// #[derive(QueryData)]
    /// struct Mover<'a> {
    ///     position: Mut<'a, Position>,
    ///     speed: &'a Speed,
    /// }
    ///
    /// let mut world = ecs_core::World::new();
    /// let arrow = world.spawn((Position(0.0), Speed(2.0)));
    /// let mut movers = world.query::<Mover>();
    /// movers.for_each(|mut mover| mover.position.0 += mover.speed.0);
    /// let seen: MoverRef = movers.get(arrow)?;
    /// assert_eq!(seen.position.0, 2.0);
    /// # Ok::<(), ecs_core::EntityError>(())
    /// ```
    ///
    /// A struct that writes gets a twin, such as `MoverRef`, whose fields only read: it is what `iter`
    /// and `get` yield. A struct that writes only through a nested struct or a type alias must say so
    /// with `#[ecs(mutable)]`.
    QueryData derive_query_data, FacadeQueryData facade_query_data, ecs_query, query::expand
}

derive! {
    /// Makes a struct of system parameters a parameter itself.
    ///
    /// Its one lifetime is that of the borrowed world. Inside a query's own terms, write `'static`.
    ///
    /// ```
    /// # use ecs_core::{Commands, Entity};
    /// # use ecs_derive::Param;
    /// # use ecs_query::Query;
    /// struct Health(u32);
    ///
    /// #[derive(Param)]
    /// struct Reaper<'w> {
    ///     living: Query<'w, (Entity, &'static Health)>,
    ///     commands: Commands<'w>,
    /// }
    ///
    /// fn reap(mut reaper: Reaper) {
    ///     for (entity, _) in reaper.living.iter().filter(|(_, health)| health.0 == 0) {
    ///         reaper.commands.despawn(entity);
    ///     }
    /// }
    /// # ecs_schedule::Scheduler::new().add(ecs_schedule::Phase::Update, reap).unwrap();
    /// ```
    Param derive_param, FacadeParam facade_param, ecs_query, param::expand
}

fn expand(
    item: TokenStream,
    home: syn::Path,
    derive: fn(Input) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let output = syn::parse(item).and_then(|item| Input::new(item, home)).and_then(derive);
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}
