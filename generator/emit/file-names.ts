import { camelCase, kebabCase, pascalCase } from "../names.js";

export const CONFIG_FILE = "config.ts";

export const recordFile = (record: string): string => `records/${kebabCase(record)}.ts`;
export const recordConstant = (record: string): string => `${camelCase(record)}Record`;
export const accessType = (record: string): string => `${pascalCase(record)}Operations`;
export const toolFile = (tool: string): string => `tools/${kebabCase(tool)}.ts`;
export const toolConstant = (tool: string): string => `${camelCase(tool)}Tool`;
