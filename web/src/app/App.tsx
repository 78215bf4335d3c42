import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { SignInOffer } from "../account/SignInOffer";
import { API_ROOT, type ApiError } from "../api/client";
import { common } from "../catalogue/common";
import { watchStored } from "../lib/storage";
import { OpenQuestion } from "../ui/ask";
import { Toasts } from "../ui/notices";
import { Failure, Loading } from "../ui/states";
import { Header } from "./Header";
import { useAddress } from "./navigation";
import { Router } from "./Router";
import { routes } from "./routes";
import { departures, LAST_USER, refreshSession, site, useLapse } from "./session";

const AWAY_MILLISECONDS = 60_000;

/**
 * Reads the session at the start, when another tab signs in or out, and when someone comes back to
 * this one, who may not be the person who left it.
 */
function useSession() {
  const [error, setError] = useState<ApiError>();
  const load = useCallback(() => refreshSession().catch(setError), []);
  useLapse(useAddress().pathname);
  useLayoutEffect(() => {
    load();
    let lastActive = Date.now();
    function noteActivity() {
      if (Date.now() - lastActive > AWAY_MILLISECONDS) load();
      lastActive = Date.now();
    }
    for (const sign of ["pointermove", "pointerdown", "keydown"])
      addEventListener(sign, noteActivity);
    document.addEventListener("visibilitychange", () => document.hidden || load());
    watchStored(LAST_USER, load);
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
  const visit = departures.use();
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
        {settings ? <Router key={visit} routes={routes} /> : waiting}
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
      {settings && <SignInOffer />}
      <OpenQuestion />
      <Toasts />
    </>
  );
}
