/** Instants, shown in the reader's zone and counted by the server's clock. */

import { useEffect, useState } from "preact/hooks";
import { serverNow } from "../api/client";
import { formatAgo, formatClock, formatInstant } from "../lib/format";

/** The server's time in milliseconds; renders again every `period` milliseconds. */
export function useNow(period = 1000): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), period);
    return () => clearInterval(timer);
  }, [period]);
  return serverNow();
}

export function Instant({ at }: { at: string }) {
  return <time dateTime={at}>{formatInstant(at)}</time>;
}

/** "5 min. ago", with the full instant on hover. */
export function Ago({ at }: { at: string }) {
  const now = useNow(30_000);
  return (
    <time class="nowrap" dateTime={at} title={formatInstant(at)}>
      {formatAgo(at, now)}
    </time>
  );
}

export function Countdown({ to }: { to: string }) {
  const now = useNow();
  return (
    <span class="mono nowrap" role="timer">
      {formatClock(Date.parse(to) - now)}
    </span>
  );
}
