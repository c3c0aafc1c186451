//! Works out every attribute and tag by plain recursion over the listed effects.

use super::script::{ACTORS, EFFECTS, Effect, Script};
use crate::game::*;

pub(super) fn check(script: &Script, game: &Game) {
    let naive = Naive { script, game };
    for actor in ACTORS {
        for index in 0..4 {
            let (ours, naive) = (game[actor][&format!("a{index}")], naive.value(actor, index));
            assert!((ours - naive).abs() <= 1e-9 * naive.abs(), "a{index}: {ours}, not {naive}");
        }
        for tag in 0..3 {
            assert_eq!(game[actor].has_tag(&format!("t{tag}")), Ok(naive.has_tag(actor, tag)));
        }
        assert!((0.0..=game[actor]["a3"]).contains(&game[actor]["life"]));
        for (active, effect) in naive.effects(actor) {
            assert_eq!(active.suspended, !naive.is_on(actor, effect));
            assert!(active.left.is_none_or(|left| !left.is_zero()));
        }
    }
}

struct Naive<'a> {
    script: &'a Script,
    game: &'a Game,
}

impl Naive<'_> {
    fn effects(&self, actor: u32) -> impl Iterator<Item = (ActiveEffect<'_, u32>, &Effect)> {
        let index = |name| EFFECTS.iter().position(|&own| own == name).unwrap();
        self.game.effects.active(actor).map(move |on| (on, &self.script.effects[index(on.name)]))
    }

    fn is_on(&self, actor: u32, effect: &Effect) -> bool {
        effect.suspended_by.is_none_or(|tag| !self.has_tag(actor, tag))
    }

    fn has_tag(&self, actor: u32, tag: usize) -> bool {
        self.effects(actor)
            .any(|(_, effect)| effect.grants == Some(tag) && self.is_on(actor, effect))
    }

    fn value(&self, actor: u32, attribute: usize) -> f64 {
        let mut sum = match attribute {
            0 => self.game[actor].base("a0").unwrap(),
            1 => 2.0 * self.value(actor, 0),
            2 => self.value(actor, 0) + 1.0,
            _ => self.value(actor, 1) + self.value(actor, 2),
        };
        let (mut percent, mut product) = (1.0, 1.0);
        for (active, effect) in self.effects(actor).filter(|(_, own)| self.is_on(actor, own)) {
            for modifier in effect.modifiers.iter().filter(|own| own.attribute == attribute) {
                let whose = |source| if source { active.source.unwrap() } else { actor };
                let read = modifier.reads.map_or(0.0, |s| self.value(whose(s), attribute - 1));
                let size = modifier.size * active.level + read / 100.0;
                for _ in 0..active.stacks {
                    match modifier.op {
                        "Add" => sum += size,
                        "PercentAdd" => percent += size,
                        _ => product *= size,
                    }
                }
            }
        }
        sum * percent * product
    }
}
