// How each API writes an answer, for ./model.ts.

export type Api = "openai.chat" | "openai.responses" | "anthropic.messages";

export type Answer = {
  request: any;
  number: number;
  text: string;
  reasoning: string;
  refusal: string;
  toolCalls: { id: string; name: string; arguments: object }[];
  tokens: { input: number; output: number; cached: number };
};

/** One server-sent event. `isWord` marks those that carry a piece of the text, refusal or arguments. */
type Event = { text: string; isWord: boolean };

type Wire = {
  path: string;
  whole(answer: Answer): object;
  stream(answer: Answer): Event[];
  error(status: number, message: string): object;
  streamError(message: string, eventsSoFar: number): Event;
};

const CREATED = 1_767_225_600;

const words = (text: string) => text.match(/\S+\s*|\s+/g) ?? [];
const pieces = (json: string) => json.match(/.{1,8}/gsu) ?? [];
const unnamed = (data: object, isWord = false): Event => ({ text: `data: ${JSON.stringify(data)}\n\n`, isWord });
const named = (type: string, data: object, isWord = false): Event => ({
  text: `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`,
  isWord,
});

function openAiError(status: number, message: string) {
  const type = status >= 500 ? "server_error" : "invalid_request_error";
  return { error: { message, type, param: null, code: status === 429 ? "rate_limit_exceeded" : null } };
}

const chatHead = ({ number, request }: Answer, object: string) => ({
  id: `chatcmpl-${number}`,
  object,
  created: CREATED,
  model: request.model,
});
const chatFinish = ({ toolCalls }: Answer) => (toolCalls.length > 0 ? "tool_calls" : "stop");
const chatUsage = ({ tokens }: Answer) => ({
  prompt_tokens: tokens.input,
  completion_tokens: tokens.output,
  total_tokens: tokens.input + tokens.output,
  prompt_tokens_details: { cached_tokens: tokens.cached },
});

// OpenAI itself sends no reasoning here. Compatible servers send it as `reasoning_content`.
const chat: Wire = {
  path: "/chat/completions",
  whole(answer) {
    const calls = answer.toolCalls.map(({ id, name, arguments: input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = {
      role: "assistant",
      content: answer.text || null,
      refusal: answer.refusal || null,
      reasoning_content: answer.reasoning || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: chatFinish(answer) }];
    return { ...chatHead(answer, "chat.completion"), choices, usage: chatUsage(answer) };
  },
  stream(answer) {
    const head = chatHead(answer, "chat.completion.chunk");
    const chunk = (delta: object, isWord = false, finish_reason: string | null = null) =>
      unnamed({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason }] }, isWord);
    const wantsUsage = answer.request.stream_options?.include_usage;
    return [
      chunk({ role: "assistant", content: answer.text ? "" : null, refusal: null }),
      ...words(answer.reasoning).map((word) => chunk({ reasoning_content: word })),
      ...words(answer.text).map((word) => chunk({ content: word }, true)),
      ...words(answer.refusal).map((word) => chunk({ refusal: word }, true)),
      ...answer.toolCalls.flatMap(({ id, name, arguments: input }, index) => [
        chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
        ...pieces(JSON.stringify(input)).map((piece) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }, true),
        ),
      ]),
      chunk({}, false, chatFinish(answer)),
      ...(wantsUsage ? [unnamed({ ...head, choices: [], usage: chatUsage(answer) })] : []),
      { text: "data: [DONE]\n\n", isWord: false },
    ];
  },
  error: openAiError,
  streamError: (message) => unnamed(openAiError(500, message)),
};

function responseOf({ request, number, text, reasoning, refusal, toolCalls, tokens }: Answer) {
  const output: any[] = [];
  if (reasoning) {
    output.push({ type: "reasoning", id: `rs_${number}`, summary: [{ type: "summary_text", text: reasoning }] });
  }
  if (text || refusal) {
    const part = refusal ? { type: "refusal", refusal } : { type: "output_text", text, annotations: [] };
    output.push({ type: "message", id: `msg_${number}`, role: "assistant", status: "completed", content: [part] });
  }
  for (const { id, name, arguments: input } of toolCalls) {
    const call = { id: `fc_${id}`, call_id: id, name, arguments: JSON.stringify(input) };
    output.push({ type: "function_call", status: "completed", ...call });
  }
  return {
    id: `resp_${number}`,
    object: "response",
    created_at: CREATED,
    status: "completed",
    error: null,
    model: request.model,
    output,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
    usage: {
      input_tokens: tokens.input,
      input_tokens_details: { cached_tokens: tokens.cached, cache_write_tokens: 0 },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: tokens.input + tokens.output,
    },
  };
}

