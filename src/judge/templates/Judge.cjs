// Runs a solution as a script of its own. Without a game it only loads it.
const [filename, ...game] = process.argv.slice(2);
const find = `
;typeof Solution == "function" && Solution.prototype.$FUNCTION ? (m, t) => new Solution().$FUNCTION(m, t)
  : typeof Solution != "undefined" && Solution.$FUNCTION ? (m, t) => Solution.$FUNCTION(m, t) : $FUNCTION`;
Object.assign(globalThis, { require, module: { exports: {} }, exports: {} });
const source = require("node:fs").readFileSync(filename, "utf8");
const solve = require("node:vm").runInThisContext(source + find, { filename });
if (game.length) console.log(`\n${Boolean(solve(...game.map(Number)))}`);
