// The service's routes.

/**
 * @typedef {"win" | "loss" | "draw"} Outcome
 * @typedef {{pick: number, outcome: Outcome, plies: number | null}} Move
 * @typedef {{rule: string, copies: number, numbers: number[] | null}} Rules
 * @typedef {{m: number, t: number, picked: number[], total: number, to_move: "first" | "second",
 *   outcome: Outcome, plies: number | null, winning_moves: number[], moves: Move[],
 *   line: number[] | null, rules?: Rules}} Answer
 * @typedef {{m: number, t: number, outcome: string, winningMoves: number[], advantage: number,
 *   plies: number | null, randomWin: number | null}} Cell
 */

const TIMEOUT_MS = 20_000;

/** @type {Map<string, Answer>} */
const answers = new Map();

/**
 * @param {string} url
 * @returns {Promise<Response>}
 */
async function get(url) {
  // Revalidated, since a service on this address may have had other rules a moment ago.
  const response = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new Error("the service cannot be reached");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `the service answered with status ${response.status}`);
}

/**
 * Takes the position as text, so that the service is the one judge of what is valid.
 * @param {string} m
 * @param {string} t
 * @param {string[]} picked
 * @returns {Promise<Answer>}
 */
export async function fetchAnswer(m, t, picked) {
  const [size, target, list] = [m, t, picked.join(",")].map(encodeURIComponent);
  const url = `v1/games/${size}/${target}${list && `?picked=${list}`}`;
  const answer = answers.get(url) ?? (await (await get(url)).json());
  answers.set(url, answer);
  return answer;
}

/** @returns {Promise<Cell[]>} */
export async function fetchGrid() {
  const [header, ...lines] = (await (await get("v1/grid.csv")).text()).trimEnd().split("\n");
  const names = header.split(",");
  return lines.map((line) => {
    // The only commas within a field are those of a list in brackets.
    const fields = line.replaceAll('"', "").split(/,(?![\d,]*\])/);
    const field = (/** @type {string} */ name) => fields[names.indexOf(name)];
    const optional = (/** @type {string} */ name) => (field(name) ? Number(field(name)) : null);
    return {
      m: Number(field("m")),
      t: Number(field("t")),
      outcome: field("outcome"),
      winningMoves: JSON.parse(field("winning_moves")),
      advantage: Number(field("advantage")),
      plies: optional("plies"),
      randomWin: optional("random_win"),
    };
  });
}
