// Choosing a move on the server's drawing, by pointer or by keyboard.

import { instruction, refusal } from "./advice.js";
import { Buttons } from "./buttons.js";
import { byId, shape } from "./dom.js";
import { Picking } from "./picking.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CELL = 100; // the drawing's units from one cell to the next

export class Board {
  #root = byId("board");
  #position = null;
  #cells = new Map();
  #picking = null;
  /** Why nobody may click now, if that is so. */
  #closed = "";
  #hint = null;
  #focused = null;
  #hasJustMoved = false;
  #buttons;
  #choices;
  #onMove;
  #say;

  constructor(onMove, say) {
    this.#onMove = onMove;
    this.#say = say;
    this.#buttons = new Buttons(byId("buttons"), onMove);
    this.#choices = new Buttons(byId("choices"), onMove);
    this.#root.addEventListener("click", ({ target, detail }) => {
      if (detail < 2 || !this.#hasJustMoved) this.#pick(target.closest(".cell"));
    });
    this.#root.addEventListener("keydown", (event) => this.#press(event));
  }

  clear() {
    this.#buttons.clear();
  }

  show(position, closed) {
    const hadFocus = [this.#root, byId("choices")].some((it) => it.contains(document.activeElement));
    if (position !== this.#position) {
      const oneMoveOn = position.movers.length === this.#position?.movers.length + 1;
      this.#position = position;
      this.#draw();
      if (oneMoveOn && position.last.length === 2) this.#slide(...position.last);
    }
    this.#closed = closed;
    this.#picking = new Picking({ ...position, legal: this.#legal }, (name) => this.#owner(name));
    this.#hint = null;
    this.#mark();
    this.#focus(this.#cells.get(this.#focused) ?? this.#middleCell(), hadFocus);
  }

  showHint(move) {
    this.#hint = move;
    this.#mark();
  }

  get #legal() {
    return this.#closed ? {} : this.#position.legal;
  }

  #owner(name) {
    const side = this.#cells.get(name)?.querySelector(":scope > .piece")?.dataset.side;
    return side === undefined ? undefined : Number(side);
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
    byId("legend").hidden = !cells.length;
    for (const key of byId("legend").querySelectorAll("[data-for]")) {
      key.hidden = !this.#root.querySelector(key.dataset.for);
    }
  }

  #slide(origin, target) {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (isStill || !this.#root.querySelector(".trail")) return;
    const [dx, dy] = offset(this.#cells.get(target), this.#cells.get(origin));
    const from = `translate(${CELL * dx}px, ${CELL * dy}px)`;
    const piece = this.#cells.get(target).querySelector(".piece");
    const attackerLost = this.#cells.get(target).querySelector(".captured");
    if (!attackerLost) piece?.animate({ transform: [from, "none"] }, 160);
  }

  #mark() {
    const picking = this.#picking;
    const { next, origins, picked } = picking;
    const hinted = this.#position.legal[this.#hint] ?? [];
    // Where any empty cell will do, dots would only hide the stones.
    const empty = [...this.#cells.keys()].filter((name) => this.#owner(name) === undefined);
    const anywhere = !picked.length && empty.every((name) => next.has(name));
    for (const [name, cell] of this.#cells) {
      const states = {
        selected: picked.includes(name),
        movable: origins.has(name),
        target: next.has(name) && (picked.length > 0 || !origins.has(name)),
      };
      for (const [state, on] of Object.entries(states)) cell.classList.toggle(state, on);
      const said = states.selected ? ", selected" : states.target ? ", legal move" : "";
      cell.setAttribute("aria-label", cell.dataset.spoken + said);
      for (const old of cell.querySelectorAll(".mark")) old.remove();
      const occupied = cell.matches(".on-pit, :has(.piece)");
      if (states.target && occupied)
        cell.insertBefore(circle("legal ring", 43), cell.querySelector(".captured"));
      else if (states.target && !anywhere) cell.append(circle("legal", picked.length ? 20 : 10));
      if (states.selected && !cell.querySelector(".piece")) cell.append(circle("chosen", 34));
      if (hinted.includes(name)) cell.append(circle("hint", 44));
    }
    const others = Object.keys(this.#legal).filter((move) => !this.#legal[move].length);
    this.#buttons.show(others, this.#hint);
    this.#choices.clear();
    this.#choices.show(picking.choices, this.#hint);
    const advice = this.#closed ? "" : instruction(picking, others, this.#position);
    byId("instruction").textContent = advice;
  }

  #pick(cell) {
    if (!cell) return;
    this.#focus(cell, true);
    if (this.#closed) return this.#say(this.#closed);
    const [picking, name] = [this.#picking, this.#meantBy(cell)];
    const facts = { name, owner: this.#owner(name), closed: cell.matches(".on-wall, .on-removed") };
    this.#say(picking.click(name) ? "" : refusal(facts, picking, this.#position));
    const move = picking.decided;
    this.#hasJustMoved = move !== undefined;
    if (!this.#hasJustMoved) return this.#mark();
    picking.picked = [];
    this.#onMove(move);
  }

  /** Where pieces drop, any cell of a column stands for the one where the next would land. */
  #meantBy({ dataset: { cell, x } }) {
    const landings = this.#position.drops ? [...this.#picking.next] : [];
    if (landings.includes(cell)) return cell;
    return landings.find((name) => this.#cells.get(name).dataset.x === x && this.#owner(name) === undefined) ?? cell;
  }

  #press(event) {
    const cell = event.target.closest(".cell");
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.#focus(this.#neighbour(cell, ...ARROWS[event.key]), true);
    else if (event.key === "Enter" || event.key === " ") this.#pick(cell);
    else if (event.key === "Escape") this.#picking.picked = [];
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

const circle = (kind, r) => shape("circle", { class: `mark ${kind}`, r });
