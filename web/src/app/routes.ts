import { contestRoutes } from "../contests/routes";
import type { Route } from "./Router";

/** The first match wins. */
export const routes: Route[] = [...contestRoutes];
