import { useEffect, useState } from 'preact/hooks';

const LOOK_EVERY_MS = 1000;

export const DEMO_ENDED = 'The demo has ended. To see it again, start it again in the terminal.';

/** Only the demo has a banner. It is served on this machine, so a request that fails outright means that it has gone. */
export function useDemoEnded(banner: string | null): boolean {
  const [hasEnded, setEnded] = useState(false);
  useEffect(() => {
    if (banner === null) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const look = async (): Promise<void> => {
      const isGone = await fetch('/assets/icon.svg', { method: 'HEAD' }).then(
        () => false,
        () => true,
      );
      setEnded(isGone);
      if (timer !== undefined) timer = setTimeout(look, LOOK_EVERY_MS);
    };
    timer = setTimeout(look, LOOK_EVERY_MS);
    return () => {
      clearTimeout(timer);
      timer = undefined;
    };
  }, [banner]);
  return hasEnded;
}
