//! Looks for meshes that have not been seen.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::facts::Probe;
use super::{Look, MaterialDraft, Role, Strips, Style, Tailor};
use crate::asset::{Bounds, generate};
use crate::pack::request::Request;
use crate::scene::{Impostor, MeshName, Object, Placed, Rule, Scene};
use crate::stage::{Face, Form, Frame, Lighting, Material, Part, Stage};

/// Each set of parts that can apply to one surface needs a style of its own.
const MOST_STYLES: usize = 128;

/// What a general look leaves to the add-on, besides colour and maps, wherever its shaders have them.
const OWN_NUMBERS: [&str; 7] =
    ["face_low", "face_high", "surface_emission", "normal_strength", "billboard_radius", "toon_span", "atlas_ball"];
const OWN_FINISH: [&str; 3] = ["surface_metallic", "surface_roughness", "occlusion_strength"];
const OWN_TRANSFORMS: [[&str; 3]; 5] = [
    ["base_map", "base_transform", "base_offset"],
    ["normal_map", "normal_transform", "normal_offset"],
    ["finish_map", "finish_transform", "finish_offset"],
    ["occlusion_map", "occlusion_transform", "occlusion_offset"],
    ["emission_map", "emission_transform", "emission_offset"],
];

/// Whether some name could fit both patterns. It goes by how they start and end.
fn may_overlap(first: &str, second: &str) -> bool {
    let is_plain = |it: &str| !it.is_empty() && !it.contains('*');
    if is_plain(first) || is_plain(second) {
        let (name, pattern) = if is_plain(first) { (first, second) } else { (second, first) };
        return pattern.is_empty() || crate::scene::matches(pattern, name);
    }
    let [a, b] = [first, second].map(|it| it.split(['*', '\\']).next().unwrap_or_default());
    let [y, z] = [first, second].map(|it| it.rsplit('*').next().unwrap_or_default());
    (a.starts_with(b) || b.starts_with(a)) && (y.ends_with(z) || z.ends_with(y))
}

/// A surface has one material, but may lie under many nodes.
fn possible_sets(rules: &[Rule]) -> Result<Vec<Vec<usize>>> {
    let mut sets = vec![Vec::new()];
    for (number, rule) in rules.iter().enumerate() {
        let fits = |other: &usize| may_overlap(&rules[*other].settings.material, &rule.settings.material);
        let grown =
            Vec::from_iter(sets.iter().filter(|set| set.iter().all(fits)).map(|set| [&set[..], &[number]].concat()));
        sets.extend(grown);
        ensure!(
            sets.len() <= MOST_STYLES,
            "its parts can meet in over {MOST_STYLES} ways; choose them by material, with patterns that start differently"
        );
    }
    Ok(sets)
}

/// What each style is made from.
struct Fitting<'a> {
    frame: Frame<'a>,
    object: &'a Object,
    /// Any part of the object, for what no look changes.
    template: Part,
    impostor: Option<(Part, Impostor)>,
}

impl Fitting<'_> {
    fn part(&self, rules: &[&Rule], probe: &Probe) -> Option<Part> {
        let mut material = Material::of_object(&self.frame, self.object, rules, &Placed::ROOT, &probe.material)?;
        material.takes_vertex_colors &= probe.shows_colors;
        let mut part = Part { mesh: probe.mesh.clone(), ..self.template.clone() };
        part.form = if material.is_sprite { Form::Sprite } else { Form::Mesh };
        if probe.is_card {
            part.placements[0].own_bounds = Bounds::at(Vec3::ZERO);
        }
        Some(Part {
            face: Some(Face::UNSEEN),
            material,
            fade: self.impostor.as_ref().and_then(|(it, _)| it.fade),
            ..part
        })
    }
}

/// One probe in each of the forms that a style's materials are made from.
struct Tried {
    probe: Probe,
    shown: Part,
    unlit: Part,
    baked: Part,
}

impl Tried {
    fn new(fitting: &Fitting<'_>, rules: &[&Rule], probe: Probe) -> Option<Self> {
        let shown = fitting.part(rules, &probe)?;
        let unlit =
            Part { material: Material { lighting: Lighting::Unlit, ..shown.material.clone() }, ..shown.clone() };
        let material = Material { tint: shown.material.tint.with_w(1.0), ..shown.material.for_baking() };
        Some(Self { probe, unlit, baked: Part { material, fade: None, ..shown.clone() }, shown })
    }

