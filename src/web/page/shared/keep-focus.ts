/**
 * When the focused control goes, is disabled or is moved, the focus goes back to it or else to the nearest thing around
 * it that is left. It never goes to another control, which a second Enter would press.
 */
export function keepFocus(): void {
  /** What had the focus, and then everything around it. A dialog is taken to lie in what opened it. */
  let trail: HTMLElement[] = [];
  let standIn: HTMLElement | undefined;

  const follow = ({ target }: Event): void => {
    if (target === standIn || target !== document.activeElement || !(target instanceof HTMLElement)) return;
    const dialog = target.closest('dialog');
    const outside = dialog ? trail.filter((element) => !element.closest('dialog')) : [];
    trail = [...outwardFrom(target, dialog?.parentElement ?? document.body), ...outside];
  };

  const restore = (): void => {
    const { activeElement, body } = document;
    const isLost = activeElement === body || activeElement === standIn || activeElement?.matches(':disabled');
    if (!isLost || trail.length === 0) return;
    const heir =
      trail.find((element) => element.getClientRects().length > 0 && !element.matches(':disabled')) ??
      document.querySelector('main');
    if (!heir || heir === activeElement) return;
    standIn = heir === trail[0] ? undefined : heir;
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  };

  for (const type of ['focusin', 'click']) addEventListener(type, follow, { capture: true });
  addEventListener('mousedown', ({ defaultPrevented }) => {
    if (!defaultPrevented) trail = [];
  });
  new MutationObserver(restore).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled', 'open', 'hidden'],
  });
}

const outwardFrom = (element: HTMLElement | null, end: HTMLElement): HTMLElement[] =>
  element && element !== end ? [element, ...outwardFrom(element.parentElement, end)] : [];
