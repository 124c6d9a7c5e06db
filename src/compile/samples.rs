//! The rows of an effect's fields and sites, which may be hundreds of MiB, and what they are made of.

use std::{
    any::Any,
    sync::{Arc, Weak},
};

use glam::{UVec4, Vec2};

use super::{fields, sites};
use crate::effect::{Effect, Grid, Sweep, sites::Sites};

/// What one run of samples is made of.
#[derive(PartialEq)]
pub enum Sampled {
    Field(Arc<Grid>),
    Sites(Sites, Option<Sweep>),
}

impl Sampled {
    /// Those of an effect whose files have been read, each once, and the fields first.
    pub fn all_of(effect: &Effect) -> Vec<Self> {
        let mut all = Vec::from_iter(fields::Grids::of(effect).in_order().map(Self::Field));
        for emitter in &effect.emitters {
            let own = emitter.shape.sites().map(|sites| Self::Sites(sites, emitter.sweep));
            all.extend(own.filter(|own| !all.contains(own)));
        }
        all
    }

    pub fn encode(&self) -> Vec<UVec4> {
        match self {
            Self::Field(grid) => fields::encode(grid),
            Self::Sites(sites, sweep) => sites::encode(sites, *sweep),
        }
    }

    pub fn origin(&self) -> Origin {
        let (data, size, sweep): (Arc<dyn Any + Send + Sync>, _, _) = match self {
            Self::Field(grid) => (grid.clone(), None, None),
            Self::Sites(Sites::Mesh(mesh), sweep) => (mesh.clone(), None, *sweep),
            Self::Sites(Sites::Image(image, size), sweep) => (image.clone(), *size, *sweep),
            Self::Sites(Sites::Cloud(cloud), sweep) => (cloud.clone(), None, *sweep),
        };
        Origin { data: Arc::downgrade(&data), size, sweep }
    }
}

/// Tells what samples were made of, without keeping that in memory.
pub struct Origin {
    data: Weak<dyn Any + Send + Sync>,
    size: Option<Vec2>,
    sweep: Option<Sweep>,
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.data.ptr_eq(&other.data) && (self.size, self.sweep) == (other.size, other.sweep)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::effect::PointCloud;

    #[test]
    fn an_origin_is_that_of_the_same_data_and_sweep_and_holds_no_data() {
        let cloud =
            |x| Arc::new(PointCloud::new(vec![Vec3::X * x], Vec::new(), Vec::new()).unwrap());
        let origin = |cloud: &Arc<PointCloud>, sweep| {
            Sampled::Sites(Sites::Cloud(cloud.clone()), sweep).origin()
        };
        let (first, second) = (cloud(1.0), cloud(2.0));
        let own = origin(&first, None);
        assert!(own == origin(&first, None));
        assert!(own != origin(&second, None) && own != origin(&first, Some(Sweep::default())));
        assert_eq!(Arc::strong_count(&first), 1);
    }
}
