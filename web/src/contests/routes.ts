import type { Route } from "../app/Router";

export const contestRoutes: Route[] = [];
