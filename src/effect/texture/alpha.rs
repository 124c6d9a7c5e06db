//! From a pixel as a file holds it to linear light with straight alpha.

use glam::{Vec3, Vec4};

use super::Alpha;

/// How a file's colours and its alpha go together.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AlphaRule {
    /// What its user has said, which `premultiplied` allows for.
    pub asked: Option<Alpha>,
    pub premultiplied: bool,
    /// Whether premultiplying is done to the light, as for a GPU, or else to the encoded values,
    /// as in a paint program.
    pub multiplies_light: bool,
}

impl AlphaRule {
    /// Whether it leaves every pixel's colour and alpha apart, as they are stored.
    #[inline]
    pub fn is_straight(self) -> bool {
        !self.premultiplied && !matches!(self.asked, Some(Alpha::Opaque | Alpha::Brightness))
    }

    /// `decode` gives the light for which a stored value stands.
    #[inline]
    pub fn straight(self, stored: Vec4, decode: impl Fn(f32) -> f32) -> Vec4 {
        let (values, cover) = (stored.truncate(), stored.w);
        let pixel = if !self.premultiplied || self.asked == Some(Alpha::Opaque) {
            values.map(decode).extend(cover)
        } else if self.multiplies_light || values.max_element() > cover || cover == 0.0 {
            unpremultiplied(values.map(decode), cover)
        } else {
            (values / cover).map(decode).extend(cover)
        };
        match self.asked {
            Some(Alpha::Opaque) => pixel.with_w(1.0),
            Some(Alpha::Brightness) => {
                let light = pixel.truncate() * pixel.w;
                unpremultiplied(light, light.max_element().min(1.0))
            }
            _ => pixel,
        }
    }
}

/// Fire is often saved premultiplied, as light with no alpha at all. Straight alpha cannot say
/// that, so such a pixel gets too little alpha to see, with its light scaled to match.
fn unpremultiplied(light: Vec3, alpha: f32) -> Vec4 {
    let alpha = alpha.max(light.max_element().min(1.0) / 1024.0);
    if alpha > 0.0 { (light / alpha).extend(alpha) } else { Vec4::ZERO }
}
