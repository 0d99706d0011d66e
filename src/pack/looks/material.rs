//! A shader, the values of its parameters, and how it is drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use glam::Vec4;

use super::draw_state::{Cull, DrawState};
use super::texture::Texture;
use super::{MaterialDraft, Tailor};
use crate::asset::mips::Encoding;
use crate::pack::gap::Gap;
use crate::pack::names::{by_contents, fingerprint};
use crate::pack::shader::{Code, Sampling, ShaderKind, Wanted};
use crate::shader::{Kind, MapKind, Parameter, Switches};
use crate::stage::{Lighting, Map};

/// In the order in which a material gives them up, if it has more than an engine can bind.
const SPARE_MAPS: [&str; 6] =
    ["motion_map", "shift_map", "rim_map", "occlusion_map", "matcap_map", "triplanar_details_map"];

#[derive(Clone)]
pub struct Material {
    /// Its name among the shaders.
    pub shader: String,
    pub code: Arc<Code>,
    pub state: DrawState,
    /// The states that take its place where a fact holds.
    pub states_by_fact: Vec<(&'static str, DrawState)>,
    pub is_lit: bool,
    values: BTreeMap<&'static str, Vec4>,
    /// Names among the textures.
    pub maps: BTreeMap<&'static str, String>,
    /// The parameters that the add-on fills in from the game's own material and mesh.
    pub kept: BTreeSet<&'static str>,
}

impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        (&self.shader, self.state, &self.states_by_fact, &self.values, &self.maps, &self.kept)
            == (&other.shader, other.state, &other.states_by_fact, &other.values, &other.maps, &other.kept)
    }
}

impl Material {
    /// Of one of its shader's parameters.
    pub fn value(&self, parameter: &Parameter) -> &[f32] {
        &self.values[parameter.name].as_ref()[..parameter.kind.count()]
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.values.contains_key(parameter)
    }
}

/// What its file is called, before the digits that tell it from others.
fn stem_of(kind: ShaderKind, switches: &Switches) -> String {
    if kind != ShaderKind::Surface {
        return kind.name();
    }
    let shading = ["toon", "pbr", "unlit"].get(switches.get("SHADING") as usize).unwrap_or(&"lit");
    let techniques = ["TRIPLANAR", "BILLBOARD"].into_iter().filter(|it| switches.is_on(it));
    techniques.fold(shading.to_string(), |stem, it| format!("{stem}_{}", it.to_lowercase()))
}

impl Tailor<'_> {
    /// Makes a draft's shader and textures.
    pub fn material(&mut self, draft: MaterialDraft<'_>) -> Result<Material> {
        self.open_material(draft.clone(), Vec::new(), draft)
    }

    /// `usual` is the material where no fact holds, and `fullest` gives the values, since it has every map.
    pub(super) fn open_material<'a>(
        &mut self,
        mut usual: MaterialDraft<'a>,
        mut by_fact: Vec<(&'static str, MaterialDraft<'a>)>,
        mut fullest: MaterialDraft<'a>,
    ) -> Result<Material> {
        let (engine, kind, mut spare) = (self.request.engine, usual.kind, SPARE_MAPS.into_iter());
        let (code, switches) = loop {
            let switches_of = |draft: &MaterialDraft<'_>| self.inputs_of(draft).switches(&self.baker.shaders);
            let facts = Vec::from_iter(by_fact.iter().map(|(fact, draft)| (*fact, switches_of(draft))));
            let switches = switches_of(&usual).depending_on(&facts);
            let sampling = |(name, map): &(&'static str, Map)| {
                let Map { wrap, nearest, is_anisotropic, .. } = *map;
                (*name, Sampling { wrap, nearest, is_anisotropic, is_kept: fullest.kept.contains(name) })
            };
            let maps = fullest.inputs.maps.iter().map(sampling).collect();
            let code = self.baker.code(engine, Wanted { kind, switches: switches.clone(), maps }, self.specialiser)?;
            let Some(map) = spare.next().filter(|_| code.maps().count() > engine.most_maps()) else {
                break (code, switches);
            };
            let drafts = by_fact.iter_mut().map(|it| &mut it.1).chain([&mut usual, &mut fullest]);
            drafts.for_each(|draft| draft.inputs.maps.retain(|(name, _)| *name != map));
            let instead = "past seven maps, a material gives up in turn its motion, shift, rim, occlusion, matcap and triplanar details";
            self.looks.gaps.insert(Gap { key: "object.mesh".into(), instead });
        };

        let shader = by_contents(&stem_of(kind, &switches), code.files.iter().flat_map(|(_, text)| text.bytes()));
        self.looks.shaders.insert(shader.clone(), code.clone());
        let inputs = self.inputs_of(&fullest);
        let kept = BTreeSet::from_iter(code.parameters.iter().map(|it| it.name).filter(|it| fullest.kept.contains(it)));
        let own_maps = code.maps().filter(|it| !kept.contains(it.name));
        let maps = own_maps.filter_map(|it| Some((it.name, self.texture(it, inputs.map(it.name)?)))).collect();
        let states = by_fact.iter().map(|(fact, draft)| (*fact, draft.state));
        Ok(Material {
            shader,
            state: usual.state,
            states_by_fact: states.filter(|(_, state)| *state != usual.state).collect(),
            is_lit: !matches!(kind, ShaderKind::Sky | ShaderKind::Flood)
                && switches.get("SHADING") != Lighting::Unlit as u32,
            values: code.numbers().map(|it| (it.name, inputs.value(it))).collect(),
            maps,
            kept,
            code,
        })
    }

    fn inputs_of<'a>(&self, MaterialDraft { inputs, state, .. }: &MaterialDraft<'a>) -> crate::stage::Inputs<'a> {
        let mut inputs = inputs.clone();
        inputs.set("msaa_samples", self.request.scene.render.sample_count());
        inputs.set("BLENDING", state.blend as u32);
        inputs.set("CULLS_FRONT", state.cull == Cull::Front);
        inputs.set("CULLS_NOTHING", state.cull == Cull::None);
        inputs.set("IGNORES_DEPTH", !state.tests_depth);
        inputs.set("HIDES_WHAT_IS_BEHIND", state.is_translucent() && state.writes_depth);
        self.shared.iter().for_each(|(name, value)| inputs.set(name, *value));
        inputs
    }

    /// Gives its name among the textures.
    fn texture(&mut self, parameter: &Parameter, map: &Map) -> String {
        let known = self.known_images.iter().position(|it| it.0 == map.pixels).unwrap_or_else(|| {
            let image = map.pixels.image();
            let hash = fingerprint(image.pixels.iter().copied().chain(image.pixels.width().to_le_bytes()));
            self.known_images.push((map.pixels.clone(), image, hash));
            self.known_images.len() - 1
        });
        let (_, image, hash) = self.known_images[known].clone();
        let (wrap, nearest, kind) =
            (map.wrap, map.nearest, if let Kind::Map(kind) = parameter.kind { kind } else { MapKind::Data });
        let anisotropy = if map.is_anisotropic { self.request.scene.render.anisotropy } else { 1 };
        let is_translucent = matches!(map.encoding, Encoding::Cutout(_) | Encoding::Premultiplied);
        let identity = format!("{:?}", (hash, kind, wrap, nearest, anisotropy, is_translucent));
        let name = by_contents(parameter.name.trim_end_matches("_map"), identity.bytes());
        self.looks.textures.insert(name.clone(), Texture { image, kind, wrap, nearest, anisotropy, is_translucent });
        name
    }
}
