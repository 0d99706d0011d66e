//! Tells what each file of a texture set holds, from the words that libraries and tools put in its name.

use std::path::{Path, PathBuf};

use crate::asset::words::words_of;

/// In the order of `MapSet::slots`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    Albedo,
    Normal,
    Height,
    Occlusion,
    Roughness,
    Metallic,
}

use Map::{Albedo, Height, Metallic, Normal, Occlusion, Roughness};

/// The maps in a file, each with the ending that picks it out: see [`crate::scene::ImageName`].
type Holds = &'static [(Map, &'static str)];

/// Where two files could fill a slot, the one on the earlier line does.
const KINDS: &[(&str, Holds)] = &[
    ("basecolor basecolour albedo color colour col basemap maintex albedotransparency bc alb", &[(Albedo, "")]),
    ("diffuse diff dif d c", &[(Albedo, "")]),
    ("normalgl normalogl normalopengl normal normals nor nrm nrml norm nmap n normaldx normaldirectx", &[(Normal, "")]),
    ("height displacement displace disp dsp h", &[(Height, "")]),
    ("ambientocclusion occlusion ao occ o", &[(Occlusion, "")]),
    ("roughness rough rgh specularroughness r", &[(Roughness, "")]),
    ("metallic metalness metalic metal met mtl m", &[(Metallic, "")]),
    ("orm arm aorm orme arme occlusionroughnessmetallic", &[(Occlusion, "#r"), (Roughness, ""), (Metallic, "")]),
    ("rma rmo rmao", &[(Roughness, "#r"), (Metallic, "#g"), (Occlusion, "#b")]),
    ("mra mro mrao", &[(Metallic, "#r"), (Roughness, ""), (Occlusion, "#b")]),
    // Quixel's, for Unreal.
    ("ord ordp ard", &[(Occlusion, "#r"), (Roughness, ""), (Height, "#b")]),
    ("dpr", &[(Height, ""), (Roughness, "")]),
    // glTF's.
    ("metallicroughness metalroughness mr", &[(Roughness, ""), (Metallic, "")]),
    // Unity's.
    ("maskmap", &[(Metallic, "#r"), (Occlusion, ""), (Roughness, "#1-a")]),
    ("metallicsmoothness metalsmoothness metallicgloss", &[(Metallic, "#r"), (Roughness, "#1-a")]),
    ("specularsmoothness specularglossiness specgloss", &[(Roughness, "#1-a")]),
    // Terrain3D's.
    ("albht albedoheight", &[(Albedo, "#rgb"), (Height, "#a")]),
    ("nrmrgh normalroughness", &[(Normal, "#rgb"), (Roughness, "#a")]),
    ("gloss glossiness glossy smoothness", &[(Roughness, "#1-g")]),
    // Fab's base colour. Beside another, it is a bump map, which has a lesser claim.
    ("b", &[(Albedo, "")]),
    ("bump bmp normalbump", &[(Height, "")]),
    ("depth", &[(Height, "#1-r")]),
    // These name a map too, so an earlier word must not be taken for its name.
    (
        "specular spec spc refl reflection ior opacity alpha mask transparency transmission translucency emission \
         emissive emit cavity curvature edge fuzz sss id idmap objectid anisotropy preview thumb thumbnail sphere \
         flat cube roughao diffuseoriginal specularcolor emissioncolor emissivecolor bentnormal a e s",
        &[],
    ),
];

const SLOTS: [Map; 6] = [Albedo, Normal, Height, Occlusion, Roughness, Metallic];

/// Poliigon ends every name of a set with one of these.
const WORKFLOWS: [&str; 2] = ["metalness", "specular"];

pub struct Named<'a> {
    pub path: &'a Path,
    words: Vec<String>,
    /// Its line in `KINDS`, and how many words come before the ones that say so.
    kind: Option<(usize, usize)>,
}

/// The last word that names a map decides, with up to three before it. The first `skipped` are the set's own name.
fn kind_of(words: &[String], skipped: usize) -> Option<(usize, usize)> {
    let is_filler = |word: &String| word.parse::<u64>().is_ok() || ["k", "lod", "var"].contains(&word.as_str());
    (skipped..words.len()).rev().find_map(|last| {
        (last.saturating_sub(3).max(skipped)..=last).find_map(|first| {
            let joined = words[first..=last].concat();
            // One letter names a map only at the end, as Unreal has it.
            let may_count = joined.len() > 1 || (first > 0 && words[last + 1..].iter().all(is_filler));
            let is_it =
                |name: &str| name == joined || Some(name) == joined.strip_suffix("map").filter(|it| it.len() > 1);
            let line = KINDS.iter().position(|(names, _)| names.split(' ').any(is_it));
            line.filter(|_| may_count).map(|line| (line, first))
        })
    })
}

