const PATHS = {
  alert: "M12 4 2.5 20h19ZM12 10v4.5M12 17.4v.1",
  arrow: "M5 12h14M13 6l6 6-6 6",
  bulb: "M9.5 20.5h5M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8Z",
  check: "m5 12.5 4.5 4.5L19 7",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 7v5l3 2",
  compare: "M4 8h14M14 4l4 4-4 4M20 16H6M10 12l-4 4 4 4",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  cross: "M6 6l12 12M18 6 6 18",
  down: "m6 9.5 6 6 6-6",
  download: "M12 4v11M7 10.5l5 5 5-5M4 20h16",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19Z",
  empty: "M3 14l3-9h12l3 9v5H3ZM3 14h5l1.5 2h5l1.5-2h5",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  history: "M3.5 12a8.5 8.5 0 1 0 2.7-6.2L3.5 8.5M3.5 4v4.5H8M12 7.5V12l3 2",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 11v5.5M12 7.7v.1",
  keyboard: "M2.5 6h19v12h-19ZM7 10h.1M12 10h.1M17 10h.1M8 14.3h8",
  link: "M9.5 14.5l5-5M11 6.5l1-1a4.5 4.5 0 0 1 6.5 6.5l-1 1M13 17.5l-1 1A4.5 4.5 0 0 1 5.5 12l1-1",
  lock: "M5 11h14v9H5ZM8 11V8a4 4 0 0 1 8 0v3",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5Z",
  play: "M7 4.5v15L19 12Z",
  plus: "M12 5v14M5 12h14",
  reset: "M8.5 20 3.5 15 14 4.5l6.5 6.5-9 9ZM8 10.5l6.5 6.5M8.5 20H20",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20",
  send: "M12 20V5M5.5 11 12 4.5 18.5 11",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  upload: "M12 16V5M7 9.5l5-5 5 5M4 20h16",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 20.5c1-6.5 14-6.5 15 0",
};

export type IconName = keyof typeof PATHS;

/** Decoration: the text beside it, or the label of its button, carries the meaning. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
