//! A scene in a URL: `?open=PRESET&set=KEY=VALUE`, or a whole one after `#scene=`, which a browser sends to no server.
//!
//! Anyone can write a link, so it may name only built-in scenes, and is held to lower limits than a file.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use crate::scene::lessons::{LESSONS, Place};
use crate::scene::{MAX_TIME, Override, Scene, presets, shortened, suggestion};

const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_THINGS: usize = 1000;
const MAX_LINKED_COPIES: u64 = 500_000;
/// Each takes up to seconds to make, and holds the page up meanwhile.
const MAX_SHAPES: usize = 24;
/// Each caption becomes an image.
const MAX_CAPTION_LETTERS: usize = 5000;

#[derive(Default)]
pub struct Link(Vec<(String, String)>);

/// The address of the page at `address`, showing a scene. It names no folder.
pub fn to(address: &str, scene: &Scene) -> Result<String> {
    let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(scene.to_toml_for_picture(Path::new("/"), None)?.as_bytes())?;
    let page = address.split(['?', '#']).next().unwrap_or_default();
    let time = scene.time.map_or(String::new(), |time| format!("&time={time}"));
    let link = format!("{page}#scene={}{time}", BASE64_URL_SAFE_NO_PAD.encode(packer.finish()?));
    Link::parse(&link).scene().context("this scene is too large for a link; save it as a file")?;
    Ok(link)
}

pub fn to_lesson(address: &str, place: Place) -> String {
    let page = address.split(['?', '#']).next().unwrap_or_default();
    format!("{page}?learn={}&step={}", place.lesson().title.to_lowercase().replace(' ', "+"), place.step + 1)
}

fn unpacked(code: &str) -> Result<String> {
    let (bytes, mut text) = (BASE64_URL_SAFE_NO_PAD.decode(code).ok(), String::new());
    let read = bytes.and_then(|bytes| {
        flate2::read::DeflateDecoder::new(&bytes[..]).take(MAX_TEXT_BYTES as u64 + 1).read_to_string(&mut text).ok()
    });
    ensure!(
        read.context("its scene is damaged or cut short")? <= MAX_TEXT_BYTES,
        "its scene is over {MAX_TEXT_BYTES} bytes long"
    );
    Ok(text)
}

fn check_size(scene: &Scene) -> Result<()> {
    let things = scene.tree().len();
    ensure!(things <= MAX_THINGS, "it has {things} things; a link's limit is {MAX_THINGS}");
    let scattered = scene.objects.iter().filter_map(|it| Some(u64::from(it.scatter()?.count)));
    let copies: u64 = scattered.chain(scene.emitters.iter().map(|it| it.capacity())).sum();
    ensure!(copies <= MAX_LINKED_COPIES, "it has {copies} copies and particles; a link's limit is {MAX_LINKED_COPIES}");
    let letters: usize = scene.objects.iter().map(|it| it.text.chars().count()).sum();
    ensure!(
        letters <= MAX_CAPTION_LETTERS,
        "its captions have {letters} letters; a link's limit is {MAX_CAPTION_LETTERS}"
    );
    let shapes = std::collections::BTreeSet::from_iter(scene.objects.iter().map(|it| (&it.mesh.0, it.seed))).len();
    ensure!(shapes <= MAX_SHAPES, "it has {shapes} different meshes and seeds; a link's limit is {MAX_SHAPES}");
    Ok(())
}

