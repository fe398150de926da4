// The scripted model, at the vendors' own hosts and over TLS.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { join } from "node:path";
import { NO_KEYS } from "../models/support.ts";
import { scratchDir } from "../support/index.ts";
import { MODEL_KEY, type Script, startModel } from "../support/model.ts";
import { anotherHost } from "../support/namespace.ts";
import { listenOn } from "./node-support.ts";

const OUTSIDE = "192.0.2.70";
export const NOTHING_SET = { ...NO_KEYS, OPENAI_BASE_URL: undefined, ANTHROPIC_BASE_URL: undefined };

function makeCertificate() {
  const folder = scratchDir();
  const openssl = (line: string) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
  const names = `subjectAltName=DNS:api.openai.com,DNS:api.anthropic.com,DNS:gateway.example,IP:${OUTSIDE}`;
  openssl(`${request} -subj /CN=authority -addext keyUsage=keyCertSign -keyout authority.key -out authority.pem`);
  openssl(
    `${request} -subj /CN=vendor -CA authority.pem -CAkey authority.key -addext basicConstraints=CA:FALSE ` +
      `-addext ${names} -keyout key.pem -out cert.pem`,
  );
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return { tls: { key: read("key.pem"), cert: read("cert.pem") }, authority: join(folder, "authority.pem") };
}

/** There is no DNS here, so the user has a proxy of their own, which takes every host to the scripted model. */
export async function startVendor(script: Script) {
  const { tls, authority } = makeCertificate();
  const model = await startModel(script, { address: anotherHost(OUTSIDE), tls });
  const proxy = createServer().on("connect", (_, client: Socket) => {
    const far = connect(Number(new URL(model.origin).port), OUTSIDE, () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client
      .on("error", () => {})
      .pipe(far.on("error", () => {}))
      .pipe(client);
  });
  await listenOn(proxy, 0, OUTSIDE);
  const env = {
    ...NOTHING_SET,
    OPENAI_API_KEY: MODEL_KEY,
    ANTHROPIC_API_KEY: MODEL_KEY,
    HTTPS_PROXY: `http://${OUTSIDE}:${(proxy.address() as AddressInfo).port}`,
    SSL_CERT_FILE: authority,
  };
  return { model, env };
}
