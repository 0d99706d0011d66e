//! Models as their authors see them.

use glam::{DVec3, Vec3};
use serde_json::json;

use crate::gltf_writer::{Gltf, QUAD};
use crate::support::*;

const CARD_OBJ: &str = "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";

#[track_caller]
fn points(found: Vec3, expected: [f32; 3]) {
    assert!(found.angle_between(expected.into()) < 0.02, "{found} is not along {expected:?}");
}

#[test]
fn a_normal_map_goes_by_stored_tangents_through_a_skin_and_is_reversed_on_the_back() {
    let (lab, mut gltf) = (Lab::new(), Gltf::card());
    lab.image("corners.png", 2, 2, |_, _| [179, 166, 238, 255]);
    *gltf.material() = json!({ "normalTexture": { "index": 0 }, "doubleSided": true });
    gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    let normal = |gltf: &Gltf, settings: &str| {
        lab.write("card.gltf", gltf.text());
        draw(lab.object("mesh='card.gltf'", &format!("render.view=normals;{settings}"))).normal(128.0, 128.0)
    };
    points(normal(&gltf, ""), [0.4, 0.3, 0.866]);
    points(normal(&gltf, "camera.position=[0,0,-5]"), [-0.4, -0.3, -0.866]);
    gltf.attribute("TANGENT", &[[0.0, 1.0, 0.0, -1.0]; 4]);
    points(normal(&gltf, ""), [0.3, 0.4, 0.866]);
    points(normal(&gltf, "camera.position=[0,0,-5]"), [-0.3, -0.4, -0.866]);
    points(normal(&gltf, "object.0.scale=[-1,1,1]"), [-0.3, 0.4, 0.866]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.typed(5121, &[[0_u8; 4]; 4]).into();
    gltf.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 4]);
    gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "children": [1] }, { "rotation": [0, 0, 1, 0] }]);
    gltf.json["skins"] = json!([{ "joints": [1] }]);
    points(normal(&gltf, ""), [-0.3, -0.4, 0.866]);
}

#[test]
fn a_morph_target_without_normals_turns_only_flat_ones() {
    let (lab, mut gltf) = (Lab::new(), Gltf::card());
    gltf.primitive()["targets"] = json!([{ "POSITION": gltf.floats(&QUAD.map(|[x, _, _]| [0.0, 0.0, 4.0 * x])) }]);
    for expected in [[-2.0, 0.0, 1.0], [0.0, 0.0, 1.0]] {
        lab.write("card.gltf", gltf.text());
        points(
            draw(lab.object("mesh='card.gltf';morphs={0=0.5}", "render.view=normals")).normal(128.0, 128.0),
            expected,
        );
        gltf.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    }
}

#[test]
fn a_cut_out_ends_where_its_alpha_crosses_the_cutoff() {
    let lab = Lab::new();
    for (side, cutoff, factor, samples) in
        [(16, 0.25, 1.0, 1), (256, 0.75, 1.0, 4), (2048, 0.5, 0.8, 4), (2048, 0.1, 1.0, 1), (1024, 0.9, 1.0, 4)]
    {
        lab.image("corners.png", side, side / 4, |x, _| {
            [0, 0, 0, ((x as f32 + 0.5) / side as f32 * 255.0).round() as u8]
        });
        let mut gltf = Gltf::card();
        (gltf.material()["alphaMode"], gltf.material()["alphaCutoff"]) = (json!("MASK"), json!(cutoff));
        gltf.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, factor]);
        (gltf.json["samplers"], gltf.json["textures"][0]["sampler"]) = (json!([{ "wrapS": 33071 }]), json!(0));
        lab.write("card.gltf", gltf.text());
        let picture = draw(lab.object(
            "mesh='card.gltf'",
            &format!("camera.projection=orthographic;camera.height=2.56;render.msaa={samples}"),
        ));
        near(picture.ink_along(glam::Vec2::new(2.0, 128.0), glam::Vec2::X), 200.0 * (1.0 - cutoff / factor), 1.0);
    }
}

