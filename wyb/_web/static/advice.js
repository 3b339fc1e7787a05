// What to do now, and why a click did nothing, in words.

import { counted } from "./dom.js";

/** `buttons` are the legal moves that have no cell. */
export function instruction(picking, buttons, { drops, must_pass: mustPass }) {
  const { open, picked, complete, origins } = picking;
  if (mustPass) return "You have no other move, so you must pass: press the button below.";
  if (!open.length) return "Choose a move below.";
  if (complete.length) {
    const further = open.length > complete.length ? ", or click a marked cell to go on" : "";
    return `Choose the move below${further}.`;
  }
  const clicks = [...new Set(open.map(({ path }) => path.length - picked.length))];
  if (origins.has(picked[0])) return "Click a marked cell, or the piece again to let go of it.";
  const some = clicks.length > 1 ? "some" : clicks[0];
  if (picked.length) return `Click ${counted(some, "more marked cell")}.`;
  const places = open.some(({ path }) => !origins.has(path[0]));
  const placing = some === 1 || origins.size ? "a cell to play there" : `${some} cells, in any order`;
  const ways = [
    origins.size && "one of your pieces, then where it goes",
    places && (drops ? "a column" : placing),
  ];
  const others = buttons.length ? " Other moves are below." : "";
  return `Click ${ways.filter(Boolean).join(", or ")}.${others}`;
}

/** `cell` has its `name`, its `owner` if a piece is there, and whether it is `closed`. */
export function refusal({ name, owner, closed }, picking, { side, drops }) {
  const { picked, origins, open } = picking;
  if (!open.length) return "No cell can be clicked now. Choose a move below.";
  if (drops) return "Nothing more can go into that column.";
  if (closed) return `${name} is out of play.`;
  if (origins.size && owner === side) return `Your piece on ${name} has no legal move.`;
  if (origins.has(picked[0]) && picking.isPlacement(name)) {
    return `To play on ${name}, let go of the piece first: click it again.`;
  }
  if (origins.has(picked[0])) return `That piece cannot go to ${name}. The marks show where it can.`;
  if (origins.size && owner !== undefined) return `The piece on ${name} is not yours.`;
  if (owner !== undefined) return `${name} is taken.`;
  if (origins.size) return `You have no piece on ${name}. Click one of yours first.`;
  if (picked.length) return `No legal move has ${name} as well. Click a chosen cell to let go of it.`;
  return `The rules do not let you play on ${name} now. The marks show where you can.`;
}
