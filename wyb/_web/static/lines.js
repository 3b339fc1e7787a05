// The best lines, and a small board that steps along them with the parts of each score.

import { ask } from "./api.js";
import { byId, capitalised, counted, element, figure, onPress, signed } from "./dom.js";

export class Lines {
  #opinion = null;
  #offer = null;
  /** The request that names the analysed position and its judge. */
  #query = null;
  #line = 0;
  #steps = 0;
  #work = new AbortController();
  #onError;

  constructor(onError) {
    this.#onError = onError;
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
    [this.#opinion, this.#offer, this.#query] = [opinion, offer, query];
    const rows = opinion.lines.map((each, line) => {
      const moves = each.line.map((move, at) =>
        element("button", { onclick: () => this.#goTo(line, at + 1) }, move),
      );
      return element("li", {}, element("strong", {}, worth(each, offer)), ...moves);
    });
    byId("lines").replaceChildren(...rows);
    this.#goTo(0, opinion.line.length);
  }

  async #goTo(line, steps) {
    [this.#line, this.#steps] = [line, steps];
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    const ahead = this.#opinion.lines[line].line;
    const current = byId("lines").children[line].children[steps];
    for (const button of byId("lines").querySelectorAll("button")) {
      button.ariaCurrent = button === current;
    }
    byId("ahead-back").ariaDisabled = steps === 0;
    byId("ahead-forward").ariaDisabled = steps === ahead.length;
    const moves = [...this.#query.moves, ...ahead.slice(0, steps)];
    try {
      const query = { ...this.#query, moves, side: this.#opinion.side };
      showEvaluation(await ask("evaluation", query, signal), this.#offer);
    } catch (error) {
      return signal.aborted || this.#onError(error);
    }
    const progress = `${steps} of ${counted(ahead.length, "move")}`;
    byId("ahead-title").textContent = `Line ${line + 1}, after ${progress}`;
  }
}

function worth({ score, forced }, { sides }) {
  if (score !== null) return signed(score);
  return forced ? `${capitalised(sides[forced > 0 ? 0 : 1])} wins` : "Draw";
}

function showEvaluation({ board, note, view, total, shares, cells }, offer) {
  byId("ahead").hidden = false;
  byId("ahead-board").replaceChildren(picture(board));
  byId("shares").hidden = total === null;
  if (total === null) return (byId("ahead-note").textContent = `The game is over. ${note}`);
  const side = capitalised(offer.sides[view]);
  byId("ahead-note").textContent = [
    `These figures are from ${side}'s view.`,
    view === 1 ? `For ${capitalised(offer.sides[0])}, the total is ${signed(-total)}.` : "",
    cells ? "Each cell shows what it adds to the parts that were learned from the board." : "",
  ].join(" ");
  const rows = shares.map(shareRow);
  byId("shares").querySelector("tbody").replaceChildren(...rows);
  byId("total-title").textContent = `Total for ${side}`;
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
  const title = element("th", { scope: "row" }, name, element("small", {}, meaning));
  const factors = [value, weight].map((each) => (each === null ? "many" : figure(each)));
  const figures = [...factors, signed(share)].map((text) => element("td", {}, text));
  return element("tr", {}, title, ...figures);
}
