//! Refuses every effect that the GPU could not run, and warns of keys that would do nothing.

mod body;
mod bounds;
mod doubts;
mod emitter;
mod lighting;
mod strip;
#[cfg(test)]
mod tests;
mod textures;
mod texturing;

use std::collections::HashMap;

use self::bounds::*;
use super::{
    Background, Effect, EffectError, Emitter, Lens, Post, Trigger, UnknownName, error::Fault,
    limits,
};

impl Emitter {
    /// Checks each of its own values against the [`limits`]. Only a failure allocates.
    pub fn validate(&self) -> Result<(), EffectError> {
        Ok(emitter::check(self)?)
    }

    fn attribute_floats(&self) -> usize {
        self.attributes.values().map(|value| value.numbers().len()).sum()
    }
}

impl Effect {
    /// Checks every value against its [`limits`], and the emitters against each other.
    ///
    /// Of a [`Texture::File`](super::Texture::File), it reads only the header.
    pub fn validate(&self) -> Result<(), EffectError> {
        Ok(self.check()?)
    }

    pub(super) fn check(&self) -> Check {
        self.check_parameters()?;
        within("instances", self.instances, 1.0..=limits::INSTANCES.into())?;
        camera(&self.camera).map_err(|fault| fault.under("camera"))?;
        background(&self.background).map_err(|fault| fault.under("background"))?;
        if let Some(filter) = &self.foreground {
            color("color", filter.color).map_err(|fault| fault.under("foreground"))?;
        }
        post(&self.post).map_err(|fault| fault.under("post"))?;
        list("emitter", &self.emitters, limits::EMITTERS, emitter::check)?;
        lighting::lights(&self.lights, limits::POSITION)?;
        self.check_families()?;
        self.check_room()?;
        textures::check(self)
    }

    fn check_families(&self) -> Check {
        let mut named = HashMap::new();
        for (index, emitter) in self.emitters.iter().enumerate() {
            let unique = emitter.name.as_deref().is_none_or(|n| named.insert(n, index).is_none());
            require("name", unique, "is that of an earlier emitter", "rename one of them")
                .map_err(|fault| fault.under_item("emitter", index))?;
        }
        let blame = |index, fault: Fault| fault.under("spawn_on").under_item("emitter", index);
        let mut parents = vec![None; self.emitters.len()];
        for (index, emitter) in self.emitters.iter().enumerate() {
            if let Some(trigger) = &emitter.spawn_on {
                parents[index] = Some(self.parent(trigger, &named).map_err(|f| blame(index, f))?);
            }
        }
        for index in 0..parents.len() {
            let ancestors = std::iter::successors(parents[index], |&parent| parents[parent]);
            let ancestors: Vec<_> = ancestors.take(limits::SUB_EMITTER_DEPTH + 1).collect();
            let repeats = |(i, ancestor)| ancestors[..i].contains(ancestor);
            let fault = if ancestors.contains(&index) || ancestors.iter().enumerate().any(repeats) {
                Fault::new("these sub-emitters form a cycle")
            } else if ancestors.len() > limits::SUB_EMITTER_DEPTH {
                Fault::new(format!("sub-emitters nest at most {} deep", limits::SUB_EMITTER_DEPTH))
            } else {
                continue;
            };
            let remedy = "each chain must start at an emitter that has no `spawn_on`";
            return Err(blame(index, fault.help(remedy)));
        }
        Ok(())
    }

    fn parent(&self, trigger: &Trigger, named: &HashMap<&str, usize>) -> Result<usize, Fault> {
        let name = trigger.parent();
        let Some(&parent) = named.get(name) else {
            let names: Vec<_> = self.emitters.iter().filter_map(|e| e.name.as_deref()).collect();
            let fault = Fault::from(UnknownName::new("emitter", name, &names));
            return Err(if names.is_empty() {
                fault.help("give the parent a `name`")
            } else {
                fault
            });
        };
        if matches!(trigger, Trigger::Collision(_)) && self.emitters[parent].colliders.is_empty() {
            return Err(Fault::new(format!("`{name}` never collides")).help("give it `colliders`"));
        }
        Ok(parent)
    }

    fn check_room(&self) -> Check {
        let rooms = self.room_needed();
        let each: f64 = rooms.iter().sum();
        let (all, most) = (each * f64::from(self.instances), limits::PARTICLES as f64);
        if all <= most {
            return Ok(());
        }
        let (all, limit) = (typed(all), typed(most));
        let fault =
            Fault::new(format!("this needs room for {all} particles; the limit is {limit}"));
        if each <= most {
            return Err(fault.help("play fewer instances, or smaller ones").under("instances"));
        }
        let index = (0..rooms.len()).max_by(|&a, &b| rooms[a].total_cmp(&rooms[b])).unwrap_or(0);
        let largest = &self.emitters[index];
        let key = match largest {
            e if e.capacity.is_some() => "capacity",
            e if e.rate > 0.0 => "rate",
            e if !e.bursts.is_empty() => "bursts",
            _ => "burst",
        };
        let fault = fault.help(format!("lower `{key}`, or shorten `lifetime`"));
        Err(fault.under(key).under_item("emitter", index))
    }
}

fn camera(lens: &Lens) -> Check {
    within("eye", lens.eye, POSITION)?;
    within("target", lens.target, POSITION)?;
    let apart = lens.eye.distance(lens.target) >= 1e-6;
    require("eye", apart, "is at the camera's `target`", "move them apart")?;
    direction("up", lens.up)?;
    let remedy = "point it across the view, as [0, 0, -1] does for a camera that looks down";
    require("up", !lens.looks_along_up(), "lies along the line of sight", remedy)?;
    within("fov", lens.fov, limits::SMALLEST..=179.0)?;
    within("ortho_height", lens.ortho_height, limits::SMALLEST..=limits::POSITION)
}

fn background(background: &Background) -> Check {
    color("color", background.color)?;
    within("intensity", background.intensity, LIGHT)
}

fn post(post: &Post) -> Check {
    within("bloom", post.bloom, SHARE)?;
    within("exposure", post.exposure, -32.0..=32.0)
}