const responses: Wire = {
  path: "/responses",
  whole: responseOf,
  stream(answer) {
    const events: Event[] = [];
    const emit = (type: string, data: object, isWord = false) =>
      events.push(named(`response.${type}`, { ...data, sequence_number: events.length }, isWord));
    const response = responseOf(answer);
    const started = { response: { ...response, status: "in_progress", output: [], usage: null } };
    emit("created", started);
    emit("in_progress", started);
    for (const [output_index, item] of response.output.entries()) {
      const at = { item_id: item.id, output_index };
      const add = (blank: object) => emit("output_item.added", { output_index, item: { ...item, ...blank } });
      if (item.type === "reasoning") {
        const [part] = item.summary;
        const inPart = { ...at, summary_index: 0 };
        add({ summary: [] });
        emit("reasoning_summary_part.added", { ...inPart, part: { ...part, text: "" } });
        for (const delta of words(part.text)) emit("reasoning_summary_text.delta", { ...inPart, delta });
        emit("reasoning_summary_text.done", { ...inPart, text: part.text });
        emit("reasoning_summary_part.done", { ...inPart, part });
      } else if (item.type === "message") {
        const [part] = item.content;
        const field = part.type === "refusal" ? "refusal" : "text";
        const inPart = { ...at, content_index: 0 };
        const inText = field === "text" ? { ...inPart, logprobs: [] } : inPart;
        add({ status: "in_progress", content: [] });
        emit("content_part.added", { ...inPart, part: { ...part, [field]: "" } });
        for (const delta of words(part[field])) emit(`${part.type}.delta`, { ...inText, delta }, true);
        emit(`${part.type}.done`, { ...inText, [field]: part[field] });
        emit("content_part.done", { ...inPart, part });
      } else {
        add({ status: "in_progress", arguments: "" });
        for (const delta of pieces(item.arguments)) emit("function_call_arguments.delta", { ...at, delta }, true);
        emit("function_call_arguments.done", { ...at, arguments: item.arguments });
      }
      emit("output_item.done", { output_index, item });
    }
    emit("completed", { response });
    return events;
  },
  error: openAiError,
  streamError: (message, sequence_number) =>
    named("error", { code: "server_error", message, param: null, sequence_number }),
};

function messageOf({ request, number, text, reasoning, refusal, toolCalls, tokens }: Answer) {
  const content: any[] = [];
  if (reasoning) content.push({ type: "thinking", thinking: reasoning, signature: "c2lnbmVk" });
  if (text || refusal) content.push({ type: "text", text: text || refusal });
  for (const { id, name, arguments: input } of toolCalls) content.push({ type: "tool_use", id, name, input });
  const ending = toolCalls.length > 0 ? "tool_use" : "end_turn";
  return {
    id: `msg_${number}`,
    type: "message",
    role: "assistant",
    model: request.model,
    content,
    stop_reason: refusal ? "refusal" : ending,
    stop_sequence: null,
    // Unlike OpenAI's, this count of input leaves out what the cache held.
    usage: {
      input_tokens: tokens.input - tokens.cached,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: tokens.cached,
      output_tokens: tokens.output,
    },
  };
}

function blockEvents(block: any, index: number): Event[] {
  const start = (blank: object) => named("content_block_start", { index, content_block: { ...block, ...blank } });
  const delta = (change: object, isWord = false) => named("content_block_delta", { index, delta: change }, isWord);
  const stop = named("content_block_stop", { index });
  if (block.type === "thinking") {
    return [
      start({ thinking: "", signature: "" }),
      ...words(block.thinking).map((thinking) => delta({ type: "thinking_delta", thinking })),
      delta({ type: "signature_delta", signature: block.signature }),
      stop,
    ];
  }
  if (block.type === "text") {
    return [start({ text: "" }), ...words(block.text).map((text) => delta({ type: "text_delta", text }, true)), stop];
  }
  const json = pieces(JSON.stringify(block.input));
  return [
    start({ input: {} }),
    ...json.map((partial_json) => delta({ type: "input_json_delta", partial_json }, true)),
    stop,
  ];
}

const ANTHROPIC_ERRORS: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const messages: Wire = {
  path: "/messages",
  whole: messageOf,
  stream(answer) {
    const message = messageOf(answer);
    const { content, stop_reason, usage } = message;
    const started = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return [
      named("message_start", { message: started }),
      named("ping", {}),
      ...content.flatMap(blockEvents),
      named("message_delta", {
        delta: { stop_reason, stop_sequence: null },
        usage: { output_tokens: usage.output_tokens },
      }),
      named("message_stop", {}),
    ];
  },
  error: (status, message) => ({ type: "error", error: { type: ANTHROPIC_ERRORS[status] ?? "api_error", message } }),
  streamError: (message) => named("error", { error: { type: "overloaded_error", message } }),
};

export const WIRES: Record<Api, Wire> = {
  "openai.chat": chat,
  "openai.responses": responses,
  "anthropic.messages": messages,
};
