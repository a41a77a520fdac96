import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import type { RequestHandler } from "express";
import { digestOf } from "../base/secret-token.js";

/** A later sheet overrides an earlier one. */
const SHEETS = ["base", "frame", "parts", "controls", "records", "managing", "messages", "touch"];

export interface Assets {
  /** Changes with any of the files, so that a browser may keep those that it got under this name. */
  readonly version: string;
  readonly modules: readonly string[];
  /** Answers `/assets/:name` and `/assets/:version/:name`. */
  readonly serve: RequestHandler;
}

const own = (path: string): URL => new URL(`./assets/${path}`, import.meta.url);
const read = (file: URL): string => readFileSync(file, "utf8");

export function loadAssets(extensionStyles?: URL): Assets {
  const scripts = readdirSync(own("scripts"));
  const files = new Map(scripts.map((name) => [name, read(own(`scripts/${name}`))]));
  files.set("console.css", SHEETS.map((name) => read(own(`styles/${name}.css`))).join("\n"));
  files.set("icon.svg", read(own("icon.svg")));
  if (extensionStyles) files.set("extension.css", read(extensionStyles));
  const version = digestOf([...files.values()].join()).slice(0, 12);
  return {
    version,
    modules: scripts.filter((name) => name !== "second-click.js"),
    serve({ params }, response, next) {
      const name = String(params.name);
      if (!files.has(name)) return next();
      response.set("Cache-Control", params.version === version ? "max-age=31536000, immutable" : "no-cache");
      response.type(extname(name)).send(files.get(name));
    },
  };
}
