//! Pictures, sequences, measurements and benchmarks. None of them needs a window.

pub mod bench;
mod face_maps;
pub mod gauges;
pub mod measure;
pub mod png;
mod record;
pub mod sequence;
pub mod sheet;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::{IVec2, UVec2, Vec2};
use image::{RgbaImage, imageops};

pub use self::face_maps::save_face_maps;
use crate::asset::{Library, mips, text};
use crate::files;
use crate::render::Renderer;
use crate::scene::{Background, CompareLayout, Scene, shortened};
use crate::stage::{Frame, Stage};

/// The share of its usual size to which a long label may shrink.
const SMALLEST_LABEL: f32 = 0.2;

/// A scene at a time, and the size to draw it at.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    pub time: f64,
    /// In points, which need not be whole on a scaled display.
    pub size: Vec2,
    pub scale: f32,
    /// The folder of the scene's own file, whose subfolders a saved picture may name.
    pub home: Option<&'a Path>,
}

/// A shot that can outlive the editor's scene, for work that goes on while the window does.
pub struct OwnedShot {
    pub scene: Scene,
    library: Library,
    time: f64,
    pub size: Vec2,
    scale: f32,
    home: Option<PathBuf>,
}

impl OwnedShot {
    pub fn shot(&self) -> Shot<'_> {
        let Self { scene, library, time, size, scale, home } = self;
        Shot { scene, library, time: *time, size: *size, scale: *scale, home: home.as_deref() }
    }
}

impl<'a> Shot<'a> {
    pub fn owned(&self) -> OwnedShot {
        let Self { scene, library, time, size, scale, home } = *self;
        OwnedShot {
            scene: scene.clone(),
            library: library.clone(),
            time,
            size,
            scale,
            home: home.map(Path::to_path_buf),
        }
    }

    pub fn new(scene: &'a Scene, library: &'a Library, time: f64, size: UVec2) -> Self {
        Self { scene, library, time, size: size.as_vec2(), scale: 1.0, home: None }
    }

    pub fn frame(&self) -> Frame<'a> {
        let size = (self.size * self.scale).round().as_uvec2().max(UVec2::ONE);
        Frame { scale: self.scale, is_staged: true, ..Frame::new(self.scene, self.library, self.time, size) }
    }
}

/// With straight alpha.
pub async fn pixels(renderer: &Renderer, frame: &Frame<'_>) -> Result<RgbaImage> {
    let mut image = renderer.gpu.read_image(renderer.draw(frame, usize::MAX).await?.picture.texture()).await?;
    if frame.scene.render.background == Background::Transparent {
        mips::unpremultiply(&mut image);
    }
    Ok(image)
}

/// The finished picture: for a comparison, both sides with their divider and labels.
pub async fn still(renderer: &Renderer, shot: &Shot<'_>) -> Result<RgbaImage> {
    let frame = shot.frame();
    let Some(right_scene) = shot.scene.right_side()? else { return pixels(renderer, &frame).await };
    let (width, height) = frame.size.into();
    let (compare, mut picture) = (&shot.scene.compare, RgbaImage::new(width, height));
    let is_wipe = compare.layout == CompareLayout::Wipe;
    let divider = if is_wipe { (compare.split * width as f32).round() as u32 } else { width / 2 };
    for (scene, start, end) in [(shot.scene, 0, divider), (&right_scene, divider, width)] {
        let size = if is_wipe { frame.size } else { UVec2::new((end - start).max(1), height) };
        let side = pixels(renderer, &Frame { scene, size, ..frame }).await?;
        imageops::replace(
            &mut picture,
            &*imageops::crop_imm(&side, if is_wipe { start } else { 0 }, 0, end - start, height),
            start.into(),
            0,
        );
    }
    let line = RgbaImage::from_pixel((2.0 * shot.scale).ceil() as u32, height, image::Rgba([255; 4]));
    imageops::replace(&mut picture, &line, i64::from(divider) - i64::from(line.width() / 2), 0);
    for (label, is_right) in shot.scene.compare_labels(&right_scene).iter().zip([false, true]) {
        let plate = Plate::new(label, is_right, frame.size, shot.scale);
        if !plate.fits && [&compare.left_label, &compare.right_label].contains(&label) {
            renderer.warn(format!("the label `{}` is too long for its half of the picture", shortened(label)));
        }
        imageops::overlay(&mut picture, &plate.image, plate.corner.x.into(), plate.corner.y.into());
    }
    Ok(picture)
}

/// The label of one side of a comparison, and its place in the picture.
pub struct Plate {
    pub image: RgbaImage,
    pub corner: IVec2,
    fits: bool,
}

impl Plate {
    pub fn new(label: &str, is_right: bool, picture: UVec2, scale: f32) -> Self {
        let height = (30.0 * scale).min(picture.y as f32 / 8.0).max(1.0);
        let margin = (height * 0.45) as i32;
        let room = picture.x as f32 / 2.0 - 2.0 * margin as f32;
        let shrink = (room / text::label(label, height).width() as f32).clamp(SMALLEST_LABEL, 1.0);
        let image = text::label(label, (height * shrink).max(1.0));
        let left = if is_right { picture.x as i32 - image.width() as i32 - margin } else { margin };
        Self { image, corner: IVec2::new(left, margin), fits: shrink > SMALLEST_LABEL }
    }
}

/// Saves the atlases of every impostor in the scene, and gives their paths.
pub async fn save_atlases(renderer: &Renderer, shot: &Shot<'_>, folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut paths, scene) = (Vec::new(), &*shot.library.dressed(shot.scene));
    let shot = &Shot { scene, ..*shot };
    for (index, _) in
        scene.objects.iter().enumerate().filter(|(_, it)| it.visible && it.impostor.on && !it.mesh.0.is_empty())
    {
        for (kind, image) in renderer.atlas(&Stage::bake_of(&shot.frame(), index)?).await?.images() {
            let stem = format!("impostor-{index}-{kind}");
            paths.push(files::write_numbered(folder, &stem, "png", |out| png::write(out, &image, None))?);
        }
    }
    paths.first().context("no object has `impostor` switched on")?;
    Ok(paths)
}
