//! An edit to a file takes over from whatever overrode the same thing, so that the edit is seen.

use motes::{Effect, effect::Burst};

use super::{News, Order, Values};

/// All in an effect's file that an order can override.
pub struct Overridable {
    opening: u32,
    instances: u32,
    births: Vec<(f64, u32, Vec<Burst>, Option<u32>)>,
    pub defaults: Values,
}

impl Overridable {
    pub fn of(opening: u32, effect: &Effect) -> Self {
        let emitters = effect.without_scenery().emitters.into_iter();
        Self {
            opening,
            instances: effect.instances,
            births: emitters.map(|e| (e.rate, e.burst, e.bursts, e.capacity)).collect(),
            defaults: effect.parameters.clone(),
        }
    }

    /// Takes out of `order` what has been edited since `earlier`, and says what that was.
    pub fn prevail(&self, earlier: &Self, order: &mut Order) -> Vec<News> {
        if self.opening != earlier.opening {
            return Vec::new();
        }
        let has_new_births = (self.instances, &self.births) != (earlier.instances, &earlier.births);
        let recounted = order.count.take_if(|_| has_new_births).map(|_| News::Recounted);
        let is_edited = |name: &String| self.defaults.get(name) != earlier.defaults.get(name);
        let edited = order.values.extract_if(.., |name, _| is_edited(name));
        edited.map(|(name, _)| News::Reset(name)).chain(recounted).collect()
    }
}

/// Gives `effect` the `values`. Those that it refuses are taken out, and it says which they were.
pub fn apply(values: &mut Values, effect: &mut Effect) -> Vec<News> {
    let all = values.iter().map(|(name, &value)| (name.as_str(), value));
    if values.is_empty() || effect.set_parameters(all).is_ok() {
        return Vec::new();
    }
    let refused = values.extract_if(.., |name, value| effect.set_parameter(name, *value).is_err());
    refused.map(|(name, _)| News::Reset(name)).collect()
}
