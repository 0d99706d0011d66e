//! The command line: runs one command and turns its outcome into an exit status.

mod arguments;
mod batch;
mod info;
mod packing;
mod sheet;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use serde_json::json;

use self::arguments::{Arguments, Command, Graphics, Input, Picture};
use crate::asset::open::{self, Opened};
use crate::asset::{Library, MODEL_EXTENSIONS, fit};
use crate::capture::sequence::Sequence;
use crate::capture::{self, Shot};
use crate::editor::{Editor, Recovery};
use crate::gpu::{self, Device, Workaround};
use crate::platform::process;
use crate::render::Renderer;
use crate::scene::{Group, Scene, built_in_looks, presets, reference};
use crate::shader::Shaders;
use crate::stage::Purpose;
use crate::terminal::{print, say, warn};
use crate::{app, export, files};

pub fn main() -> ExitCode {
    let started = Instant::now();
    process::keep_freed_memory();
    match run(Arguments::parse(), started) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// For commands that write only for a moment: an interrupt lets that write end, so no temporary file stays.
fn exit_when_interrupted() -> Result<()> {
    process::on_interrupt(|| {
        let _no_more_writes = files::stop_writing();
        say("error: interrupted");
        process::exit_at_once(1)
    })
}

impl Input {
    /// Reads the scene, with the overrides. Its files are not yet loaded, unless the scene was made around one.
    fn open(&self, is_for_window: bool) -> Result<(Opened, Library)> {
        let mut library = Library::default();
        let mut opened = open::open(&self.input, &mut library)?;
        if is_for_window {
            open::stage_for_window(&self.input, &mut opened.scene, &library)?;
        }
        if let Some(look) = &self.look {
            self.put_on(look, &mut opened.scene).context("--look")?;
        }
        let (before, scene) = (opened.scene.clone(), &mut opened.scene);
        self.set.iter().try_for_each(|it| scene.apply(it)).context("--set")?;
        for change in &self.compare {
            let value = change.value_in(scene);
            scene.right.get_or_insert_default().insert(change.key.clone(), value);
        }
        scene.anchor_paths(&library.store, Path::new(""))?;
        fit::follow_overrides(&before, scene, &mut library);
        scene.time = self.time.or(scene.time);
        Ok((opened, library))
    }

    fn is_model(&self) -> bool {
        MODEL_EXTENSIONS.contains(&files::extension(&self.input).as_str())
    }

    /// A model that is opened by itself takes the look whole.
    fn put_on(&self, look: &str, scene: &mut Scene) -> Result<()> {
        if self.is_model() {
            scene.objects[0].wear("");
            scene.toon = Default::default();
        }
        Ok(scene.objects.iter_mut().try_for_each(|object| object.set("look", &look.into()))?)
    }

    /// The scene with its files loaded, after any warnings about them.
    fn load(&self) -> Result<(Opened, Library)> {
        let (opened, mut library) = self.open(false)?;
        library.load(&opened.scene, &|_| {}).with_context(|| self.name())?;
        library.warnings().iter().for_each(|warning| warn(warning));
        for key in self.set.iter().chain(&self.compare).map(|it| &it.key) {
            let wearer =
                opened.scene.objects.iter().position(|it| library.look(it).is_some_and(|look| look.gives(key)));
            wearer.inspect(|index| {
                warn(&format!("a look overrides the scene's {key}; set object.{index}.{key} instead"))
            });
        }
        Ok((opened, library))
    }

    /// The files that an output must not replace. A screenshot is not among them, so it can be drawn again in place.
    fn files(&self, scene: &Scene, library: &Library) -> Result<Vec<PathBuf>> {
        let own =
            Some(self.input.clone()).filter(|path| !matches!(open::screenshot(&files::Store::Disk, path), Ok(Some(_))));
        Ok([library.files(), scene.named_files()?, own.into_iter().collect()].concat())
    }

    fn save(&self, renderer: &Renderer, shot: &Shot<'_>, output: &Path) -> Result<()> {
        files::check_output(output, &self.files(shot.scene, shot.library)?)?;
        capture::png::save(output, &renderer.block_on(capture::still(renderer, shot))?, shot)
    }

    fn name(&self) -> String {
        self.input.display().to_string()
    }
}

impl Graphics {
    fn shaders(&self) -> Result<Shaders> {
        self.shaders.as_deref().map_or_else(|| Ok(Shaders::embedded()), Shaders::from_folder)
    }

    fn renderer(&self) -> Result<Renderer> {
        let device = Device::headless(self.adapter.as_deref())?;
        Ok(Renderer::new(device, self.shaders()?))
    }
}

impl Picture {
    /// Loads the scene and opens the device, then hands both to `work`.
    fn with<T>(&self, work: impl FnOnce(&mut Renderer, &Shot<'_>) -> Result<T>) -> Result<T> {
        let (loaded, renderer) = std::thread::scope(|scope| {
            let opening = scope.spawn(|| self.graphics.renderer());
            (self.input.load(), opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        self.on(loaded?, &mut renderer?, work)
    }

    fn on<T>(
        &self,
        (opened, library): (Opened, Library),
        renderer: &mut Renderer,
        work: impl FnOnce(&mut Renderer, &Shot<'_>) -> Result<T>,
    ) -> Result<T> {
        self.without.iter().for_each(|it| renderer.gpu.device.workarounds.set(*it, false));
        let guard = renderer.gpu.device.guard();
        let plain = Shot::new(&opened.scene, &library, opened.scene.time.unwrap_or(0.0), self.size);
        let result = guard.run(|| work(renderer, &Shot { scale: self.scale, home: opened.home(), ..plain }));
        renderer.take_warnings().iter().for_each(|warning| warn(warning));
        result
    }
}

fn run(arguments: Arguments, started: Instant) -> Result<()> {
    let Some(command) = arguments.command else {
        let (opened, mut library) = arguments.input.open(true)?;
        library.load_present(&opened.scene, &|_| {}).with_context(|| arguments.input.name())?;
        let (Graphics { adapter, shaders }, input) = (arguments.graphics, arguments.input.input);
        let editor = Editor::new(&input, opened, library, Recovery::in_state_folder());
        let outcome = app::run(app::Launch { editor, adapter, shader_folder: shaders, has_panel: true });
        // A pack that is being saved as the window closes must end whole.
        std::mem::forget(files::stop_writing());
        return outcome;
    };
    if !matches!(command, Command::Record { .. }) {
        exit_when_interrupted()?;
    }
    match command {
        Command::Render { picture, more, output } if batch::is_asked_for(&picture, &more, &output) => {
            batch::render(&picture, &more, &output)
        }
        Command::Render { picture, output, .. } => {
            picture.with(|renderer, shot| picture.input.save(renderer, shot, &output))
        }
        Command::Record { picture, output, frames, fps, range, turntable, sweep, frozen } => record(
            &picture,
            &output,
            &Sequence { frames, fps, range: range.unwrap_or(0..frames), turntable, sweeps: sweep, frozen },
        ),
        Command::Measure { picture, json } => {
            let widths = picture
                .with(|renderer, shot| renderer.block_on(capture::measure::outline_widths(renderer, shot)))?
                .context("no outlined object has an edge in the picture")?;
            let [min, mean, max] = [widths.min, widths.mean, widths.max].map(|width| rounded(width.into()));
            let report = json!({ "outline_px": { "min": min, "mean": mean, "max": max } });
            print(&if json {
                report.to_string()
            } else {
                format!("outline width in pixels: least {min}, mean {mean}, greatest {max}")
            })
        }
        Command::Bench { picture, json, frames, draft, gpu_sort } => picture.with(|renderer, shot| {
            if gpu_sort {
                renderer.gpu.device.workarounds.set(Workaround::CpuSort, false);
                renderer.gpu.device.workarounds.set(Workaround::CpuSkinning, false);
            }
            let report = capture::bench::run(
                renderer,
                shot,
                if draft { Purpose::Draft } else { Purpose::Picture },
                frames,
                started,
            )?;
            print_bench(report, &Device::describe(&renderer.gpu.device.info), json)
        }),
        Command::Atlas { picture, output } => {
            let paths =
                picture.with(|renderer, shot| renderer.block_on(capture::save_atlases(renderer, shot, &output)))?;
            paths.iter().try_for_each(|path| print(&path.display().to_string()))
        }
        Command::FaceMap { picture, output } => {
            let paths =
                picture.with(|renderer, shot| renderer.block_on(capture::save_face_maps(renderer, shot, &output)))?;
            paths.iter().try_for_each(|path| print(&path.display().to_string()))
        }
        Command::Sheet(arguments) => sheet::run(arguments),
        Command::Pack { input, engine, output, size, only, creases, graphics } => {
            packing::pack(&input, &packing::Order { engine, output, size, creases, graphics }, only)
        }
        Command::Addon { looks, engine, output, size, creases, shaders } => {
            let graphics = Graphics { adapter: None, shaders };
            packing::addon(&looks, &packing::Order { engine, output, size, creases, graphics })
        }
        Command::Export { technique, lang, output, shaders } => {
            let graphics = Graphics { adapter: None, shaders };
            let shaders = graphics.shaders()?;
            let text = export::export(&shaders, technique, lang)?;
            let Some(path) = output else { return print(&text) };
            files::check_output(&path, &graphics.shaders.map_or_else(Vec::new, |folder| shaders.paths_in(&folder)))?;
            files::write_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))
        }
        Command::Info { file, json } => {
            let report = info::report(&file)?;
            info::warnings(&report).for_each(warn);
            print(&if json { report.to_string() } else { info::as_text(&report) })
        }
        Command::Presets { pitfalls } => list(&if pitfalls { presets::pitfalls() } else { presets::presets() }),
        Command::Looks => list(&built_in_looks()),
        Command::Adapters => pollster::block_on(gpu::adapters(&gpu::instance(None, true)))?
            .iter()
            .enumerate()
            .try_for_each(|(number, adapter)| {
                let info = adapter.get_info();
                print(&format!("{number}  {}  {:?}  {}", Device::describe(&info), info.device_type, info.driver_info))
            }),
        Command::Keys => print(&reference::markdown()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shadelab", &mut script);
            print(&String::from_utf8(script)?)
        }
    }
}

fn list(all: &[presets::Preset]) -> Result<()> {
    let width = all.iter().map(|it| it.name.len()).max().unwrap_or(0);
    all.iter().try_for_each(|it| print(&format!("{:width$}  {}", it.name, it.title)))
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

fn record(picture: &Picture, output: &Path, sequence: &Sequence) -> Result<()> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    process::on_interrupt(|| {
        // The first lets the frame end, and a second does not wait for it.
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            let _no_more_writes = files::stop_writing();
            process::exit_at_once(130);
        }
    })?;
    let bar = indicatif::ProgressBar::new(sequence.range.len() as u64);
    let progress = |done: u32| {
        bar.set_position(done.into());
        !INTERRUPTED.load(Ordering::Relaxed)
    };
    let result = picture.with(|renderer, shot| {
        sequence.record(renderer, shot, output, picture.input.files(shot.scene, shot.library)?, &progress)
    });
    bar.finish_and_clear();
    result.inspect(|()| say(&format!("wrote {}", output.display())))
}

fn print_bench(report: capture::bench::Report, adapter: &str, json: bool) -> Result<()> {
    let report = json!({
        "frame_ms": rounded(report.frame_ms),
        "first_frame_ms": rounded(report.first_frame_ms),
        "passes": report.passes.into_iter().map(|(label, time)| (label.to_owned(), rounded(time).into())).collect::<serde_json::Map<_, _>>(),
        "created": report.created,
        "adapter": adapter,
    });
    print(&if json { report.to_string() } else { info::as_text(&report) })
}
