// Keeping the game across a reload of its tab.

const KEY = "wyb game";

export function save(catalogue, { start, players, moves, cursor, record, running }) {
  const game = { start, players, moves, cursor, record, running };
  sessionStorage.setItem(KEY, JSON.stringify({ run: catalogue.run, game }));
}

/** A server that has been started again may offer other things, so its games are not kept. */
export function saved(catalogue) {
  const { run, game } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
  return run === catalogue.run ? game : null;
}
