// The pages use these too.

/** An operator's cookie is not sent to the board, nor the board's to the operator's page. */
export const COOKIE_PATHS = { supervisor: '/api', display: '/api', operator: '/operator' } as const;
/** The longest that browsers allow. */
export const LONGEST_COOKIE_SECONDS = 400 * 86_400;

/**
 * A page cannot delete its session's cookie, and may be unable to reach the server. So it signs out by setting this one,
 * and the server ends any session that arrives with it.
 */
export const signedOutCookie = (port: string): string => `midwatch-signed-out-${port}`;
