import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default [
  { ignores: ["dist/", "planner/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  ...ts.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["src/**/*.ts"] })),
  { files: ["src/**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
  { files: ["benches/**", "examples/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["benches/**", "tests/**"], languageOptions: { globals: globals.node } },
];
