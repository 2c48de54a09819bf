import js from "@eslint/js";
import typescript from "typescript-eslint";

const TEST_GLOBALS = ["Buffer", "URL", "console", "performance", "process", "setTimeout"];

export default [
  { ignores: ["build*/", ".deps/", "**/dist/"] },
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((it) => ({ ...it, files: ["**/*.ts"] })),
  { files: ["**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
  {
    files: ["**/*.js"],
    languageOptions: { globals: Object.fromEntries(TEST_GLOBALS.map((it) => [it, "readonly"])) },
  },
];
