//! A browser. `assets/web/host.js` is the other side. There is one thread, and workers for assets.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use winit::application::ApplicationHandler;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::{Page, Signal, Tree, Wanted};

/// A file crosses as a pair of its path and its bytes.
#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = keptFiles)]
    fn kept_files() -> Array;
    fn keep(path: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = forget)]
    fn forget_name(path: &str);
    fn download(name: &str, bytes: &[u8]);
    fn address() -> String;
    #[wasm_bindgen(js_name = isReloaded)]
    fn is_reloaded() -> bool;
    #[wasm_bindgen(js_name = randomBytes)]
    fn random_bytes(count: usize) -> Vec<u8>;
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str);
    #[wasm_bindgen(js_name = copyPng)]
    fn copy_png(bytes: &[u8]);
    #[wasm_bindgen(js_name = showPicture)]
    pub fn show_picture();
    #[wasm_bindgen(js_name = fail)]
    pub fn show_failure(message: &str);
    fn canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = nextPaint)]
    async fn next_paint();
    #[wasm_bindgen(js_name = pickFiles)]
    async fn pick_files() -> JsValue;
    #[wasm_bindgen(js_name = askForName)]
    fn ask_for_name() -> Option<String>;
    #[wasm_bindgen(js_name = listen)]
    fn listen_for(dropped: JsValue, pasted: JsValue);
}

#[wasm_bindgen(raw_module = "./keyboard.js")]
extern "C" {
    #[wasm_bindgen(js_name = showKeyboard)]
    pub fn show_keyboard(is_wanted: bool);
    #[wasm_bindgen(js_name = showsKeyboard)]
    pub fn shows_keyboard() -> bool;
    #[wasm_bindgen(js_name = listenForTyping)]
    fn listen_for_typing(typed: JsValue);
}

#[wasm_bindgen(raw_module = "./orders.js")]
extern "C" {
    #[wasm_bindgen(js_name = askWorker)]
    async fn send_order(order: Uint8Array, files: Array) -> JsValue;
    #[wasm_bindgen(js_name = stopReadingFiles)]
    pub fn stop_reading_files();
    #[wasm_bindgen(js_name = orderToFill)]
    fn order_to_fill() -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = answerOrder)]
    fn send_answer(answer: JsValue);
}

/// With a number after it, the folder that holds the files of one drop.
const DROP_FOLDER: &str = "/drop ";

type Listener = Box<dyn Fn(Signal)>;

thread_local! {
    static FILES: RefCell<Tree> = RefCell::new(Arc::new(unpacked(kept_files()).collect()));
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
}

fn unpacked(files: Array) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    files.into_iter().map(Array::unchecked_from_js).map(|pair: Array| {
        (pair.get(0).as_string().unwrap_or_default().into(), Uint8Array::unchecked_from_js(pair.get(1)).to_vec())
    })
}

fn signal(signal: Signal) {
    LISTENER.with_borrow(|listener| listener.as_ref().map(|hear| hear(signal)));
}

/// Keeps the files in a new folder, so that none replaces another, and gives their paths.
fn take_in(files: Array) -> Vec<PathBuf> {
    let mut folders = (1..).map(|number| PathBuf::from(format!("{DROP_FOLDER}{number}")));
    let folder = folders.find(|it| !Tab.files().keys().any(|path| path.starts_with(it))).unwrap_or_default();
    let kept = unpacked(files).map(|(path, bytes)| {
        Tab.keep(&folder.join(&path), bytes);
        folder.join(path)
    });
    kept.collect()
}

struct Tab;

impl Page for Tab {
    fn files(&self) -> Tree {
        FILES.with_borrow(Arc::clone)
    }

    fn keep(&self, path: &Path, bytes: Vec<u8>) {
        keep(&path.to_string_lossy(), &bytes);
        FILES.with_borrow_mut(|files| Arc::make_mut(files).insert(path.into(), bytes));
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        download(name, bytes);
    }

    fn download_as_zip(&self, name: &str, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            archive.start_file(format!("{name}/{path}"), zip::write::SimpleFileOptions::DEFAULT)?;
            archive.write_all(bytes)?;
        }
        download(&format!("{name}.zip"), archive.finish()?.get_ref());
        Ok(())
    }

    fn address(&self) -> String {
        address()
    }

    fn is_reloaded(&self) -> bool {
        is_reloaded()
    }

    fn order_to_fill(&self) -> Option<Vec<u8>> {
        order_to_fill()
    }
}

pub async fn ask_worker(order: Vec<u8>, named: Vec<PathBuf>) -> Result<Vec<u8>> {
    let pair = |(path, bytes): (&PathBuf, &Vec<u8>)| {
        Array::of2(&path.to_string_lossy().as_ref().into(), &Uint8Array::from(&bytes[..]))
    };
    let is_near = |path: &Path| named.iter().any(|it| drop_folder_of(it) == drop_folder_of(path));
    let files = Tab.files().iter().filter(|(path, _)| is_near(path)).map(pair).collect();
    let answer = send_order(order[..].into(), files).await;
    match answer.as_string() {
        Some(failure) => Err(anyhow::anyhow!(failure)),
        None => Ok(Uint8Array::unchecked_from_js(answer).to_vec()),
    }
}

