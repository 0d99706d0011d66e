//! When the living particles started. They start in volleys at even intervals, so each one's age follows from its place
//! in the list, and no frame depends on the one before.

use crate::scene::Emitter;

/// The swirling air of `shaders/lib/particles.wgsl` repeats after this many seconds.
const SWIRL_PERIOD: f64 = 20.0 * std::f64::consts::PI;

#[derive(Clone, Copy)]
pub struct Births {
    pub count: u32,
    /// How many start at once. 0 stands for a steady stream, in which no two particles have the same number.
    pub volley: u32,
    pub interval: f32,
    /// The newest particle's number, from which its random numbers come, and its age.
    pub newest: u32,
    pub newest_age: f32,
    /// The time that a steady stream's air swirls by. A burst's goes by its own age, so that each playing is the same.
    pub clock: f32,
}

/// The number from which a burst's particles count down. It is far from any other burst's, and from a stream's.
fn first_of_burst(index: usize) -> u32 {
    0x8000_0000 + ((index as u32) << 24)
}

impl Births {
    pub fn steady(emitter: &Emitter, time: f64) -> Self {
        let (births, interval) = (time * f64::from(emitter.rate), emitter.rate.max(1e-9).recip());
        Self {
            count: emitter.steady_capacity() as u32,
            volley: 0,
            interval,
            newest: births.floor() as i64 as u32,
            newest_age: (births - births.floor()) as f32 * interval,
            clock: time.rem_euclid(SWIRL_PERIOD) as f32,
        }
    }

    /// `None` while none of the burst is alive.
    pub fn of_burst(emitter: &Emitter, index: usize, time: f64) -> Option<Self> {
        let (burst, repeat) = (&emitter.bursts[index], f64::from(emitter.repeat));
        // Settings are f32 and the clock is f64. The margin starts a burst at the very time that was typed for both.
        let elapsed = time + time.abs() * 2e-7 - f64::from(burst.time);
        let earlier_playings = if repeat > 0.0 { (elapsed / repeat).floor() } else { 0.0 };
        let newest_age = (time - f64::from(burst.time) - earlier_playings * repeat).max(0.0) as f32;
        let started = (earlier_playings + 1.0) * f64::from(burst.count);
        (elapsed >= 0.0 && newest_age < emitter.lifetime && burst.count > 0).then(|| Self {
            count: emitter.burst_capacity(burst).min(started as u64) as u32,
            volley: burst.count,
            interval: emitter.repeat,
            newest: first_of_burst(index),
            newest_age,
            clock: 0.0,
        })
    }
}
