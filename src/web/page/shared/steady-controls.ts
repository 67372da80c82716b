/** Longer than a slow double click, and than a hand needs to stop once it is on its way. */
const HOLD_MS = 800;
/** Neighbours that shift by less have not changed places. */
const GRAZE_PX = 4;
const CONTROLS = 'button, a[href], summary, [type=radio], [type=checkbox], label:has([type=radio], [type=checkbox])';

interface Place {
  readonly control: HTMLElement;
  /** One element with new words is another control. */
  readonly meaning: string;
  readonly box: DOMRect;
}

/**
 * A control that comes to lie where another just was takes no press for a moment, whoever or whatever moved it. It is
 * marked `data-held`, which the style sheet puts out of a pointer's reach. Lists need keys, so that a row keeps its elements.
 */
export function steadyControls(): void {
  let places = new Map<HTMLElement, Place>();
  const vacated = new Set<Place>();
  /** A press that has begun on a control was meant for it, wherever it then moves. */
  let pressed: Element | null = null;

  const leave = (left: readonly Place[]): void => {
    if (left.length === 0) return;
    for (const place of left) vacated.add(place);
    setTimeout(() => {
      for (const place of left) vacated.delete(place);
      hold();
    }, HOLD_MS);
  };

  const hold = (): void => {
    const left = [...vacated];
    for (const place of places.values()) {
      const { control } = place;
      const taken = left.filter(
        (old) => isTakenBy(old, place) && (old.control === control || !control.contains(pressed)),
      );
      if (taken.length === 0) delete control.dataset.held;
      else control.dataset.held = taken.some((old) => old.control === control) ? 'renamed' : 'moved';
    }
  };

  const survey = (isByScrolling: boolean): void => {
    const before = places;
    places = placesInView();
    for (const control of before.keys()) if (!places.has(control)) delete control.dataset.held;
    if (!isByScrolling) leave([...before.values()].filter((old) => !isStill(old, places.get(old.control))));
    hold();
  };

  const attributeFilter = ['class', 'style', 'open', 'hidden', 'href', 'aria-label'];
  new MutationObserver(() => survey(false)).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter,
  });
  for (const type of ['scroll', 'resize']) addEventListener(type, () => survey(true), { capture: true, passive: true });
  // A press that falls through a held control must not move the focus or select text either.
  addEventListener(
    'mousedown',
    (event) => {
      pressed = event.target as Element;
      const isUnder = ({ left, right, top, bottom }: DOMRect): boolean =>
        event.x >= left && event.x <= right && event.y >= top && event.y <= bottom;
      if ([...places.values()].some(({ control, box }) => control.dataset.held && isUnder(box))) event.preventDefault();
    },
    { capture: true },
  );
  for (const type of ['mouseup', 'dragstart', 'contextmenu']) {
    addEventListener(type, () => {
      pressed = null;
    });
  }
  addEventListener(
    'click',
    (event) => {
      const control = (event.target as Element).closest<HTMLElement>(CONTROLS);
      const place = control && places.get(control);
      // The keyboard follows a control that moves, but not one that changes its meaning.
      if (control?.dataset.held === 'renamed') {
        event.preventDefault();
        event.stopPropagation();
        // What was pressed may scroll the page, which a survey takes for the user's own doing.
      } else if (place && control.matches('button, a')) leave([{ ...place }]);
    },
    { capture: true },
  );
}

function placesInView(): Map<HTMLElement, Place> {
  const places = new Map<HTMLElement, Place>();
  for (const control of (document.querySelector('dialog:modal') ?? document).querySelectorAll<HTMLElement>(CONTROLS)) {
    const box = control.getBoundingClientRect();
    if (box.width === 0 || box.bottom < 0 || box.top > innerHeight) continue;
    const meaning = control.getAttribute('href') ?? control.ariaLabel ?? control.textContent ?? '';
    places.set(control, { control, meaning, box });
  }
  return places;
}

const isStill = (old: Place, now: Place | undefined): boolean =>
  now?.meaning === old.meaning &&
  (['x', 'y', 'width', 'height'] as const).every((key) => now.box[key] === old.box[key]);

function isTakenBy(old: Place, { control, meaning, box }: Place): boolean {
  const overlaps =
    Math.min(box.right, old.box.right) - Math.max(box.left, old.box.left) > GRAZE_PX &&
    Math.min(box.bottom, old.box.bottom) - Math.max(box.top, old.box.top) > GRAZE_PX;
  if (!overlaps) return false;
  if (control === old.control || (control.matches('a') && old.control.matches('a'))) return meaning !== old.meaning;
  return !control.contains(old.control) && !old.control.contains(control);
}
