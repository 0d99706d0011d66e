// A phone shows its keyboard only for a field of the page's own, so a hidden one takes the typing and passes it on.
import { canvas } from './host.js';

/** The field always holds this, or a backspace would have nothing to delete and go unheard. */
const FILLER = ' ';
const field = /** @type {HTMLInputElement} */ (globalThis.document?.getElementById('typing'));
let [isWanted, wasTouched] = [false, false];

export function showsKeyboard() {
  return isWanted && wasTouched;
}

function focus() {
  if (!showsKeyboard() || document.activeElement === field) return;
  field.value = FILLER;
  field.focus();
}

/** @param {boolean} wanted */
export function showKeyboard(wanted) {
  const [begins, ends] = [wanted && !isWanted, !wanted && document.activeElement === field];
  isWanted = wanted;
  if (begins) focus();
  if (ends) canvas().focus();
}

/** @param {(text: string) => void} typed */
export function listenForTyping(typed) {
  addEventListener('pointerdown', (event) => { wasTouched = event.pointerType === 'touch'; }, { capture: true });
  // Safari lets a field take the focus only during a touch.
  addEventListener('touchend', focus);
  const passOn = () => {
    if (field.value !== FILLER) typed(field.value.startsWith(FILLER) ? field.value.slice(FILLER.length) : `\b${field.value}`);
    field.value = FILLER;
  };
  field.addEventListener('input', (event) => /** @type {InputEvent} */ (event).isComposing || passOn());
  field.addEventListener('compositionend', passOn);
  field.addEventListener('keydown', (event) => event.key === 'Enter' && !event.isComposing && typed('\n'));
}
