//! All that the arena prints.

use std::cmp::Ordering;
use std::io::Write;
use std::time::Duration;

use abilitykit::prelude::*;

use crate::battle::{Battle, Class, Result, Scores, Team};

pub(crate) fn opening(out: &mut impl Write, battle: &Battle, set_up: Duration) -> Result {
    let (fighters, systems) = (battle.world.len(), battle.scheduler.systems().len());
    let (threads, set_up) = (rayon::current_num_threads(), set_up.as_secs_f64());
    writeln!(out, "fighters: {fighters}, systems: {systems}, threads: {threads}")?;
    Ok(writeln!(out, "set up in {set_up:.2} s\n")?)
}

pub(crate) fn progress(out: &mut impl Write, battle: &Battle, frames: &[Duration]) -> Result {
    let scores = battle.world.resource::<Scores>()?;
    let casts: u64 = scores.classes.iter().map(|(_, score)| score.casts).sum();
    let fallen: u64 = scores.losses.iter().sum();
    let (seconds, frame) = (battle.seconds()?, millis(mean(frames)));
    Ok(writeln!(
        out,
        "{seconds:>5} s {casts:>10} casts {fallen:>9} fallen {frame:>8.2} ms a frame"
    )?)
}

pub(crate) fn outcome(out: &mut impl Write, battle: &Battle) -> Result {
    let scores = battle.world.resource::<Scores>()?;
    let [red, blue] = Team::ALL.map(|team| scores.losses[team as usize]);
    let verdict = match red.cmp(&blue) {
        Ordering::Less => "Red wins",
        Ordering::Equal => "A draw",
        Ordering::Greater => "Blue wins",
    };
    writeln!(out, "\n{verdict}: red lost {red}, and blue lost {blue}.\n")?;

    writeln!(out, "   fielded     fallen      kills      casts  interrupted  class")?;
    let mut classes: Vec<_> = scores.classes.iter().collect();
    classes.sort_by_key(|(_, score)| std::cmp::Reverse(score.kills));
    for (class, score) in classes {
        for count in [score.fielded, score.fallen, score.kills, score.casts] {
            write!(out, "{count:>10} ")?;
        }
        writeln!(out, "{:>12}  {}", score.interrupted, name(battle, *class)?)?;
    }
    Ok(())
}

/// Explains a stat of the fighter, among the first thousand, who has the most acting on it.
pub(crate) fn tooltip(out: &mut impl Write, battle: &Battle) -> Result {
    let fighters = battle.world.iter::<(Entity, &Class, &Actor)>().take(1000);
    let explained = fighters.filter_map(|(fighter, &class, actor)| {
        Some((fighter, class, actor.explain("move_speed").ok()?))
    });
    if let Some((fighter, class, speed)) = explained.max_by_key(|(.., speed)| speed.steps.len()) {
        writeln!(out, "\nFighter {fighter} ({}):\n{speed}", name(battle, class)?)?;
    }
    Ok(())
}

pub(crate) fn systems(out: &mut impl Write, scheduler: &Scheduler) -> Result {
    writeln!(out, "\n mean ms  worst ms  system")?;
    for system in scheduler.systems() {
        let [mean, worst] = [system.timing().mean(), system.timing().longest].map(millis);
        writeln!(out, "{mean:>8.3} {worst:>9.3}  {}", system.name())?;
    }
    Ok(())
}

pub(crate) fn costs(out: &mut impl Write, frames: &mut [Duration], applications: u64) -> Result {
    writeln!(out)?;
    frames.sort_unstable();
    if let Some(last) = frames.len().checked_sub(1) {
        let [median, p99, worst] = [50, 99, 100].map(|rank| millis(frames[last * rank / 100]));
        let mean = millis(mean(frames));
        writeln!(
            out,
            "frame time: mean {mean:.2} ms, median {median:.2}, 99th percentile {p99:.2}, \
             worst {worst:.2} ({:.0} frames a second)",
            1000.0 / mean,
        )?;
        let rate = applications as f64 / frames.iter().sum::<Duration>().as_secs_f64();
        writeln!(out, "applications: {applications} ({rate:.0} in a second of frame time)")?;
    }
    if let Some(kibibytes) = peak_memory() {
        writeln!(out, "peak memory: {:.0} MiB", kibibytes / 1024.0)?;
    }
    Ok(())
}

/// The most that the process has had resident, in KiB. Only Linux says.
fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

fn name(battle: &Battle, class: Class) -> Result<&str> {
    Ok(battle.rules()?.effect_name(class.0).unwrap_or("(no longer in the rules)"))
}

fn mean(frames: &[Duration]) -> Duration {
    frames.iter().sum::<Duration>() / frames.len() as u32
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
