import { figure } from "./report.js";

export interface Bar {
  readonly label: string;
  readonly value: number;
  readonly isOurs: boolean;
}

const [WIDTH, LABELS, LONGEST, ROW, TOP] = [720, 220, 430, 30, 48];

/** An SVG with its own background, so that it reads on a light page and on a dark one. */
export function barChart(title: string, bars: readonly Bar[]): string {
  const largest = Math.max(...bars.map(({ value }) => value));
  const height = TOP + bars.length * ROW + 12;
  const rows = bars
    .toSorted((a, b) => b.value - a.value)
    .flatMap(({ label, value, isOurs }, at) => {
      const [y, length] = [TOP + at * ROW, Math.round((value / largest) * LONGEST)];
      return [
        `<text x="${LABELS - 10}" y="${y + 15}" text-anchor="end">${label}</text>`,
        `<rect x="${LABELS}" y="${y}" width="${length}" height="20" rx="2" fill="${isOurs ? "#2457d6" : "#aab2c0"}" />`,
        `<text x="${LABELS + length + 8}" y="${y + 15}">${figure(value)}</text>`,
      ];
    });
  const parts = [
    `<title>${title}</title>`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff" />`,
    `<text x="16" y="28" font-size="15" font-weight="600">${title}</text>`,
    ...rows,
  ];
  const size = `viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n  ${parts.join("\n  ")}\n</svg>\n`;
}