pub fn answer_order(answer: Result<Vec<u8>>) {
    send_answer(answer.map_or_else(|error| format!("{error:#}").into(), |bytes| Uint8Array::from(&bytes[..]).into()));
}

pub const CAN_WAIT: bool = false;
pub const HAS_DISK: bool = false;
/// A recording is held in memory until it is downloaded.
pub const MAX_RECORDED_PIXELS: Option<u64> = Some(1_000_000_000);

pub fn page() -> Option<&'static dyn Page> {
    Some(&Tab)
}

pub fn drop_folder_of(path: &Path) -> Option<&Path> {
    path.ancestors().filter(|it| it.to_string_lossy().starts_with(DROP_FOLDER)).last()
}

pub fn exchange(_: &Path, _: &Path) -> Result<()> {
    anyhow::bail!("a page has no folders")
}

/// It lasts as long as the page.
pub fn secret() -> [u8; 16] {
    random_bytes(16).try_into().expect("that many were asked for")
}

pub fn forget(path: &Path) {
    forget_name(&path.to_string_lossy());
    FILES.with_borrow_mut(|files| Arc::make_mut(files).remove(path));
}

pub fn saved(path: &Path) -> String {
    format!("Downloaded {}", path.file_name().unwrap_or_default().display())
}

pub fn place_of_folder(path: &Path) -> Result<String> {
    Ok(format!("{}.zip", path.file_name().unwrap_or_default().display()))
}

/// A browser would hold its memory until the next garbage collection.
pub fn let_go_of(device: &wgpu::Device) {
    device.destroy();
}

/// Art is generated here, which keeps the download small.
pub fn premade(_: &str) -> Option<&'static [u8]> {
    None
}

pub fn in_parallel<T>(items: Vec<T>, work: impl Fn(T)) {
    items.into_iter().for_each(work);
}

pub struct Job;

impl Job {
    /// A page's work ends with the page.
    pub fn wait(self) {}
}

/// The work starts once the page has had the chance to say what it is about to do.
pub fn spawn(work: impl AsyncFnOnce() + 'static) -> Job {
    run_here(async {
        next_paint().await;
        work().await;
    });
    Job
}

pub fn run_here(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

pub fn listen(hear: impl Fn(Signal) + 'static) -> Result<()> {
    LISTENER.set(Some(Box::new(hear)));
    let dropped = Closure::<dyn Fn(Array)>::new(|files| signal(Signal::Dropped(take_in(files))));
    let pasted = Closure::<dyn Fn(String)>::new(|text| signal(Signal::Pasted(text)));
    listen_for(dropped.into_js_value(), pasted.into_js_value());
    listen_for_typing(Closure::<dyn Fn(String)>::new(|text| signal(Signal::Typed(text))).into_js_value());
    Ok(())
}

/// A page sees only the files that it is handed, so several may always be picked: a model, and its textures.
pub fn ask(wanted: Wanted, answer: impl FnOnce(Option<Vec<PathBuf>>) + 'static) {
    run_here(async move {
        answer(Some(match wanted {
            Wanted::NameToSave | Wanted::Folder => Vec::from_iter(ask_for_name().map(PathBuf::from)),
            Wanted::Files(_) | Wanted::File(_) => take_in(pick_files().await.unchecked_into()),
        }));
    });
}

pub struct Clipboard;

pub fn copy_picture(image: RgbaImage) -> Result<Clipboard> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    copy_png(png.get_ref());
    Ok(Clipboard)
}

pub fn spool() -> Result<impl std::io::Read + std::io::Write + std::io::Seek> {
    Ok(Cursor::new(Vec::new()))
}

/// `storage.js` knows this name too.
pub fn state_folder() -> PathBuf {
    "/.unsaved".into()
}

/// Each tab keeps its files apart from any other's, so none needs locking.
pub struct Lock;

impl Lock {
    pub fn take(_: &Path) -> Result<Self> {
        Ok(Self)
    }

    pub fn is_free(_: &Path) -> bool {
        true
    }
}

pub fn window_attributes() -> WindowAttributes {
    Window::default_attributes().with_canvas(Some(canvas()))
}

pub fn event_loop<T>() -> Result<EventLoop<T>> {
    Ok(EventLoop::with_user_event().build()?)
}

/// The application goes on after this returns.
pub fn run_app<T, App: ApplicationHandler<T> + 'static>(event_loop: EventLoop<T>, app: App) -> Result<Option<App>> {
    event_loop.spawn_app(app);
    Ok(None)
}
