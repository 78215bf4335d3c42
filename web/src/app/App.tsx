import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { API_ROOT, type ApiError } from "../api/client";
import { common } from "../catalogue/common";
import { Toasts } from "../ui/notices";
import { Failure, Loading } from "../ui/states";
import { Header } from "./Header";
import { useAddress } from "./navigation";
import { Router } from "./Router";
import { routes } from "./routes";
import { refreshSession, site } from "./session";

/** Reads the session at the start, and whenever the tab comes back: another may have signed in. */
function useSession() {
  const [error, setError] = useState<ApiError>();
  const load = useCallback(() => refreshSession().catch(setError), []);
  useLayoutEffect(() => {
    load();
    const loadIfVisible = () => document.hidden || load();
    document.addEventListener("visibilitychange", loadIfVisible);
    return () => document.removeEventListener("visibilitychange", loadIfVisible);
  }, [load]);
  return { error, load };
}

/** When a link takes its own page away, the keyboard starts again from the new content. */
function useFocusOnNavigation() {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useAddress();
  const shown = useRef(pathname);
  useEffect(() => {
    if (shown.current !== pathname && document.activeElement === document.body) {
      main.current?.focus({ preventScroll: true });
    }
    shown.current = pathname;
  }, [pathname]);
  return main;
}

export function App() {
  const settings = site.use();
  const { error, load } = useSession();
  const main = useFocusOnNavigation();
  const waiting = error ? <Failure error={error} retry={load} /> : <Loading />;
  return (
    <>
      <a class="button skip-link no-print" href="#content">
        {common.skip}
      </a>
      <Header />
      <main id="content" ref={main} tabIndex={-1}>
        {settings ? <Router routes={routes} /> : waiting}
      </main>
      <footer class="site-footer row note no-print">
        <span>
          {common.product} {settings?.version} · {common.tagline}
        </span>
        <span class="row">
          <a href="/guide">{common.guide}</a>
          <a href={`${API_ROOT}/openapi.json`}>{common.api}</a>
        </span>
      </footer>
      <Toasts />
    </>
  );
}