#[test]
fn a_normal_map_of_two_channels_gets_its_z_back() {
    let lab = Lab::new();
    lab.image("flat.png", 2, 2, |_, _| [166, 128, 0, 255]);
    points(
        draw(lab.object("mesh='cube';triplanar={normal='flat.png'}", "render.view=normals")).normal(128.0, 128.0),
        [0.3, 0.0, 0.95],
    );
}

#[test]
fn an_mtls_opacity_map_cuts_holes_and_tr_lets_light_through() {
    let lab = Lab::new();
    lab.image("holes.png", 64, 64, |x, _| if x < 32 { BLACK } else { WHITE });
    lab.write("a.obj", CARD_OBJ);
    let sides = |mtl: &str| {
        lab.write("a.mtl", format!("newmtl a\n{mtl}"));
        let picture = draw(lab.object("mesh='a.obj';shading='unlit'", ""));
        [98.0, 158.0].map(|x| picture.at(x, 98.0))
    };
    assert_eq!(sides("Kd 1 0 0\nmap_d holes.png"), [WHITE, RED]);
    assert_eq!(sides("map_Kd corners.png\nmap_d holes.png"), [WHITE, GREEN]);
    assert!(is_like(sides("Kd 1 0 0\nTr 0.5")[0], [255, 188, 188, 255]));
}

#[test]
fn a_model_far_from_its_origin_keeps_its_shape_and_its_place() {
    let (lab, far) = (Lab::new(), DVec3::new(500_000.0, 4_600_000.0, 120.0));
    let corners = |centre: DVec3| {
        let corner = move |step: u32| {
            centre + 2.0 * glam::DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 40.0).extend(0.0)
        };
        (0..40).map(corner).map(|it| format!("{} {} {}\n", it.x, it.y, it.z))
    };
    let numbers = |first: u32| String::from_iter((first..first + 40).map(|it| format!(" {it}")));
    let header = "ply\nformat ascii 1.0\nelement vertex 40\nproperty double x\nproperty double y\nproperty double z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
    for (name, centre) in [("near", DVec3::ZERO), ("far", far)] {
        lab.write(
            &format!("{name}.obj"),
            format!("{}f{}\n", String::from_iter(corners(centre).map(|it| format!("v {it}"))), numbers(1)),
        );
        lab.write(&format!("{name}.ply"), format!("{header}{}40{}\n", String::from_iter(corners(centre)), numbers(0)));
    }
    for format in ["obj", "ply"] {
        for name in ["near", "far"] {
            lab.run(&format!("render {name}.{format} --size 200x200 -o {name}.png"));
        }
        lab.picture("near.png").assert_same(&lab.picture("far.png"));
        assert_eq!(lab.json(&format!("info far.{format} --json"))["bounds"]["max"][1], 4_600_002.0);
    }
    let there =
        draw(lab.object("mesh='far.obj'", "camera.position=[500000,4600000,128];camera.target=[500000,4600000,120]"));
    there.assert_same(&draw(lab.object("mesh='near.obj'", "camera.position=[0,0,8]")));
}

#[test]
fn a_texture_that_asks_for_no_mipmaps_or_no_blending_gets_none() {
    let lab = Lab::new();
    lab.image("corners.png", 1024, 1024, |x, y| if (x + y) % 2 == 0 { RED } else { BLUE });
    for (filter, is_mixed) in [(9728, false), (9987, true)] {
        let mut gltf = Gltf::card();
        (gltf.json["samplers"], gltf.json["textures"][0]["sampler"]) = (json!([{ "minFilter": filter }]), json!(0));
        lab.write("card.gltf", gltf.text());
        let picture = draw(lab.object("mesh='card.gltf'", ""));
        assert!((100..150).all(|x| [RED, BLUE].contains(&picture.at(x as f32, 110.0)) != is_mixed), "{filter}");
    }
}

