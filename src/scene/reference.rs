//! Writes the tables of the scene-key reference from the settings' declarations.

use super::{Burst, Field, Group, Kind, Layer, PartSettings, Scatter, Scene};

pub fn markdown() -> String {
    let mut defaults = Scene::default();
    let mut page = String::from(
        "# Scene keys\n\n`shadelab keys` prints this page. [Scene files](scenes.md) explains the format.\n",
    );
    for name in Scene::table_names() {
        let heading = if defaults.append(name).is_some() { format!("[[{name}]]") } else { format!("[{name}]") };
        page += &table(&heading, defaults.groups(name)[0]);
    }
    page += &table("scatter = { ... }", &Scatter::default());
    page += &table("[[triplanar.layer]]", &Layer::default());
    page += &table("[[object.part]]", &PartSettings::default());
    page + &table("[[emitter.bursts]]", &Burst::default())
}

fn table(heading: &str, group: &dyn Group) -> String {
    let mut rows = format!("\n## `{heading}`\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n");
    for (field, (key, default)) in group.fields().iter().zip(group.values()) {
        rows += &format!("| `{key}` | `{default}` | {} | {} |\n", values(field), field.help);
        if let Kind::Choice(choices) = field.kind {
            rows.extend(choices.iter().map(|choice| format!("| | | `{}` | {} |\n", choice.name, choice.help)));
        }
    }
    rows
}

fn values(field: &Field) -> String {
    let range = format!("{} to {} {}", field.range.0, field.range.1, field.unit).trim_end().to_owned();
    match field.kind {
        Kind::Number | Kind::Whole => range,
        Kind::Vector(length) => format!("{length} numbers, {range}"),
        Kind::Switch => "true, false".into(),
        Kind::Color => "colour".into(),
        Kind::Choice(_) => "one of:".into(),
        Kind::Text | Kind::Background => "text".into(),
        Kind::Names => "list of names".into(),
        Kind::Image | Kind::Mesh | Kind::Panorama | Kind::Look | Kind::Clips => "name or path".into(),
        Kind::Sheet | Kind::Folder => "path".into(),
        Kind::Files => "list of paths".into(),
        Kind::Matrix => "9 numbers".into(),
        Kind::Weights => format!("table of numbers, {range}"),
        Kind::Paint => "list of 5 numbers each".into(),
        Kind::Curve => format!("list of pairs, factors {range}"),
        Kind::Gradient => "list of pairs".into(),
        Kind::List(_) => "list of tables".into(),
        Kind::Table(_) => "true, false or a table".into(),
    }
}
