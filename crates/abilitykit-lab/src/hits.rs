//! Explains a hit: the engine's trace, as trees in words.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use abilitykit::effects::{Diagnostics, Rules, Scenario, TraceKind, TraceStep};

use crate::text::{count, number, printable, seconds, short};

/// One application, release, tick or expiry, with all that it set off. It displays as a tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// When it happened.
    pub time: Duration,
    /// The effect that began it.
    pub effect: String,
    /// The actor that this effect is aimed at or sits on.
    pub target: String,
    /// Who applied it, unless they are gone.
    pub source: Option<String>,
    /// Each effect that it applied or tried to, the first included, once.
    pub effects: Vec<String>,
    /// Each move of a stat by an effect's `changes`, in order.
    pub moves: Vec<Move>,
    /// The tree, with each line before those beneath it.
    pub lines: Vec<Line>,
}

/// What a [`Hit`] did to one stat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// Whose stat it is.
    pub actor: String,
    /// The attribute or pool.
    pub stat: String,
    /// How far: negative for damage, and never past empty or full.
    pub by: f64,
}

/// One step of a [`Hit`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// It belongs to the nearest line before it with a smaller depth. The first has 0.
    pub depth: usize,
    /// What it is about.
    pub kind: LineKind,
    /// What happened, in words for people.
    pub text: String,
}

/// What a [`Line`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// An effect is applied or released, ticks or ends.
    Application,
    /// A trigger has its turn.
    Trigger,
    /// A formula is worked out.
    Amount,
    /// A roll is drawn against a chance, or for a target.
    Roll,
    /// An application is refused.
    Refused,
    /// A stat has moved.
    Moved,
}

/// Plays a scenario, and explains each hit in this time.
///
/// # Errors
/// If a step runs into a limit.
pub fn hits(scenario: &Scenario, time: RangeInclusive<Duration>) -> Result<Vec<Hit>, Diagnostics> {
    let (names, mut hits) = (scenario.actors().collect::<Vec<_>>(), Vec::new());
    let mut playback = scenario.play(None);
    playback.set_tracing(true);
    while playback.effects().now() <= *time.end() && playback.step()? {
        let trace = playback.take_trace();
        if time.contains(&playback.effects().now()) {
            hits.extend(Hit::from_trace(scenario.rules(), &trace, |&actor| names[actor].into()));
        }
    }
    Ok(hits)
}

impl Hit {
    /// The hits in a game's own trace. `name` says what to call each actor.
    ///
    /// ```
    /// # use abilitykit::effects::*;
    /// # use abilitykit::stats::{AttributeDef, PoolDef};
    /// # use abilitykit_lab::Hit;
    /// let rules = Rules::builder()
    ///     .attribute("armor", AttributeDef::new().base(25))
    ///     .pool("health", PoolDef::new(100))
    ///     .effect("cut", EffectDef::new().changes([ChangeDef::new("health", "armor - 40")]))
    ///     .build()?;
    /// let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules); 2]);
    ///
    /// effects.set_tracing(true);
    /// effects.apply(&mut actors, Application::new("cut", 1).source(0))?;
    /// let hits = Hit::from_trace(&rules, &effects.take_trace(), |&id| ["hero", "orc"][id].into());
    /// assert_eq!(hits[0].to_string(), "\
    /// 0 s  cut from hero to orc
    /// ├─ changes[0].by = armor - 40
    /// │  = 25 - 40 = -15
    /// └─ health of orc -15
    /// ");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_trace<Id>(
        rules: &Rules,
        trace: &[TraceStep<Id>],
        name: impl Fn(&Id) -> String,
    ) -> Vec<Self> {
        let chains = trace.chunk_by(|_, next| next.depth > 0);
        chains.map(|steps| Self::new(rules, steps, &name)).collect()
    }

    fn new<Id>(rules: &Rules, steps: &[TraceStep<Id>], name: impl Fn(&Id) -> String) -> Self {
        let effect_of = |step: &TraceStep<Id>| rules.effect_name(step.effect).unwrap_or("?");
        let mut hit = Self {
            time: steps[0].time,
            effect: effect_of(&steps[0]).into(),
            target: name(&steps[0].target),
            source: steps[0].source.as_ref().map(&name),
            effects: Vec::new(),
            moves: Vec::new(),
            lines: Vec::new(),
        };
        // The depths of the steps that the next may belong to. A trace can skip a depth.
        let mut open = Vec::new();
        for step in steps {
            let (effect, target) = (effect_of(step), name(&step.target));
            let parties = |to: &str| match step.source.as_ref().map(&name) {
                Some(source) if source != target => format!("{effect} from {source} {to} {target}"),
                _ => format!("{effect} on {target}"),
            };
            let (kind, text) = match &step.kind {
                TraceKind::Application { level } if *level == 1.0 => {
                    (LineKind::Application, parties("to"))
                }
                TraceKind::Application { level } => {
                    (LineKind::Application, format!("{}, level {}", parties("to"), number(*level)))
                }
                TraceKind::Release => {
                    (LineKind::Application, format!("{}, released", parties("to")))
                }
                TraceKind::Tick { stacks: 1 } => {
                    (LineKind::Application, format!("{} ticks", parties("on")))
                }
                &TraceKind::Tick { stacks } => {
                    let stacks = count(stacks.into(), "stack");
                    (LineKind::Application, format!("{} ticks, {stacks}", parties("on")))
                }
                TraceKind::Trigger { index } => {
                    (LineKind::Trigger, format!("triggers[{index}] of {effect}"))
                }
                TraceKind::Amount { field, formula, values, result } => {
                    (LineKind::Amount, working(field, formula, values, *result))
                }
                &TraceKind::Roll { roll, chance } => (
                    LineKind::Roll,
                    match chance {
                        Some(chance) if roll < chance => {
                            format!("rolls {}, under {}: success", short(roll), short(chance))
                        }
                        Some(chance) => {
                            format!("rolls {}, not under {}: failure", short(roll), short(chance))
                        }
                        None => format!("rolls {} for a target", short(roll)),
                    },
                ),
                TraceKind::Refused(why) => {
                    (LineKind::Refused, format!("refused: {}", why.describe(rules)))
                }
                &TraceKind::Moved { stat, by } => {
                    let stat = rules.stats().stat_name(stat).unwrap_or("?");
                    hit.moves.push(Move { actor: target.clone(), stat: stat.into(), by });
                    (
                        LineKind::Moved,
                        format!(
                            "{stat} of {target} {}{}",
                            if by < 0.0 { "" } else { "+" },
                            short(by)
                        ),
                    )
                }
                _ => (LineKind::Application, format!("{} ends", parties("on"))),
            };
            if kind == LineKind::Application && !hit.effects.iter().any(|known| known == effect) {
                hit.effects.push(effect.into());
            }
            open.retain(|&depth| depth < step.depth);
            hit.lines.push(Line { depth: open.len(), kind, text });
            open.push(step.depth);
        }
        hit
    }
}

