/** Longer than the server waits for an agent. */
const GIVE_UP_MS = 40_000;

export class ApiError extends Error {
  /** `status` is 0 when the server did not answer. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** A GET, or with `body` a POST of JSON. A refusal throws the server's `error` text. */
export function api<Result>(path: string, body?: object, giveUpMs = GIVE_UP_MS): Promise<Result> {
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return request(path, { ...post, signal: AbortSignal.timeout(giveUpMs) }, (response) => response.json());
}

/** Saves a file under the server's name for it. A plain link would fail without a word. */
export async function download(path: string): Promise<void> {
  const link = await request(path, { signal: AbortSignal.timeout(GIVE_UP_MS) }, async (response) =>
    Object.assign(document.createElement('a'), {
      href: URL.createObjectURL(await response.blob()),
      download: response.headers.get('content-disposition')?.split('"')[1],
    }),
  );
  link.click();
  URL.revokeObjectURL(link.href);
}

async function request<Result>(
  path: string,
  init: RequestInit,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  let refusal: ApiError;
  try {
    const response = await fetch(path, init);
    if (response.ok) return await read(response);
    refusal = new ApiError((await response.json()).error ?? response.statusText, response.status);
  } catch {
    throw new ApiError('The server did not answer. Check the connection and try again.', 0);
  }
  throw refusal;
}
