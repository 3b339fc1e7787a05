// Shortcuts. Each presses a button of the page, and none can lose a game.

import { byId } from "./dom.js";

const BUTTONS = {
  u: "undo",
  h: "hint",
  p: "run",
  "[": "back",
  "]": "forward",
  arrowleft: "back",
  arrowright: "forward",
  home: "first",
  end: "latest",
};

export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    const button = BUTTONS[event.key.toLowerCase()];
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!button || modified || event.defaultPrevented || event.target.matches("input, select"))
      return;
    event.preventDefault();
    byId(button).click();
  });
}
