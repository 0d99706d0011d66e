use super::*;

fn settle(harness: &mut Harness<'_, Bench>) {
    let bench = harness.state_mut();
    bench.run_edits();
    while let Some(load) = bench.editor.next_load() {
        bench.editor.finish_load(load.run(&|_| {}));
    }
    harness.run_steps(3);
}

#[test]
fn a_look_from_the_gallery_is_worn_and_the_main_sliders_then_tune_it() {
    let mut harness = harness();
    let editor = &mut harness.state_mut().editor;
    editor.selection = Some(crate::editor::Selection::whole(editor.scene.objects[0].identity.0));
    harness.key_press(egui::Key::K);
    harness.run_steps(3);
    harness.get_by_label("ink").click();
    harness.run_steps(3);
    assert!(
        harness
            .state()
            .actions
            .iter()
            .any(|it| matches!(it, Action::PreviewLooks(object, _) if object.mesh.0 == "sphere"))
    );
    settle(&mut harness);
    let picture = |harness: &Harness<'_, Bench>| {
        let editor = &harness.state().editor;
        still(&renderer(), &shot(&editor.scene, &editor.library))
    };
    let (worn, before) = (picture(&harness), harness.state().editor.scene.clone());
    assert_eq!([&before.objects[0].look.name, &before.objects[1].look.name], ["ink", ""]);
    raise(&mut harness, "Thickness");
    assert!(picture(&harness).pixels().zip(worn.pixels()).filter(|(a, b)| a != b).count() > 50);
    assert_eq!(harness.state().editor.scene.outline, before.outline);
}

#[test]
fn export_shows_the_size_and_a_failure_and_needs_the_game_s_folder_for_an_add_on() {
    let mut harness = harness();
    harness.state_mut().panel.tools.export = true;
    harness.run_steps(3);
    assert!(harness.state().actions.iter().any(|it| matches!(it, Action::Forecast(_))));
    harness.state_mut().status.forecast = Some(Ok((Vec::new(), crate::pack::Triangles { plain: 2, exact: 2 })));
    harness.run_steps(3);
    assert!(harness.state().actions.iter().any(|it| matches!(it, Action::Weigh(_))));
    let status = &mut harness.state_mut().status;
    status.pack_size = Some(2_500_000);
    status.packed = Some(crate::editor::Notice::of_error(&anyhow::anyhow!("the disk is full")));
    harness.run_steps(3);
    for text in ["2.50 MB on disk", "the disk is full", "triangles"] {
        assert!(harness.query_by_label_contains(text).is_some(), "{text}");
    }
    click(&mut harness, "Looks, for my game");
    assert!(harness.get_by_label("Write the add-on").accesskit_node().is_disabled());
}