impl Named<'_> {
    fn holds(&self) -> Holds {
        self.kind.map_or(&[], |(line, _)| KINDS[line].1)
    }

    fn ending_for(&self, map: Map) -> Option<&'static str> {
        self.holds().iter().find(|it| it.0 == map).map(|it| it.1)
    }

    /// The words before the map's name.
    fn set_name(&self) -> &[String] {
        &self.words[..self.kind.map_or(0, |it| it.1)]
    }

    /// `None` if its name does not say.
    pub fn says_green_is_down(&self) -> Option<bool> {
        let rest = self.words[self.set_name().len()..].concat();
        let has = |signs: &[&str]| signs.iter().any(|it| rest.contains(it));
        Some(has(&["dx", "directx", "ue"])).filter(|is_down| *is_down || has(&["gl"]))
    }

    /// Unreal's own textures are named `T_Name_N`, and have green down.
    pub fn is_named_for_unreal(&self) -> bool {
        self.words.first().is_some_and(|it| it == "t")
            && self.words.get(self.set_name().len()).is_some_and(|it| it == "n")
    }
}

/// Whether the files are maps. One file must say so in more than a letter, since `frame_b.png` is no map.
pub fn are_maps(paths: &[PathBuf]) -> bool {
    let named = name_all(paths);
    let maps = Vec::from_iter(named.iter().filter(|it| !it.holds().is_empty()));
    let is_clear = |it: &&Named<'_>| it.words[it.set_name().len()].len() > 1 || it.words[0] == "t";
    let has = |map: Map| maps.iter().any(|it| it.ending_for(map).is_some());
    maps.iter().any(is_clear) || (has(Albedo) && has(Normal))
}

fn name_all(paths: &[PathBuf]) -> Vec<Named<'_>> {
    let named = |drops_workflow: bool| -> Vec<Named<'_>> {
        let each = paths.iter().map(|path| {
            let mut words = words_of(&path.file_stem().unwrap_or_default().to_string_lossy());
            words.pop_if(|last| drops_workflow && WORKFLOWS.contains(&last.as_str()));
            Named { path, kind: kind_of(&words, 0), words }
        });
        each.collect()
    };
    let filled = |files: &Vec<Named<'_>>| SLOTS.iter().filter(|map| best(files, **map).is_some()).count();
    let [whole, shortened] = [false, true].map(named);
    if filled(&shortened) > filled(&whole) { shortened } else { whole }
}

/// Of equal kinds: green up before green down, and then the plainer file, since EXRs are slow to read.
fn best<'a, 'b>(files: &'a [Named<'b>], map: Map) -> Option<&'a Named<'b>> {
    files.iter().filter(|it| it.ending_for(map).is_some()).min_by_key(|it| {
        let is_down = map == Normal && it.says_green_is_down() == Some(true);
        (it.kind.map(|it| it.0), is_down, crate::files::extension(it.path) == "exr", it.words.len(), it.path)
    })
}

/// For each slot, its file and the ending that picks its map out of that. Of several sets, the first is taken.
pub fn sort(paths: &[PathBuf]) -> [Option<(Named<'_>, &'static str)>; 6] {
    let mut files = name_all(paths);
    // A colour map often has the set's name and no more, as `brick.png` beside `brick_normal.png` does.
    let is_stem = |file: &Named<'_>| files.iter().any(|it| !it.holds().is_empty() && it.set_name() == file.words);
    let bare = files.iter().find(|it| best(&files, Albedo).is_none() && is_stem(it)).map(|it| it.path);
    let name_bare = |files: &mut Vec<Named<'_>>| {
        files.iter_mut().filter(|it| Some(it.path) == bare).for_each(|it| it.kind = Some((0, it.words.len())))
    };
    name_bare(&mut files);
    if let Some(own_name) = best(&files, Albedo).map(|it| it.set_name().to_vec()) {
        let shared = |words: &[String], name: &[String]| words.iter().zip(name).take_while(|(a, b)| a == b).count();
        let albedos = files.iter().filter(|it| it.ending_for(Albedo).is_some());
        let other_names = Vec::from_iter(albedos.map(|it| it.set_name().to_vec()).filter(|it| *it != own_name));
        files.retain(|it| {
            let fit = |name: &[String]| (shared(&it.words, name), it.set_name() == name);
            other_names.iter().all(|other| fit(other) <= fit(&own_name))
        });
        // The set's name may hold a map's, as `Metal032` and `rough_plank` do.
        files.iter_mut().for_each(|it| it.kind = kind_of(&it.words, shared(&it.words, &own_name)));
        name_bare(&mut files);
    }
    SLOTS.map(|map| {
        let file = best(&files, map)?;
        Some((Named { words: file.words.clone(), ..*file }, file.ending_for(map)?))
    })
}
