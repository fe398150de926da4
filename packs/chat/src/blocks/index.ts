// The blocks that a message may hold, with the required fields and limits of Slack's Block Kit reference.
import type { JsonObject } from "@firedrill-run/tool-sdk";
import { failure } from "../errors.ts";
import {
  allOf,
  anything,
  byType,
  choice,
  distinct,
  list,
  needsOneOf,
  type Rule,
  refused,
  shape,
  string,
} from "./rules.ts";

const plainText = (maximum: number): Rule => byType({ plain_text: shape({ text: string(maximum) }) });

const textTypes = (maximum: number) => ({
  plain_text: shape({ text: string(maximum) }),
  mrkdwn: shape({ text: string(maximum) }),
});
const text = (maximum: number): Rule => byType(textTypes(maximum));

const image = allOf(
  shape({ alt_text: string(2000), "image_url?": string(3000) }),
  needsOneOf("image_url", "slack_file"),
);

const action = (fields: Record<string, Rule> = {}): Rule => shape({ "action_id?": string(255), ...fields });
const menu = (fields: Record<string, Rule> = {}): Rule => action({ "placeholder?": plainText(150), ...fields });
const options = (maximum: number): Rule => list(shape({ text: text(75), "value?": string(150) }), maximum);
const staticMenu = allOf(menu({ "options?": options(100) }), needsOneOf("options", "option_groups"));

const button = action({
  text: plainText(75),
  "value?": string(2000),
  "url?": string(3000),
  "style?": choice("primary", "danger"),
});

const PICKERS = {
  checkboxes: action({ options: options(10) }),
  radio_buttons: action({ options: options(10) }),
  datepicker: menu(),
  timepicker: menu(),
  static_select: staticMenu,
  multi_static_select: staticMenu,
  users_select: menu(),
  multi_users_select: menu(),
  conversations_select: menu(),
  multi_conversations_select: menu(),
  channels_select: menu(),
  multi_channels_select: menu(),
  external_select: menu(),
  multi_external_select: menu(),
};

const BUTTONS = {
  button,
  overflow: action({ options: options(5) }),
  workflow_button: action({ text: plainText(75), workflow: anything }),
};

const FIELDS = {
  plain_text_input: menu(),
  rich_text_input: menu(),
  email_text_input: menu(),
  url_text_input: menu(),
  number_input: menu({ is_decimal_allowed: anything }),
  file_input: action(),
};

const datetimepicker = action();
const richParts = shape({ elements: list(shape({ type: string() }), Number.POSITIVE_INFINITY, 0) });
const richText = shape({
  elements: list(
    byType({
      rich_text_section: richParts,
      rich_text_list: allOf(richParts, shape({ style: choice("bullet", "ordered") })),
      rich_text_quote: richParts,
      rich_text_preformatted: richParts,
    }),
    Number.POSITIVE_INFINITY,
    0,
  ),
});
const CELLS = { raw_text: shape({ text: string() }), raw_number: anything, rich_text: richText };

const card = allOf(
  shape({
    "hero_image?": image,
    "icon?": image,
    "title?": text(150),
    "subtitle?": text(150),
    "body?": text(200),
    "actions?": list(byType({ button })),
  }),
  needsOneOf("hero_image", "title", "actions", "body"),
);

/** Declared before the table that it reads, since containers and layouts hold blocks themselves. */
const block: Rule = (value, pointer) => anyBlock(value, pointer);

const anyBlock = byType({
  actions: shape({
    elements: allOf(
      list(byType({ ...BUTTONS, ...PICKERS, datetimepicker, rich_text_input: FIELDS.rich_text_input }), 25),
      distinct("action_id"),
    ),
  }),
  alert: refused("an alert block is only for modals"),
  auth_provider: refused("an auth_provider block is only for views"),
  card,
  carousel: shape({ elements: list(byType({ card }), 10) }),
  container: allOf(
    shape({ "title?": plainText(150), "subtitle?": text(150), child_blocks: list(block, 10) }),
    needsOneOf("title", "rich_text_title"),
  ),
  context: shape({ elements: list(byType({ ...textTypes(3000), image }), 10) }),
  context_actions: shape({
    elements: list(
      byType({
        feedback_buttons: action({ positive_button: anything, negative_button: anything }),
        icon_button: action({ icon: string(), text: plainText(75) }),
      }),
      5,
    ),
  }),
  data_table: shape({ caption: string(), rows: list(list(shape({ type: string() }))) }),
  data_visualization: shape({
    title: string(50),
    chart: byType({
      pie: shape({ segments: list(shape({ label: string(20), value: anything }), 12) }),
      ...Object.fromEntries(
        ["bar", "area", "line"].map((kind) => [
          kind,
          shape({
            series: list(
              shape({ name: string(20), data: list(shape({ label: string(20), value: anything }), 20) }),
              12,
            ),
            axis_config: shape({ categories: list(string(20)) }),
          }),
        ]),
      ),
    }),
  }),
  divider: anything,
  file: refused("a file block needs a remote file, and this workspace has none"),
  header: shape({ text: plainText(150) }),
  image: allOf(image, shape({ "title?": plainText(2000) })),
  input: shape({
    label: plainText(2000),
    "hint?": plainText(2000),
    element: byType({ ...FIELDS, ...PICKERS, datetimepicker }),
  }),
  layout: shape({ label: string(150), rows: list(shape({ items: list(shape({ block }), 3) }), 5) }),
  markdown: shape({ text: string(12_000) }),
  plan: shape({ title: anything, "tasks?": list(shape({}), Number.POSITIVE_INFINITY, 0) }),
  rich_text: richText,
  section: allOf(
    shape({
      "text?": text(3000),
      "fields?": list(text(2000), 10),
      "accessory?": byType({ ...BUTTONS, ...PICKERS, image }),
    }),
    needsOneOf("text", "fields"),
  ),
  table: shape({ rows: list(list(byType(CELLS), 20), 100) }),
  task_card: shape({
    task_id: string(),
    title: string(),
    status: choice("pending", "in_progress", "complete", "error"),
    "details?": richText,
    "output?": richText,
  }),
  video: shape({ video_url: string(), thumbnail_url: string(), alt_text: string(), title: plainText(199) }),
});

const messageBlocks = allOf(list(allOf(block, shape({ "block_id?": string(255) })), 50, 0), distinct("block_id"));

export function checkBlocks(blocks: JsonObject[]): void {
  const problems = messageBlocks(blocks, "/blocks");
  if (problems.length > 0) throw failure("invalid_blocks", `The blocks are invalid: ${problems.join("; ")}`, problems);
}
