import { writeFileSync } from "node:fs";
import { packagePath } from "../src/common/package.js";
import { commandsPage } from "./docs/commands-page.js";
import { toolsPage } from "./docs/tools-page.js";

writeFileSync(packagePath("docs", "commands.md"), await commandsPage());
writeFileSync(packagePath("docs", "tools.md"), toolsPage());
