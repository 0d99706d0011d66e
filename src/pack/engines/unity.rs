//! The pack for Unity: a package for the Universal Render Pipeline.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{add_assets, banner, described, grouped, manifest, number, numbers, shaders_of};
use crate::asset::Wrap;
use crate::export::{Language, items};
use crate::files::Folder;
use crate::pack::contents::{Blend, Contents, Cull, Material, Texture};
use crate::pack::gaps::Gap;
use crate::pack::request::Engine;
use crate::pack::shader::{Access, Kind, MapKind, Parameter, Shader};
use crate::pack::templates;
use crate::scene::srgb_from_linear;

const FILES: [&str; 9] = [
    "package.json",
    "shaders/Conventions.hlsl",
    "shaders/Passes.hlsl",
    "Runtime/Shadelab.asmdef",
    "Runtime/Figure.cs",
    "Runtime/Look.cs",
    "Editor/Shadelab.Editor.asmdef",
    "Editor/Manifest.cs",
    "Editor/SceneBuilder.cs",
];

pub fn write(contents: &Contents, gaps: &[Gap]) -> Result<Folder> {
    let mut folder = templates::start(Engine::Unity, gaps, &FILES);
    add_assets(&mut folder, "", contents)?;
    folder.add("scene.json", manifest::text(contents));
    for shader in shaders_of(contents) {
        folder.add(shader_file(shader), shader_lab(shader));
        folder.add(format!("shaders/{}.hlsl", shader.title()), hlsl(shader)?);
    }
    for material in &contents.materials {
        folder.add(format!("materials/{}.mat", material.name), material_file(material, &contents.textures));
    }
    add_metas(&mut folder, contents);
    Ok(folder)
}

/// A file's path decides it, so references from a project survive packing again. This is the 128-bit FNV-1a hash.
fn guid(path: &str) -> String {
    let step = |hash: u128, byte: u8| (hash ^ u128::from(byte)).wrapping_mul(0x0000000001000000000000000000013b);
    format!("{:032x}", format!("{path} in a shadelab pack").bytes().fold(0x6c62272e07bb014262b821756295c58d, step))
}

fn shader_file(shader: Shader) -> String {
    format!("shaders/{}.shader", shader.title())
}

/// Every material shares one clock, which is a global.
fn properties(shader: Shader) -> impl Iterator<Item = &'static Parameter> {
    shader.parameters().iter().filter(|it| it.name != "clock")
}

/// Unity keeps colours in sRGB, or above 1 with a gamma of 2.2. It keeps every vector with four numbers.
fn four(kind: Kind, values: &[f32]) -> [f32; 4] {
    let encoded =
        |at: usize| values.get(at).map_or(1.0, |it| if *it > 1.0 { it.powf(1.0 / 2.2) } else { srgb_from_linear(*it) });
    std::array::from_fn(|at| if kind == Kind::Color { encoded(at) } else { values.get(at).copied().unwrap_or(0.0) })
}

fn property(parameter: &Parameter) -> String {
    let (name, default) = (&parameter.name, &parameter.default);
    // Unity's attributes take only letters, digits and spaces, and seven pairs at the most.
    let choices = parameter.choices().iter().enumerate().map(|(at, it)| format!("{}, {at}", it.name.replace('-', " ")));
    let (attribute, kind, default) = match (parameter.kind, parameter.slider()) {
        (Kind::Switch, _) => ("[ToggleUI] ".into(), "Float".into(), number(default[0])),
        (Kind::Choice, _) => {
            (format!("[Enum({})] ", choices.collect::<Vec<_>>().join(", ")), "Float".into(), number(default[0]))
        }
        (_, Some((least, most))) => (String::new(), format!("Range({least}, {most})"), number(default[0])),
        (Kind::Numbers(1), _) => (String::new(), "Float".into(), number(default[0])),
        (Kind::Numbers(_), _) => {
            (String::new(), "Vector".into(), format!("({})", numbers(four(parameter.kind, default))))
        }
        (Kind::Color, _) => (String::new(), "Color".into(), format!("({})", numbers(four(Kind::Color, default)))),
        (Kind::Map(MapKind::Normal), _) => ("[NoScaleOffset] [Normal] ".into(), "2D".into(), "\"bump\" {}".into()),
        (Kind::Map(_), _) => ("[NoScaleOffset] ".into(), "2D".into(), "\"white\" {}".into()),
    };
    let label = name[..1].to_uppercase() + &name[1..].replace('_', " ");
    format!("        // {}\n        {attribute}{name} (\"{label}\", {kind}) = {default}\n", parameter.help)
}

