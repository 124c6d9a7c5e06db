//! An effect as an instance plays it: with its parameters' values, and at its scale.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;

use super::{lineage::Lineage, sleep::MOST_STEPS, source::Source};
use crate::{
    compile::{
        Compiled, Physics, Tables,
        bounds::{Envelope, Ranges},
        light,
    },
    effect::{Effect, Emitter, Light, Range, Reach, Value, limits, parameter},
    error::{Error, Result},
    layout::STEPS_PER_SECOND,
};

/// What the host has chosen for one instance.
#[derive(Clone, PartialEq)]
pub struct Choices {
    pub parameters: BTreeMap<String, Value>,
    pub scale: f32,
}

impl Default for Choices {
    fn default() -> Self {
        Self { parameters: BTreeMap::new(), scale: 1.0 }
    }
}

impl Choices {
    /// Takes a value for one of `effect`'s parameters, if an instance can change that.
    pub fn set(&mut self, effect: &Effect, name: &str, value: Value) -> Result<()> {
        let value = parameter::accept(&effect.parameters, name, value)?;
        if let Some(fixed) = effect.bindings_of(name).find(|it| it.reach() == Reach::Load) {
            return Err(Error::Invalid(format!(
                "`{name}` sets `{}`, which is fixed when the effect is loaded: \
                 call `Effect::set_parameter`, and replace the effect",
                fixed.key()
            )));
        }
        self.parameters.insert(name.into(), value);
        Ok(())
    }
}

/// Instances for which nothing has been chosen share their effect's.
pub struct Script {
    pub compiled: Arc<Compiled>,
    pub choices: Choices,
    /// With the choices applied, as is all that follows.
    pub effect: Effect,
    pub lineage: Lineage,
    pub tables: Arc<Tables>,
    pub gains: Vec<Vec3>,
    /// Of all the particles that may be alive, whichever value they were born under.
    lifetimes: Vec<Range<f32>>,
    ranges: Vec<Ranges>,
    pub envelope: Envelope,
    /// The births at its root that each family has room for at first.
    pub rooms: Vec<u64>,
    /// Whether an instance can catch up exactly after a sleep.
    pub can_sleep: bool,
    /// Whether the host can hear of its particles, seen or not.
    pub reports: bool,
}

impl Script {
    pub fn plain(compiled: Arc<Compiled>) -> Self {
        let mut effect = compiled.effect.clone();
        effect.emitters.iter_mut().for_each(Emitter::heed_enabled);
        let lineage = Lineage::of(&effect, &compiled.programs);
        let lifetimes = effect.emitters.iter().map(|emitter| emitter.lifetime).collect();
        let parts = (compiled.tables.clone(), compiled.gains.clone(), lifetimes);
        Self::assemble(compiled, Choices::default(), effect, lineage, parts, None)
    }

    /// `earlier` is the script under which the living were born, if there are any.
    pub fn new(compiled: Arc<Compiled>, choices: Choices, earlier: Option<&Self>) -> Result<Self> {
        let mut effect = compiled.effect.clone();
        effect.parameters.extend(choices.parameters.clone());
        for (name, &value) in &choices.parameters {
            effect.apply_outside_emitters(name, value)?;
        }
        Light::validate_all(&effect.lights, limits::POSITION)?;
        let mut gains = compiled.gains.clone();
        for (emitter, gain) in effect.emitters.iter_mut().zip(&mut gains) {
            for (name, &value) in &choices.parameters {
                emitter.apply(name, value)?;
            }
            emitter.validate()?;
            if light::KEYS.iter().any(|key| emitter.is_bound(key)) {
                *gain = light::gain(emitter);
            }
            emitter.scale(choices.scale);
            emitter.heed_enabled();
        }
        let tables = Arc::new(Tables::of_instance(&effect, &compiled.modules, choices.scale));

        let mut lifetimes = Vec::from_iter(effect.emitters.iter().map(|emitter| emitter.lifetime));
        for (own, old) in lifetimes.iter_mut().zip(earlier.iter().flat_map(|it| &it.lifetimes)) {
            *own = Range { min: own.min.min(old.min), max: own.max.max(old.max) };
        }
        let mut swap_lifetimes = |effect: &mut Effect| {
            let both = effect.emitters.iter_mut().zip(&mut lifetimes);
            both.for_each(|(emitter, other)| std::mem::swap(&mut emitter.lifetime, other));
        };
        swap_lifetimes(&mut effect);
        let lineage = Lineage::of(&effect, &compiled.programs);
        swap_lifetimes(&mut effect);
        Ok(Self::assemble(compiled, choices, effect, lineage, (tables, gains, lifetimes), earlier))
    }

