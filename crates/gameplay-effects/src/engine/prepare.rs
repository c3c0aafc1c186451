//! Prepared applications: captured at one moment, and made at another.

use core::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::Effects;
use super::admit::{capture, check_caller_values};
use super::chain::Frame;
use crate::keys::ActorKey;
use crate::version::Version;
use crate::{ActorId, Application, EffectError, EffectId, Host, Outcome};

/// An application with its source's values read, for a projectile to carry. See
/// [`Effects::prepare`].
///
/// It is a plain value, for a component or a save, and it stays good across hot reloads.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct PreparedApplication<Id> {
    version: Version<1>,
    effect: EffectId,
    source: Id,
    level: f64,
    /// Each known argument under its key.
    values: SmallVec<[(u64, f64); 4]>,
}

impl<Id: Copy> PreparedApplication<Id> {
    /// The effect.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// Who prepared it.
    pub fn source(&self) -> Id {
        self.source
    }

    /// Gives its source a new id, as when a save is loaded into new entities.
    pub fn map_source<New>(self, map: impl FnOnce(Id) -> New) -> PreparedApplication<New> {
        let Self { version, effect, source, level, values } = self;
        PreparedApplication { version, effect, source: map(source), level, values }
    }
}

impl<Id> PreparedApplication<Id> {
    fn numbers(&self) -> impl Iterator<Item = (u64, u64)> {
        let values = self.values.iter().map(|&(key, value)| (key, value.to_bits()));
        [(self.values.len() as u64, self.level.to_bits())].into_iter().chain(values)
    }
}

impl<Id: PartialEq> PartialEq for PreparedApplication<Id> {
    fn eq(&self, other: &Self) -> bool {
        (self.effect, &self.source) == (other.effect, &other.source)
            && self.numbers().eq(other.numbers())
    }
}

impl<Id: Eq> Eq for PreparedApplication<Id> {}

impl<Id: Hash> Hash for PreparedApplication<Id> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.effect, &self.source).hash(state);
        self.numbers().for_each(|pair| pair.hash(state));
    }
}

impl<Id: ActorId> Effects<Id> {
    /// Reads the source of an application now, for [`apply_prepared`](Self::apply_prepared) later.
    /// The application's target plays no part.
    ///
    /// ```
    /// # use gameplay_effects::*;
    /// # use gameplay_stats::*;
    /// # use std::collections::BTreeMap;
    /// # let arrow = EffectDef::new().changes([ChangeDef::new("health", "-source.power")]);
    /// # let rules = Rules::builder()
    /// #     .attribute("power", AttributeDef::new().base(30))
    /// #     .pool("health", PoolDef::new(100))
    /// #     .effect("arrow", arrow)
    /// #     .build()?;
    /// # let (mut effects, (archer, orc)) = (Effects::new(&rules), (0, 1));
    /// # let mut actors = BTreeMap::from([archer, orc].map(|id| (id, Actor::new(&rules))));
    /// let arrow = effects.prepare(&actors, Application::new("arrow", archer))?;
    /// actors.remove(&archer);
    /// effects.apply_prepared(&mut actors, &arrow, orc)?;
    /// assert_eq!(actors[&orc]["health"], 70.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the effect or the source is unknown, or the caller's values do not suit the effect.
    pub fn prepare<H: Host<Id = Id> + ?Sized>(
        &self,
        host: &H,
        application: Application<'_, Id>,
    ) -> Result<PreparedApplication<Id>, EffectError> {
        let (rules, Application { source, level, .. }) = (&*self.rules.0, application);
        let effect = application.resolve(rules)?;
        let mut args = SmallVec::<[f64; 16]>::from_elem(f64::NAN, effect.args.len());
        application.fill(rules, effect, &mut args)?;
        capture(effect, &*self.lookup(host, source)?, &effect.tags, &mut args, |_, _| true);
        let values = effect.args.iter().zip(args).filter(|(_, value)| value.is_finite());
        let values = values.map(|(arg, value)| (arg.key, value)).collect();
        Ok(PreparedApplication { version: Version, effect: effect.id, source, level, values })
    }

    /// Applies a [prepared](Self::prepare) effect, whether or not its source is still there.
    ///
    /// It is like an instance that the source applied earlier. Its own `source.` names have the
    /// prepared values, and what it triggers reads the source afresh, or those values if the source
    /// is gone. Costs and cooldowns are checked and paid now, so they belong on the ability that
    /// launches it. Whoever has the source's id now counts as the source.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    pub fn apply_prepared<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        prepared: &PreparedApplication<Id>,
        target: Id,
    ) -> Result<Outcome, EffectError> {
        let mut run = self.run(host);
        let effect =
            Application::new(prepared.effect, target).level(prepared.level).resolve(run.rules)?;
        let target = run.track(target)?;
        let source_seen = run.host.actor(prepared.source).is_some();
        let source = if source_seen { run.track(prepared.source)? } else { ActorKey::NONE };
        let (chain, level) = (&mut run.scratch.chain, prepared.level);
        let frame = chain.frame(effect, target, source);
        let mut frame = Frame { level, source_seen, captured: true, holds_captures: true, ..frame };
        let args = &mut chain.args_mut(&frame)[..effect.args.len()];
        for (arg, value) in effect.args.iter().zip(&mut *args) {
            let known = prepared.values.iter().find(|own| own.0 == arg.key && own.1.is_finite());
            *value = known.map_or(f64::NAN, |own| own.1);
        }
        // Reloaded rules may read more than was prepared.
        if let Some(source) = run.state.actor(run.host, source) {
            capture(effect, &source, &effect.tags, args, |_, value| value.is_nan());
        }
        check_caller_values(run.rules, effect, args).inspect_err(|_| chain.discard(&frame))?;
        run.apply_first(&mut frame, effect)
    }
}
