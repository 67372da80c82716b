/** Who is running this command, for a log. */
export const loginName = (): string => process.env.SUDO_USER ?? process.env.USER ?? `uid ${process.getuid?.()}`;
