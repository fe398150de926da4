const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " }));

/** A readable stand-in for the text part that an HTML-only message lacks. */
export function htmlToText(html: string): string {
  return html
    .replace(/<(style|script|head)\b.*?(<\/\1\s*>|$)|<!--.*?(-->|$)/gis, "")
    .replace(/\s+/g, " ")
    .replace(/ ?<(br\b|\/(p|div|li|tr|h[1-6])\b)[^<>]*> ?/gi, "\n")
    .replace(/<\/?[a-z!][^<>]*>/gi, "")
    .replace(/&(#x[0-9a-f]{1,5}|#\d{1,6}|[a-z]+);/gi, (entity, name: string) =>
      name.startsWith("#") ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : (ENTITIES.get(name) ?? entity),
    )
    .toWellFormed()
    .trim();
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (sign) => ESCAPES[sign] ?? sign);
