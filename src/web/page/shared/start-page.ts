import { render, type VNode } from 'preact';
import { keepFocus } from './keep-focus.js';
import { steadyControls } from './steady-controls.js';

export function startPage(app: VNode): void {
  steadyControls();
  keepFocus();
  render(app, document.body);
}