#[test]
fn a_rough_white_metal_reflects_all_the_light_that_falls_on_it() {
    let (lab, mut gltf) = (Lab::new(), Gltf::card());
    *gltf.material() = json!({ "pbrMetallicRoughness": { "metallicFactor": 1, "roughnessFactor": 1 } });
    lab.write("metal.gltf", gltf.text());
    // The cosine-weighted integral over the sun's directions, by rings. A sun of 4/3 gives matte white 1.
    let ring = |step: u32| {
        let facing = (step as f32 + 0.5) / 8.0;
        let sun = format!(
            "light.direction=[{},0,{facing}];light.ambient=0;light.intensity=1.3333",
            (1.0 - facing * facing).sqrt()
        );
        draw(lab.object("mesh='metal.gltf';shading='pbr'", &sun)).linear(128.0, 128.0).x * 2.0 / 8.0
    };
    near((0..8).map(ring).sum(), 1.0, 0.05);
}

#[test]
fn specular_glossiness_looks_as_its_metallic_twin() {
    let lab = Lab::new();
    lab.image("corners.png", 2, 2, |_, _| [255, 188, 0, 128]);
    let picture = |material| {
        let mut gltf = Gltf::card();
        *gltf.material() = material;
        lab.write("card.gltf", gltf.text());
        draw(lab.object("mesh='card.gltf';shading='pbr'", ""))
    };
    let gold =
        picture(json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0.503, 0, 1], "roughnessFactor": 0.5 } }));
    let plain = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.503, 0], "glossinessFactor": 0.5 });
    let mapped = json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": { "index": 0 } });
    let twins =
        [plain, mapped].map(|it| picture(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": it } })));
    twins.iter().for_each(|twin| twin.assert_same(&gold));
}

#[test]
fn a_hidden_gltf_node_hides_its_children() {
    let (lab, mut gltf) = (Lab::new(), Gltf::card());
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    gltf.json["nodes"] =
        json!([{ "mesh": 0, "children": [1] }, { "mesh": 0, "children": [2], "extensions": hidden }, { "mesh": 0 }]);
    gltf.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    lab.write("a.gltf", gltf.text());
    assert_eq!(lab.json("info a.gltf --json")["triangles"], 2);
}

#[test]
fn fbx_hides_its_hidden_nodes_and_sees_through_lambert() {
    let lab = Lab::new();
    lab.write(
        "a.fbx",
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
    Geometry: 1, "Geometry::card", "Mesh" {
        Vertices: *12 { a: -100,-100,0,100,-100,0,100,100,0,-100,100,0 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    }
    Model: 2, "Model::shown", "Mesh" { }
    Model: 3, "Model::hidden", "Mesh" { Properties70: { P: "Visibility", "Visibility", "", "A",0 } }
    Material: 4, "Material::glass", "" {
        ShadingModel: "lambert"
        Properties70: {
            P: "DiffuseColor", "Color", "", "A",1,0,0
            P: "TransparentColor", "Color", "", "A",0.5,0.5,0.5
            P: "TransparencyFactor", "Number", "", "A",1
        }
    }
}
Connections: {
    C: "OO",1,2
    C: "OO",1,3
    C: "OO",4,2
    C: "OO",2,0
    C: "OO",3,0
}
"#,
    );
    assert_eq!(lab.json("info a.fbx --json")["triangles"], 2);
    near(draw(lab.object("mesh='a.fbx';shading='unlit'", "")).linear(128.0, 128.0).y, 0.5, 0.01);
}

#[test]
fn each_face_of_a_ply_shows_its_own_texture() {
    let lab = Lab::new();
    [("red.png", RED), ("blue.png", BLUE)].into_iter().for_each(|(name, color)| lab.image(name, 2, 2, |_, _| color));
    lab.write("a.ply", "ply\nformat ascii 1.0\ncomment TextureFile red.png\ncomment TextureFile blue.png\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\nend_header\n\
        -1 0 0\n0 -1 0\n1 0 0\n0 1 0\n3 0 1 3 6 0 0 1 0 0 1 1\n3 1 2 3 6 0 0 1 0 0 1 0\n");
    let picture = draw(lab.object("mesh='a.ply';shading='unlit'", ""));
    assert_eq!([110.0, 146.0].map(|x| picture.at(x, 128.0)), [BLUE, RED]);
}
