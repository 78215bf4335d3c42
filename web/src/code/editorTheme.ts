/** The editor lives in a shadow root, where only the design tokens reach. */

import { EditorView } from "@codemirror/view";
import { SEVERITY_TONES } from "./marks";
import { TOKEN_KINDS } from "./syntax";

const tokenRules = Object.keys(TOKEN_KINDS).map((kind) => [
  `.${kind}`,
  { color: `var(--code-${kind})` },
]);
const toneRules = Object.values(SEVERITY_TONES).map((tone) => [
  `.${tone}`,
  { "--tone": `var(--${tone})`, "--tone-soft": `var(--${tone}-soft)` },
]);
const control = {
  border: "1px solid var(--line-strong)",
  borderRadius: "5px",
  background: "var(--surface)",
  color: "var(--ink)",
  fontSize: "0.82rem",
};
const faintInk = "color-mix(in srgb, var(--ink) 4%, transparent)";

export const editorTheme = EditorView.theme({
  ...Object.fromEntries([...tokenRules, ...toneRules]),
  "&": { height: "100%", fontSize: "var(--editor-font-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.65" },
  ".cm-content": { padding: "10px 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--brand)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 16px" },
  ".cm-activeLine, .cm-activeLineGutter": { background: faintInk },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground":
    { background: "var(--selection)" },
  ".cm-selectionMatch, .cm-searchMatch": { background: "var(--info-soft)" },
  "&.cm-focused .cm-matchingBracket": {
    background: "none",
    outline: "1px solid var(--line-strong)",
  },
  ".cm-panels, .cm-tooltip": {
    borderColor: "var(--line)",
    background: "var(--page)",
    color: "var(--ink)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent-soft)",
    color: "var(--accent)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-textfield": control,
  ".cm-button": control,
  ".cm-marked": {
    background: "color-mix(in srgb, var(--tone-soft) 55%, transparent)",
    boxShadow: "inset 2px 0 var(--tone)",
  },
  ".cm-culprit": { textDecoration: "underline wavy var(--tone)", textUnderlineOffset: "3px" },
  ".cm-finding": {
    padding: "5px 12px",

    background: "var(--tone-soft)",
    boxShadow: "inset 2px 0 var(--tone)",
    font: "0.84rem/1.45 var(--sans)",
    whiteSpace: "pre-wrap",
    overflowWrap: "anywhere",
  },
  ".cm-finding strong": { marginRight: "4px", color: "var(--tone)" },
});
