// @ts-check
const assert = require("node:assert/strict");

/** @type {{solve(threads: number): string, tablebase(first: number, second: number): string, search(moves: string, seconds: number): string}} */
const attractor = require(process.argv[2]);

assert.equal(attractor.solve(1), "a draw, 161029");
// There are no threads to be had, so this runs on one too.
assert.equal(attractor.solve(4), "a draw, 161029");
assert.equal(attractor.tablebase(5, 2), "One wins in 5");
assert.equal(attractor.search("4455", 600), "One wins in 3");
assert.throws(() => attractor.search("", 0.05), /reached the time limit/);
console.log("The solvers work in WebAssembly.");