    fn drafts(&self, request: &Request<'_>, impostor: Option<&Impostor>) -> BTreeMap<Role, MaterialDraft<'_>> {
        let (engine, from) = (request.engine, &self.shown.material);
        let mut drafts = MaterialDraft::all_of(&self.shown, engine, true);
        let unlit = MaterialDraft::all_of(&self.unlit, engine, true).remove(&Role::Surface);
        drafts.extend(unlit.filter(|_| from.is_lit()).map(|it| (Role::Unlit, it)));
        if let Some(settings) = impostor {
            let mut bake = MaterialDraft::bake(&self.baked, engine);
            bake.inputs.set_engine_bake(settings);
            drafts.insert(Role::Bake, bake);
        }
        for (role, draft) in &mut drafts {
            draft.keep_own(if *role == Role::Bake { &self.baked.material } else { from }, &self.probe.material);
            draft.inputs.maps.retain(|(name, _)| *name != "shift_map");
            let transforms =
                Vec::from_iter(OWN_TRANSFORMS.into_iter().filter(|it| draft.kept.contains(it[0])).flatten());
            draft.kept.extend(transforms.into_iter().chain(OWN_NUMBERS));
            draft.kept.extend(OWN_FINISH.into_iter().filter(|_| from.triplanar.is_none()));
            draft.kept.extend(
                (from.cutoff == self.probe.material.cutoff && from.own_alpha() == self.probe.material.alpha)
                    .then_some("surface_cutoff"),
            );
        }
        drafts
    }
}

/// The object alone on a stage.
pub(super) fn stage_of(request: &Request<'_>, object: Object) -> Result<Stage> {
    let scene = Scene { objects: vec![object], ..request.scene.clone() };
    Request { scene: &scene, ..*request }.stage(0.0)
}

impl Tailor<'_> {
    /// `object` has the look's settings as its own.
    pub async fn add_general_look(&mut self, object: &Object) -> Result<()> {
        let request = self.request;
        let parts_of =
            |object: Object| stage_of(request, Object { part: Default::default(), ..object }).map(|it| it.parts);
        if let Some(sheet) = request.model(object)?.sheet() {
            return self.add_sheet_looks(object, sheet);
        }
        if !request.model(object)?.clips.is_empty() {
            return self.add_impostor_look(object).await;
        }
        let is_impostor = |it: &Part| matches!(it.form, Form::Impostor { .. });
        let impostor = parts_of(object.clone())?.into_iter().find(is_impostor);
        let impostor = impostor.map(|part| (part, object.impostor.or_shared(&request.scene.impostor).into_owned()));
        let mut object = Object { impostor: Default::default(), ..object.clone() };
        let template = parts_of(object.clone())?.pop().context("it shows nothing")?;
        // Only a quad has soft edges, or fades near the camera.
        if object.billboard.on {
            object.mesh = MeshName(generate::QUAD.into());
        }
        let fitting = Fitting { frame: request.frame(0.0), object: &object, template, impostor };

        let rules = &object.part.0;
        let style = |set: Vec<usize>| {
            let style = self.general_style(&fitting, &Vec::from_iter(set.iter().map(|it| &rules[*it])))?;
            Ok(Style { parts: set, ..style })
        };
        let styles = possible_sets(rules)?.into_iter().map(style).collect::<Result<_>>()?;
        let parts = rules.iter().map(|it| [it.settings.node.clone(), it.settings.material.clone()]).collect();
        self.looks.all.push(Look { name: object.name.clone(), parts, styles });
        Ok(())
    }

    fn general_style(&mut self, fitting: &Fitting<'_>, rules: &[&Rule]) -> Result<Style> {
        let (request, plain) = (self.request, Probe::plain(&fitting.template.mesh));
        let tried = |probe: Probe| Tried::new(fitting, rules, probe);
        let Some((usual, fullest)) = tried(plain.clone()).zip(tried(plain.fullest())) else {
            return Ok(Style::default());
        };
        let by_fact =
            Vec::from_iter(plain.for_each_fact().into_iter().filter_map(|(fact, it)| Some((fact, tried(it)?))));
        let settings = fitting.impostor.as_ref().map(|(_, settings)| settings);

        let mut style = Style::of(&usual.shown);
        let mut others = Vec::from_iter(by_fact.iter().map(|(fact, it)| (*fact, it.drafts(request, settings))));
        let mut fullest = fullest.drafts(request, settings);
        // A look that only adds a line leaves the game's own material to draw the surface.
        let (shown, line) = (&usual.shown.material, usual.shown.material.line.clone());
        let own = Material { lighting: Lighting::Pbr, casts_shadow: true, line, ..Material::of_file(&plain.material) };
        let keeps_surface = shown.line.is_some() && *shown == own && settings.is_none();
        let mut drafts = usual.drafts(request, settings);
        drafts.retain(|role, _| !(keeps_surface && matches!(role, Role::Surface | Role::Unlit)));
        for (role, draft) in drafts {
            let by_fact = others.iter_mut().filter_map(|(fact, drafts)| Some((*fact, drafts.remove(&role)?))).collect();
            let fullest = fullest.remove(&role).context("a map has changed the look's roles")?;
            style.materials.insert(role, self.open_material(draft, by_fact, fullest)?);
        }
        let has_strips = |(_, it): &(&str, Tried)| Style::of(&it.shown).hull.strips == Strips::All;
        if style.hull.strips == Strips::None && by_fact.iter().any(has_strips) {
            style.hull.strips = Strips::Cards;
        }
        let chooser = rules.iter().rfind(|it| it.gives("billboard")).map(|it| it.settings.node.as_str());
        style.pivot = chooser.map_or("", |node| if node.is_empty() { "*" } else { node }).into();
        if let Some((part, settings)) = &fitting.impostor {
            let part = Part {
                material: Material { tint: glam::Vec4::ONE.with_w(part.material.tint.w), ..part.material.clone() },
                ..part.clone()
            };
            let mut draft = MaterialDraft::impostor(&part);
            draft.inputs.set_engine_bake(settings);
            draft.inputs.set("PREMULTIPLIED_MAPS", true);
            draft.inputs.set("atlas_cone", Vec3::new(1.0, 0.0, 1.0));
            let blank = crate::asset::Image::new(image::RgbaImage::new(1, 1));
            let blank = Some(&blank);
            draft.inputs.set_atlases([blank, blank, blank, None]);
            draft.kept = BTreeSet::from(["atlas_ball", "atlas_color_map", "atlas_normal_map", "toon_span"]);
            style.materials.insert(Role::Impostor, self.material(draft)?);
            style.bake_resolution = settings.resolution;
        }
        Ok(style)
    }
}
