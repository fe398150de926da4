// sessionStorage belongs to one tab and one origin, port included. A cookie would go to every port of the host.
const KEY = "firedrill-token";

/** Moves a token from the address bar to the tab's storage. Returns whether there was one. */
export function takeTokenFromLink(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  // What cannot be in a header is no token of ours, and must be refused by the session, not by fetch.
  sessionStorage.setItem(KEY, encodeURIComponent(token));
  history.replaceState(null, "", location.pathname);
  return true;
}

export function storedToken(): string | null {
  return sessionStorage.getItem(KEY);
}
