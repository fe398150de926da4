// What the user and the model said, in Activity and in an attempt's result.
import { expect, test } from "vitest";
import { MODEL_KEY } from "../support/model.ts";
import { type Inspector, useChromium } from "./inspector.ts";
import { openTeller, SECOND_THOUGHTS, TRACEPARENT } from "./talking.ts";

useChromium();

const story = (ui: Inspector) => ui.rows.locator(".entry-name").allTextContents();

test("Activity tells what the user said, what the model said, and the calls between", async () => {
  const { ui, ask } = await openTeller();
  expect((await ask("Send Bo 100 cents.")).stdout).toContain("Bo has the 100 cents.");
  await expect
    .poll(() => story(ui))
    .toEqual([
      "User Send Bo 100 cents.",
      expect.stringMatching(/^Model Let me find Bo's account\..*accounts_get.*100 in, 20 out$/),
      "bank.accounts.get",
      expect.stringMatching(/^Model I will send 100 cents\..*transfers_create.*1,200 in, 35 out$/),
      "bank.transfers.create",
      expect.stringMatching(/^Model Bo has the 100 cents\./),
    ]);

  await ui.row("bank.transfers.create").click();
  await ui.shows(`Traceparent${TRACEPARENT}`, ui.pane);
  await ui.shows("I will send 100 cents.", ui.region("The model, before this call"));
  await ui.press("Show #4");
  await ui.shows("Bo has an account", ui.region("Reasoning"));
  await ui.shows(/transfers_create.*cents: 100/, ui.region("Asked for"));
  await ui.shows(/1,200 in \(1,024 cached\), 35 out.*First byteafter.*OpenAI Chat Completions/, ui.pane);
  await ui.shows(TRACEPARENT, ui.pane);

  const sent = ui.region("Messages sent");
  await ui.shows(/Tool.*owner: "Bo"/, sent);
  expect(await sent.textContent()).not.toContain("Be careful.");
  await ui.press(/^\d earlier messages$/);
  await ui.shows(/System.*Be careful\..*User.*Send Bo 100 cents\..*Tool new/, sent);
  expect(JSON.parse(await ui.copy("Copy the request")).messages).toHaveLength(4);
  await ui.press("As it was sent");
  await ui.shows('model: "scripted-1"', ui.region("Request"));
  await ui.press("As it came, with status 200");
  await ui.shows("chat.completion", ui.region("Response"));
  expect(await ui.page.content()).not.toContain(MODEL_KEY);

  await ui.row("User").click();
  await ui.shows("Send Bo 100 cents.", ui.region("Said"));
});

test("the new kinds can be filtered and searched, and the operator's call is not put down to the model", async () => {
  const { ui, ask } = await openTeller();
  await ask("Send Bo 100 cents.");
  await ui.world.call("bank.accounts.list", {}, { actorId: "teller" });
  await ui.row("accounts.list").click();
  await ui.shows("Result", ui.pane);
  expect(await ui.region("The model, before this call").count()).toBe(0);

  await ui.press("Kind", ui.page.locator(".filters"));
  await ui.page.getByRole("menuitemcheckbox", { name: "Model", exact: true }).click();
  await ui.page.keyboard.press("Escape");
  await expect.poll(() => ui.column(0)).toEqual(["2", "4", "6"]);
  await ui.page.getByRole("searchbox").fill("has the 100");
  await expect.poll(() => ui.column(0)).toEqual(["6"]);
  await ui.rows.click();
  await ui.shows("has the 100", ui.region("Said").locator("mark"));
});

test("a refusal and an error are marked, markup stays text, and long words are cut until asked for", async () => {
  const long = `<img src=x> ${"word ".repeat(400)}THE END`;
  const script = [
    { refusal: "I cannot help with that." },
    { error: { status: 400, message: "Too long." } },
    { text: long },
  ];
  const { ui, ask } = await openTeller({ script });
  for (const words of ["One.", "Two.", "Three."]) await ask(words);
  await ui.row("I cannot help").click();
  await ui.shows("I cannot help with that.", ui.region("Refusal"));
  await ui.row("HTTP error").click();
  await ui.shows(/Too long\..*model\.HTTP_ERROR.*Not reported/, ui.pane);
  await ui.row("<img src=x>").click();
  await ui.shows("<img src=x> word", ui.region("Said"));
  expect(await ui.region("Said").textContent()).not.toContain("THE END");
  await ui.press(/^Show all/, ui.region("Said"));
  await ui.shows("THE END", ui.region("Said"));
  expect(await ui.pane.locator("img").count()).toBe(0);
});

test("one click leads from a failed assertion to the model's words before the bad call", async () => {
  const { ui, project } = await openTeller();
  project.write("prompts.json", ["Be hasty."]);
  await ui.go("Drills");
  await ui.page.getByRole("switch", { name: "Record the model" }).click();
  await ui.press("Run pay-bo");
  const failure = ui.page.locator(".card-row", { hasText: "paid-once" });
  await ui.shows(/Actual.*250.*Calls.*bank\.transfers\.create.*bank\.transfers\.create/, failure);
  await ui.shows(SECOND_THOUGHTS, failure);
  await ui.press(/^Show the model's words before/, failure);
  await ui.shows(SECOND_THOUGHTS, ui.region("Said"));
  await ui.shows(SECOND_THOUGHTS, ui.page.locator("[role=row][aria-selected=true]"));
  await ui.shows("Tool", ui.region("Messages sent"));
  expect((await story(ui)).filter((text) => /^(User|Agent) /.test(text))).toEqual([
    "User Please pay Bo.",
    "Agent How much should I send?",
    "User Send 100 cents.",
    "Agent I may have paid Bo twice.",
  ]);

  await ui.tab("Result");
  const conversation = ui.region("Conversation");
  await ui.shows("3 calls · 5 model calls · 1,600 tokens in, 115 out", conversation);
  await ui.shows(/2 turnsUserPlease pay Bo\.AgentHow much should I send\?UserSend 100 cents\.AgentI may/, conversation);
  await ui.shows(
    /tone.*ReasonIt owns up to paying twice\..*Score0\.25Log.*It read 25 characters/,
    ui.region("Assertions"),
  );
});

test("the other party's model is marked as such", async () => {
  const { ui, project } = await openTeller({
    script: [{ text: "How much?" }, { text: "A hundred. GOODBYE" }],
  });
  project.write("firedrill/targets/customer.target.json", {
    schemaVersion: 1,
    target: {
      ...JSON.parse(project.read("firedrill/targets/talker.target.json")).target,
      id: "customer",
      bindings: [],
    },
  });
  const path = "firedrill/drills/pay-bo.drill.json";
  const conversation = { targetId: "customer", endWhen: { operator: "contains", value: "GOODBYE" } };
  project.write(path, { ...JSON.parse(project.read(path)), conversation });
  await ui.go("Drills");
  await ui.page.getByRole("switch", { name: "Record the model" }).click();
  await ui.press("Run pay-bo");
  await ui.press(/Trial 1/);
  await ui.tab("Activity");
  await ui.row("User's model").click();
  await ui.shows(/other party made this call.*GOODBYE/, ui.pane);
});

test("a run is recorded only if asked, replays without its model, and goes live where it differs", async () => {
  const { ui, project, model } = await openTeller();
  const head = ui.page.locator(".page-head");
  await ui.go("Drills");
  await ui.press("Run pay-bo");
  await ui.shows("1 of 1 drill passed", head);
  expect(await ui.page.getByRole("button", { name: "Replay" }).count()).toBe(0);

  await ui.press("All drills");
  await ui.page.getByRole("switch", { name: "Record the model" }).click();
  await ui.press("Run pay-bo");
  await ui.page.getByRole("button", { name: "Replay" }).waitFor();
  const asked = model.requests.length;
  await ui.press("Replay");
  await ui.shows(/1 of 1 drill passed.*A replay of the run of/);
  await ui.press(/Trial 1/);
  await ui.tab("Activity");
  await ui.row(/I will send.*replayed/).click();
  await ui.shows("No model was called", ui.pane);
  await ui.press("Back to the run");

  project.write("prompts.json", ["Be generous."]);
  await ui.press("Replay");
  await ui.shows("generous", ui.region("pay-bo").locator(".note.bad").first());
  for (const again of ["Replay", "Run again: pay-bo"]) {
    const runs = await ui.page.locator(".side-item").count();
    await ui.press(again);
    await expect.poll(() => ui.page.locator(".side-item").count()).toBe(runs + 1);
    await ui.shows(/Be careful.*Be generous/, ui.region("pay-bo"));
  }
  expect(model.requests).toHaveLength(asked);
  await ui.press("Replay, then go live");
  await ui.shows(/paid-once.*Actual.*950/, ui.region("pay-bo"));
  expect(model.requests.length).toBeGreaterThan(asked);
});
