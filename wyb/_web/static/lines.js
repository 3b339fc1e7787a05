// The best lines, and a small board that steps along them with the parts of each score.

import { ask } from "./api.js";
import { byId, capitalised, counted, element, figure, onPress, row, signed } from "./dom.js";

export class Lines {
  #opinion = null;
  #offer = null;
  /** The request that names the analysed position and its judge. */
  #query = null;
  #line = 0;
  #steps = 0;
  #work = new AbortController();
  /** The features in the order that they first came up, so that no row moves along a line. */
  #rows = new Map();

  constructor() {
    onPress(byId("ahead-back"), () => this.#goTo(this.#line, this.#steps - 1));
    onPress(byId("ahead-forward"), () => this.#goTo(this.#line, this.#steps + 1));
  }

  clear() {
    this.#work.abort();
    this.#opinion = null;
    byId("lines").replaceChildren();
    byId("ahead").hidden = true;
  }

  /** It starts at the end of the best line, which is the position that gave the score. */
  show(opinion, offer, query) {
    if (opinion === this.#opinion) return;
    if (!opinion.lines.length) return this.clear();
    [this.#opinion, this.#offer, this.#query, this.#rows] = [opinion, offer, query, new Map()];
    const rows = opinion.lines.map((each, line) => {
      const moves = each.line.map((move, at) =>
        element("button", { onclick: () => this.#goTo(line, at + 1) }, move),
      );
      const pinned = element("span", {}, element("strong", {}, worth(each, offer)), ...moves.slice(0, 1));
      return element("li", {}, pinned, ...moves.slice(1));
    });
    byId("lines").replaceChildren(...rows);
    this.#goTo(0, opinion.line.length);
  }

  async #goTo(line, steps) {
    [this.#line, this.#steps] = [line, steps];
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    const ahead = this.#opinion.lines[line].line;
    const strip = byId("lines").children[line];
    const current = strip.querySelectorAll("button")[steps - 1];
    for (const button of byId("lines").querySelectorAll("button")) {
      button.ariaCurrent = button === current;
    }
    strip.scrollLeft = steps > 1 ? current.offsetLeft + current.offsetWidth - strip.clientWidth : 0;
    byId("ahead-back").ariaDisabled = steps === 0;
    byId("ahead-forward").ariaDisabled = steps === ahead.length;
    const moves = [...this.#query.moves, ...ahead.slice(0, steps)];
    const query = { ...this.#query, moves, side: this.#opinion.side, view: 0 };
    const answer = await ask("evaluation", query, signal).catch((error) => error);
    if (signal.aborted) return;
    showEvaluation(answer, this.#offer, this.#rows);
    const progress = `${steps} of ${counted(ahead.length, "move")}`;
    byId("ahead-title").textContent = `Line ${line + 1}, after ${progress}`;
  }
}

function worth({ score, forced }, { sides }) {
  if (score !== null) return signed(score);
  return forced ? `${capitalised(sides[forced > 0 ? 0 : 1])} wins` : "Draw";
}

function showEvaluation({ message, board, note, read_for: readFor, total, shares, cells }, offer, rows) {
  byId("ahead").hidden = false;
  byId("ahead-board").replaceChildren(board ? picture(board) : "");
  byId("shares").hidden = !board || total === null;
  if (byId("shares").hidden) return (byId("ahead-note").textContent = message ?? `The game is over. ${note}`);
  const [first, second] = offer.sides.map(capitalised);
  byId("ahead-note").textContent = [
    `Every figure is for ${first}.`,
    readFor ? `The values here are ${second}'s, and so change sign.` : "",
    cells ? "Each cell shows what it adds to the parts that were learned from the board." : "",
  ].join(" ");
  for (const [name, old] of rows) rows.set(name, { ...old, value: old.value && 0, share: 0 });
  for (const each of shares) if (each.share || rows.has(each.name)) rows.set(each.name, each);
  byId("shares").tBodies[0].replaceChildren(...[...rows.values()].map(shareRow));
  byId("total-title").textContent = `Total for ${first}`;
  byId("total").textContent = signed(total);
}

/** As an image, a drawing has no cells for a click or a screen reader to take for the board's. */
function picture(board) {
  if (board.includes("<svg")) {
    const src = `data:image/svg+xml,${encodeURIComponent(board.trim())}`;
    return element("img", { src, alt: "The position at this point of the line" });
  }
  const text = new DOMParser().parseFromString(board, "text/html").body.textContent;
  return element("pre", {}, text);
}

function shareRow({ name, meaning, value, weight, share }) {
  const factors = [value, weight].map((each) => (each === null ? "many" : figure(each)));
  return row([name, element("small", {}, meaning)], ...factors, signed(share));
}
