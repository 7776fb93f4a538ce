// Finds this platform's binary. Run as the install script, it links the command straight to it.
"use strict";
const { renameSync, symlinkSync } = require("node:fs");
const { join, relative } = require("node:path");

function binary() {
  const name = `@tabwire/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/tabwire${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    console.error(`error: the package ${name} is not installed\nHint: install tabwire with its optional dependencies, or build it with cargo`);
    return process.exit(1);
  }
}

/** Node takes many times longer to start than a command takes to run. @param {string} program */
function bypassNode(program) {
  const link = join(__dirname, `link-${process.pid}`);
  try {
    symlinkSync(relative(__dirname, program), link);
    renameSync(link, join(__dirname, "launcher.cjs"));
  } catch {
    // In a folder that is not ours to write, the launcher stays.
  }
}

module.exports = { binary, bypassNode };
if (require.main === module && process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) bypassNode(binary());