impl Link {
    pub fn parse(address: &str) -> Self {
        let decoded =
            |text: &str| percent_encoding::percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        // A colour's # is easily left as it is, so only a # before a scene starts a new part.
        let query = address.replace("#scene=", "?scene=");
        let pairs = query.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('='));
        Self(pairs.map(|(key, value)| (key.into(), decoded(value))).collect())
    }

    fn each<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    pub fn has_panel(&self) -> bool {
        self.each("panel").last() != Some("0")
    }

    fn time(&self) -> Result<Option<f64>> {
        let seconds = |text: &str| text.parse().ok().filter(|it: &f64| it.abs() <= MAX_TIME);
        self.each("time").last().map(|it| seconds(it).context("its time is not a number of seconds")).transpose()
    }

    pub fn lesson(&self) -> Result<Option<Place>> {
        let advice = |name: &str| suggestion(name, LESSONS.iter().map(|it| it.title.as_str()));
        let find = |name| {
            Place::named(name).ok_or_else(|| anyhow!("no lesson is named `{}`; {}", shortened(name), advice(name)))
        };
        let at_step = |place: Place| match self.each("step").last() {
            Some(step) => {
                let moved =
                    step.parse::<u8>().ok().and_then(|it| Place { step: 0, ..place }.moved(isize::from(it) - 1));
                moved.with_context(|| format!("the lesson has no step `{}`", shortened(step)))
            }
            None => Ok(place),
        };
        self.each("learn").last().map(|name| find(name).and_then(at_step)).transpose()
    }

    /// With the name that it goes by.
    pub fn scene(&self) -> Result<(&'static str, Scene)> {
        let (name, mut scene) = match (self.each("scene").last(), self.each("open").last().unwrap_or(presets::DEFAULT))
        {
            (Some(code), _) => ("a linked scene", Scene::from_toml(&unpacked(code)?, Path::new("/"))?),
            (None, name) => {
                let advice = || suggestion(name, presets::presets().iter().map(|it| it.name));
                let preset = presets::find(name)
                    .ok_or_else(|| anyhow!("no preset is named `{}`; {}", shortened(name), advice()))?;
                (preset.name, preset.scene()?)
            }
        };
        for change in self.each("set") {
            scene.apply(
                &change.parse::<Override>().map_err(|advice| anyhow!("`set={}`: {advice}", shortened(change)))?,
            )?;
        }
        scene.time = self.time()?.or(scene.time);
        scene.check()?;
        std::iter::once(&scene).chain(&scene.right_side()?).try_for_each(check_size)?;
        Ok((name, scene))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_and_any_name_come_back_from_a_link() {
        for preset in presets::presets().into_iter().chain(presets::pitfalls()) {
            let mut scene = preset.scene().unwrap();
            scene.beams.push(crate::scene::Beam { name: "<b>빛</b> & #scene=\"%".into(), ..Default::default() });
            scene.time = Some(1.5);
            let link = to("https://a.example/lab/?open=cave#scene=old", &scene).unwrap();
            assert!(link.starts_with("https://a.example/lab/#scene=") && link.len() < 4000, "{}", link.len());
            let read = Link::parse(&link);
            assert_eq!(
                (read.scene().unwrap().1.right_side().unwrap(), read.scene().unwrap().1.time),
                (scene.right_side().unwrap(), Some(1.5))
            );
            assert_eq!(read.scene().unwrap().1.beams, scene.beams);
        }
    }

    #[test]
    fn every_step_of_a_lesson_comes_back_from_its_link() {
        for place in Place::all() {
            assert_eq!(Link::parse(&to_lesson("/?open=cave", place)).lesson().unwrap(), Some(place));
        }
        assert!(Link::parse("?learn=outlines&step=0").lesson().is_err());
    }

    #[test]
    fn a_query_opens_a_preset_and_overrides_its_keys() {
        let link = Link::parse(
            "/index.html?open=Outlines&set=camera.fov%3D70&panel=0&set=outline.color=#ff0000&set=object.world+far.opacity=0.5",
        );
        let (name, scene) = link.scene().unwrap();
        assert_eq!(
            (name, link.has_panel(), scene.camera.fov, scene.outline.color.0),
            ("outlines", false, 70.0, [255, 0, 0])
        );
        assert!(scene.objects.iter().any(|it| it.opacity == 0.5));
    }

    #[test]
    fn a_bad_or_greedy_link_is_refused_by_its_cause() {
        let code = |text: &str| {
            let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
            packer.write_all(text.as_bytes()).unwrap();
            format!("#scene={}", BASE64_URL_SAFE_NO_PAD.encode(packer.finish().unwrap()))
        };
        let seeds = String::from_iter((0..30).map(|seed| format!("[[object]]\nmesh='cavern'\nseed={seed}\n")));
        for (address, cause) in [
            ("?open=/etc/look.toml".into(), "no preset"),
            ("?set=camera".into(), "KEY=VALUE"),
            ("?set=camera.fov=900".into(), "outside the range"),
            ("?open=forest&set=object.spruces.scatter.count=9000000".into(), "a link's limit"),
            ("#scene=!!".into(), "damaged"),
            (code(&" ".repeat(50 << 20)), "bytes long"),
            (code(&"[[beam]]\n".repeat(1001)), "1001 things"),
            (code(&seeds), "different meshes"),
        ] {
            let error = format!("{:#}", Link::parse(&address).scene().unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
