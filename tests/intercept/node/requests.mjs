// The ways in which a Node program makes a request. Each resolves to the answer's JSON.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";

export const CUSTOMERS = "https://api.stripe.com/v1/customers";

export async function get(url, options = {}) {
  const [response] = await once((url.startsWith("https:") ? https : http).get(url, options), "response");
  return json(response);
}

export const fetchJson = async (url, options) => (await fetch(url, options)).json();

/** The innermost message of a request that must fail. */
export const failure = (request) =>
  request.then(
    (answer) => `no failure: ${JSON.stringify(answer)}`,
    (error) => (error.cause?.cause ?? error.cause ?? error).message,
  );
