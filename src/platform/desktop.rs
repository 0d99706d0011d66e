//! Linux, Windows and macOS.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::RgbaImage;
use rayon::prelude::*;
use winit::application::ApplicationHandler;
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowAttributes};

use super::{Instant, Page, Signal, Wanted, process};

/// Whether a thread may stand still until the GPU answers.
pub const CAN_WAIT: bool = true;
/// Whether there are folders to choose, write in and watch.
pub const HAS_DISK: bool = true;
pub const MAX_RECORDED_PIXELS: Option<u64> = None;

pub fn page() -> Option<&'static dyn Page> {
    None
}

/// Has a page's worker fill an order for assets, with all that was dropped along with the named files.
pub async fn ask_worker(_order: Vec<u8>, _named: Vec<PathBuf>) -> Result<Vec<u8>> {
    anyhow::bail!("only a page has workers")
}

/// Ends any worker that was given files.
pub fn stop_reading_files() {}

/// A worker's reply to its page.
pub fn answer_order(_answer: Result<Vec<u8>>) {}

/// Brings a phone's keyboard up, or puts it away.
pub fn show_keyboard(_is_wanted: bool) {}

pub fn shows_keyboard() -> bool {
    false
}

/// Takes a page's loading screen away.
pub fn show_picture() {}

/// The folder in which a page keeps the files of one drop, if the path lies in one.
pub fn drop_folder_of(_path: &Path) -> Option<&Path> {
    None
}

/// Gives two folders each other's names, in one step.
pub fn exchange(first: &Path, second: &Path) -> Result<()> {
    cfg_select! {
        any(target_os = "linux", target_os = "macos") => {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
        }
        _ => anyhow::bail!("this system cannot exchange {} and {}", first.display(), second.display()),
    }
}

/// Random bytes that stay the same for this user. Where they cannot be kept, they last for one run.
pub fn secret() -> [u8; 16] {
    let (path, mut fresh) = (state_folder().with_extension("key"), [0; 16]);
    let kept = || std::fs::read(&path).ok().and_then(|bytes| bytes.try_into().ok());
    kept().unwrap_or_else(|| {
        getrandom::fill(&mut fresh).expect("every desktop has random numbers");
        let keep = || -> Result<File> {
            let folder = path.parent().context("there is no state folder")?;
            std::fs::create_dir_all(folder)?;
            let draft = tempfile::NamedTempFile::new_in(folder)?;
            std::fs::write(&draft, fresh)?;
            Ok(draft.persist_noclobber(&path)?)
        };
        // Another run may have been quicker.
        keep().map_or_else(|_| kept().unwrap_or(fresh), |_| fresh)
    })
}

/// Puts a message in a page's picture's place. Here it goes to the terminal, as the program ends.
pub fn show_failure(_message: &str) {}

/// egui has put it on the clipboard already.
pub fn copy_text(_text: &str) {}

/// Removes a file of the program's own, if it can.
pub fn forget(path: &Path) {
    let _ = std::fs::remove_file(path);
}

/// How the user is told where a file went.
pub fn saved(path: &Path) -> String {
    format!("Saved {}", path.display())
}

/// Where the user will find a folder that was written.
pub fn place_of_folder(path: &Path) -> Result<String> {
    Ok(std::path::absolute(path)?.display().to_string())
}

/// Dropping it is enough.
pub fn let_go_of(_device: &wgpu::Device) {}

/// A file of `assets/premade`.
pub fn premade(name: &str) -> Option<&'static [u8]> {
    static FILES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/premade");
    FILES.get_file(name).map(include_dir::File::contents)
}

/// For work on the GPU's objects, which a browser ties to one thread.
pub fn in_parallel<T: Send>(items: Vec<T>, work: impl Fn(T) + Sync + Send) {
    items.into_par_iter().for_each(work);
}

pub struct Job(std::thread::JoinHandle<()>);

impl Job {
    pub fn wait(self) {
        let _ = self.0.join();
    }
}

/// Runs slow work while the window goes on.
pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> Job {
    Job(std::thread::spawn(|| pollster::block_on(work())))
}

/// Runs work that belongs to the window's own thread.
pub fn run_here(work: impl Future<Output = ()> + 'static) {
    pollster::block_on(work);
}

pub fn listen(hear: impl Fn(Signal) + Send + 'static) -> Result<()> {
    process::on_interrupt(move || hear(Signal::Interrupted))
}

/// `answer` is given no paths if the dialog was cancelled, and `None` if none opened.
pub fn ask(wanted: Wanted, answer: impl FnOnce(Option<Vec<PathBuf>>) + Send + 'static) {
    std::thread::spawn(move || {
        let (asked, dialog) = (Instant::now(), rfd::FileDialog::new());
        let paths = match wanted {
            Wanted::Files(extensions) => {
                dialog.add_filter("Scenes, models and images", &extensions).pick_files().unwrap_or_default()
            }
            Wanted::File(title) => Vec::from_iter(dialog.set_title(title).pick_file()),
            Wanted::Folder => Vec::from_iter(dialog.pick_folder()),
            Wanted::NameToSave => Vec::from_iter(dialog.set_file_name("scene.toml").save_file()),
        };
        // No one can have seen a dialog that closed so soon.
        answer(Some(paths).filter(|paths| !paths.is_empty() || asked.elapsed().as_millis() >= 300));
    });
}

/// On X11 a picture stays on the clipboard only while its owner lives.
pub struct Clipboard(#[allow(dead_code, reason = "it is only held")] arboard::Clipboard);

pub fn copy_picture(image: RgbaImage) -> Result<Clipboard> {
    let (mut clipboard, (width, height)) = (arboard::Clipboard::new()?, image.dimensions());
    clipboard.set_image(arboard::ImageData {
        width: width as usize,
        height: height as usize,
        bytes: image.into_raw().into(),
    })?;
    Ok(Clipboard(clipboard))
}

/// Room for a recording while it is made, which may be more than memory holds.
pub fn spool() -> Result<impl std::io::Read + std::io::Write + std::io::Seek> {
    Ok(tempfile::tempfile()?)
}

pub fn state_folder() -> PathBuf {
    dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("shadelab")
}

/// Tells other runs that a file of unsaved changes is still in use.
pub struct Lock(#[expect(dead_code, reason = "it is only held")] File);

impl Lock {
    pub fn take(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = File::create(path)?;
        file.try_lock()?;
        Ok(Self(file))
    }

    pub fn is_free(path: &Path) -> bool {
        File::open(path).map_or(true, |lock| lock.try_lock().is_ok())
    }
}

pub fn window_attributes() -> WindowAttributes {
    Window::default_attributes().with_title("shadelab").with_inner_size(winit::dpi::LogicalSize::new(1280, 720))
}

pub fn event_loop<T>() -> Result<EventLoop<T>> {
    let mut builder = EventLoop::with_user_event();
    // winit gets no dropped files from Wayland, so XWayland is used where there is one.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    builder.build().ok().context(
        "cannot open a window: there is no display, or its libraries are missing. \
         `shadelab render -o picture.png` needs neither",
    )
}

/// Gives the application back once it has ended.
pub fn run_app<T, App: ApplicationHandler<T> + 'static>(event_loop: EventLoop<T>, mut app: App) -> Result<Option<App>> {
    event_loop.run_app(&mut app)?;
    Ok(Some(app))
}
