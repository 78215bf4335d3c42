import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { common } from "../catalogue/common";
import { useLazy } from "../lib/lazy";
import { Page } from "../ui/Page";
import { Empty, Loading, NotFound } from "../ui/states";
import { useAddress } from "./navigation";

export interface PageProps<Name extends string = never> {
  params: Record<Name, string>;
}

export interface Route {
  /** ":name" takes one segment, and ":name?" takes one or, at the end, none (as ""). */
  path: string;
  /** The page is the module's default export. */
  load: () => Promise<{ default: ComponentType<PageProps<string>> }>;
}

function decodedSegments(path: string): string[] | null {
  try {
    return path.split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    return null;
  }
}

function match(pattern: string, segments: string[]): Record<string, string> | null {
  const parts = pattern.split("/").filter(Boolean);
  const params: Record<string, string> = {};
  if (segments.length > parts.length) return null;
  for (const [index, part] of parts.entries()) {
    const segment = segments[index];
    if (part.startsWith(":") && (segment !== undefined || part.endsWith("?"))) {
      params[part.replace(/[:?]/g, "")] = segment ?? "";
    } else if (part !== segment) {
      return null;
    }
  }
  return params;
}

function LazyPage({ route, params }: { route: Route; params: Record<string, string> }) {
  const { module, error } = useLazy(route.load);
  const [crash] = useErrorBoundary((thrown) => console.error(thrown));
  if (error || crash) {
    // After an upgrade the old scripts are gone, and only a reload finds the new ones.
    return (
      <Page title={crash ? common.crashed : common.failed} width="narrow">
        <Empty icon="alert" title={crash ? String(crash) : common.offline}>
          <button type="button" class="button" onClick={() => location.reload()}>
            {common.reload}
          </button>
        </Empty>
      </Page>
    );
  }
  return module ? <module.default params={params} /> : <Loading />;
}

/** A page keeps its state while only its optional segments or its query change. */
export function Router({ routes }: { routes: Route[] }) {
  const segments = decodedSegments(useAddress().pathname);
  for (const route of routes) {
    const params = segments && match(route.path, segments);
    if (params) {
      const required = route.path.split("/").filter((part) => part && !part.endsWith("?"));
      const key = [route.path, ...segments.slice(0, required.length)].join("/");
      return <LazyPage key={key} route={route} params={params} />;
    }
  }
  return <NotFound />;
}
