// Which move some clicks mean. A path that starts on a piece is clicked in its order.

export class Picking {
  /** The cells that have been clicked so far. */
  picked = [];
  /** {move, path, ordered} for each move that has cells. */
  #moves;

  constructor(legal, holdsPiece) {
    this.#moves = legal
      .filter(([, path]) => path.length)
      .map(([move, path]) => ({ move, path, ordered: holdsPiece(path[0]) }));
  }

  /** The moves that fit the clicks so far. */
  get open() {
    return this.#moves.filter(({ path, ordered }) =>
      this.picked.every((cell, at) => (ordered ? path[at] === cell : path.includes(cell))),
    );
  }

  /** The moves that need no further click. */
  get complete() {
    return this.open.filter((each) => !this.#rest(each).length).map(({ move }) => move);
  }

  /** The cells that may be clicked next. */
  get next() {
    return new Set(this.open.flatMap((each) => this.#rest(each)));
  }

  /** The cells that a first click may pick up. */
  get origins() {
    const moving = this.#moves.filter(({ path, ordered }) => ordered && path.length > 1);
    return new Set(moving.map(({ path }) => path[0]));
  }

  /** The move, once the clicks leave only one and have given all of it. */
  get decided() {
    return this.open.length === 1 ? this.complete[0] : undefined;
  }

  isPlacement(cell) {
    return this.#moves.some(({ path, ordered }) => !ordered && path.includes(cell));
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
