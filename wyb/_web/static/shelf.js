// Games that have been put aside. Whatever would lose a move puts its game here first.

import { byId, counted, element } from "./dom.js";
import { tab } from "./saved.js";

const MOST_GAMES = 100;

const origin = ({ start }) => start.key ?? JSON.stringify(start);

/** Whether `longer` is the same game as `shorter`, or goes on from it. */
const includes = (longer, shorter) =>
  origin(longer) === origin(shorter) &&
  shorter.moves.every((move, ply) => move === longer.moves[ply]);

export class Shelf {
  #games = tab.get("shelf") ?? [];
  #titleOf;
  #onChoice;

  constructor(titleOf, onChoice) {
    this.#titleOf = titleOf;
    this.#onChoice = onChoice;
    this.#keep(this.#games);
  }

  /** Returns whether `old` had to be put aside. A record need not: it is still in its menu. */
  exchange(old, next) {
    const isLost = old && !old.record && old.moves.length > 0 && !(next && includes(next, old));
    const others = this.#games.filter((each) => !next || next.record || !includes(next, each));
    const isNew = isLost && !others.some((each) => includes(each, old));
    if (isNew) this.#keep([old, ...others.filter((each) => !includes(old, each))]);
    else if (others.length < this.#games.length) this.#keep(others);
    return isLost;
  }

  #keep(games) {
    this.#games = games.slice(0, MOST_GAMES);
    tab.set("shelf", this.#games);
    const items = this.#games.map((game) => {
      const { start, moves } = game;
      const text = `${this.#titleOf(start.game)}: ${counted(moves.length, "move")}, to ${moves.at(-1)}`;
      return element("li", {}, element("button", { onclick: () => this.#onChoice(game) }, text));
    });
    byId("earlier").replaceChildren(...items);
    byId("shelf").hidden = !items.length;
  }
}
