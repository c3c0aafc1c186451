//! The battle itself. It prints nothing and reads no clock, so it also runs in WebAssembly.

mod casting;
mod components;
mod deaths;
mod field;
mod movement;
mod playbook;
mod recruits;
mod score;
mod snapshots;

use std::time::Duration;

use abilitykit::ecs::SnapshotRegistry;
use abilitykit::effects::RonFile;
use abilitykit::near::Grid;
use abilitykit::prelude::*;
use components::Position;
pub(crate) use components::{Class, Team};
use field::{Dice, Field, Frames};
use playbook::Playbook;
use score::Applications;
pub(crate) use score::Scores;

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) const FRAMES_A_SECOND: u32 = 60;
const FRAME: Duration = Duration::from_nanos(1_000_000_000_u64.div_ceil(FRAMES_A_SECOND as u64));

/// The rules that come with the example, built in so that it runs from any folder.
pub(crate) fn own_rules() -> Result<Rules> {
    Ok(RonFile::new("rules.ron", include_str!("../rules.ron")).rules()?)
}

pub(crate) struct Battle {
    pub(crate) world: World,
    pub(crate) scheduler: Scheduler,
    registry: SnapshotRegistry,
}

impl Battle {
    /// A battle with nobody in it, to [`muster`](Self::muster) or [`load`](Self::load).
    pub(crate) fn new(rules: &Rules) -> Result<Self> {
        let (mut world, mut scheduler) = (World::new(), Scheduler::new());
        world.insert_resource(Playbook::new(rules)?);
        world.insert_resource(Applications::default());
        Gameplay::install(&mut world, &mut scheduler, rules)?;
        let grid = Grid::new(4.0, |at: &Position| [at.x, at.y, 0.0], |&team: &Team| team as u32);
        Gameplay::answer_near(&mut world, grid);
        // Nothing here listens for any other event, so none need be recorded.
        let effects = world.resource_mut::<Effects<Entity>>()?;
        effects.set_event_details(false);
        effects.set_event_filter(|kind| {
            use EventKind::{Applied, CastEnded, CastReleased, PoolEmptied, Stacked};
            matches!(
                kind,
                Applied { .. } | Stacked { .. } | CastReleased | CastEnded(_) | PoolEmptied(_)
            )
        });

        // A save knows what each system has yet to read by the system's name, which here is its
        // path. A game whose saves must outlive a renaming uses `add_named`.
        scheduler.add(Phase::PreUpdate, recruits::equip)?;
        scheduler.add(Phase::PreUpdate, score::count_recruits)?;
        scheduler.add(Phase::PreUpdate, recruits::mirror_stats)?;

        scheduler.add(Phase::Update, movement::pick_targets)?;
        scheduler.add(Phase::Update, movement::steer)?;
        scheduler.add(Phase::Update, movement::walk)?;
        scheduler.add(Phase::Update, casting::choose)?;
        scheduler.add(Phase::Update, casting::begin)?;

        scheduler.add(Phase::PostUpdate, casting::end)?;
        scheduler.add(Phase::PostUpdate, deaths::fall)?;
        scheduler.add(Phase::PostUpdate, deaths::loot)?;
        scheduler.add(Phase::PostUpdate, recruits::reinforce)?;

        // A game would bring its display up to date here, while the fallen can still be seen.
        scheduler.add(Phase::PreRender, score::count_casts)?;
        scheduler.add(Phase::PreRender, score::count_deaths)?;

        scheduler.add(Phase::PostRender, deaths::bury)?;
        scheduler.add(Phase::PostRender, score::count_frames)?;
        Ok(Self { world, scheduler, registry: snapshots::registry()? })
    }

    /// Scatters two armies over the field, and equips them.
    pub(crate) fn muster(&mut self, fighters: u32, seed: u64) -> Result {
        let (field, mut dice) = (Field::for_fighters(fighters as usize), Dice(seed));
        let rules = self.rules()?.clone();
        let book = Playbook::new(&rules)?;
        let teams = Team::ALL.into_iter().cycle().take(fighters as usize);
        let recruit = |team| recruits::recruit(team, &rules, &book, &field, &mut dice);
        self.world.spawn_batch(teams.map(recruit));
        Gameplay::of(&mut self.world)?.set_seed(seed);
        self.world.insert_resource(field);
        self.world.insert_resource(dice);
        self.world.insert_resource(Scores::default());
        self.world.insert_resource(Frames(0));

        // Equipping a whole army is part of setting up, so it gets a frame in which no time passes.
        self.scheduler.update(&mut self.world, Duration::ZERO)?;
        self.world.insert_resource(Frames(0));
        Ok(())
    }

    /// Fights for one frame.
    pub(crate) fn step(&mut self) -> Result {
        Ok(self.scheduler.update(&mut self.world, FRAME)?)
    }

    pub(crate) fn rules(&self) -> Result<&Rules> {
        Ok(self.world.resource::<Effects<Entity>>()?.rules())
    }

    /// How many effects this run has applied.
    pub(crate) fn applications(&self) -> Result<u64> {
        Ok(self.world.resource::<Applications>()?.0)
    }

    /// How long the battle has lasted.
    pub(crate) fn seconds(&self) -> Result<u32> {
        Ok(self.world.resource::<Frames>()?.0 / FRAMES_A_SECOND)
    }
}
