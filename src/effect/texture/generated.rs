//! The built-in textures. Each is painted when first asked for, and then shared.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec4};

use super::Image;

pub fn soft_disc() -> Arc<Image> {
    static IMAGE: LazyLock<Arc<Image>> = LazyLock::new(|| {
        Arc::new(Image::from_fn(64, 64, |x, y| {
            let p = (Vec2::new(x as f32, y as f32) + 0.5) / 32.0 - 1.0;
            Vec4::ONE.with_w((1.0 - p.length_squared()).max(0.0).powi(2))
        }))
    });
    IMAGE.clone()
}

pub fn square() -> Arc<Image> {
    Arc::new(Image::from_fn(1, 1, |_, _| Vec4::ONE))
}
