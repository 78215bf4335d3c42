/** The signed-in user and the site's settings. Both are there before any page is drawn. */

import { api, currentUser } from "../api/client";
import type { Site, User } from "../api/types";
import { shared } from "../lib/shared";
import { store, stored } from "../lib/storage";

export const site = shared<Site | null>(null);

export const useUser = currentUser.use;

export function useSite(): Site {
  const value = site.use();
  if (!value) throw new Error("A page was drawn before the site's settings arrived");
  return value;
}

/** The id of the last user to sign in here, even if that sign-in has expired; "" after a sign-out. */
export function lastUser(): string {
  return String(currentUser.get()?.id ?? stored("last-user") ?? "");
}

function welcome(user: User | null): void {
  if (user) store("last-user", String(user.id));
  currentUser.set(user);
}

/** For after the server has ended the sign-in at the user's wish. */
export function forgetUser(): void {
  store("last-user", null);
  currentUser.set(null);
}

export async function refreshSession(): Promise<void> {
  const [settings, session] = await Promise.all([
    api.get<Site>("/site"),
    api.get<{ user: User | null }>("/session"),
  ]);
  welcome(session.user);
  site.set(settings);
}

export async function signIn(username: string, password: string): Promise<void> {
  const { user } = await api.post<{ user: User }>("/sessions", {
    username,
    password,
    cookie: true,
  });
  welcome(user);
}

export async function signOut(): Promise<void> {
  await api.delete("/session");
  forgetUser();
}
