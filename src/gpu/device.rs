//! Chooses an adapter, opens its device, and turns the device's faults into errors.

use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{self, Poll, Waker};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::handover;
use super::workarounds::{Workaround, Workarounds};
use crate::{panics, platform};

const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's Vulkan driver, or the software one: \
    `apt-get install mesa-vulkan-drivers libvulkan1` on Debian and Ubuntu";

const LOST: &str = "the graphics device was lost: its driver stopped, or the GPU was reset";

pub struct Device {
    pub wgpu: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
    pub limits: wgpu::Limits,
    pub workarounds: Workarounds,
    fault: Arc<Mutex<Option<String>>>,
    lost: Arc<OnceLock<wgpu::DeviceLostReason>>,
}

fn instance_of(backends: wgpu::Backends, display: Option<winit::event_loop::OwnedDisplayHandle>) -> wgpu::Instance {
    let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
    let display = display.map(|it| Box::new(it) as Box<dyn wgpu::wgt::WgpuHasDisplayHandle>);
    // The driver's own validation is for debugging, and WGPU_VALIDATION=1 still turns it on.
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { backends, display, flags: wgpu::InstanceFlags::empty(), ..defaults }.with_env(),
    )
}

/// Starting GL costs time and memory, so it is left out unless `with_gl` asks or nothing else has a real GPU.
pub fn instance(display: Option<winit::event_loop::OwnedDisplayHandle>, with_gl: bool) -> wgpu::Instance {
    let start = |backends: wgpu::Backends| instance_of(backends, display.clone());
    if !platform::CAN_WAIT {
        return start(wgpu::Backends::BROWSER_WEBGPU);
    }
    let best = |instance: &wgpu::Instance| Some(pollster::block_on(adapters(instance)).ok()?[0].get_info().device_type);
    let is_real = |kind: Option<wgpu::DeviceType>| kind.is_some_and(|kind| kind != wgpu::DeviceType::Cpu);
    let suffices = |primary: &wgpu::Instance| {
        let own = best(primary);
        is_real(own) || (own.is_some() && !is_real(best(&start(wgpu::Backends::GL))))
    };
    let primary = (!with_gl).then(|| start(wgpu::Backends::PRIMARY)).filter(suffices);
    primary.unwrap_or_else(|| start(wgpu::Backends::all()))
}

/// Best first: hardware before software, and GL last among equals.
pub async fn adapters(instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu};
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    let verdict = |it: &wgpu::Adapter| check_abilities(&it.get_info().name, it.get_downlevel_capabilities().flags);
    let refusal = adapters.iter().find_map(|it| verdict(it).err());
    adapters.retain(|it| verdict(it).is_ok());
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (info.device_type == Cpu, info.backend == wgpu::Backend::Gl, info.device_type != DiscreteGpu)
    });
    if adapters.is_empty() { Err(refusal.unwrap_or_else(|| anyhow!(NO_ADAPTER))) } else { Ok(adapters) }
}

fn check_abilities(name: &str, abilities: wgpu::DownlevelFlags) -> Result<()> {
    for (needed, feature) in [
        (wgpu::DownlevelFlags::COMPUTE_SHADERS, "compute shaders"),
        (wgpu::DownlevelFlags::VERTEX_STORAGE, "storage buffers in vertex shaders"),
    ] {
        ensure!(abilities.contains(needed), "{name} has no {feature}, which shadelab needs. Try a newer driver");
    }
    Ok(())
}

