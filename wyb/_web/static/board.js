// Choosing a move on the server's drawing, by pointer or by keyboard.

import { byId, element } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CELL = 100; // the drawing's units from one cell to the next

export class Board {
  #root = byId("board");
  #choices = byId("choices");
  #position = null;
  #cells = new Map();
  /** [move, cells to click] for each move that a person may make now. */
  #legal = [];
  #selected = null;
  #hint = null;
  #focused = null;
  #focusedChoice = null;
  #onMove;
  #onRefusal;

  constructor(onMove, onRefusal) {
    this.#onMove = onMove;
    this.#onRefusal = onRefusal;
    this.#root.addEventListener("click", ({ target }) => this.#pick(target.closest(".cell")));
    this.#root.addEventListener("keydown", (event) => this.#press(event));
  }

  show(position, playable) {
    const hadFocus = this.#root.contains(document.activeElement);
    if (position !== this.#position) {
      const oneMoveOn = position.movers.length === this.#position?.movers.length + 1;
      this.#position = position;
      this.#draw();
      if (oneMoveOn) this.#slide(...position.last);
    }
    this.#legal = playable ? Object.entries(position.legal) : [];
    this.#selected = this.#hint = null;
    this.#listChoices();
    this.#mark();
    this.#focus(this.#cells.get(this.#focused) ?? this.#middleCell(), hadFocus);
  }

  showHint(move) {
    this.#hint = move;
    this.#mark();
  }

  #draw() {
    this.#root.innerHTML = this.#position.board; // the server has escaped any text in it
    const cells = [...this.#root.querySelectorAll(".cell")];
    this.#cells = new Map(cells.map((cell) => [cell.dataset.cell, cell]));
    for (const cell of cells) {
      cell.setAttribute("role", "button");
      cell.tabIndex = -1;
      cell.dataset.spoken = cell.getAttribute("aria-label");
    }
  }

  #slide(origin, target) {
    if (!target || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [dx, dy] = offset(this.#cells.get(target), this.#cells.get(origin));
    const from = `translate(${CELL * dx}px, ${CELL * dy}px)`;
    const piece = this.#cells.get(target).querySelector(".piece");
    const attackerLost = this.#cells.get(target).querySelector(".captured");
    if (!attackerLost) piece?.animate({ transform: [from, "none"] }, 160);
  }

  /** Moves that have no cells, as in a user's game or a pass, are buttons. */
  #listChoices() {
    if (this.#choices.contains(document.activeElement)) {
      this.#focusedChoice = document.activeElement.textContent;
    }
    const moves = this.#legal.filter(([, path]) => !path.length).map(([move]) => move);
    const buttons = moves.map((move) =>
      element("button", { onclick: () => this.#onMove(move) }, move),
    );
    this.#choices.replaceChildren(...buttons);
    if (this.#focusedChoice !== null && document.activeElement === document.body) {
      (buttons[moves.indexOf(this.#focusedChoice)] ?? buttons[0])?.focus({ preventScroll: true });
    }
  }

  /** The move that a click on each cell would finish. */
  #targets() {
    const ready = this.#legal.filter(([, path]) =>
      this.#selected ? path[0] === this.#selected : path.length === 1,
    );
    return new Map(ready.map(([move, path]) => [path.at(-1), move]));
  }

  #origins() {
    return new Set(this.#legal.filter(([, path]) => path.length === 2).map(([, path]) => path[0]));
  }

  #mark() {
    const [targets, origins] = [this.#targets(), this.#origins()];
    const hinted = this.#position.legal[this.#hint] ?? [];
    // Where any empty cell will do, dots would only hide the stones.
    const empty = [...this.#cells].filter(([, cell]) => !cell.querySelector(".piece"));
    const anywhere = empty.every(([name]) => targets.has(name));
    for (const [name, cell] of this.#cells) {
      const states = {
        selected: name === this.#selected,
        movable: origins.has(name),
        target: targets.has(name),
      };
      for (const [state, on] of Object.entries(states)) cell.classList.toggle(state, on);
      const said = states.selected ? ", selected" : states.target ? ", legal move" : "";
      cell.setAttribute("aria-label", cell.dataset.spoken + said);
      for (const old of cell.querySelectorAll(".mark")) old.remove();
      const occupied = cell.matches(".on-pit, :has(.piece)");
      if (states.target && occupied)
        cell.insertBefore(circle("legal ring", 43), cell.querySelector(".captured"));
      else if (states.target && !anywhere) cell.append(circle("legal", this.#selected ? 20 : 8));
      if (hinted.includes(name)) cell.append(circle("hint", 44));
    }
    for (const button of this.#choices.children) {
      button.classList.toggle("hint", button.textContent === this.#hint);
    }
  }

  #pick(cell) {
    if (!cell) return;
    this.#focus(cell, true);
    if (!this.#legal.length) return;
    const name = cell.dataset.cell;
    const move = this.#targets().get(name);
    if (move !== undefined) return this.#onMove(move);
    if (this.#origins().has(name)) this.#selected = name === this.#selected ? null : name;
    else if (this.#selected) this.#onRefusal(`That piece cannot go to ${name}.`);
    else this.#onRefusal(`You have no move ${this.#origins().size ? "from" : "at"} ${name}.`);
    this.#mark();
  }

  #press(event) {
    const cell = event.target.closest(".cell");
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.#focus(this.#neighbour(cell, ...ARROWS[event.key]), true);
    else if (event.key === "Enter" || event.key === " ") this.#pick(cell);
    else if (event.key === "Escape") this.#selected = null;
    else return;
    this.#mark();
    event.preventDefault();
  }

  /** Between hexagons, up leans left and down leans right, so each undoes the other. */
  #neighbour(cell, right, down) {
    const ahead = [...this.#cells.values()].filter((other) => {
      const [dx, dy] = offset(cell, other);
      return dx * right + dy * down > 0.8 && Math.hypot(dx, dy) < 1.1;
    });
    return ahead.at(down > 0 ? -1 : 0) ?? cell;
  }

  #middleCell() {
    return [...this.#cells.values()][Math.floor(this.#cells.size / 2)];
  }

  /** The board is one stop for Tab, at the cell that was last visited. */
  #focus(cell, take) {
    if (!cell) return;
    this.#cells.get(this.#focused)?.setAttribute("tabindex", -1);
    this.#focused = cell.dataset.cell;
    cell.setAttribute("tabindex", 0);
    if (take) cell.focus({ preventScroll: true });
  }
}

const offset = (from, to) => [to.dataset.x - from.dataset.x, to.dataset.y - from.dataset.y];

function circle(kind, radius) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  made.setAttribute("class", `mark ${kind}`);
  made.setAttribute("r", radius);
  return made;
}
