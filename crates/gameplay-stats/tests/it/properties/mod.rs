//! Random games, checked after every step against a naive recomputation.

mod generate;
mod model;

use gameplay_stats::{MaxChange, ModifierId, ModifierOp, StatRules, Stats, StatsEdit, StepKind};
use generate::{
    Def, Layout, Mod, STATS, Step, TAGS, Write, build, defs, layout, modifier, name, steps,
};
use model::Model;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hash;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_value_equals_a_naive_recomputation(defs in defs(), layout in layout(), steps in steps()) {
        let mut game = Game::new(defs, layout);
        game.check();
        for step in &steps {
            let before = game.model.work_out(&game.stats, &[]);
            game.take(step);
            game.check();
            game.check_pools(step, &before);
        }
    }

    #[test]
    fn removing_a_modifier_restores_the_same_bits(defs in defs(), steps in steps(), extra in modifier()) {
        // The other policies forget what a falling max took, as they should.
        let keep_ratio = |def| match def {
            Def::Pool(max, _) => Def::Pool(max, MaxChange::KeepRatio),
            other => other,
        };
        let mut game = Game::new(defs.into_iter().map(keep_ratio).collect(), (0, 0));
        let bits = |stats: &Stats| stats.iter().map(|(_, value)| value.to_bits()).collect::<Vec<_>>();
        for step in &steps {
            game.take(step);
            let mut copy = game.stats.clone();
            if let Ok(id) = copy.add(extra.real(copy.rules())) {
                prop_assert!(copy.remove(id));
            }
            prop_assert_eq!(bits(&copy), bits(&game.stats));
        }
    }

    #[test]
    fn saves_reloads_and_copies_leave_no_trace(defs in defs(), layout in layout(), steps in steps()) {
        let [mut straight, mut broken] = [defs.clone(), defs].map(|defs| Game::new(defs, layout));
        for step in &steps {
            broken.take(step);
            match step {
                Step::Edit(_) | Step::Change(..) => straight.take(step),
                Step::Reload(_) => broken.take(&Step::Reload(layout)),
                _ => {}
            }
            prop_assert_eq!(&broken.stats, &straight.stats);
        }
        prop_assert_eq!(hash(&broken.stats), hash(&straight.stats));
    }
}

struct Game {
    stats: Stats,
    /// An older state, for `clone_from` to overwrite.
    spare: Stats,
    model: Model,
    /// Every handle given out, stale ones included.
    handles: Vec<ModifierId>,
    /// By stat: how full the pool last was under a max above 0, and the greatest max it has had.
    pools: [(f64, f64); STATS],
}

impl Game {
    fn new(defs: Vec<Def>, layout: Layout) -> Self {
        let stats = Stats::new(&build(&defs, layout));
        let (set, offsets) = (vec![None; STATS], vec![0.0; STATS]);
        let model = Model { defs, set, offsets, modifiers: Vec::new(), tags: [].into() };
        Self { spare: stats.clone(), stats, model, handles: Vec::new(), pools: [(1.0, 1.0); STATS] }
    }

    fn take(&mut self, step: &Step) {
        let Self { stats, spare, model, handles, .. } = self;
        let rules = stats.rules().clone();
        match *step {
            Step::Edit(ref writes) => stats.edit(|edit| {
                writes.iter().for_each(|one| write(edit, &rules, model, handles, one));
            }),
            Step::Change(stat, by) => {
                let is_flag = matches!(model.defs[stat], Def::Flag(_));
                assert_eq!(stats.change(&name(stat), by).is_err(), is_flag);
                if !is_flag {
                    *model.set[stat].as_mut().unwrap_or(&mut model.offsets[stat]) += by;
                }
            }
            Step::SaveAndLoad => {
                let save = stats.save();
                #[cfg(feature = "serde")]
                let save = {
                    let save = postcard::from_bytes(&postcard::to_allocvec(&save).unwrap());
                    ron::from_str(
                        &ron::to_string::<gameplay_stats::StatsSave>(&save.unwrap()).unwrap(),
                    )
                    .unwrap()
                };
                let dropped;
                (*stats, dropped) = Stats::load(&rules, &save).unwrap();
                assert_eq!(dropped, []);
            }
            Step::Reload(layout) => assert_eq!(stats.reload(&build(&model.defs, layout)), []),
            Step::CloneFrom => {
                spare.clone_from(stats);
                std::mem::swap(spare, stats);
            }
        }
    }