fn shader_lab(shader: Shader) -> String {
    let group = |(name, parameters): (&str, Vec<&Parameter>)| {
        format!("        [Header({name})]\n{}\n", String::from_iter(parameters.into_iter().map(property)))
    };
    let properties: String = grouped(properties(shader)).into_iter().map(group).collect();
    let pass = if shader == Shader::Outline { "Outline" } else { "Forward" };
    let template = if shader == Shader::Sky { "unity/shaders/Sky.shader" } else { "unity/shaders/Mesh.shader" };
    templates::filled(
        template,
        &[("Shader", shader.title().as_str()), ("pass", pass), ("properties", properties.trim_end())],
    )
}

/// The maths has v pointing down, and Unity has it pointing up.
fn reader(map: &Parameter, access: Access) -> String {
    let name = &map.name;
    let read = match access {
        Access::Sample => format!("SAMPLE_TEXTURE2D({name}, sampler{name}, FlippedUv(uv))"),
        Access::Along => format!(
            "SAMPLE_TEXTURE2D_GRAD({name}, sampler{name}, FlippedUv(uv), FlippedStep(across), FlippedStep(down))"
        ),
        Access::AtLevel | Access::Texel => format!("SAMPLE_TEXTURE2D_LOD({name}, sampler{name}, FlippedUv(uv), level)"),
        Access::Size => format!("uint2({name}_TexelSize.zw)"),
    };
    if map.kind == Kind::Map(MapKind::Normal) {
        format!("return WholeNormal({read});")
    } else {
        format!("return {read};")
    }
}

fn hlsl(shader: Shader) -> Result<String> {
    // A material holds only floats.
    let code = items::renamed(&items::joined(&shader.translated(Language::Hlsl, reader)?), |name| {
        match shader.numbers().find(|it| it.name == name)?.kind {
            _ if name == "clock" => Some("_ShadelabClock".into()),
            Kind::Switch => Some(format!("bool({name})")),
            Kind::Choice => Some(format!("int({name})")),
            _ => None,
        }
    });
    // Naga pads structs as if they were to lie in a buffer.
    let code: String =
        code.split_inclusive('\n').filter(|line| !line.contains(" _pad") && !line.contains(" _end_pad")).collect();
    let (mut constants, mut maps) = (String::new(), String::new());
    for parameter in properties(shader) {
        let (name, help) = (&parameter.name, described(parameter));
        match parameter.kind {
            Kind::Map(_) => {
                maps += &format!("// {help}\nTEXTURE2D({name});\nSAMPLER(sampler{name});\n");
                constants += &format!("    float4 {name}_TexelSize;\n");
            }
            Kind::Color => constants += &format!("    // {help}\n    float3 {name};\n"),
            Kind::Numbers(count @ 2..) => constants += &format!("    // {help}\n    float{count} {name};\n"),
            _ => constants += &format!("    // {help}\n    float {name};\n"),
        }
    }
    Ok(format!("{}CBUFFER_START(UnityPerMaterial)\n{constants}CBUFFER_END\n\n{maps}\n{code}", banner(shader)))
}

