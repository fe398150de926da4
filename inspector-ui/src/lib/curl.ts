import type { Auth, Binding, Endpoint, Entry, Exchange, Route, ToolInfo } from "../host/api";
import { commandLine } from "./shell";

type Request = { method: string; url: string; headers: [string, string][]; user?: string; body?: string };

/** curl sets these itself, they were meant for the proxy, or they describe an encoding that the journal has already undone. */
const TRANSPORT_HEADERS =
  /^(host|connection|content-length|content-encoding|transfer-encoding|accept-encoding|expect|authorization|proxy-.*)$/i;
const TEXT_BODY = /json|x-www-form-urlencoded|^text\//i;
/** The journal keeps 64 KiB of a body; one near that size may have been cut. */
const WHOLE_BODY_BYTES = 60_000;
/** Linux refuses a program's argument of 128 KiB, and a UTF-16 unit is at most three bytes. */
const LONGEST_ARGUMENT = 32_000;

/** A command that repeats a journalled call: as the vendor request it was if that was kept whole, else as the operation. */
export function entryAsCurl(entry: Entry, tool: ToolInfo | undefined, binding: Binding): string {
  const { http } = binding.endpoints;
  const { exchange, arguments: input = {}, argumentsJson, idempotencyKey } = entry.detail ?? {};
  if (!http || !entry.packageId) throw new Error("Only a call whose actor listens over HTTP can be a curl command.");
  const route = tool?.manifest.http.find(({ id }) => id === exchange?.routeId);
  if (exchange && route && isWhole(exchange)) {
    return curl(routeRequest(exchange, route, binding.routeEndpoints[entry.packageId] ?? http));
  }
  return operationAsCurl(
    http,
    entry.packageId,
    entry.operationId,
    argumentsJson ?? JSON.stringify(input),
    idempotencyKey,
  );
}

/** The arguments come as text, since a JavaScript number cannot hold every integer. */
export function operationAsCurl(
  endpoint: Endpoint,
  packageId: string,
  operationId: string,
  argumentsJson: string,
  idempotencyKey?: string,
): string {
  const key = idempotencyKey === undefined ? "" : `,"idempotencyKey":${JSON.stringify(idempotencyKey)}`;
  return curl({
    method: "POST",
    url: `${endpoint.url}/v1/operations/${encodeURIComponent(packageId)}/${encodeURIComponent(operationId)}`,
    headers: [
      ["Authorization", `Bearer ${endpoint.token}`],
      ["Content-Type", "application/json"],
    ],
    body: `{"arguments":${argumentsJson}${key}}`,
  });
}

export function curl({ method, url, headers, user, body }: Request): string {
  const lines = [["curl", "-sS", ...(/[[\]{}]/.test(url) ? ["--globoff"] : []), ...methodFlags(method, body), url]];
  if (user) lines.push(["--user", user]);
  for (const [name, value] of headers) lines.push(["-H", value ? `${name}: ${value}` : `${name};`]);
  let pipe = "";
  if (body && body.length > LONGEST_ARGUMENT) {
    // printf is part of the shell, so its arguments have no such limit.
    pipe = `${commandLine(["printf", "%s", body])} |\n`;
    lines.push(["--data-binary", "@-"]);
  } else if (body) {
    lines.push(["--data-raw", body]);
  }
  return pipe + lines.map(commandLine).join(" \\\n  ");
}

function methodFlags(method: string, body: string | undefined): string[] {
  // With `-X HEAD`, curl waits for a body that never comes.
  if (method === "HEAD") return ["--head"];
  // Data alone would make it a POST.
  return method === "GET" && !body ? [] : ["-X", method];
}

function isWhole({ request: { headers, body } }: Exchange): boolean {
  const mediaType = headers.find(([name]) => name.toLowerCase() === "content-type")?.[1] ?? "";
  return (
    body === "" ||
    (TEXT_BODY.test(mediaType) && !body.includes("\0") && new TextEncoder().encode(body).length < WHOLE_BODY_BYTES)
  );
}

/** The journal holds no credential, so the listener's token is put where the route looks for it. */
function routeRequest({ method, url, request }: Exchange, route: Route, { url: origin, token }: Endpoint): Request {
  const [auth = { kind: "none" }]: Auth[] = [route.auth].flat();
  const credentialHeader = auth.kind === "header" ? auth.name : auth.kind === "cookie" ? "cookie" : "";
  const isCredential = (name: string) => name.toLowerCase() === credentialHeader.toLowerCase();
  const headers = request.headers.filter(([name]) => !TRANSPORT_HEADERS.test(name) && !isCredential(name));
  const plain: Request = { method, url: origin + url, headers, body: request.body };
  switch (auth.kind) {
    case "bearer":
      return { ...plain, headers: [["Authorization", `${auth.schemes[0] ?? "Bearer"} ${token}`], ...headers] };
    case "header":
      return { ...plain, headers: [[auth.name, token], ...headers] };
    case "cookie":
      return { ...plain, headers: [["Cookie", `${auth.name}=${token}`], ...headers] };
    case "query":
      return { ...plain, url: `${plain.url}${url.includes("?") ? "&" : "?"}${encodeURIComponent(auth.name)}=${token}` };
    case "form":
      return { ...plain, body: [request.body, `${encodeURIComponent(auth.name)}=${token}`].filter(Boolean).join("&") };
    case "basic":
      return { ...plain, user: auth.token === "username" ? `${token}:` : `${auth.username ?? ""}:${token}` };
    case "none":
      // A world that listens off loopback wants the token even here, and its URL does not say whether it does.
      return { ...plain, headers: [["Authorization", `Bearer ${token}`], ...headers] };
  }
}
