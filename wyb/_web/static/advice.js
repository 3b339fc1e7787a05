// What to do now, and why a click did nothing, in words.

import { counted } from "./dom.js";

/** `buttons` are the legal moves that have no cell. */
export function instruction(picking, buttons, { drops, ordered, must_pass: mustPass }) {
  const { open, picked, choices, origins, next } = picking;
  if (mustPass) return "You have no other move, so you must pass: press its button.";
  if (!open.length) return "Choose a move by its name.";
  if (choices.length) return `Choose a move by its name${next.size ? ", or click a marked cell" : ""}.`;
  if (origins.has(picked[0])) return "Click a marked cell, or the piece again to let go of it.";
  const clicks = [...new Set(open.map(({ path, sure }) => (sure ? path.length - picked.length : 1)))];
  const some = clicks.length > 1 ? "some" : clicks[0];
  if (picked.length) return `Click ${counted(some, "more marked cell")}.`;
  const several = `${some} cells, in ${ordered ? "turn" : "any order"}`;
  const placing = some === 1 || origins.size ? "a cell to play there" : several;
  const ways = [
    origins.size && "one of your pieces, then where it goes",
    open.some(({ path }) => !path.some((at) => origins.has(at))) && (drops ? "a column" : placing),
  ];
  return `Click ${ways.filter(Boolean).join(", or ")}.${buttons.length ? " Other moves have buttons." : ""}`;
}

/** `cell` has its `name`, its `owner` if a piece is there, and whether it is `closed`. */
export function refusal({ name, owner, closed }, { picked, origins, open }, { side, drops }) {
  if (!open.length) return "No cell can be clicked now. Choose a move by its name.";
  if (drops) return "Nothing more can go into that column.";
  if (closed) return `${name} is out of play.`;
  if (origins.size && owner === side) return `No legal move begins on ${name}.`;
  if (origins.has(picked[0])) return `That piece cannot go to ${name}. Click it to let go of it.`;
  if (picked.length) return `No legal move has ${name} as well. Click a chosen cell to let go of it.`;
  if (owner !== undefined) return origins.size ? `The piece on ${name} is not yours.` : `${name} is taken.`;
  if (origins.size) return `You have no piece on ${name}. Click one of yours first.`;
  return `The rules do not let you play on ${name} now. The marks show where you can.`;
}
