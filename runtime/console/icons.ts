const circle = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x: number, y: number, width: number, height: number): string =>
  `M${x + 2} ${y}h${width - 4}q2 0 2 2v${height - 4}q0 2-2 2h${4 - width}q-2 0-2-2v${4 - height}q0-2 2-2z`;

/** Outlines on a square of 24. */
export const ICONS: Readonly<Record<string, string>> = {
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
  back: "M14 6l-6 6 6 6",
  book: `${box(5, 3, 14, 18)}M9 3v18M12.5 8H16`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  circle: circle(12, 12, 5),
  clock: `${circle(12, 12, 8.5)}M12 7.5V12l3 2`,
  copy: `${box(9, 9, 11, 11)}M5.5 15Q4 15 4 13V6q0-2 2-2h7q2 0 2 1.5`,
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20l1-4.5L16 4.5 19.5 8 8.5 19zM13.5 7l3.5 3.5",
  external: "M10 5H5v14h14v-5M14 4h6v6M20 4l-8 8",
  eye: `M2.5 12Q6 5.5 12 5.5T21.5 12Q18 18.5 12 18.5T2.5 12z${circle(12, 12, 2.5)}`,
  file: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 16.5h4",
  folder: "M3.5 5.5h6l2 2.5h9v11h-17z",
  globe: `${circle(12, 12, 8.5)}M3.5 12h17M12 3.5q-7 8.5 0 17 7-8.5 0-17`,
  grid: [box(4, 4, 6.5, 6.5), box(13.5, 4, 6.5, 6.5), box(4, 13.5, 6.5, 6.5), box(13.5, 13.5, 6.5, 6.5)].join(""),
  inbox: "M3.5 13L6 5h12l2.5 8v6h-17zM3.5 13h5l1 2.5h5l1-2.5h5",
  key: `${circle(8, 15.5, 4)}M11 12.5L19.5 4M16 7.5l3 3`,
  layers: "M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9.5",
  list: "M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.1M4.5 12h.1M4.5 17.5h.1",
  lock: `${box(5, 10.5, 14, 10)}M8 10.5V8a4 4 0 0 1 8 0v2.5`,
  menu: "M4 7h16M4 12h16M4 17h16",
  next: "M10 6l6 6-6 6",
  person: `${circle(12, 8, 3.5)}M5 20q.5-5.5 7-5.5t7 5.5`,
  pin: "M8.5 4h7l-.5 6 3 4.5H6L9 10zM12 14.5V21",
  plug: "M9 3v4.5M15 3v4.5M6 7.5h12V11a6 6 0 0 1-12 0zM12 17v4",
  plus: "M12 5v14M5 12h14",
  refresh: "M19.5 13a7.5 7.5 0 1 1-2-6.2L19.5 9M19.5 4v5h-5",
  rss: `M5 4.5A14.5 14.5 0 0 1 19.5 19M5 10.5A8.5 8.5 0 0 1 13.5 19${circle(6, 18, 1)}`,
  search: `${circle(10.5, 10.5, 6)}M15 15l5 5`,
  shield: "M12 3l7.5 3v6q0 6-7.5 9-7.5-3-7.5-9V6zM9 12l2.2 2.2L15 10",
  star: "M12 3.5l2.6 5.6 6 .8-4.4 4.2 1.1 6-5.3-2.9-5.3 2.9 1.1-6L3.4 9.9l6-.8z",
  ticked: `${box(4, 4, 16, 16)}M8.5 12l2.5 2.5 4.5-5`,
  trash: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13M10 11v5.5M14 11v5.5",
  upload: "M12 15.5v-11M7.5 8.5L12 4l4.5 4.5M5 20h14",
  x: "M6 6l12 12M18 6L6 18",
};