/// `field = formula`, and on a second line, the formula with its values put in and the result.
fn working(field: &str, formula: &str, values: &[(String, f64)], result: f64) -> String {
    // The line above already says which trigger it is.
    let field = field
        .strip_prefix("triggers[")
        .and_then(|rest| rest.split_once("]."))
        .map_or(field, |own| own.1);
    let formula = formula.split_whitespace().collect::<Vec<_>>().join(" ");
    let (filled, result) = (substitute(&formula, values), short(result));
    match (filled == formula, filled.trim_matches(['(', ')']) == result) {
        (true, true) => format!("{field} = {result}"),
        (true, false) | (false, true) => format!("{field} = {formula} = {result}"),
        (false, false) => format!("{field} = {formula}\n= {filled} = {result}"),
    }
}

/// A formula with a value for each name that was read. A name in a branch that was not taken stays.
fn substitute(formula: &str, values: &[(String, f64)]) -> String {
    const ROLL: &str = "random()";
    let is_roll = |name: &str| {
        ROLL.starts_with(name) && name.len() >= "random".len() && formula.contains(ROLL)
    };
    let rolls: Vec<_> = values.iter().filter(|own| is_roll(&own.0)).map(|own| own.1).collect();
    // Where a branch has skipped a roll, which `random()` drew which cannot be told from the text.
    let are_placed = rolls.len() == formula.matches(ROLL).count();
    let (mut filled, mut rest, mut next_roll) = (String::new(), formula, rolls.iter());
    while !rest.is_empty() {
        let is_sign =
            |c: char| c.is_whitespace() || c.is_ascii_punctuation() && !matches!(c, '.' | '_');
        let end = match rest.find(is_sign) {
            _ if rest.starts_with(ROLL) => ROLL.len(),
            Some(0) => rest.ceil_char_boundary(1),
            end => end.unwrap_or(rest.len()),
        };
        let (word, after) = rest.split_at(end);
        let value = match word {
            ROLL => next_roll.next().filter(|_| are_placed),
            _ if after.trim_start().starts_with('(') => None,
            _ => values.iter().find(|own| own.0 == word).map(|own| &own.1),
        };
        match value {
            Some(&value) if value < 0.0 => filled += &format!("({})", short(value)),
            Some(&value) => filled += &short(value),
            None => filled += word,
        }
        rest = after;
    }
    if !are_placed && !rolls.is_empty() {
        let rolls: Vec<_> = rolls.into_iter().map(short).collect();
        filled += &format!(", rolling {},", rolls.join(" and "));
    }
    filled
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Going backwards tells which lines have a sibling after them.
        let (mut has_sibling, mut seen) = (vec![false; self.lines.len()], Vec::new());
        for (line, has_sibling) in self.lines.iter().zip(&mut has_sibling).rev() {
            seen.resize(line.depth + 1, false);
            *has_sibling = std::mem::replace(&mut seen[line.depth], true);
        }
        let mut rails: Vec<&str> = Vec::new();
        for (line, has_sibling) in self.lines.iter().zip(has_sibling) {
            rails.truncate(line.depth.saturating_sub(1));
            let (branch, rail) =
                if has_sibling { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            let mut lead = format!("{} s  ", seconds(self.time));
            if line.depth > 0 {
                lead = rails.concat() + branch;
                rails.push(rail);
            }
            // Only a formula's working has a second line. A break in a name is escaped.
            let parts = if line.kind == LineKind::Amount { 2 } else { 1 };
            for part in line.text.splitn(parts, '\n') {
                writeln!(f, "{lead}{}", printable(part))?;
                lead = rails.concat();
            }
        }
        Ok(())
    }
}