impl Device {
    /// `choice` is a number from the list of adapters, or part of a name.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        choice: Option<&str>,
    ) -> Result<Self> {
        let is_chosen = |index: usize, adapter: &wgpu::Adapter| match choice.map(|it| (it, it.parse::<usize>())) {
            None => true,
            Some((_, Ok(number))) => number == index,
            Some((part, _)) => Self::describe(&adapter.get_info()).to_lowercase().contains(&part.to_lowercase()),
        };
        let mut usable = adapters(instance).await?.into_iter().enumerate();
        let found = usable.find(|(index, it)| {
            is_chosen(*index, it) && surface.is_none_or(|surface| it.is_surface_supported(surface))
        });
        let (_, adapter) = found.with_context(|| match choice {
            Some(choice) => format!("no usable adapter matches `{choice}`; `shadelab adapters` lists them"),
            None => "no adapter can draw to this window; `shadelab render` needs none".into(),
        })?;
        Self::on(adapter).await
    }

    /// For a command, which has no window.
    pub fn headless(choice: Option<&str>) -> Result<Self> {
        pollster::block_on(Self::open(&instance(None, choice.is_some()), None, choice))
    }

    /// A second device like one that `adapter` has given. A browser's adapter gives only one.
    pub async fn another(adapter: wgpu::Adapter) -> Result<Self> {
        let info = adapter.get_info();
        match info.backend {
            wgpu::Backend::BrowserWebGpu => Self::open(&instance(None, false), None, None).await,
            // Lavapipe's devices share their instance's threads, where one picture would hold up all the others.
            wgpu::Backend::Vulkan if info.device_type == wgpu::DeviceType::Cpu => {
                let own = adapters(&instance_of(wgpu::Backends::VULKAN, None)).await?;
                Self::on(own.into_iter().find(|it| it.get_info() == info).unwrap_or(adapter)).await
            }
            _ => Self::on(adapter).await,
        }
    }

    /// The same device, for other threads. From now on this one hears only of the faults that its own thread causes.
    pub fn shared(&self) -> Self {
        let Self { wgpu, queue, adapter, info, limits, workarounds, lost, .. } = self;
        let (thread, fault) = (std::thread::current().id(), Arc::<Mutex<Option<String>>>::default());
        let slots = [fault.clone(), self.fault.clone()];
        wgpu.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let slot = &slots[usize::from(std::thread::current().id() == thread)];
            slot.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        Self {
            wgpu: wgpu.clone(),
            queue: queue.clone(),
            adapter: adapter.clone(),
            info: info.clone(),
            limits: limits.clone(),
            workarounds: *workarounds,
            fault,
            lost: lost.clone(),
        }
    }

    pub async fn on(adapter: wgpu::Adapter) -> Result<Self> {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let workarounds = Workarounds::needed_by(&info);
        let wanted =
            if workarounds.has(Workaround::Handover) { handover::FEATURES } else { wgpu::Features::TIMESTAMP_QUERY };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.with_context(|| format!("cannot use {}", info.name))?;
        let it = Self {
            wgpu: device,
            queue,
            adapter,
            info,
            limits,
            workarounds,
            fault: Arc::default(),
            lost: Arc::default(),
        };
        let (fault, lost) = (it.fault.clone(), it.lost.clone());
        it.wgpu.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            fault.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        it.wgpu.set_device_lost_callback(move |reason, _| _ = lost.set(reason));
        Ok(it)
    }

    pub fn describe(info: &wgpu::AdapterInfo) -> String {
        // A browser keeps the name to itself.
        if info.name.is_empty() { "WebGPU".into() } else { format!("{} ({:?})", info.name, info.backend) }
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// Whether it was lost on purpose.
    pub fn was_destroyed(&self) -> bool {
        self.lost.get() == Some(&wgpu::DeviceLostReason::Destroyed)
    }

    /// Fails with the first fault since the last check.
    pub fn check(&self) -> Result<()> {
        match self.fault.lock().unwrap_or_else(PoisonError::into_inner).take() {
            _ if self.is_lost() => bail!(LOST),
            Some(fault) => bail!("the graphics device reported: {}", fault.trim()),
            None => Ok(()),
        }
    }

    /// Ends when wgpu calls the function that `ask` gives it. On a desktop it does so only while the device is polled.
    pub async fn until(&self, ask: impl FnOnce(Box<dyn FnOnce() + Send>)) -> Result<()> {
        // Whoever is waiting, until the answer comes.
        let waiting = Arc::new(Mutex::new(Some(Waker::noop().clone())));
        let answered = waiting.clone();
        ask(Box::new(move || {
            let waker = answered.lock().unwrap_or_else(PoisonError::into_inner).take();
            waker.into_iter().for_each(Waker::wake);
        }));
        std::future::poll_fn(|context| {
            match (self.check(), &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner)) {
                (Ok(()), Some(waker)) => {
                    waker.clone_from(context.waker());
                    Poll::Pending
                }
                (outcome, _) => Poll::Ready(outcome),
            }
        })
        .await
    }

    /// Ends when the GPU has finished all that was submitted.
    pub async fn idle(&self) -> Result<()> {
        self.until(|done| self.queue.on_submitted_work_done(done)).await
    }

    /// Hears what the GPU has finished, and whether it is lost.
    pub fn poll(&self) {
        if let Err(report) = panics::caught(|| self.wgpu.poll(wgpu::PollType::Poll)) {
            self.fault.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(report);
        }
    }

    /// Takes `work` as far as it goes without waiting for the GPU.
    pub fn advance<T>(&self, work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
        self.poll();
        work.poll(&mut task::Context::from_waker(Waker::noop()))
    }

    /// For commands and threads, which have nothing else to do meanwhile.
    pub fn block_on<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut work = pin!(work);
        loop {
            if let Poll::Ready(outcome) = self.advance(work.as_mut()) {
                return outcome;
            }
            self.guard().run(|| Ok(self.wgpu.poll(wgpu::PollType::wait_indefinitely())?))?;
        }
    }

    /// For work on a device of its own, which nothing else polls.
    pub async fn finish<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        if platform::CAN_WAIT { self.guard().run(|| self.block_on(work)) } else { work.await }
    }

    pub fn guard(&self) -> Guard {
        Guard { lost: self.lost.clone() }
    }
}

/// wgpu and egui panic in several places once a device is lost. Whatever fails then, a guard names the loss.
pub struct Guard {
    lost: Arc<OnceLock<wgpu::DeviceLostReason>>,
}

impl Guard {
    pub fn run<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = panics::caught(work).unwrap_or_else(|report| Err(anyhow!(report)));
        outcome.map_err(|error| if self.lost.get().is_some() { anyhow!(LOST) } else { error })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // A queue waits for its work as it is dropped, and panics if the driver fails. So such a queue is never dropped.
        if panics::caught(|| self.wgpu.poll(wgpu::PollType::wait_indefinitely())).is_err() {
            std::mem::forget(self.queue.clone());
        }
        platform::let_go_of(&self.wgpu);
    }
}

#[cfg(test)]
mod tests {
    use wgpu::DownlevelFlags;

    #[test]
    fn an_adapter_that_cannot_draw_is_told_what_it_lacks() {
        let verdict = |flags| super::check_abilities("Mali", flags).map_err(|it| it.to_string());
        assert_eq!(verdict(DownlevelFlags::all()), Ok(()));
        let refusal = verdict(DownlevelFlags::all() - DownlevelFlags::VERTEX_STORAGE).unwrap_err();
        assert!(refusal.starts_with("Mali has no storage buffers in vertex shaders"), "{refusal}");
    }
}
