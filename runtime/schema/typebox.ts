// The build makes this one file of the whole package. See scripts/build.js.
export * from "typebox/type";
