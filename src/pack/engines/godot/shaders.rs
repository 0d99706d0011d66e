//! Godot's shading language, which is close to GLSL.

use anyhow::Result;

use crate::asset::Wrap;
use crate::pack::engines::adaptor::{Adaptor, around};
use crate::pack::engines::{glsl_type, glsl_vector, grouped, number, numbers};
use crate::pack::shader::{Code, Sampling, ShaderKind, Wanted};
use crate::scene::srgb_from_linear;
use crate::shader::tokens::renamed;
use crate::shader::{Access, Field, Kind, Language, MapKind, Parameter, Program, Source, items};

/// As a resource file has it. Godot keeps colours in sRGB.
pub fn value(kind: Kind, values: &[f32]) -> String {
    match (kind, values) {
        (Kind::Color, _) => {
            format!("Color({}, 1.0)", numbers(values.iter().map(|it| (srgb_from_linear(*it) * 1e6).round() / 1e6)))
        }
        (_, [single]) => number(*single),
        _ => format!("Vector{}({})", values.len(), numbers(values.iter().copied())),
    }
}

/// A map with no sampling is one of a flood's own pictures.
fn sampler_hints(kind: MapKind, sampling: Option<Sampling>) -> String {
    let Some(sampling) = sampling else { return "filter_nearest, repeat_disable".into() };
    let kind = match kind {
        MapKind::Color => "source_color, hint_default_white",
        MapKind::Normal => "hint_normal",
        MapKind::Data => "hint_default_white",
    };
    if sampling.is_kept {
        return format!("{kind}, OWN_SAMPLING");
    }
    let filter = if sampling.nearest { "filter_nearest_mipmap" } else { "filter_linear_mipmap" };
    let anisotropic = if sampling.is_anisotropic { "_anisotropic" } else { "" };
    let repeat = if sampling.wrap == [Wrap::Clamp; 2] { "repeat_disable" } else { "repeat_enable" };
    format!("{kind}, {filter}{anisotropic}, {repeat}")
}

fn uniform(parameter: &Parameter, wanted: &Wanted) -> String {
    let hint = match (parameter.kind, parameter.slider()) {
        (Kind::Color, _) => " : source_color".into(),
        (Kind::Map(kind), _) => format!(" : {}", sampler_hints(kind, wanted.sampling(parameter.name))),
        (_, Some((least, most))) => format!(" : hint_range({})", numbers([least as f32, most as f32])),
        _ => String::new(),
    };
    format!("/** {} */\nuniform {} {}{hint};\n", parameter.help, glsl_type(parameter.kind), parameter.name)
}

/// What `look_material.gd` rewrites for each of the game's materials.
fn definitions(program: &Program, wanted: &Wanted) -> String {
    let has_own_maps = program.maps().any(|map| wanted.sampling(map.name).is_some_and(|it| it.is_kept));
    let sampling = has_own_maps.then(|| "#define OWN_SAMPLING filter_linear_mipmap, repeat_enable\n".into());
    program.facts.iter().map(|fact| format!("#define {fact} 0\n")).chain(sampling).collect()
}

fn text_of(program: &Program, wanted: &Wanted) -> Result<String> {
    let read = |map: &Parameter, access: Access, arguments: &[&str]| {
        let (read, is_kept) =
            (access.in_glsl(map.name, arguments), wanted.sampling(map.name).is_some_and(|it| it.is_kept));
        match map.kind {
            _ if access == Access::Size => read,
            Kind::Map(MapKind::Color) => format!("texel_in({read})"),
            Kind::Map(MapKind::Normal) if is_kept => format!("whole_normal({read})"),
            _ => read,
        }
    };
    let code = items::joined(&program.translated(Language::Glsl, read)?);
    let is_color = |name: &str| program.numbers().any(|it| it.name == name && it.kind == Kind::Color);
    let code = around(program, &format!("UNIFORMS\n{code}"));
    let code = renamed(&code, |name| is_color(name).then(|| format!("color_in({name})")));
    // Godot has only square matrices.
    let code = code.replace("mat2x3(0.0)", "mat3(0.0)").replace("mat2x3(", "two_columns(").replace("mat2x3", "mat3");
    let group = |(name, parameters): (&str, Vec<&Parameter>)| {
        format!("group_uniforms {name};\n{}\n", String::from_iter(parameters.into_iter().map(|it| uniform(it, wanted))))
    };
    let uniforms = String::from_iter(grouped(program.parameters.iter()).into_iter().map(group));
    let code = code.replacen(";\n", &format!(";\n{}", definitions(program, wanted)), 1);
    Ok(code.replacen("UNIFORMS\n", &format!("{uniforms}group_uniforms;\n\n"), 1))
}

/// Godot's own UVs take none of the varyings that a shader may declare.
fn varying_name(field: &Field) -> String {
    match &*field.name {
        "uv" => "UV".into(),
        "second_uv" => "UV2".into(),
        name => format!("v_{name}"),
    }
}

fn link_stages(adaptor: &mut Adaptor<'_>) {
    // `light` fills in some fields itself, such as the normal.
    let light = adaptor.program(&["light"]);
    let (mut surface, own) = (light.fields("Surface"), around(&light, ""));
    surface.retain(|it| !own.contains(&format!("surface.{} = ", it.name)));
    adaptor.fill("surface_varyings", &surface, |it| format!("varying {} s_{};", glsl_vector(it.count), it.name));
    adaptor.fill("write_surface", &surface, |it| format!("s_{0} = surface.{0};", it.name));
    adaptor.fill("read_surface", &surface, |it| format!("surface.{0} = s_{0};", it.name));

    let mut varyings = adaptor.program(&["fragment"]).fields("Varyings");
    adaptor.fill("write_varyings", &varyings, |it| format!("{} = varyings.{};", varying_name(it), it.name));
    adaptor.fill("read_varyings", &varyings, |it| format!("varyings.{} = {};", it.name, varying_name(it)));
    varyings.retain(|it| varying_name(it).starts_with("v_"));
    let flat = |it: &Field| if it.is_flat { "flat " } else { "" };
    adaptor.fill("varyings", &varyings, |it| format!("varying {}{} v_{};", flat(it), glsl_vector(it.count), it.name));
}

pub fn shader(wanted: &Wanted, source: Source) -> Result<Code> {
    let adaptor =
        |name: &str| Adaptor::new(&format!("godot/adaptor/{name}.gdshader"), wanted.kind, &source, &wanted.switches);
    let program = match wanted.kind {
        ShaderKind::Sky => adaptor("sky").program(&["sky"]),
        // The line's material holds the parameters of all its passes.
        ShaderKind::Flood => adaptor("flood").program(&["vertex", "fragment", "flood_seed"]),
        _ => {
            let mut mesh = adaptor("mesh");
            link_stages(&mut mesh);
            mesh.program(&["vertex", "fragment", "light"])
        }
    };
    let mut files = vec![(".gdshader", text_of(&program, wanted)?)];
    if wanted.kind == ShaderKind::Flood {
        files.push(("_pass.gdshader", text_of(&adaptor("flood_pass").program(&["fragment"]), wanted)?));
    }
    Ok(Code { parameters: program.parameters, facts: program.facts, files })
}
