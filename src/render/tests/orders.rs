//! What a page's worker delivers is what the library would have loaded itself.

use std::cell::Cell;
use std::sync::Arc;

use super::*;
use crate::asset::{OnlyClips, fill_order, open};
use crate::files::Store;
use crate::scene::presets;

/// Gives the outcome, and how many workers it took.
fn ordered<T>(store: &Store, work: impl Fn(Library) -> T) -> (T, usize) {
    let workers = Cell::new(0);
    let worker = async |order: Vec<u8>, named: Vec<std::path::PathBuf>| {
        workers.set(workers.get() + 1);
        fill_order(&order, &if named.is_empty() { Store::of([]) } else { store.clone() })
    };
    (pollster::block_on(Library::reading(store.clone()).with_worker(worker, work)), workers.get())
}

#[test]
fn a_scene_from_one_worker_is_drawn_the_same_and_shares_its_meshes() {
    let renderer = renderer();
    let more = "[light]\nenvironment='studio'\n[[object]]\nmesh='fox'\nclip='wave'\noutline=true";
    for scene in [presets::find("portrait").unwrap().scene().unwrap(), Scene::parse(more).unwrap()] {
        let (delivered, workers) = ordered(&Store::Disk, |mut library| library.load(&scene, &|_| {}).map(|()| library));
        let (delivered, own) = (delivered.unwrap(), loaded(&scene));
        assert_eq!(workers, 1);
        assert!(still(&renderer, &shot(&scene, &delivered)) == still(&renderer, &shot(&scene, &own)));
    }

    let twins = r#"{"asset":{"version":"2.0"},"nodes":[{"mesh":0},{"mesh":0,"translation":[2,0,0]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"bufferViews":[{"buffer":0,"byteLength":36}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],"buffers":[{"uri":"a.bin","byteLength":36}]}"#;
    let corners = bytemuck::cast_slice(&[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]).to_vec();
    let store = Store::of([("twins.gltf".into(), twins.into()), ("a.bin".into(), corners)]);
    let open = |mut library: Library| {
        let opened = open::open("twins.gltf".as_ref(), &mut library).ok()?;
        library.model(&opened.scene.objects[0]).cloned()
    };
    let model = ordered(&store, open).0.unwrap();
    assert!(model.parts.len() == 2 && Arc::ptr_eq(&model.parts[0].mesh, &model.parts[1].mesh));
}

#[test]
fn a_workers_error_reads_as_the_librarys_own_and_a_lost_worker_is_one() {
    let clip = r#"{"asset":{"version":"2.0"},"nodes":[{}],"bufferViews":[{"buffer":0,"byteLength":12}],
        "animations":[{"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}],"samplers":[{"input":0,"output":1}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":1,"type":"SCALAR"},
        {"bufferView":0,"componentType":5126,"count":1,"type":"VEC3"}],"buffers":[{"uri":"a.bin","byteLength":12}]}"#;
    let files = [("broken.glb", &b"glTF is not what this is"[..]), ("clip.gltf", clip.as_bytes()), ("a.bin", &[0; 12])];
    let store = Store::of(files.map(|(name, bytes)| (name.into(), bytes.to_vec())));
    for (name, has_only_clips) in [("broken.glb", false), ("clip.gltf", true)] {
        let open = |mut library: Library| open::open(name.as_ref(), &mut library).err().unwrap();
        let (own, (delivered, _)) = (open(Library::reading(store.clone())), ordered(&store, open));
        assert_eq!(format!("{delivered:#}"), format!("{own:#}"));
        assert_eq!(delivered.is::<OnlyClips>(), has_only_clips);
        let lost =
            pollster::block_on(Library::reading(store.clone()).with_worker(async |_, _| anyhow::bail!("lost"), open));
        assert_eq!(lost.to_string(), "lost");
    }
}
