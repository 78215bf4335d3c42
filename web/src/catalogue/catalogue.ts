/**
 * All interface text, in English and Simplified Chinese side by side. Each area of the app has a
 * file in this folder, so that a page loads only its own words.
 *
 *     const text = catalogue({
 *       save: ["Save", "保存"],
 *       left: ["{count} {count|try|tries} left", "还可提交 {count} 次"],
 *     });
 *     text.save;  text.left({ count: 2 });
 *
 * The compiler checks that both languages are there and that every placeholder gets a value.
 */

import { store, stored } from "../lib/storage";

export type Locale = "en" | "zh-CN";

type Name<Field> = Field extends `${infer Before}|${string}` ? Before : Field;
type Names<Template> = Template extends `${string}{${infer Field}}${infer Rest}`
  ? Name<Field> | Names<Rest>
  : never;
type Message<Template> = [Names<Template>] extends [never]
  ? string
  : (values: Record<Names<Template>, string | number>) => string;
type Entries = Record<string, readonly [english: string, chinese: string]>;

export const locale: Locale = (stored("locale") ?? navigator.language).startsWith("zh")
  ? "zh-CN"
  : "en";

/** The page loads again, so the text of a module can be plain constants. */
export function switchLocale(to: Locale): void {
  store("locale", to);
  location.reload();
}

const PLACEHOLDER = /\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g;

function message(template: string) {
  if (!template.includes("{")) return template;
  return (values: Record<string, string | number>) =>
    template.replace(PLACEHOLDER, (_, name: string, one?: string, many?: string) =>
      String((Number(values[name]) === 1 ? one : many) ?? values[name]),
    );
}

export function catalogue<const Area extends Entries>(entries: Area) {
  const column = locale === "en" ? 0 : 1;
  const messages = Object.entries(entries).map(([key, entry]) => [key, message(entry[column])]);
  return Object.fromEntries(messages) as { [Key in keyof Area]: Message<Area[Key][number]> };
}

/** The name of one of the server's words. A word newer than this app is shown as it came. */
export function named(names: Record<string, string>, word: string): string {
  return (Object.hasOwn(names, word) && names[word]) || word;
}
