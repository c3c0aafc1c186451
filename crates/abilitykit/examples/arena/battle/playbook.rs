//! Handles to all that the code needs of the rules, looked up once.

use abilitykit::near::Grid;
use abilitykit::prelude::*;
use abilitykit::stats::StatKind;

use super::Result;
use super::components::Class;

/// It follows from the rules, so saves leave it out.
pub(super) struct Playbook {
    pub(super) classes: Vec<Class>,
    pub(super) gear: Vec<EffectId>,
    /// What each of `classes` can cast, and last what a class that the rules have lost can.
    abilities: Vec<Abilities>,
    pub(super) health: StatId,
    pub(super) move_speed: StatId,
    pub(super) reach: StatId,
    /// Absent if nothing in the rules stuns.
    pub(super) stunned: Option<Tag>,
}

pub(super) struct Abilities {
    pub(super) supports: Vec<EffectId>,
    pub(super) attacks: Vec<EffectId>,
}

impl Playbook {
    /// Fails here, and not in the middle of a battle, if the rules lack something.
    pub(super) fn new(rules: &Rules) -> Result<Self> {
        let stats = rules.stats();
        let tagged = |tag: &str| Vec::from_iter(rules.effects_tagged(tag).into_iter().flatten());
        let abilities = |class: Option<&str>| {
            let (all, own) = (tagged("only"), tagged(&format!("only.{}", class.unwrap_or(""))));
            let has = |ability: &EffectId| own.contains(ability) || !all.contains(ability);
            let [supports, attacks] =
                ["support", "attack"].map(|tag| tagged(tag).into_iter().filter(has).collect());
            Abilities { supports, attacks }
        };
        let names = tagged("class").into_iter().map(|class| rules.effect_name(class));
        let book = Self {
            classes: tagged("class").into_iter().map(Class).collect(),
            gear: tagged("gear"),
            abilities: names.chain([None]).map(abilities).collect(),
            health: stats.stat("health")?,
            move_speed: stats.stat("move_speed")?,
            reach: stats.stat("reach")?,
            stunned: stats.tag("state.stunned").ok(),
        };
        if stats.kind(book.health)? != StatKind::Pool {
            return Err("`health` must be a pool".into());
        }
        if book.classes.is_empty() {
            return Err("no effect has the tag `class`".into());
        }
        if let Some(set) = rules.sets().find(|set| !Grid::SETS.contains(set)) {
            return Err(
                format!("an area has the set `{set}`, and not one of {:?}", Grid::SETS).into()
            );
        }
        Ok(book)
    }

    pub(super) fn abilities(&self, class: Class) -> &Abilities {
        &self.abilities[self.classes.iter().take_while(|&&other| other != class).count()]
    }
}
