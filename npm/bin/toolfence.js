#!/usr/bin/env node
// @ts-check
"use strict";

const { spawn } = require("node:child_process");
/** @type {{name: string, optionalDependencies?: Record<string, string>}} */
const manifest = require("../package.json");

/**
 * Exit code 1 would read as findings, and 0 as a clean scan.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`toolfence: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `${manifest.name}-${platform}`;
  try {
    return require.resolve(`${name}/toolfence${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      manifest.optionalDependencies?.[name]
        ? `the package ${name} is missing; install ${manifest.name} again on this machine, without --omit=optional`
        : `there is no binary for ${platform}; build one from the source with Go`,
    );
  }
}

/**
 * Node passes on no other descriptor by itself, and a shell's <(...) is one.
 * @param {string[]} args
 * @returns {Array<number | "ignore">}
 */
function streamsFor(args) {
  const named = [0, 1, 2];
  for (const arg of args) {
    const descriptor = arg.match(/(?:^|=)\/dev\/fd\/(\d{1,3})$/);
    if (descriptor) {
      named.push(Number(descriptor[1]));
    }
  }
  return Array.from({ length: Math.max(...named) + 1 }, (_, fd) => (named.includes(fd) ? fd : "ignore"));
}

/** @type {import("node:child_process").ChildProcess | undefined} */
let child;
process.on("uncaughtException", (error) => fail(`cannot start the binary (${error.message}); install ${manifest.name} again`));
// A Windows console tells the child itself, and kill would end it before it has reported.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])) {
  process.on(signal, () => {
    if (process.platform !== "win32") {
      child?.kill(signal);
    }
  });
}
const args = process.argv.slice(2);
child = spawn(findBinary(), args, { stdio: streamsFor(args) });
child.on("exit", (code, signal) => process.exit(code ?? fail(`the scan was ended by ${signal}`)));
