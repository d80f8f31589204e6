// Runs a solution, as a script or as a module, or lists its functions.
const fs = require("node:fs");
const modules = require("node:module");
const [copy, filename, results, wanted, ...games] = process.argv.slice(2);
const source = fs.readFileSync(copy, "utf8");

/**
 * Runs the file, and gives a way to evaluate a name in its scope.
 * @returns {Promise<(name: string) => any>}
 */
async function load() {
  const evaluate = "function () { try { return eval(arguments[0]); } catch { return undefined; } }";
  let script;
  try {
    script = require("node:vm").compileFunction(`${source}\n;return ${evaluate}`, ["require", "module", "exports"], { filename });
  } catch (error) {
    if (!/^\s*(import|export)\b/m.test(source) && !filename.endsWith(".mjs")) throw error;
    const url = `${require("node:url").pathToFileURL(filename)}?judged`;
    const loaded = { format: "module", shortCircuit: true, source: `${source}\n;export const judgeEvaluate = ${evaluate}` };
    const hook = `export const load = (url, context, next) => url == ${JSON.stringify(url)} ? ${JSON.stringify(loaded)} : next(url, context)`;
    modules.register(`data:text/javascript,${encodeURIComponent(hook)}`);
    return (await import(url)).judgeEvaluate;
  }
  const own = { exports: {} };
  const inScope = script(modules.createRequire(filename), own, own.exports);
  return (name) => (name == "exports" ? own.exports : inScope(name));
}

/**
 * What has the methods of a class or of an object.
 * @param {any} owner
 */
const create = (owner) => (typeof owner == "function" ? new owner() : owner);

load().then((evaluate) => {
  if (!games.length) {
    const words = [...new Set(source.match(/[A-Za-z_$][\w$]*/g))];
    const values = words.map((word) => [word, evaluate(word)]);
    for (const name of words.filter((word) => new RegExp(wanted, "i").test(word))) {
      for (const [word, value] of values) {
        const method = value?.[name] ?? (word == "Solution" ? create(value) : value?.prototype)?.[name];
        if (typeof method == "function") fs.appendFileSync(results, `${word}.${name}\n`);
        if (word == name && typeof value == "function") fs.appendFileSync(results, `${name}\n`);
      }
    }
    process.exit();
  }
  const [first, method] = wanted.split(".");
  const owner = evaluate(first);
  fs.appendFileSync(results, "L");
  for (let at = 0; at < games.length; at += 2) {
    for (const stream of [process.stdout, process.stderr]) stream.write("\x1e");
    const game = games.slice(at, at + 2).map(Number);
    const wins = method ? (owner[method] ? owner : create(owner))[method](...game) : owner(...game);
    fs.appendFileSync(results, wins ? "1" : "0");
  }
});
