import type { Me } from '../../operator/views.js';

export const consoleName = ({ consoles }: Me, console: string): string =>
  consoles.find(({ id }) => id === console)?.name ?? console;
