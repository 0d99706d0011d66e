//! The commands and their flags.

use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use glam::UVec2;

use crate::capture::sequence::Sweep;
use crate::capture::sheet::Map;
use crate::export::Technique;
use crate::files;
use crate::gpu::Workaround;
use crate::pack::Engine;
use crate::scene::{MAX_TIME, Override, presets};
use crate::shader::Language;

const EXAMPLES: &str = "\
Examples:
  shadelab                                   open the showcase in a window
  shadelab hero.glb --set outline.mode=pixels
  shadelab render crowd -o crowd.png --scale 2
  shadelab render outlines -o fov.png --compare camera.fov=100
  shadelab record missile -o missile.gif --size 640x360
  shadelab measure hero.glb --set camera.fov=90 --json
  shadelab sheet hero.glb -o hero-sheet.png --maps normal
  shadelab addon ink --engine godot -o my-game
  shadelab pack hero.glb --engine godot -o hero-godot
  shadelab export outline --lang hlsl -o outline.hlsl

Exit status: 0 on success, 1 for a file, setting or device that cannot be used, 2 for wrong arguments.";

/// A workbench for billboards, FOV-scaled outlines and triplanar mapping. With no command, it opens a window.
#[derive(Parser)]
#[command(name = "shadelab", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub graphics: Graphics,
}

#[derive(Args, Clone)]
pub struct Input {
    /// A preset's name, a scene file, a model, a sprite sheet's JSON, an image, or a PNG that shadelab saved
    #[arg(default_value = presets::DEFAULT)]
    pub input: PathBuf,
    /// Give each object this look: a file, or one that `shadelab looks` lists
    #[arg(long, value_name = "LOOK")]
    pub look: Option<String>,
    /// Override a setting, as in outline.thickness=5; `shadelab keys` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Override>,
    /// Override a setting on the right half of the picture only
    #[arg(long, value_name = "KEY=VALUE")]
    pub compare: Vec<Override>,
    /// The clock that animations and particles read
    #[arg(long, value_name = "SECONDS", value_parser = time, allow_negative_numbers = true)]
    pub time: Option<f64>,
}

#[derive(Args)]
pub struct Graphics {
    /// A number from `shadelab adapters`, or part of an adapter's name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Read WGSL from a copy of the shaders folder; the window reloads it on save
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
}

#[derive(Args)]
pub struct Picture {
    #[command(flatten)]
    pub input: Input,
    /// The picture's width and height, before --scale
    #[arg(long, default_value = "1280x720", value_name = "WxH", value_parser = size)]
    pub size: UVec2,
    /// Draw the same picture with this many times the pixels each way
    #[arg(long, default_value = "1", value_name = "N", value_parser = scale)]
    pub scale: f32,
    /// Do without a workaround for this driver, as a GPU would
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub without: Vec<Workaround>,
    #[command(flatten)]
    pub graphics: Graphics,
}

