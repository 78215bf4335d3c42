import type { Route } from "../app/Router";

export const contestRoutes: Route[] = [
  { path: "/contests", load: () => import("./ContestsPage") },
  { path: "/contests/:slug/join", load: () => import("./JoinPage") },
  { path: "/contests/:slug/projector", load: () => import("./ProjectorPage") },
  { path: "/contests/:slug/problems/:label?", load: () => import("./SolvePage") },
  { path: "/contests/:slug/:tab?/:part?", load: () => import("./ContestPage") },
];
