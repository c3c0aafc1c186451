//! How a calculation finds the registry of strategies.

use modifiers_core::{BasicContext, ModifierContext, ModifierKey, TagId};

use crate::MagnitudeRegistry;

/// A context in which a [`MagnitudeSource`](crate::MagnitudeSource) can be worked out.
///
/// For a context of your own, `impl MagnitudeContext for Mine {}` is enough. To use strategies of
/// your own, return their registry here or wrap the context with [`MagnitudeRegistry::context`].
pub trait MagnitudeContext: ModifierContext {
    /// Where strategies are looked up; by default among the built-in ones.
    fn registry(&self) -> &MagnitudeRegistry {
        static BUILT_IN: MagnitudeRegistry = MagnitudeRegistry::new();
        &BUILT_IN
    }
}

impl MagnitudeContext for () {}

impl MagnitudeContext for BasicContext {}

/// A context joined with a registry, made by [`MagnitudeRegistry::context`].
#[derive(Debug)]
pub struct RegistryContext<'a, C: ?Sized> {
    pub(crate) registry: &'a MagnitudeRegistry,
    pub(crate) inner: &'a C,
}

impl<C: ModifierContext + ?Sized> MagnitudeContext for RegistryContext<'_, C> {
    fn registry(&self) -> &MagnitudeRegistry {
        self.registry
    }
}

#[warn(clippy::missing_trait_methods, reason = "a default here would hide the inner answer")]
impl<C: ModifierContext + ?Sized> ModifierContext for RegistryContext<'_, C> {
    fn attribute(&self, key: ModifierKey) -> f64 {
        self.inner.attribute(key)
    }

    fn level(&self) -> f64 {
        self.inner.level()
    }

    fn time(&self) -> f64 {
        self.inner.time()
    }

    fn random(&self) -> Option<f64> {
        self.inner.random()
    }

    fn source_has(&self, tag: TagId) -> bool {
        self.inner.source_has(tag)
    }

    fn target_has(&self, tag: TagId) -> bool {
        self.inner.target_has(tag)
    }
}
