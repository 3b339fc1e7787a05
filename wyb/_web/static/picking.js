// Which move some clicks mean. Clicks alone play a move only if they can mean nothing else.

export class Picking {
  /** The cells that have been clicked so far. */
  picked = [];
  /** {move, path, ordered, sure} for each move that has cells. */
  #moves;
  #holdsOwn;
  #holdsPiece;

  /** `owner` gives the side whose piece is on a cell, if any. */
  constructor({ legal, unsure, ordered, side }, owner) {
    this.#holdsOwn = (cell) => owner(cell) === side;
    this.#holdsPiece = (cell) => owner(cell) !== undefined;
    this.#moves = Object.entries(legal).flatMap(([move, path]) => {
      const sure = !unsure.includes(move);
      const inOrder = sure && (ordered || this.#holdsPiece(path[0]));
      return path.length ? [{ move, path, sure, ordered: inOrder }] : [];
    });
  }

  /** The moves that fit the clicks so far. */
  get open() {
    return this.#moves.filter(({ path, ordered }) =>
      this.picked.every((cell, at) => (ordered ? path[at] === cell : path.includes(cell))),
    );
  }

  /** The moves that may be chosen by name. */
  get choices() {
    const offered = this.open.filter((each) => !each.sure || !this.#rest(each).length);
    return this.picked.length ? offered.map(({ move }) => move) : [];
  }

  /** The cells that may be clicked next. */
  get next() {
    return new Set(this.open.flatMap((each) => this.#rest(each)));
  }

  /** The pieces that a first click picks up. */
  get origins() {
    const firsts = this.#moves.flatMap(({ path, ordered }) => (ordered ? path.slice(0, 1) : path));
    const moving = this.#moves.filter(({ path, ordered }) => ordered && path.length > 1);
    const others = moving.map(({ path }) => path[0]).filter(this.#holdsPiece);
    return new Set([...firsts.filter(this.#holdsOwn), ...others]);
  }

  /** The move, if it needs no name. One click on a piece may only have been meant to pick it up. */
  get decided() {
    const [[only, other], [first, second]] = [this.open, this.picked];
    const picksUp = second === undefined && this.#holdsPiece(first) && this.origins.size > 0;
    return only?.sure && !other && !picksUp ? this.choices[0] : undefined;
  }

  /** Returns whether the click meant anything. A second click on a cell lets go of it. */
  click(cell) {
    if (this.next.has(cell)) this.picked.push(cell);
    else if (this.picked.includes(cell)) this.#letGo(cell);
    else if (this.origins.has(cell)) this.picked = [cell];
    else return false;
    return true;
  }

  #letGo(cell) {
    const ordered = this.open.some((each) => each.ordered);
    const at = this.picked.indexOf(cell);
    this.picked = ordered ? this.picked.slice(0, at) : this.picked.toSpliced(at, 1);
  }

  #rest({ path, ordered }) {
    const done = this.picked.length;
    return ordered ? path.slice(done, done + 1) : path.filter((at) => !this.picked.includes(at));
  }
}
