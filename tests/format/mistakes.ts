// Mistakes in the bank fixture: the edit that makes each, and what its diagnostic must mention.
// The diagnostic belongs on the edited line, unless a last item quotes another line.

export const BANK = "firedrill/tools/bank/bank.tool.yaml";
export const NOTICES = "firedrill/tools/notices/notices.tool.json";
export const BEHAVIOR = "firedrill/tools/bank/behavior.ts";
export const WORLD = "firedrill/world.yaml";
const CANNED = "firedrill/scenarios/canned.scenario.yaml";
const OUTAGE = "firedrill/scenarios/outage.scenario.yaml";
const PAYS = "firedrill/drills/pays.drill.yaml";
const PROBES = './probes.js"';

type Mistake = [before: string, after: string, mentions: RegExp, otherLine?: string];

export const MISTAKES: Record<string, Mistake[]> = {
  "firedrill.json": [
    ["1 }", '1, "toolPackage": [] }', /toolPackages/],
    ["1 }", '1, "sourceRoot": "firedril" }', /firedril/],
    ["1 }", '1, "sourceRoot": "../.." }', /outside|inside|leave/],
    ["1 }", '1, "world": "world.yml" }', /world\.yaml/],
    ["1 }", '1, "disableAliases": ["bnak"] }', /bank/],
    ["1 }", "2 }", /schemaVersion/],
  ],
  [WORLD]: [
    ["id: small-bank", "id: Small Bank", /lower-case/],
    ['seed: "42"', 'seed: "18446744073709551616"', /seed/],
    ["actors:", "actorz:", /`actors`/],
    ['seed: "42"', "id: again", /twice|duplicate/i],
    ["1767225600000000", "2026-01-01", /virtualTimeUs|integer|number/],
    ["1767225600000000", "9007199254740992", /9007199254740991/],
    ["  - id: auditor", "  - id: teller\n  - id: auditor", /teller/],
    ["attributes:", "atributes:", /attributes/],
    ["operationId: probe", "operationId: prob", /probe/],
    ["packageId: notices, operationId: time", "packageId: notice, operationId: time", /notices/],
    ["accounts, rowId: bo", "acounts, rowId: bo", /accounts/],
    ["cents: 50", "cents: -50", /-50|minimum/],
    ["cents: 50", "cents: 9007199254740993", /round/],
    ["cents: 50", "cents: .inf", /inf|number/i],
    ["owner: Bo,", "owner: Bo, ownr: Bo,", /ownr/],
    [
      "upsert, packageId: bank, namespace: accounts, rowId: bo",
      "insert, packageId: bank, namespace: accounts, rowId: bo",
      /upsert/,
    ],
    ["rowId: bo", "rowId: 7", /string|text|quot/],
    ["  - id: auditor", "\t- id: auditor", /tab/i],
    ["branch: north", "branch: *north", /north|anchor/],
  ],
  [BANK]: [
    ["./behavior.ts", "./behaviour.ts", /behavior\.ts/],
    ["version: 1.0.0", "version: 1.0", /string|text|version/],
    [">=0.1.0 <0.2.0", ">=9.0.0", /0\.1\.0/],
    [">=0.1.0 <0.2.0", "newest", /range/],
    ["state.write,", "state.wirte,", /state\.write/],
    ["cents: { type: integer, minimum: 0 }", "cents: { type: interger }", /integer/],
    ["cents: { type: integer, minimum: 0 }", "cents: { type: integer, minimun: 0 }", /minimum/],
    ["owner: { type: string }", 'owner: { type: string, pattern: "(" }', /pattern|regex/],
    ["owner: { type: string }", 'owner: { $ref: "#/definitions/owner" }', /definitions\/owner/],
    ["owner: { type: string }", 'owner: { $ref: "https://schemas.invalid/owner.json" }', /schemas\.invalid/],
    ["appliesTo: [transfers.create]", "appliesTo: [transfer.create]", /transfers\.create/],
    ["timing: after_commit", "timing: after-commit", /after_commit/],
    ["code: UNAVAILABLE, message: The bank", "code: GONE, message: The bank", /GONE/],
    ["idempotency: required", "idempotence: required", /idempotency/],
    ["      idempotency: required\n", "", /idempotency/, "- id: transfers.create"],
    [
      "idempotency: optional",
      "idempotency: optional\n      declaredErrors: [gone]",
      /upper-case/,
      "fidelity: stateful\n    - id: accounts.close",
    ],
    ["GetAccount_v2", "Get Account", /letters/],
    ["GetAccount_v2", "notices.list", /notices\.list/],
    ["operationId: accounts.list", "operationId: account.list", /accounts\.list/],
    ["method: PUT", "method: put", /PUT/],
    ["/api/mirror/{name}", "/api/mirror/{name}{ext}", /segment/],
    ["/api/mirror/{name}", "/v1/operations/{name}/x", /reserved/],
    ["/api/statement.bin", "/api/accounts/{other}", /read-account/],
    ["kind: query", "kind: biscuit", /bearer/],
    [", errors: [{ code: NOT_FOUND, status: 404 }]", "", /NOT_FOUND/],
    ["BANK_URL:", "FIREDRILL_URL:", /FIREDRILL_/],
    ["FIREDRILL_HTTP_TOKEN", "FIREDRILL_MCP_TOKEN", /FIREDRILL_HTTP_TOKEN/],
  ],
  [NOTICES]: [
    ['"version": "0.2.0",', '"version": "0.2.0",,', /./],
    ["transfer.settled", "transfer.setled", /transfer\.settled/],
    ['"state.read", ', '"state.raed", ', /state\.read/],
  ],
  [BEHAVIOR]: [
    [PROBES, './probe.js"', /probes/],
    [PROBES, './Probes.js"', /probes/],
    [`"${PROBES}`, '"node:fs"', /node:fs/],
    [`"${PROBES}`, '"lodash"', /lodash/],
    ["{ probes }", "{ probs as probes }", /probes/],
    ["const cents = account", "const cents = = account", /./],
    ["const account = load(context, id);", 'const account = require("node:fs");', /require|node:fs/],
    ["const account = load(context, id);", 'const account = import("node:fs");', /import/],
  ],
  [CANNED]: [
    ["id: canned", "id: baseline", /baseline\.scenario\.yaml/],
    ["operationId: accounts.get }\n    when", "operationId: accounts.got }\n    when", /accounts\.get/],
    ["value: { cents: 999999 }", "value: 5", /object/],
    ["code: NOT_FOUND", "code: NOT_FUOND", /NOT_FOUND/],
    ["when: { arguments: { id: bo } }", "when: { actorId: tellr }", /teller/],
    ["times: 1", "times: 0", /1/],
  ],
  [OUTAGE]: [["faultId: outage", "faultId: outrage", /outage/]],
  [PAYS]: [
    ["targetId: scripted", "targetId: scriptd", /scripted/],
    ["scenarioId: baseline", "scenarioId: basline", /baseline/],
    ["actorId: teller", "actorId: tellr", /teller/],
    ["kind: state.value", "kind: state.values", /state\.value\b/],
  ],
};