    fn check(&self) {
        let stats = &self.stats;
        for (stat, (base, value)) in self.model.work_out(stats, &[]).into_iter().enumerate() {
            let id = stats.rules().stat(&name(stat)).unwrap();
            assert_eq!(
                stats[id].to_bits(),
                value.to_bits(),
                "{}\nnot {value}",
                stats.explain(id).unwrap()
            );
            assert_eq!(stats.base(id).or_else(|_| stats.max(id)), Ok(base));
        }
        for (stat, (_, value)) in self.model.work_out(stats, &[1, 3]).into_iter().enumerate() {
            let (name, purpose) = (name(stat), [TAGS[1], TAGS[3]]);
            let explained = stats.explain_for(&name, purpose).unwrap();
            assert_eq!((stats.get_for(&name, purpose), explained.value), (Ok(value), value));
            let shown = explained.steps.iter().filter(|s| matches!(s.kind, StepKind::Modifier(_)));
            assert_eq!(
                shown.count(),
                self.model.modifiers.iter().filter(|m| m.1.stat == stat).count()
            );
        }
    }

    /// Each pool moved from where it was as its policy says, in one change of its max.
    fn check_pools(&mut self, step: &Step, before: &[(f64, f64)]) {
        for (stat, (max, value)) in self.model.work_out(&self.stats, &[]).into_iter().enumerate() {
            let Def::Pool(_, policy) = self.model.defs[stat] else { continue };
            let ((old_max, old), (ratio, scale)) = (before[stat], &mut self.pools[stat]);
            if old_max > 0.0 {
                *ratio = old / old_max;
            }
            *scale = scale.max(max).max(old_max);
            let expected = match (step, policy) {
                (&Step::Change(changed, by), _) if changed == stat => old + by,
                (_, MaxChange::KeepRatio) => *ratio * max,
                (_, MaxChange::KeepMissing) if old > 0.0 => max - (old_max - old),
                _ => old,
            };
            let near = (value - expected.clamp(0.0, max)).abs() <= 1e-12 * *scale;
            assert!(
                near && (0.0..=max).contains(&value),
                "s{stat}: {value} of {max}, not {expected}"
            );
        }
    }
}

/// Makes one write to both the actor and the model, which must agree on whether it is allowed.
fn write(
    edit: &mut StatsEdit<'_>,
    rules: &StatRules,
    model: &mut Model,
    handles: &mut Vec<ModifierId>,
    write: &Write,
) {
    let suits = |modifier: &Mod| match model.defs[modifier.stat] {
        Def::Attribute { .. } => true,
        Def::Flag(_) => modifier.op == ModifierOp::Override,
        Def::Pool(..) => false,
    };
    let has_base = |stat: usize| !matches!(model.defs[stat], Def::Pool(..));
    let list = &mut model.modifiers;
    match *write {
        Write::Add(ref modifier) => {
            let id = edit.add(modifier.real(rules)).ok();
            assert_eq!(id.is_some(), suits(modifier));
            list.extend(id.map(|id| (Some(id), modifier.clone())));
            handles.extend(id);
        }
        Write::Remove(pick) => {
            let Some(&id) = handles.get(pick % handles.len().max(1)) else { return };
            assert_eq!(edit.remove(id), list.extract_if(.., |m| m.0 == Some(id)).count() == 1);
        }
        Write::RemoveSource(source) => {
            let gone = list.extract_if(.., |m| m.1.source == Some(source)).count();
            assert_eq!(edit.remove_source(source), gone);
        }
        Write::ReplaceSource(source, ref new) => {
            let done = edit.replace_source(source, new.iter().map(|m| m.real(rules))).is_ok();
            assert_eq!(done, new.iter().all(suits));
            if done {
                list.retain(|m| m.1.source != Some(source));
                list.extend(new.iter().map(|m| (None, Mod { source: Some(source), ..m.clone() })));
            }
        }
        Write::SetBase(stat, value) => {
            assert_eq!(edit.set_base(&name(stat), value).is_ok(), has_base(stat));
            model.set[stat] = Some(value);
        }
        Write::ResetBase(stat) => {
            assert_eq!(edit.reset_base(&name(stat)).is_ok(), has_base(stat));
            (model.set[stat], model.offsets[stat]) = (None, 0.0);
        }
        Write::Tag(tag, true) => assert_eq!(edit.add_tag(TAGS[tag]), Ok(model.tags.insert(tag))),
        Write::Tag(tag, false) => {
            assert_eq!(edit.remove_tag(TAGS[tag]), Ok(model.tags.remove(&tag)));
        }
    }
}
