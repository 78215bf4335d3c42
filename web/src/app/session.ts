/** The signed-in user and the site's settings. Both are there before any page is drawn. */

import { api, currentUser } from "../api/client";
import type { Site, User } from "../api/types";
import { shared } from "../lib/shared";

export const site = shared<Site | null>(null);

export const useUser = currentUser.use;

export function useSite(): Site {
  const value = site.use();
  if (!value) throw new Error("A page was drawn before the site's settings arrived");
  return value;
}

export async function refreshSession(): Promise<void> {
  const [settings, session] = await Promise.all([
    api.get<Site>("/site"),
    api.get<{ user: User | null }>("/session"),
  ]);
  currentUser.set(session.user);
  site.set(settings);
}

export async function signIn(username: string, password: string): Promise<void> {
  const { user } = await api.post<{ user: User }>("/sessions", {
    username,
    password,
    cookie: true,
  });
  currentUser.set(user);
}

export async function signOut(): Promise<void> {
  await api.delete("/session");
  currentUser.set(null);
}
