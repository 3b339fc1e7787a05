// Shortcuts. Each presses a button of the page, and none can lose a game.

import { byId } from "./dom.js";

const GAME = { u: "undo", h: "hint", p: "run", "[": "back", "]": "forward", home: "first", end: "latest" };
const ARROWS = { arrowleft: "back", arrowright: "forward" };

export function listenForShortcuts() {
  let isOnLine = false; // the arrows step through what was last clicked
  const note = ({ target }) => (isOnLine = Boolean(target.closest("#lines, #ahead")));
  document.addEventListener("pointerdown", note);
  document.addEventListener("focusin", note);
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const along = isOnLine && !byId("ahead").hidden ? "ahead-" : "";
    const button = key in ARROWS ? along + ARROWS[key] : GAME[key];
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!button || modified || event.defaultPrevented || event.target.matches("input, select")) return;
    event.preventDefault();
    byId(button).click();
  });
}
