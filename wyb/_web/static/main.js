// Joins the parts of the page.

import { clearAnalysis, showAnalysis } from "./analysis.js";
import { Analyst } from "./analyst.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { byId } from "./dom.js";
import { Game } from "./game.js";
import { onGraphClick, showGraph } from "./graph.js";
import { listenForShortcuts } from "./keys.js";
import { say, showProgress } from "./progress.js";
import { save, saved } from "./saved.js";
import * as setup from "./setup.js";

const catalogue = await ask("catalogue");
const offerOf = (name) => catalogue.games.find((offer) => offer.name === name);
const complain = (error) => say(error.message, true);

const game = new Game(show, complain);
const analyst = new Analyst(game, showOpinions, complain);
const board = new Board(
  (move) => game.personToMove && game.play(move),
  (text) => say(text, true),
);

let shown = {}; // menus are rebuilt only when they must be, since that closes an open one
let wantsHint = false;
let wantedRecord = null;

function show() {
  const { start, players, record } = game;
  const offer = offerOf(start.game);
  if (start.game !== shown.start?.game || (record && start !== shown.start)) {
    setup.showOffer(offer, record?.options ?? start.options ?? {});
  }
  if (start !== shown.start) clearAnalysis(offer);
  if (players !== shown.players || record !== shown.record) {
    setup.showPlayers(offer, catalogue.strengths, players, record, (next) => game.setPlayers(next));
    byId("game").value = start.game;
    byId("record").value = record ? start.record : "";
  }
  shown = { start, players, record };
  wantsHint = false;
  say("");
  board.show(game.position, game.personToMove);
  showProgress(game, offer);
  analyst.follow(byId("judge").value);
  showOpinions();
  save(catalogue, game);
}

function showOpinions() {
  const opinion = analyst.opinions[game.position.movers.length];
  showAnalysis(opinion, offerOf(game.start.game));
  showGraph(analyst.opinions, game.moves.length, game.cursor);
  if (wantsHint && opinion) {
    wantsHint = false;
    board.showHint(opinion.line[0]);
    say(`Hint: ${byId("judge").value} would play ${opinion.line[0]}.`);
  }
}

function newGame(name, options, players) {
  const seed = Math.floor(Math.random() * 2 ** 31);
  game.begin({ game: name, options, seed }, players);
}

function chooseGame(name) {
  newGame(name, {}, setup.personAgainstAgent(offerOf(name)));
}

async function chooseRecord(number) {
  wantedRecord = number;
  const { game: name, moves, ...record } = await ask(`records/${number}`);
  if (number !== wantedRecord) return;
  game.begin({ game: name, record: number }, setup.twoPeople(), { moves, record, running: false });
}

function hint() {
  wantsHint = true;
  say("Looking for a hint…");
  analyst.follow(byId("judge").value);
  showOpinions();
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
};
for (const [id, press] of Object.entries(buttons)) {
  byId(id).onclick = () => byId(id).ariaDisabled !== "true" && press();
}
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  const players = game.record ? setup.personAgainstAgent(offerOf(game.start.game)) : game.players;
  newGame(game.start.game, setup.chosenOptions(), players);
};
byId("game").onchange = ({ target }) => chooseGame(target.value);
byId("record").onchange = ({ target }) =>
  target.value && chooseRecord(Number(target.value)).catch(complain);
byId("judge").onchange = () => {
  clearAnalysis(offerOf(game.start.game));
  show();
};
onGraphClick((ply) => game.goTo(ply));
listenForShortcuts();

setup.showCatalogue(catalogue);
const earlier = saved(catalogue);
if (earlier) game.begin(earlier.start, earlier.players, earlier);
else if (catalogue.records.length) chooseRecord(0).catch(complain);
else chooseGame(catalogue.games[0].name);
