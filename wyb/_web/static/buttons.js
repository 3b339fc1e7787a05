// Moves as buttons. Each keeps its place, so a finger that is on its way hits what it meant to.

import { element, onPress } from "./dom.js";

const SPARE_PLACES = 40; // past so many idle buttons, a new move takes the place of one

export class Buttons {
  #root;
  #onMove;

  constructor(root, onMove) {
    this.#root = root;
    this.#onMove = onMove;
  }

  clear() {
    this.#root.replaceChildren();
    this.#root.hidden = true;
  }

  show(moves, hint) {
    const buttons = [...this.#root.children];
    const known = new Set(buttons.map((button) => button.textContent));
    const idle = buttons.filter((button) => !moves.includes(button.textContent));
    for (const move of moves.filter((each) => !known.has(each))) {
      const button = idle.length > SPARE_PLACES ? idle.shift() : this.#add();
      button.textContent = move;
    }
    for (const button of this.#root.children) {
      button.ariaDisabled = !moves.includes(button.textContent);
      button.classList.toggle("hint", button.textContent === hint);
    }
    this.#root.hidden = !this.#root.children.length;
  }

  #add() {
    const press = ({ detail, target }) => detail < 2 && this.#onMove(target.textContent);
    return this.#root.appendChild(onPress(element("button"), press));
  }
}
