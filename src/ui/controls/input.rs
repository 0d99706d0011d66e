//! Mends the events that the window is sent, before the panel sees them.

use std::collections::VecDeque;

use egui::{Context, Event, Key, Modifiers, RawInput};

/// An arrow key that is held repeats well within this many seconds.
const REPEAT_GAP: f64 = 0.3;
const ARROWS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

#[derive(Default)]
struct Input {
    /// Each key that is down, by its place on the keyboard and by what it meant when it was pressed.
    down: Vec<(Option<Key>, Key)>,
    is_command_held: bool,
    /// What arrived after a click or a command, and so belongs to a later frame.
    waiting: VecDeque<Event>,
    /// The last frame's.
    time: Option<f64>,
    /// When an arrow key last repeated.
    repeated_at: Option<f64>,
}

pub fn install(context: &Context) {
    context.add_plugin(Input::default());
    // Typing then ends a frame before the click that may take its field away, or give it to something else.
    context.options_mut(|it| it.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    // A finger that rests before it drags would otherwise be a right click, and lose what it holds.
    context.options_mut(|it| it.input_options.max_click_duration = f64::INFINITY);
}

/// What a phone's keyboard has sent, as the keys that it stands for.
pub fn typed_events(text: &str) -> impl Iterator<Item = Event> {
    text.chars().flat_map(|letter| {
        let key = match letter {
            '\u{8}' => Key::Backspace,
            '\n' => Key::Enter,
            _ => return vec![Event::Text(letter.into())],
        };
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        vec![event(true), event(false)]
    })
}

fn release((physical_key, key): (Option<Key>, Key), modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key, pressed: false, repeat: false, modifiers }
}

impl Input {
    /// Makes sure that every key comes up again. Shift may change what a key means while it is down, and a Mac does not
    /// report keys that come up while Cmd is held.
    fn take(&mut self, event: Event) {
        self.waiting.push_back(event.clone());
        match event {
            Event::Key { key, physical_key, pressed: true, modifiers, .. } if modifiers.command => {
                self.waiting.push_back(release((physical_key, key), modifiers));
            }
            Event::Key { key, physical_key, pressed: true, .. } if !self.down.contains(&(physical_key, key)) => {
                self.down.push((physical_key, key));
            }
            Event::Key { physical_key, pressed: false, modifiers, .. } => {
                let own = self.down.extract_if(.., |it| it.0 == physical_key);
                self.waiting.extend(own.map(|it| release(it, modifiers)));
            }
            Event::ModifiersChanged(modifiers) => {
                let was_held = std::mem::replace(&mut self.is_command_held, modifiers.command);
                let unsure = self.down.extract_if(.., |_| was_held && !modifiers.command);
                self.waiting.extend(unsure.map(|it| release(it, modifiers)));
            }
            _ => {}
        }
    }

    fn has_repeated_lately(&mut self, context: &Context) -> bool {
        let repeats = |event: &Event| matches!(event, Event::Key { key, repeat: true, .. } if ARROWS.contains(key));
        context.input(|input| {
            self.repeated_at = input.events.iter().any(repeats).then_some(input.time).or(self.repeated_at);
            self.repeated_at.is_some_and(|then| input.time - then < REPEAT_GAP)
        })
    }
}

/// Whether what follows an event must meet the panel as that event leaves it.
fn ends_a_frame(event: &Event) -> bool {
    match event {
        Event::PointerButton { .. } => true,
        Event::Key { key, pressed: true, modifiers, .. } => {
            modifiers.command || matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::Delete | Key::F2)
        }
        _ => false,
    }
}

impl egui::Plugin for Input {
    fn debug_name(&self) -> &'static str {
        "input"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        if !self.waiting.is_empty() {
            // These came at once, and a slow frame must not turn their click into a long press.
            input.time = self.time.map(|last| last + 1e-3).or(input.time);
        }
        self.time = input.time;
        std::mem::take(&mut input.events).into_iter().for_each(|event| self.take(event));
        // What was typed goes in before the click or the command that ends the typing.
        let is_typing = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_) | Event::Ime(_));
        let with_end = |end: usize| end + usize::from(!self.waiting.range(..end).any(is_typing));
        let due = self.waiting.iter().position(ends_a_frame).map_or(self.waiting.len(), with_end);
        input.events.extend(self.waiting.drain(..due));
        // A key that came up in the meantime needs no frame of its own.
        while let Some(event) = self.waiting.pop_front_if(|it| matches!(it, Event::Key { pressed: false, .. })) {
            input.events.push(event);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
        if self.has_repeated_lately(ui.ctx()) {
            ui.ctx().request_repaint_after_secs(REPEAT_GAP as f32);
        }
    }
}

/// Whether a drag, a scroll or a repeating arrow key is still changing something, which is then one step of undo.
/// A key that only seems to be held does not repeat, and so does not count.
pub fn is_mid_gesture(context: &Context) -> bool {
    let is_repeating = context.plugin::<Input>().lock().has_repeated_lately(context);
    is_repeating || context.input(|input| input.pointer.any_down() || input.is_scrolling())
}
