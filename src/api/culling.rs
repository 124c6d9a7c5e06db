//! What is left out: of instances that are not seen, and under a budget.

use glam::DVec3;

use super::{Motes, ViewId};
use crate::{
    error::Result,
    schedule::{Budget, Detail, InstanceId},
};

impl Motes {
    /// The least and the greatest corner of a box in the world that holds all that an instance can
    /// draw, as of the last update. `None` before its first, or if there is no telling: it is then
    /// never culled, unless its emitters state their [`bounds`](crate::Emitter::bounds).
    pub fn bounds(&self, instance: InstanceId) -> Result<Option<[DVec3; 2]>> {
        let bounds = self.scene.simulation.schedule.instance(instance)?.notice.bounds;
        Ok(bounds.map(|it| [it.min, it.max]))
    }

    /// Whether an instance may be culled, thinned and put to sleep where it is not seen, as it may
    /// at first. If not, every view takes all its particles, and counts them as alive.
    pub fn set_culling(&mut self, instance: InstanceId, on: bool) -> Result<()> {
        self.instance(instance)?.notice.culls = on;
        Ok(())
    }

    /// How much a view may leave out of far instances, from its next [`begin_view`](Self::begin_view).
    pub fn set_detail(&mut self, view: ViewId, detail: Detail) -> Result<()> {
        detail.check()?;
        self.view_mut(view)?.detail = detail;
        Ok(())
    }

    /// Limits what all instances take together, from the next update.
    /// [`Stats::usage`](crate::Stats::usage) counts what gives way.
    pub fn set_budget(&mut self, budget: Budget) {
        self.scene.simulation.schedule.next_budget = budget;
    }

    /// Under a [`Budget`], an instance gives way to any of a higher priority. It starts at 0.
    pub fn set_priority(&mut self, instance: InstanceId, priority: i32) -> Result<()> {
        self.instance(instance)?.priority = priority;
        Ok(())
    }
}
