//! How far a picture is from what was expected.

use motes::{
    glam::{DVec3, DVec4},
    headless::Picture,
};

use crate::reference::Expected;

/// The most by which a picture may differ.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// In any channel's sum, as a share of the greatest.
    pub light: f64,
    /// The least signal-to-noise ratio in dB, of the brightest expected value.
    pub psnr: f64,
    /// In any one value, as a share of the brightest.
    pub pixel: f64,
}

impl Tolerance {
    /// What both rasterisers promise, and no pixel far out.
    pub const PROMISED: Self = Self { light: 0.01, psnr: 40.0, pixel: 0.1 };
    /// For textures without fine detail.
    pub const CLOSE: Self = Self { pixel: 0.03, ..Self::PROMISED };
}

impl From<&Picture> for Expected {
    fn from(picture: &Picture) -> Self {
        let pixels: Vec<_> = picture.pixels.iter().map(|pixel| pixel.as_dvec4()).collect();
        Self { size: picture.size, undecided: vec![false; pixels.len()], pixels }
    }
}

/// On failure, it leaves both pictures and their difference in a PNG file.
#[track_caller]
pub fn assert_alike(found: &Picture, expected: &Expected, within: Tolerance, case: &str) {
    assert_eq!(found.size, expected.size, "{case}");
    assert!(found.pixels.iter().all(|pixel| pixel.is_finite()), "{case}: a pixel is not finite");
    let decided = || (0..found.pixels.len()).filter(|&i| !expected.undecided[i]);
    let brightest = decided().map(|i| expected.pixels[i].truncate().max_element());
    let brightest = brightest.fold(0.0, f64::max);
    assert!(brightest > 0.0, "{case}: there is nothing to see");
    assert!(decided().count() * 10 > found.pixels.len() * 8, "{case}: too much is undecided");

    let error = |i: usize| found.pixels[i].as_dvec4() - expected.pixels[i];
    let scaled = |i: usize| error(i) / DVec3::splat(brightest).extend(1.0);
    let total: DVec4 = decided().map(|i| expected.pixels[i]).sum();
    let light = decided().map(error).sum::<DVec4>().truncate() / total.truncate().max_element();
    let noise: f64 = decided().map(|i| scaled(i).length_squared()).sum();
    let psnr = -10.0 * (noise / (3 * decided().count()) as f64).log10();
    let sizes = decided().map(|i| (scaled(i).abs().max_element(), i as u32));
    let (worst, at) = sizes.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();

    let report = format!(
        "{case}: light {:+.2}%, {psnr:.1} dB, worst pixel {worst:.3} at ({}, {})",
        100.0 * light[light.abs().max_position()],
        at % found.size.x,
        at / found.size.x,
    );
    println!("{report}");
    if light.abs().max_element() > within.light || psnr < within.psnr || worst > within.pixel {
        panic!("{report}, beyond {within:?}; see {}", save(found, expected, brightest, case));
    }
}

fn save(found: &Picture, expected: &Expected, white: f64, case: &str) -> String {
    let name = case.replace(|c: char| !c.is_alphanumeric(), "-");
    let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
    let width = found.size.x;
    let panels = image::RgbImage::from_fn(3 * width, found.size.y, |x, y| {
        let index = (y * width + x % width) as usize;
        let (found, expected) = (found.pixels[index].as_dvec4(), expected.pixels[index]);
        let pixel = [found, expected, (found - expected).abs()][(x / width) as usize] / white;
        image::Rgb(pixel.truncate().to_array().map(|light| (255.0 * light.sqrt()) as u8))
    });
    panels.save(&path).unwrap();
    path
}