#[derive(Args)]
pub struct SheetArguments {
    #[command(flatten)]
    pub input: Input,
    /// The colour sheet. The JSON and the maps go beside it
    #[arg(short, long, value_name = "NAME.png", value_parser = |text: &str| output(text, &["png"]))]
    pub output: PathBuf,
    /// A clip to draw, by its name or its number. Give it again for more. With none, the subject holds still
    #[arg(long = "clip", value_name = "CLIP")]
    pub clips: Vec<String>,
    /// Draw only the object with this name, and what it carries
    #[arg(long, value_name = "NAME")]
    pub only: Option<String>,
    /// How many views go round it, from the front toward +X
    #[arg(long, default_value = "8", value_parser = value_parser!(u32).range(1..=360))]
    pub directions: u32,
    /// How many frames each clip has
    #[arg(long, default_value = "8", value_parser = value_parser!(u32).range(1..=100_000))]
    pub frames: u32,
    /// The side of each frame, in pixels
    #[arg(long, default_value = "128", value_name = "PIXELS", value_parser = value_parser!(u32).range(8..=1_000_000))]
    pub cell: u32,
    /// How far the camera is raised, from -90 to 90
    #[arg(long, default_value = "30", value_name = "DEGREES", value_parser = elevation, allow_negative_numbers = true)]
    pub elevation: f32,
    /// More sheets, which line up with the colour
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    pub maps: Vec<Map>,
    /// Draw with no smoothing, and with a line of exactly one pixel
    #[arg(long)]
    pub pixel_art: bool,
    /// Hold it to this many colours, or to those of an image, a .hex file or a .gpl file
    #[arg(long, value_name = "N|FILE")]
    pub palette: Option<String>,
    #[command(flatten)]
    pub graphics: Graphics,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draw one picture, with no window
    Render {
        #[command(flatten)]
        picture: Picture,
        /// More inputs, each of which gets a picture. A folder stands for the models in it
        more: Vec<PathBuf>,
        /// The PNG to write. {name} stands for each input's name
        #[arg(short, long, value_name = "OUT.png", value_parser = |text: &str| output(text, &["png"]))]
        output: PathBuf,
    },
    /// Record an animation, a turntable or a sweep
    Record {
        #[command(flatten)]
        picture: Picture,
        /// OUT.gif, OUT.apng, or frame-####.png for numbered PNGs
        #[arg(short, long, value_name = "OUT", value_parser = |text: &str| output(text, &["gif", "apng", "png"]))]
        output: PathBuf,
        /// The length of the whole sequence
        #[arg(long, default_value = "50", value_parser = value_parser!(u32).range(1..=1_000_000))]
        frames: u32,
        /// Frames a second
        #[arg(long, default_value = "25", value_parser = value_parser!(u16).range(1..=240))]
        fps: u16,
        /// Draw only the frames from FIRST up to, but not including, END; they count from 0
        #[arg(long, value_name = "FIRST..END", value_parser = range)]
        range: Option<Range<u32>>,
        /// Orbit the camera once around its target
        #[arg(long)]
        turntable: bool,
        /// Move a setting from one value to another, as in camera.fov=10..120
        #[arg(long, value_name = "KEY=FROM..TO")]
        sweep: Vec<Sweep>,
        /// Hold the clock still
        #[arg(long)]
        frozen: bool,
    },
    /// Read the outline's width from the rendered picture
    Measure {
        #[command(flatten)]
        picture: Picture,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Time frames and passes while the camera orbits
    Bench {
        #[command(flatten)]
        picture: Picture,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// How many frames the median is taken over
        #[arg(long, default_value = "15", value_parser = value_parser!(u32).range(1..=100_000))]
        frames: u32,
        /// Time the quicker picture that the window draws on a software adapter while things move
        #[arg(long)]
        draft: bool,
        /// Sort blended billboards and skin meshes on the GPU, even where the CPU is the default
        #[arg(long)]
        gpu_sort: bool,
    },
    /// Save the colour, normal and depth atlases of a scene's impostors
    Atlas {
        #[command(flatten)]
        picture: Picture,
        /// The folder to write them in
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Save the shadow of each part that has toon.face as a face map, for painting
    FaceMap {
        #[command(flatten)]
        picture: Picture,
        /// The folder to write them in
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Draw a model's clips from all round it, as a sprite sheet with its JSON
    Sheet(SheetArguments),
    /// Write the scene as a folder that opens in an engine and shows the same picture
    Pack {
        #[command(flatten)]
        input: Input,
        /// The engine to pack for
        #[arg(long, ignore_case = true)]
        engine: Engine,
        /// The folder to write: a new one, an empty one, or an earlier pack
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// The picture that widths in pixels refer to
        #[arg(long, default_value = "1280x720", value_name = "WxH", value_parser = size)]
        size: UVec2,
        /// Pack only the object, emitter or beam with this name, and what it carries
        #[arg(long, value_name = "NAME")]
        only: Option<String>,
        /// Give hulls the strips of outline.creases, for exact corners at many times the triangles
        #[arg(long)]
        creases: bool,
        #[command(flatten)]
        graphics: Graphics,
    },
    /// Write looks, and the add-on that puts them on a game's own meshes, into a project
    Addon {
        /// Looks' files, names that `shadelab looks` lists, sprite sheets' JSON, or scenes for all that their objects wear
        #[arg(required = true, value_name = "LOOK")]
        looks: Vec<String>,
        /// The project's engine: godot, three, bevy or unity
        #[arg(long, ignore_case = true, hide_possible_values = true)]
        engine: Engine,
        /// A folder of the project. Running it again updates what it wrote there
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// The picture that the width of a world or fov-scaled line refers to
        #[arg(long, default_value = "1280x720", value_name = "WxH", value_parser = size)]
        size: UVec2,
        /// Give hulls the strips of outline.creases, for exact corners at many times the triangles
        #[arg(long)]
        creases: bool,
        /// Translate an edited copy of the shaders folder
        #[arg(long, value_name = "DIR")]
        shaders: Option<PathBuf>,
    },
    /// Write a technique's shader functions for another engine
    Export {
        #[arg(ignore_case = true)]
        technique: Technique,
        /// The shading language
        #[arg(long, default_value = "wgsl", ignore_case = true)]
        lang: Language,
        /// The file to write, in place of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Export from an edited copy of the shaders folder
        #[arg(long, value_name = "DIR")]
        shaders: Option<PathBuf>,
    },
    /// Print a model's triangles, bounds, materials, clips and warnings
    Info {
        /// A model, an image, a scene file or a preset's name
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the built-in scenes
    Presets {
        /// List the scenes that set a tutorial's mistake beside its fix instead
        #[arg(long)]
        pitfalls: bool,
    },
    /// List the built-in looks
    Looks,
    /// List the graphics adapters, best first
    Adapters,
    /// Print every scene key with its default, range and meaning
    Keys,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let parsed = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?)));
    parsed.filter(|size| size.min_element() > 0).ok_or("expected a width and a height of 1 or more, as in 1280x720")
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale| (0.01..=1000.0).contains(scale)).ok_or("expected a number from 0.01 to 1000")
}

fn elevation(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees| (-90.0..=90.0).contains(degrees)).ok_or("expected degrees from -90 to 90")
}

fn time(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f64| time.abs() <= MAX_TIME)
        .ok_or("expected seconds with a decimal point, up to a billion")
}

fn range(text: &str) -> Result<Range<u32>, &'static str> {
    let parsed = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    parsed.filter(|range: &Range<u32>| !range.is_empty()).ok_or("expected FIRST..END with FIRST below END, as in 0..25")
}

fn output(text: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let extension = files::extension(text.as_ref());
    let is_known = extension.is_empty() || extensions.contains(&extension.as_str());
    is_known.then(|| text.into()).ok_or_else(|| format!("the name must end in .{}", extensions.join(" or .")))
}
