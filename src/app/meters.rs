//! Decides when the outline is measured and plotted again, while those tools are open.

use std::time::Duration;

use crate::capture::Shot;
use crate::capture::measure::Probe;
use crate::gpu::Device;
use crate::platform::Instant;

const MEASURE_INTERVAL: Duration = Duration::from_millis(700);

pub struct Meters {
    measured_at: Instant,
    /// The picture has changed since the outline was measured.
    pub is_stale: bool,
    /// What the plot shows, or is being measured for.
    plotted: Option<Probe>,
    pub is_plotting: bool,
}

impl Meters {
    pub fn new() -> Self {
        Self { measured_at: Instant::now(), is_stale: true, plotted: None, is_plotting: false }
    }

    /// What to plot now, if anything.
    pub fn start_plot(&mut self, shot: &Shot<'_>) -> Option<Probe> {
        let probe = Probe::new(shot.scene, shot.size.y.round().max(1.0) as u32);
        if self.is_plotting || self.plotted.as_ref() == Some(&probe) {
            return None;
        }
        self.is_plotting = true;
        Some(self.plotted.insert(probe).clone())
    }

    /// When a measurement is due, if one is owed.
    pub fn due(&self, device: &Device) -> Option<Instant> {
        let interval = if device.is_software() { MEASURE_INTERVAL } else { MEASURE_INTERVAL / 4 };
        self.is_stale.then(|| self.measured_at + interval)
    }

    pub fn note_measured(&mut self) {
        (self.measured_at, self.is_stale) = (Instant::now(), false);
    }
}
