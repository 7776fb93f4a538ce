// Packs the npm packages: `node pack.mjs BINARY FOLDER [PLATFORM]`. One has the binary, and one the command.
import { execSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];
const [binary, folder, platform = `${process.platform}-${process.arch}`] = process.argv.slice(2);
if (!folder || !PLATFORMS.includes(platform)) throw new Error(`Usage: node pack.mjs BINARY FOLDER [${PLATFORMS.join("|")}]`);

const root = join(import.meta.dirname, "../..");
/** @param {string} manifest @param {string} key */
const fact = (manifest, key) => new RegExp(`^${key} = "(.*)"`, "m").exec(readFileSync(join(root, manifest), "utf8"))?.[1];
const common = { version: fact("Cargo.toml", "version"), license: fact("Cargo.toml", "license"), description: fact("crates/tabwire/Cargo.toml", "description") };

/** @param {object} manifest @param {string} program @param {string[]} files */
function pack(manifest, program, files) {
  const stage = mkdtempSync(join(tmpdir(), "tabwire"));
  for (const file of [program, ...files, "LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(resolve(root, file), join(stage, basename(file)));
  chmodSync(join(stage, basename(program)), 0o755);
  writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, ...common }, null, 2));
  execSync("npm pack --silent", { cwd: stage, stdio: "inherit", env: { ...process.env, npm_config_pack_destination: resolve(folder) } });
  rmSync(stage, { recursive: true });
}

mkdirSync(folder, { recursive: true });
const [os, cpu] = platform.split("-");
pack({ name: `@tabwire/${platform}`, os: [os], cpu: [cpu], preferUnplugged: true }, resolve(binary), []);
const optionalDependencies = Object.fromEntries(PLATFORMS.map((one) => [`@tabwire/${one}`, common.version]));
const command = { name: "tabwire", bin: "launcher.cjs", scripts: { postinstall: "node native.cjs" }, engines: { node: ">=26" }, optionalDependencies };
pack(command, "packaging/npm/launcher.cjs", ["packaging/npm/native.cjs", "README.md"]);
