/** The system's theme, until the reader picks one. */

import { shared } from "../lib/shared";
import { store, stored } from "../lib/storage";

type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = shared<Theme>("light");

function show(chosen: string | null): void {
  const dark = chosen ? chosen === "dark" : systemIsDark.matches;
  theme.set(dark ? "dark" : "light");
  document.documentElement.dataset.theme = theme.get();
}

export function switchTheme(): void {
  const other = theme.get() === "dark" ? "light" : "dark";
  store("theme", other);
  show(other);
}

export function startTheme(): void {
  show(stored("theme"));
  systemIsDark.addEventListener("change", () => show(stored("theme")));
}
