#!/usr/bin/env node
// The `tabwire` command until it has been replaced by a link to the binary, and where it cannot be.
"use strict";
const { spawn } = require("node:child_process");
const { lstatSync } = require("node:fs");
const { constants } = require("node:os");
const { binary, bypassNode } = require("./native.cjs");

const program = binary();
// Called through a link, it may be any program. A shim, as pnpm and Windows use, would go on giving it to Node.
if (lstatSync(process.argv[1]).isSymbolicLink()) bypassNode(program);

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) process.on(signal, () => child.kill(signal));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
