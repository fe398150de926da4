import { checkBlocks } from "./blocks/index.ts";
import { isObject } from "./blocks/rules.ts";
import { failure, unmodelled } from "./errors.ts";
import type { Content } from "./rows.ts";

export type ContentInput = Partial<Content> & { markdown_text?: string };

/** What a message holds after `input` is laid over `before`. An empty list or object removes that part. */
export function readContent(input: ContentInput, before?: Content): Content {
  const { markdown_text } = input;
  if (markdown_text !== undefined && (input.text !== undefined || input.blocks !== undefined)) {
    throw failure("markdown_text_conflict", "markdown_text cannot be sent with text or blocks.");
  }
  if (markdown_text && markdown_text.length > 12_000) {
    throw failure("msg_too_long", "markdown_text has at most 12,000 characters.");
  }
  const sentText = markdown_text ?? input.text;
  const sentBlocks = markdown_text ? [{ type: "markdown", text: markdown_text }] : input.blocks;
  // New text without new blocks removes the old blocks, so that the text shows.
  const blocks = sentBlocks ?? (sentText === undefined ? before?.blocks : undefined) ?? [];
  const attachments = input.attachments ?? before?.attachments ?? [];
  const metadata = input.metadata ?? before?.metadata ?? {};
  const text = sentText ?? before?.text ?? "";

  if (text === "" && blocks.length === 0 && attachments.length === 0) throw failure("no_text", "The message is empty.");
  if (attachments.length > 100) throw failure("too_many_attachments", "A message has at most 100 attachments.");
  checkBlocks(blocks);
  if (metadata.entities) throw unmodelled("invalid_metadata_format", "metadata.entities is not supported.");
  const hasMetadata = Object.keys(metadata).length > 0;
  if (hasMetadata && (typeof metadata.event_type !== "string" || !isObject(metadata.event_payload))) {
    throw failure("invalid_metadata_format", "metadata needs an event_type and an event_payload object.");
  }
  return {
    text,
    blocks: blocks.length > 0 ? blocks : undefined,
    attachments: attachments.length > 0 ? attachments : undefined,
    metadata: hasMetadata ? metadata : undefined,
  };
}
