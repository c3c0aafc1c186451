//! Makes an actor one of a kind.

use crate::rules::KindDef;
use crate::{ActorId, Application, EffectError, Effects, Host};

impl<Id: ActorId> Effects<Id> {
    /// Makes a new actor one of a kind from the rules: gives it the kind's bases and tags, and has
    /// it apply the kind's effects to itself.
    ///
    /// Its pools are filled under the bases, and again after each lasting effect, so an actor whose
    /// armor raises its health starts full. The actor does not remember its kind, so a hot reload of
    /// the kind reaches only later actors.
    ///
    /// ```
    /// # use gameplay_effects::*;
    /// # use gameplay_stats::{AttributeDef, ModifierOp, PoolDef};
    /// let hide = EffectDef::new().modifiers([ModifierDef::new("vigor", ModifierOp::Add, 5)]);
    /// let rules = Rules::builder()
    ///     .attribute("vigor", AttributeDef::new().base(10))
    ///     .pool("health", PoolDef::new("10 * vigor"))
    ///     .effect("thick_hide", hide)
    ///     .kind("troll", KindDef::new().base("vigor", 30).effects(["thick_hide"]))
    ///     .build()?;
    ///
    /// let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules)]);
    /// effects.init_actor(&mut actors, 0, "troll")?;
    /// assert_eq!(actors[0]["health"], 350.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the actor or the kind is unknown, or as for [`apply`](Self::apply). A refusal is no error.
    pub fn init_actor<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        kind: &str,
    ) -> Result<(), EffectError> {
        let rules = self.rules().clone();
        let kind = rules.0.kinds.find(kind)?;
        self.edit(host, actor, |edit| kind.write(edit))?;
        self.apply_kinds_effects(host, actor, kind)
    }

    pub(crate) fn apply_kinds_effects<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        kind: &KindDef,
    ) -> Result<(), EffectError> {
        for effect in &kind.effects {
            let outcome = self.apply(host, Application::new(effect, actor).source(actor))?;
            if outcome.instance().is_some() {
                self.edit(host, actor, |edit| {
                    edit.fill_pools();
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}
