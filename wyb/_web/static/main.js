// Joins the parts of the page.

import { clearAnalysis, showAnalysis } from "./analysis.js";
import { Analyst } from "./analyst.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { byId, onPress } from "./dom.js";
import { Game } from "./game.js";
import { onGraphClick, showGraph } from "./graph.js";
import { listenForShortcuts } from "./keys.js";
import { Lines } from "./lines.js";
import { say, showProgress, whyClosed } from "./progress.js";
import { markRecord, showRecords } from "./records.js";
import { fitted } from "./restoring.js";
import { preferences, rememberFolds, tab } from "./saved.js";
import * as setup from "./setup.js";
import { Shelf } from "./shelf.js";

const catalogue = await ask("catalogue");
const offerOf = (name) => catalogue.games.find((offer) => offer.name === name);
const complain = (error) => say(error.message, true);

const game = new Game(show, complain);
const analyst = new Analyst(game, showOpinions, complain);
const lines = new Lines(complain);
const shelf = new Shelf(
  (name) => offerOf(name)?.title ?? name,
  (kept) => bringBack(kept).catch(complain),
);
const board = new Board(
  (move) => game.personToMove && game.play(move),
  (text) => say(text, true),
);

let shown = {}; // menus are rebuilt only when they must be, since that closes an open one
let wantsHint = false;
let choices = 0; // of a game to show. An answer to any but the latest comes too late

function show() {
  const { start, players, record } = game;
  const offer = offerOf(start.game);
  if (start !== shown.start) {
    setup.showOffer(offer, record?.options ?? start.options ?? {});
    board.clear();
    forgetAnalysis();
  }
  if (players !== shown.players || record !== shown.record) {
    setup.showPlayers(offer, catalogue.strengths, players, record, (next) => game.setPlayers(next));
    byId("game").value = start.game;
    markRecord(record ? start.record : "");
  }
  shown = { start, players, record };
  wantsHint = false;
  const kept = game.snapshot;
  say(shelf.exchange(tab.get("playing"), kept) ? "The game as it stood is under Earlier games." : "");
  for (const key of ["playing", `playing ${start.game}`]) tab.set(key, kept);
  board.show(game.position, whyClosed(game, offer));
  showProgress(game, offer);
  analyse();
}

function analyse() {
  const isWanted = (ply) => byId("analysis").open || (wantsHint && ply === game.cursor);
  analyst.follow(byId("judge").value, isWanted);
  showOpinions();
}

function forgetAnalysis() {
  clearAnalysis(offerOf(game.start.game));
  lines.clear();
}

function showOpinions() {
  const [ply, judge] = [game.position.movers.length, byId("judge").value];
  const [opinion, offer] = [analyst.opinions[ply], offerOf(game.start.game)];
  showAnalysis(opinion, offer);
  showGraph(analyst.opinions, game.moves.length, game.cursor);
  if (opinion) lines.show(opinion, offer, { ...game.query(ply), agent: judge });
  if (wantsHint && opinion) {
    wantsHint = false;
    board.showHint(opinion.line[0]);
    say(`Hint: ${judge} would play ${opinion.line[0]}.`);
  }
}

function newGame(name, options, players = setup.personAgainstAgent(offerOf(name))) {
  choices += 1;
  const seed = Math.floor(Math.random() * 2 ** 31);
  const usual = Object.entries(offerOf(name).options).map(([key, { value }]) => [key, value]);
  const start = { game: name, options: { ...Object.fromEntries(usual), ...options }, seed };
  return game.begin({ start, players });
}

/** Fails, and changes nothing, if this server cannot show that game. */
async function bringBack(kept) {
  const [found, choice] = [fitted(kept, catalogue), ++choices];
  await ask("position", { ...found.start, moves: found.moves });
  if (choice === choices) await game.begin(found);
}

/** Each game goes on where it was left. */
function chooseGame(name) {
  const kept = tab.get(`playing ${name}`);
  return kept ? bringBack(kept).catch(() => newGame(name, {})) : newGame(name, {});
}

async function chooseRecord(number) {
  const choice = ++choices;
  const { game: name, moves, ...record } = await ask(`records/${number}`);
  if (choice !== choices) return;
  const start = { game: name, record: number, key: catalogue.results[number].key };
  await game.begin({ start, players: setup.twoPeople(), moves, record, running: false });
}

function hint() {
  wantsHint = true;
  say("Looking for a hint…");
  analyse();
}

const buttons = {
  undo: () => game.undo(),
  hint,
  first: () => game.goTo(0),
  back: () => game.goTo(game.cursor - 1),
  run: () => game.setRunning(!game.running),
  forward: () => game.goTo(game.cursor + 1),
  latest: () => game.goTo(Infinity),
  swap: () => game.setPlayers(game.players.toReversed()),
  "play-on": () => game.playOn(setup.personAgainstAgent(offerOf(game.start.game), game.position.side)),
};
for (const [id, press] of Object.entries(buttons)) onPress(byId(id), press);
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  newGame(game.start.game, setup.chosenOptions(), game.record ? undefined : game.players);
};
byId("game").onchange = ({ target }) => chooseGame(target.value);
byId("record").onchange = ({ target }) =>
  target.value && chooseRecord(Number(target.value)).catch(complain);
byId("judge").onchange = ({ target }) => {
  preferences.set(`judge of ${game.start.game}`, target.value);
  forgetAnalysis();
  analyse();
};
byId("analysis").ontoggle = () => game.position && analyse();
onGraphClick((ply) => game.goTo(ply));
listenForShortcuts();
rememberFolds();

setup.showGames(catalogue.games);
showRecords(catalogue);
const begin = () => (catalogue.records.length ? chooseRecord(0) : chooseGame(catalogue.games[0].name));
const earlier = tab.get("playing");
try {
  await (earlier ? bringBack(earlier) : begin());
} catch (error) {
  await begin();
  say(`Your last game cannot be shown: ${error.message}`, true);
}
