const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

/**
 * Where a browser that has the inspector at `pageUrl` finds an app. On loopback that is the inspector's own port, which
 * may be the only one that is forwarded, under a name that gives the app an origin of its own.
 */
export function appLinkFrom(pageUrl: string, appUrl: string): string {
  const page = new URL(pageUrl);
  const app = new URL(appUrl);
  const host = LOOPBACK.test(page.hostname) ? `app-${app.port}.localhost:${page.port}` : `${page.hostname}:${app.port}`;
  return new URL(`http://${host}${app.pathname}${app.search}${app.hash}`).href;
}
