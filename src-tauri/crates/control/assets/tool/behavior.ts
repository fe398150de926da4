import { defineToolBehavior } from "@firedrill-run/tool-sdk";

interface Item {
  id: number;
  title: string;
  done: boolean;
}

/** Rows are sorted as text, so padding keeps them in the order of their numbers. */
const rowId = (id: number) => String(id).padStart(8, "0");

export default defineToolBehavior({
  operations: {
    "items.list": ({ done }: { done?: boolean }, context) => {
      const items: Item[] = [];
      let after: string | undefined;
      do {
        // A condition that is undefined is left out. The manifest's index on `done` serves this one.
        const page = context.state.query<Item>("items", { where: { done }, after });
        items.push(...page.rows.map((row) => row.value));
        after = page.next ?? undefined;
      } while (after);
      return { items };
    },

    "items.create": ({ title }: { title: string }, context) => {
      const [last] = context.state.query<Item>("items", { reverse: true, limit: 1 }).rows;
      const item: Item = { id: (last?.value.id ?? 0) + 1, title, done: false };
      context.state.put("items", rowId(item.id), item);
      return item;
    },

    "items.update": ({ id, done }: { id: number; done: boolean }, context) => {
      const item = context.state.get<Item>("items", rowId(id));
      if (!item) return context.fail({ code: "NOT_FOUND", message: `There is no item ${id}.` });
      context.state.put("items", rowId(id), { ...item, done });
      return { ...item, done };
    },
  },
});