    fn assemble(
        compiled: Arc<Compiled>,
        choices: Choices,
        effect: Effect,
        lineage: Lineage,
        (tables, gains, lifetimes): (Arc<Tables>, Vec<Vec3>, Vec<Range<f32>>),
        earlier: Option<&Self>,
    ) -> Self {
        let (emitters, families) = (&effect.emitters, &lineage.families);
        let horizon = lineage.horizon as f64 / STEPS_PER_SECOND;
        let ranges =
            emitters.iter().zip(&compiled.shape_bounds).enumerate().map(|(i, (e, &data))| {
                let own = Ranges::of(e, data, choices.scale, horizon);
                earlier.and_then(|it| it.ranges.get(i)).map_or(own, |&old| own.union(old))
            });
        let ranges = Vec::from_iter(ranges);
        let rooms =
            Vec::from_iter(families.iter().map(|it| Source::room(it, &emitters[it.ancestor])));
        let order = families.iter().zip(&rooms).flat_map(|(family, room)| {
            family.members.iter().map(|it| {
                let room = room.saturating_mul(it.slots_per_root);
                (it.emitter, lineage.parent_of(family, it), family.ancestor, room)
            })
        });
        let envelope = Envelope::of(&effect, &compiled, &ranges, order);
        let can_sleep = lineage.history.is_some()
            && lineage.horizon <= MOST_STEPS
            && !compiled.reads_vertices()
            && emitters.iter().flat_map(Emitter::fields).all(|field| field.file.is_some());
        let reports = emitters.iter().any(|it| it.gives_light || it.has_events());
        Self {
            compiled,
            choices,
            effect,
            lineage,
            tables,
            gains,
            lifetimes,
            ranges,
            envelope,
            rooms,
            can_sleep,
            reports,
        }
    }

    /// For another effect in this one's place, with those of the choices that it can take.
    pub fn recast(&self, plain: &Arc<Self>, is_playing: bool) -> Arc<Self> {
        let mut choices = Choices { scale: self.choices.scale, ..Choices::default() };
        let unchosen = choices.clone();
        for (name, &value) in &self.choices.parameters {
            _ = choices.set(&plain.effect, name, value);
        }
        if choices == Choices::default() && self.lifetimes == plain.lifetimes {
            return plain.clone();
        }
        let earlier = Some(self).filter(|_| is_playing && self.stores_like(plain));
        let attempt = |choices| Self::new(plain.compiled.clone(), choices, earlier);
        attempt(choices).or_else(|_| attempt(unchosen)).map_or(plain.clone(), Arc::new)
    }

    pub fn emitters(&self) -> &[Emitter] {
        &self.effect.emitters
    }

    /// Whether it plays with its effect's tables, and needs none of its own.
    pub fn is_plain(&self) -> bool {
        Arc::ptr_eq(&self.tables, &self.compiled.tables)
    }

    /// Whether particles that were born under `earlier` can live on under this one.
    pub fn continues(&self, earlier: &Self) -> bool {
        let mut both = self.emitters().iter().zip(earlier.emitters());
        self.lineage.has_slots_of(&earlier.lineage)
            && self.stores_like(earlier)
            && both.all(|(new, old)| has_clock_of(new, old))
    }

    /// Whether those keep within its envelope. A solid that changes can throw them anywhere.
    pub fn encloses(&self, earlier: &Self) -> bool {
        let mut emitters = self.emitters().iter().zip(earlier.emitters());
        self.ranges.iter().zip(&earlier.ranges).all(|(new, &old)| new.union(old) == *new)
            && emitters.all(|(new, old)| {
                (&new.colliders, &new.code) == (&old.colliders, &old.code)
                    && (new.colliders.is_empty()
                        || (new.radius, new.die_on_collision) == (old.radius, old.die_on_collision))
            })
    }

    /// Whether what a particle stores, or draws from its seed, means the same under both.
    fn stores_like(&self, other: &Self) -> bool {
        let kinds = |(name, value): (&String, &Value)| (name.clone(), value.numbers().len());
        let both = self.emitters().iter().zip(other.emitters()).zip(&self.compiled.programs);
        Arc::ptr_eq(&self.compiled, &other.compiled)
            || both.into_iter().all(|((own, other), programs)| {
                own.attributes.iter().map(kinds).eq(other.attributes.iter().map(kinds))
                    && (own.rests(), own.lies_flat()) == (other.rests(), other.lies_flat())
                    && (programs.step.physics.contains(Physics::KEEPS_EXTRAS)
                        || (own.lifetime, own.spin) == (other.lifetime, other.spin))
            })
    }
}

fn has_clock_of(new: &Emitter, old: &Emitter) -> bool {
    let clock = |e: &Emitter| {
        let own_births =
            e.spawn_on.as_ref().map(|it| (std::mem::discriminant(it), e.burst, e.rate));
        (e.delay, e.duration, e.looping, e.prewarm, e.capacity, e.space, own_births)
    };
    let firings =
        |e: &'_ Emitter, i: usize| e.bursts.get(i).map(|it| (it.time, it.every, it.times));
    clock(new) == clock(old) && (0..=new.bursts.len()).all(|i| firings(new, i) == firings(old, i))
}
