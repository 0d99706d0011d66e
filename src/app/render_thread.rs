//! A thread with a renderer of its own. Pipelines are compiled, mipmaps made and meshes uploaded there, while the window
//! goes on showing the last picture.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::task::Poll;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::gpu::Device;
use crate::render::Renderer;
use crate::shader::Shaders;

/// How often to ask whether the GPU has finished.
pub const POLL_INTERVAL: Duration = Duration::from_millis(1);

type Order<T> = Box<dyn FnOnce(Rc<Renderer>) -> Pin<Box<dyn Future<Output = Result<T>>>> + Send>;

pub struct RenderThread<T> {
    /// Both are there until it is dropped.
    running: Option<(mpsc::Sender<Order<T>>, JoinHandle<()>)>,
    outcomes: mpsc::Receiver<Result<T>>,
    unanswered: usize,
    is_lost: Arc<AtomicBool>,
    /// Its pictures must then be copied to the window's device.
    pub has_own_device: bool,
}

/// It polls, since waiting on a device would keep the window from submitting to it.
fn run<T>(renderer: &Rc<Renderer>, order: Order<T>) -> Result<T> {
    let device = &renderer.gpu.device;
    device.guard().run(|| {
        let mut running = order(renderer.clone());
        loop {
            match device.advance(running.as_mut()) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending => std::thread::sleep(POLL_INTERVAL),
            }
        }
    })
}

impl<T: Send + 'static> RenderThread<T> {
    pub fn start(window: &Device, shaders: Shaders, has_own_device: bool) -> Self {
        let ((orders, ordered), (answer, outcomes)) = (mpsc::channel::<Order<T>>(), mpsc::channel());
        let (shared, adapter) = ((!has_own_device).then(|| window.shared()), window.adapter.clone());
        let is_lost = Arc::new(AtomicBool::new(false));
        let has_lost = is_lost.clone();
        let thread = std::thread::spawn(move || {
            let device = shared.map_or_else(|| pollster::block_on(Device::another(adapter)), Ok);
            let renderer = device.map(|device| Rc::new(Renderer::new(device, shaders)));
            for order in ordered {
                let outcome = renderer.as_ref().map_err(|error| anyhow!("{error:#}")).and_then(|it| run(it, order));
                // A loss is reported only when the device is polled.
                renderer.iter().for_each(|it| it.gpu.device.poll());
                has_lost.store(!renderer.as_ref().is_ok_and(|it| !it.gpu.device.is_lost()), Ordering::Relaxed);
                if answer.send(outcome).is_err() {
                    break;
                }
            }
        });
        Self { running: Some((orders, thread)), outcomes, unanswered: 0, is_lost, has_own_device }
    }

    pub fn push(&mut self, order: Order<T>) {
        self.unanswered += usize::from(self.running.as_ref().is_some_and(|(orders, _)| orders.send(order).is_ok()));
    }

    pub fn take(&mut self) -> Option<Result<T>> {
        self.outcomes.try_recv().ok().inspect(|_| self.unanswered -= 1)
    }

    pub fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }
}

impl<T> Drop for RenderThread<T> {
    /// A driver may crash if the process ends while another thread is in it.
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.running.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::tests::{loaded, renderer, shot, still};
    use crate::scene::Scene;

    /// As on a hardware GPU, where the window shows the thread's own texture.
    #[test]
    fn a_picture_drawn_on_a_shared_device_can_be_read_by_the_window() {
        let (window, scene) = (renderer(), Scene::parse("[[object]]\nmesh = 'torus'\noutline = true").unwrap());
        let library = loaded(&scene);
        let (expected, owned) = (still(&window, &shot(&scene, &library)), shot(&scene, &library).owned());
        let mut thread = RenderThread::start(&window.gpu.device, window.gpu.shaders(), false);
        thread.push(Box::new(|own| Box::pin(async move { Ok(own.draw(&owned.shot().frame(), 0).await?.picture) })));
        assert!(!thread.is_idle());
        let picture = std::iter::repeat_with(|| thread.take()).flatten().next().unwrap().unwrap();
        assert!(thread.is_idle() && window.block_on(window.gpu.read_image(picture.texture())).unwrap() == expected);

        thread.push(Box::new(|own| {
            let usage = wgpu::BufferUsages::empty();
            let _refused = own.gpu.device.wgpu.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 4,
                usage,
                mapped_at_creation: false,
            });
            Box::pin(async move { Ok(picture) })
        }));
        std::iter::repeat_with(|| thread.take()).flatten().next().unwrap().unwrap();
        assert!(window.gpu.device.check().is_ok(), "the thread's fault would close the window");
    }
}