/// In the numbers of Unity's BlendMode, CullMode and CompareFunction.
fn draw_state(material: &Material) -> [(&'static str, u8); 8] {
    let (source, destination) = match material.blend {
        Blend::Opaque | Blend::Cutout => (1, 0),
        Blend::Mix => (5, 10),
        Blend::Add => (1, 1),
    };
    let cull = match material.cull {
        Cull::None => 0,
        Cull::Front => 1,
        Cull::Back => 2,
    };
    [
        ("_SrcBlend", source),
        ("_DstBlend", destination),
        ("_SrcBlendAlpha", u8::from(material.blend != Blend::Add)),
        ("_DstBlendAlpha", destination),
        ("_Cull", cull),
        ("_ZWrite", material.writes_depth.into()),
        ("_ZTest", if material.tests_depth { 4 } else { 8 }),
        ("_AlphaToMask", (material.blend == Blend::Cutout).into()),
    ]
}

fn material_file(material: &Material, textures: &[Texture]) -> String {
    let (mut maps, mut floats, mut colors) = (String::new(), String::new(), String::new());
    for parameter in properties(material.shader) {
        let (name, values) = (&parameter.name, material.value(parameter));
        if let Kind::Map(_) = parameter.kind {
            let file = |place: &usize| format!("2800000, guid: {}, type: 3", guid(&textures[*place].file()));
            let file = material.maps.get(name.as_str()).map_or("0".into(), file);
            maps += &format!(
                "\n    - {name}:\n        m_Texture: {{fileID: {file}}}\n        m_Scale: {{x: 1, y: 1}}\n        m_Offset: {{x: 0, y: 0}}"
            );
        } else if let [single] = values {
            floats += &format!("\n    - {name}: {single}");
        } else {
            let [r, g, b, a] = four(parameter.kind, values);
            colors += &format!("\n    - {name}: {{r: {r}, g: {g}, b: {b}, a: {a}}}");
        }
    }
    floats.extend(draw_state(material).map(|(name, value)| format!("\n    - {name}: {value}")));
    let queue = match material.blend {
        _ if material.shader == Shader::Sky => -1,
        Blend::Opaque => 2000,
        Blend::Cutout => 2450,
        Blend::Mix | Blend::Add => 3000 + material.order,
    };
    let (name, shader) = (format!("\"{}\"", material.name), guid(&shader_file(material.shader)));
    let is_soft = material.number("billboard_soft") > 0.0;
    let keywords = if is_soft { "[_SOFT_EDGES]" } else { "[]" };
    floats += &format!("\n    - _SoftEdges: {}", u8::from(is_soft));
    let blanks = [
        ("shader", shader.as_str()),
        ("keywords", keywords),
        ("queue", &queue.to_string()),
        ("maps", &maps),
        ("floats", &floats),
        ("colors", &colors),
        ("name", &name),
    ];
    templates::filled("unity/material.mat", &blanks)
}

fn texture_importer(texture: &Texture, anisotropy: u32) -> String {
    let wrap = |axis: usize| {
        [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].iter().position(|it| *it == texture.wrap[axis]).unwrap_or(0)
    };
    let blanks = [
        ("is_color", usize::from(texture.kind == MapKind::Color)),
        ("is_normal", usize::from(texture.kind == MapKind::Normal)),
        ("filter", if texture.nearest { 0 } else { 2 }),
        ("anisotropy", anisotropy as usize),
        ("wrap_u", wrap(0)),
        ("wrap_v", wrap(1)),
    ];
    templates::filled("unity/texture.meta", &blanks)
}

/// One for each file and folder. Where it names no importer, Unity chooses by the extension.
fn add_metas(folder: &mut Folder, contents: &Contents) {
    let importer = |it: &Texture| (it.file(), texture_importer(it, contents.surroundings.anisotropy));
    let importers: BTreeMap<String, String> = contents.textures.iter().map(importer).collect();
    let folders: BTreeSet<String> = folder.0.keys().filter_map(|path| Some(path.rsplit_once('/')?.0.into())).collect();
    for path in Vec::from_iter(folder.0.keys().chain(&folders).cloned()) {
        let rest = match importers.get(&path) {
            Some(importer) => importer,
            None if folders.contains(&path) => "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n",
            None if path.ends_with(".mat") => {
                "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 2100000\n"
            }
            None => "",
        };
        folder.add(format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {}\n{rest}", guid(&path)));
    }
}
